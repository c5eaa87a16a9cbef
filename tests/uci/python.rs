//! python-chess as the client and the oracle: each test runs one check of `clients.py`.

use std::process::Command;

use trebuchet_search::Algorithm;

use crate::support::BINARY;

fn check(name: &str, algorithms: &[Algorithm]) {
    for algorithm in algorithms {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/uci/clients.py");
        let mut python = Command::new("python3");
        let status = python.args([script, BINARY, name, "--search", algorithm.name()]).status();
        assert!(status.expect("python3 is on the path").success(), "{name} with {algorithm}");
    }
}

#[test]
#[ignore = "needs python-chess"]
fn python_chess_plays_ponders_and_analyses() {
    check("analysis", Algorithm::ALL);
    check("pondering", Algorithm::ALL);
}

#[test]
#[ignore = "needs python-chess"]
fn the_default_options_of_lichess_bot_are_accepted() {
    check("lichess", &[Algorithm::default()]);
}

#[test]
#[ignore = "needs python-chess and TREBUCHET_DATA"]
fn no_tablebase_result_is_spoilt() {
    check("endings", Algorithm::ALL);
    check("values", &[Algorithm::default()]);
    check("conversion", &[Algorithm::default()]);
}

#[test]
#[ignore = "needs python-chess and TREBUCHET_DATA"]
fn book_moves_are_those_that_python_chess_reads() {
    check("books", &[Algorithm::default()]);
}

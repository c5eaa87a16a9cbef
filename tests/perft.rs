//! `trebuchet perft`.

use crate::support::{failure, file_with, json, run, stdout, warnings};

const CASTLING: &str = "4k3/8/8/8/8/8/8/4K2R w K -";

#[test]
fn the_start_has_the_published_count() {
    assert!(stdout(&["perft", "--depth", "4"]).ends_with("Nodes searched: 197281\n"));
}

#[test]
fn dividing_gives_each_move_its_share() {
    let report = json(&["perft", CASTLING, "--depth", "2", "--divide"]);
    assert_eq!((&report["nodes"], &report["moves"]["e1g1"]), (&66.into(), &3.into()));
    assert!(
        stdout(&["perft", CASTLING, "--depth", "2", "--divide", "--chess960"])
            .contains("e1h1: 3\n")
    );
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    assert!(failure(&["perft", "--depth", "17"]).contains("1..=16"));
    assert!(failure(&["perft", "--depth", "0"]).contains("1..=16"));
    assert!(failure(&["perft", "6"]).contains("--depth 6"));
    assert!(failure(&["perft", "8/8/8/8/8/8/8/K7"]).contains("Black has no king"));
    assert!(failure(&["perft", "--suite", "missing.epd"]).contains("missing.epd: "));
    assert!(failure(&["perft", "--suite", file_with(".epd", "").name()]).contains("has no count"));
}

#[test]
fn a_suite_accounts_for_every_record() {
    let text = format!(
        "{CASTLING} ;D1 15 ;D2 66 ;D99 1\n{CASTLING} D7 1\n{CASTLING} ;D1 many\n{CASTLING}"
    );
    let file = file_with(".epd", text);
    let report = json(&["perft", "--suite", file.name()]);
    let counts = ["positions", "counts", "too_deep", "unusable"].map(|name| report[name].clone());
    assert_eq!(counts, [1, 2, 1, 2]);
    let warnings = warnings(&["perft", "--suite", file.name()]);
    assert!(
        warnings.contains(":3: D1: `many` is not a count")
            && warnings.contains(":4: there is no count")
    );
}

#[test]
fn a_wrong_count_fails_the_suite() {
    let file = file_with(".epd", format!("\n{CASTLING} ;D1 15 ;D2 67"));
    let output = run(&["perft", "--suite", file.name()]);
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stdout.starts_with(b"Line 2, depth 2: expected 67, counted 66"));
}

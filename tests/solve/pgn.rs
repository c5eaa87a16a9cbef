//! The files of `--pgn`.

use std::fs;

use trebuchet_movegen::notation::pgn;

use super::MORPHY;
use crate::support::{failure, file_with, stdout};

#[test]
fn a_solution_is_written_with_its_variations_and_can_be_read_back() {
    let record = file_with(".epd", format!("{MORPHY} - - id \"a] {{b}}\";"));
    let file = file_with(".pgn", "");
    for _ in 0..2 {
        stdout(&["solve", record.name(), "--mate", "2", "--hash", "8", "--pgn", file.name()]);
    }
    let [Ok(record)] = &pgn::Reader::open(file.name()).unwrap().collect::<Vec<_>>()[..] else {
        panic!("there is one game");
    };
    let plies = &record.game.main_line.plies;
    assert_eq!((record.game.tag("Event"), &record.warnings[..]), (Some("a] {b}"), &[][..]));
    assert_eq!(plies[0].comment, "[%eval #1] (zugzwang)");
    assert!(plies.len() == 3 && !plies[1].variations.is_empty());
}

#[test]
fn neither_the_users_games_nor_the_input_is_replaced() {
    let (games, ours) = (file_with(".pgn", "1. e4 *\n"), file_with(".pgn", ""));
    let analyse =
        |input, output| ["analyse", input, "--depth", "1", "--hash", "1", "--pgn", output];
    assert!(failure(&analyse("startpos", games.name())).contains("holds something else"));
    assert_eq!(fs::read_to_string(games.name()).unwrap(), "1. e4 *\n");
    stdout(&analyse(games.name(), ours.name()));
    assert!(failure(&analyse(ours.name(), ours.name())).contains("is the input"));
    let both = [&analyse("startpos", ours.name())[..], &["--html", ours.name()]].concat();
    assert!(failure(&both).contains("the same file"));
}

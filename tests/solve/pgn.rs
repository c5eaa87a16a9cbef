//! The files of `--pgn`.

use std::fs;
use std::process::Command;

use trebuchet_movegen::notation::pgn;

use super::{MORPHY, written};
use crate::support::{BINARY, failure, file_with, stdout};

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
    assert!(plies[0].comment.starts_with("[%eval #1] [%trebuchet eval, zugzwang]"));
    assert!(plies.len() == 3 && !plies[1].variations.is_empty());
}

/// Lichess refuses a game with a null move.
#[test]
fn threats_and_set_play_are_comments() {
    let problem = "[FEN \"4k3/6p1/8/8/8/8/8/RR5K w - -\"]\n\n1. Rb7 *\n";
    let text = written("solve", problem, &["--mate", "2"]).replace('\n', " ");
    assert!(text.contains("Threat: 2.Ra8#") && !text.contains("--"), "{text}");
    let text = written("solve", format!("[FEN \"{MORPHY}\"]"), &["--mate", "2"]);
    assert!(text.replace('\n', " ").contains("Set play: 1...B") && !text.contains("--"), "{text}");
}

#[test]
fn castling_that_the_users_fen_does_not_show_is_a_comment() {
    let problem = "[FEN \"8/8/8/8/8/8/7R/k3K2R w\"]\n\n1. Kd2 *";
    let text = written("solve", problem, &["--mate", "1"]).replace('\n', " ");
    assert!(text.contains("With castling: 1.O-O#") && !text.contains("1. O-O"), "{text}");
}

#[test]
fn a_verdict_that_the_user_has_reworded_is_kept() {
    let verify = |pgn: &str| written("verify", pgn, &["--depth", "3"]);
    let once = verify("[FEN \"7k/8/6K1/8/8/8/8/RR6 w\"]\n\n1. Ra8# 1-0\n");
    let twice = verify(&once.replace("flawed", "hardly flawed"));
    assert!(twice.contains("[Verdict \"hardly flawed") && twice.contains("{hardly"), "{twice}");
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
    let mut piped = Command::new(BINARY);
    piped.args(analyse("-", ours.name())).stdin(fs::File::open(ours.name()).unwrap());
    assert!(String::from_utf8(piped.output().unwrap().stderr).unwrap().contains("is the input"));
    let both = [&analyse("startpos", ours.name())[..], &["--html", ours.name()]].concat();
    assert!(failure(&both).contains("the same file"));
}

#[test]
#[ignore = "needs python-chess and pgn-extract"]
fn other_programs_read_what_is_written() {
    const READ: &str = "import chess.pgn, sys
file = open(sys.argv[1])
games = list(iter(lambda: chess.pgn.read_game(file), None))
assert len(games) == 1 and not games[0].errors";
    let study = format!("[FEN \"{MORPHY} - - 0 1\"]\n\n1. Ra6 bxa6 2. b7# 1-0\n");
    for (command, limit, pgn) in [
        ("annotate", "--nodes=2000", include_str!("browser/long-game.pgn")),
        ("annotate", "--nodes=2000", "[Event \"Resigned\"]\n\n1. f3 e5 2. g4 0-1\n"),
        ("solve", "--mate=2", &study),
        ("verify", "--nodes=2000", &study),
        ("analyse", "--nodes=2000", &study),
    ] {
        let text = written(command, pgn, &[limit]);
        assert!(command != "annotate" || written(command, &text, &[limit]) == text);
        let file = file_with(".pgn", &text);
        let python = Command::new("python3").args(["-c", READ, file.name()]).status();
        assert!(python.unwrap().success(), "{text}");
        let extract = Command::new("pgn-extract").args(["-s", "-r", file.name()]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&extract.stderr), "", "{text}");
    }
}

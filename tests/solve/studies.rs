//! `trebuchet solve`.

use serde_json::{Value, json};

use super::{MORPHY, list, report};
use crate::support::{self, data, failure, file_with, stdout};

/// Barbier and Saavedra, 1895: White wins by promoting to a rook.
const SAAVEDRA: &str = "8/8/1KP5/3r4/8/8/8/k7 w";

fn solve(position: &str, flags: &str) -> Value {
    report("solve", position, flags)
}

#[test]
fn a_sound_problem_has_one_key_and_its_variations() {
    let text = stdout(&["solve", MORPHY, "--mate", "2", "--hash", "8"]);
    for expected in [
        "8  k b K . . . . .",
        "White mates in 2. Proved by exhaustive search",
        "1.Ra6 (#2)",
        "none: no other move mates in 2",
        "bxa6 2.b7#",
        "2.Rxa7#",
        "zugzwang",
    ] {
        assert!(text.contains(expected), "{expected}: {text}");
    }
}

#[test]
fn every_cook_is_listed() {
    let solution = solve("7k/8/6K1/8/8/8/8/RR6 w", "--mate 1");
    let moves = list(&solution["table"]["moves"]).iter();
    let mut keys: Vec<_> = moves.map(|row| row["move"].as_str().unwrap()).collect();
    keys.sort_unstable();
    assert_eq!(keys, ["Ra8#", "Rb8#"]);
    assert_eq!(
        (list(&solution["second_solutions"]).len(), &solution["all_keys_listed"]),
        (1, &json!(true))
    );
}

#[test]
fn no_mate_is_proved_only_if_the_search_was_finished() {
    let (proved, cut_short) =
        (solve(MORPHY, "--mate 1"), solve("startpos", "--mate 9 --nodes 20000"));
    assert_eq!(
        (&proved["verdict"], &proved["proved"]),
        (&json!("White has no mate in 1"), &json!(true))
    );
    assert_eq!((&cut_short["result"], &cut_short["proved"]), (&json!("no_mate"), &json!(false)));
    assert!(proved["key"].is_null() && cut_short["key"].is_null());
}

#[test]
fn a_study_has_its_key_and_defences_and_repeats_exactly() {
    let [first, second] = [(); 2].map(|()| solve(SAAVEDRA, "--nodes 150000"));
    assert_eq!((&first["key"], &first["result"]), (&json!("c7"), &json!("win")));
    assert!(first["held_from"]["nodes"].as_u64() <= first["effort"]["nodes"].as_u64());
    assert!(!list(&first["defences"]).is_empty() && list(&first["second_solutions"]).is_empty());
    assert_eq!(
        (&first["main_line"], &first["defences"]),
        (&second["main_line"], &second["defences"])
    );
}

#[test]
fn a_win_by_evaluation_is_not_called_proved_and_other_wins_are_second_solutions() {
    let solution = solve("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "--depth 4");
    assert_eq!((&solution["verdict"], &solution["proved"]), (&json!("White wins"), &json!(false)));
    assert!(!list(&solution["second_solutions"]).is_empty());
}

#[test]
fn a_wall_of_pawns_is_a_fortress_and_a_slow_win_is_not() {
    for (fen, is_fortress) in [
        ("4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/R2QK3 b", false),
        ("4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/1B1BK3 w", true),
        ("8/8/8/4k3/8/8/8/KBN5 w", false),
    ] {
        assert_eq!(solve(fen, "--nodes 200000")["fortress"], is_fortress, "{fen}");
    }
}

#[test]
fn a_win_that_the_fifty_move_rule_takes_away_is_named() {
    for (clock, is_too_late) in [(96, true), (40, false)] {
        let solution = solve(&format!("8/8/8/3k4/8/8/8/R3K3 w - - {clock} 90"), "--depth 10");
        assert_eq!(solution["fifty_move_rule"], is_too_late, "{solution}");
    }
}

#[test]
fn a_finished_game_has_a_verdict_and_no_key() {
    let solution = solve("7k/5Q2/6K1/8/8/8/8/8 b", "");
    assert_eq!(
        (&solution["verdict"], &solution["key"]),
        (&json!("Draw by stalemate"), &Value::Null)
    );
}

#[test]
fn a_name_only_supplies_the_position() {
    let named = solve("plaskett", "--depth 3");
    assert_eq!(
        named["table"]["moves"],
        solve(named["fen"].as_str().unwrap(), "--depth 3")["table"]["moves"]
    );
}

#[test]
fn a_game_is_taken_at_its_end_unless_it_is_set_up() {
    let games = format!(
        "[White \"Fool\"]\n\n1. f3 e5 2. g4 *\n\n[FEN \"{MORPHY}\"]\n\n1. Ra6 bxa6 2. b7# *\n"
    );
    let file = file_with(".pgn", games);
    let document = support::json(&["solve", file.name(), "--mate", "2", "--hash", "8"]);
    let field = |name| {
        list(&document["positions"]).iter().map(|report| report[name].clone()).collect::<Value>()
    };
    assert_eq!((field("key"), field("title")), (json!(["Qh4#", "Ra6"]), json!(["Fool", "Line 5"])));
    assert_eq!(solve(file.name(), "--mate 1 --ply 2")["result"], "no_mate");
}

#[test]
fn a_bad_record_is_named_and_the_rest_are_solved() {
    let file = file_with(".epd", format!("8/8/8 w - -\n{MORPHY} - - id \"Morphy\";\n"));
    let document = support::json(&["solve", file.name(), "--mate", "2", "--hash", "8"]);
    assert_eq!(document["positions"][0]["title"], "Morphy");
    assert!(document["unusable"][0].as_str().unwrap().contains(":1:"));
}

#[test]
fn bad_arguments_name_their_cause() {
    let file = file_with(".epd", MORPHY);
    for (arguments, cause) in [
        (&["8/8/8/8/8/8/8/8 w"][..], "king"),
        (&["missing.epd"], "missing.epd"),
        (&[MORPHY, "--mate", "0"], "--mate"),
        (&[MORPHY, "--param", "magic=1"], "no parameter `magic`"),
        (&[MORPHY, "--syzygy", "nowhere", "--hash", "1"], "no endgame table"),
        (&[MORPHY, "--html", "nowhere/page.html"], "no such folder"),
        (&[file.name(), "--html", file.name()], "would replace the positions"),
    ] {
        let message = failure(&[&["solve"], arguments].concat());
        assert!(message.contains(cause), "{arguments:?}: {message}");
    }
}

#[cfg(unix)]
#[test]
fn an_interruption_gives_the_best_so_far() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    // The warning on the first line shows that the handler is in place.
    let file = file_with(".epd", format!("nonsense\n{}\n", trebuchet_movegen::Position::start()));
    let mut command = Command::new(support::BINARY);
    command.args(["solve", file.name(), "--mate", "30", "--hash", "8"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut warning = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut warning).unwrap();
    assert!(
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success()
    );
    let mut text = String::new();
    child.stdout.take().unwrap().read_to_string(&mut text).unwrap();
    assert!(child.wait().unwrap().success());
    assert!(text.contains("Best move") && text.contains("Interrupted"), "{text}");
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn the_endgame_tables_prove_a_result() {
    let tables = format!("--depth 4 --syzygy {}", data("syzygy").display());
    for (fen, result) in [("8/8/8/4k3/8/8/8/KBN5 w", "win"), ("8/8/8/4k3/4r3/8/8/KR6 w", "draw")] {
        let solution = solve(fen, &tables);
        assert_eq!((&solution["result"], &solution["proved"]), (&json!(result), &json!(true)));
    }
}

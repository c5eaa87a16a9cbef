//! `trebuchet solve`.

use serde_json::{Value, json};

use super::{MORPHY, SAAVEDRA, list, report};
use crate::support::{self, data, failure, file_with, stdout};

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
fn a_problem_has_its_tries_and_every_defence() {
    let solution = solve(MORPHY, "--mate 2");
    // In zugzwang every move is a defence: the capture, and six moves of the bishop.
    assert_eq!((list(&solution["variations"]).len(), &solution["threats"]), (7, &json!([])));
    assert_eq!(list(&solution["set_play"]).len(), 6);
    assert!(list(&solution["tries"]).iter().any(|line| line["san"] == "1.Ra5 a6"), "{solution}");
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
    assert!(
        first["held_from"]["nodes"].as_u64().unwrap() <= first["effort"]["nodes"].as_u64().unwrap()
    );
    assert!(!list(&first["defences"]).is_empty() && list(&first["second_solutions"]).is_empty());
    assert_eq!(
        (&first["main_line"], &first["defences"]),
        (&second["main_line"], &second["defences"])
    );
}

#[test]
fn the_main_line_is_the_composers_with_its_only_moves_and_tries() {
    let solution = solve(SAAVEDRA, "--nodes 1000000");
    let line = solution["main_line"]["san"].as_str().unwrap();
    assert!(
        line.starts_with("1.c7 Rd6+ 2.Kb5 Rd5+ 3.Kb4 Rd4+") && line.contains("Rd4 6.c8=R"),
        "{line}"
    );
    let is_only_move = |ply| list(&solution["only_moves"]).contains(&json!(ply));
    assert!(is_only_move(2) && is_only_move(10), "{solution}");
    let is_stalemate_trap = |line: &Value| line["san"].as_str().unwrap().starts_with("6.c8=Q Rc4+");
    assert!(list(&solution["tries"]).iter().any(is_stalemate_trap), "{solution}");
}

#[test]
fn the_main_line_reaches_the_under_promotion_whatever_the_seed() {
    for seed in 1..=2 {
        let solution = solve(SAAVEDRA, &format!("--nodes 1000000 --seed {seed}"));
        assert!(
            solution["main_line"]["san"].as_str().unwrap().contains("Rd4 6.c8=R"),
            "{solution}"
        );
    }
}

#[test]
fn a_key_that_is_slower_than_the_best_is_no_try() {
    let solution = solve("7k/8/5K2/8/8/8/8/R7 w", "--mate 3");
    let first_moves = |field: &str| {
        Vec::from_iter(list(&solution[field]).iter().map(|line| line["uci"][0].clone()))
    };
    let keys = first_moves("second_solutions");
    assert!(keys.contains(&json!("a1h1")), "{solution}");
    assert!(first_moves("tries").iter().all(|mv| !keys.contains(mv)), "{solution}");
}

#[test]
fn the_main_line_ends_in_the_composers_mate_and_the_capture_is_a_side_line() {
    // 4.Bxd6 would be stalemate.
    let solution = solve("3R4/5p1p/q4k1P/5P2/4P1K1/4B3/8/8 w", "--nodes 300000");
    assert_eq!(solution["main_line"]["san"], "1.Rd6+ Qxd6 2.Bg5+ Ke5 3.Bf4+ Kf6 4.e5+ Qxe5 5.Bg5#");
    assert!(solution["defences"].to_string().contains("3...Kxe4 4.Bxd6"), "{solution}");
}

#[test]
fn every_report_says_whose_view_its_scores_take() {
    for (command, side) in [("solve", "Black"), ("analyse", "Black"), ("annotate", "White")] {
        let text = stdout(&[command, "e4", "--depth", "2", "--hash", "1"]);
        assert!(text.contains(&format!("Scores are from {side}'s side.")), "{text}");
        assert_eq!(report(command, "e4", "--depth 2")["scores_for"], side.to_lowercase());
    }
}

#[test]
fn a_win_by_evaluation_is_not_called_proved_and_wins_that_convert_are_second_solutions() {
    let solution = solve("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w -", "--nodes 100000");
    assert_eq!((&solution["verdict"], &solution["proved"]), (&json!("White wins"), &json!(false)));
    assert!(!list(&solution["second_solutions"]).is_empty());
}

#[test]
fn a_level_score_is_not_called_a_draw_without_proof() {
    let verdict = |fen| solve(fen, "--depth 6")["verdict"].take();
    assert_eq!(verdict("r3k3/8/8/8/8/8/8/1R2K3 w -"), "The position is level");
    assert_eq!(verdict("4k3/8/8/8/8/8/8/1N2K3 w -"), "Neither side wins");
}

#[test]
fn a_win_that_the_fifty_move_rule_takes_away_is_named() {
    for (clock, is_too_late) in [(96, true), (40, false)] {
        let solution = solve(&format!("8/8/8/3k4/8/8/8/R3K3 w - - {clock} 90"), "--depth 10");
        assert_eq!(solution["fifty_move_rule"], is_too_late, "{solution}");
    }
    let wall = solve("4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/1B1BK3 w - - 96 90", "--depth 10");
    assert_eq!((&wall["result"], &wall["fifty_move_rule"]), (&json!("draw"), &json!(false)));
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
fn the_key_of_a_pgn_is_searched_but_not_believed() {
    let file = file_with(".pgn", format!("[FEN \"{SAAVEDRA}\"]\n\n1. Ka7 (1. c7) *\n"));
    let solution = solve(file.name(), "--nodes 150000");
    assert_eq!(solution["key"], "c7");
    assert!(list(&solution["table"]["moves"]).iter().any(|row| row["move"] == "Ka7"));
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
        (&[file.name(), "--html", file.name()], "holds something else"),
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

#[test]
fn a_win_that_ends_in_a_basic_mate_is_proved_without_tables() {
    // The skewer wins the queen, and no mate is in sight.
    let solution = solve("8/8/8/8/3k3q/8/8/KR6 w", "--nodes 20000");
    assert_eq!((&solution["key"], &solution["proved"]), (&json!("Rb4+"), &json!(true)));
    assert!(solution["basis"].as_str().unwrap().contains("bare king"), "{solution}");
}

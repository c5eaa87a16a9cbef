//! `trebuchet eval`.

use serde_json::Value;

use crate::support::{failure, file_with, json, stdout};

const AFTER_E4: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
const AFTER_QH5: &str = "rnbqkbnr/pppp1ppp/8/4p2Q/4P3/8/PPPP1PPP/RNB1KBNR b KQkq - 1 2";
const QUEEN_ODDS: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq - 0 1";

fn explained(evaluator: &str, fen: &str) -> Value {
    json(&["eval", fen, "--evaluator", evaluator])
}

#[test]
fn shannons_totals_are_from_whites_side() {
    assert_eq!(json(&["eval", "--evaluator", "shannon"])["cp"], 0);
    assert_eq!(explained("shannon", AFTER_E4)["cp"], 100);
    assert_eq!(explained("shannon", AFTER_QH5)["cp"], 130);
}

#[test]
fn moves_and_files_are_taken_like_a_fen() {
    for moves in ["1. e4", "1.e4", "e4", "e2e4"] {
        assert_eq!(explained("shannon", moves)["cp"], 100, "{moves}");
    }
    assert!(failure(&["eval", "1. e4 e4"]).contains("`e4` is not legal"));
    let file = file_with(".epd", format!("{AFTER_E4}\nnonsense\n{AFTER_QH5}\n"));
    let document = explained("shannon", file.name());
    assert_eq!(
        [0, 1].map(|index| document["positions"][index]["cp"].as_i64()),
        [Some(100), Some(130)]
    );
    assert!(document["unusable"][0].as_str().unwrap().contains(":2:"));
}

#[test]
fn the_text_shows_the_board_the_terms_and_the_verdict() {
    let text = stdout(&["eval", AFTER_E4, "--evaluator", "shannon"]);
    let lines: Vec<_> =
        text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    for expected in [
        "4 . . . . P . . .",
        "Queens 9.00 9.00 0.00",
        "Mobility 3.00 2.00 +1.00",
        "Total (shannon): +1.00, White has an edge or a hard win",
    ] {
        assert!(lines.iter().any(|line| line == expected), "{expected}:\n{text}");
    }
}

#[test]
fn the_terms_add_up_to_the_total() {
    for evaluator in ["shannon", "classical"] {
        let report = explained(evaluator, QUEEN_ODDS);
        let net = |term: &Value| term["white"].as_i64().unwrap() - term["black"].as_i64().unwrap();
        assert_eq!(report["cp"], report["terms"].as_array().unwrap().iter().map(net).sum::<i64>());
        assert_eq!(report["verdict"], "Black has an easy win");
        assert_eq!(report["evaluator"], evaluator);
        assert_eq!(report["fen"], QUEEN_ODDS);
    }
}

#[test]
fn a_finished_game_is_called_by_its_result() {
    for (fen, verdict) in [
        ("R5k1/5ppp/8/8/8/8/8/6K1 b", "Black is checkmated"),
        ("7k/5Q2/8/8/8/8/8/K7 b", "drawn by stalemate"),
        ("7k/8/8/8/8/8/8/KN6 w", "drawn, since neither side can mate"),
    ] {
        assert_eq!(explained("shannon", fen)["verdict"], verdict);
    }
}

#[test]
fn a_fen_needs_no_quotes() {
    let words: Vec<_> = "eval 7k/8/8/8/8/8/8/KR6 b - - 3 9".split(' ').collect();
    assert_eq!(json(&words)["fen"], "7k/8/8/8/8/8/8/KR6 b - - 3 9");
}

#[test]
fn weights_are_read_from_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let arguments = ["eval", "--evaluator", "classical", "--weights", path];
    std::fs::write(path, "trebuchet weights 1\ntempo\n42 | 0\nend\n").unwrap();
    assert_eq!(json(&arguments)["cp"], 42);

    std::fs::write(path, "trebuchet weights 1\ntempo\nmuch | 0\nend\n").unwrap();
    assert!(failure(&arguments).contains(&format!("{path}: line 3: `much` is not a number")));
    let with_shannon = failure(&["eval", "--evaluator", "shannon", "--weights", path]);
    assert!(with_shannon.contains("takes no --weights"));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    assert!(failure(&["eval", "8/8/8 w"]).contains("8 ranks, not 3"));
    assert!(failure(&["eval", "--evaluator", "oracle"]).contains("shannon"));
}

#[test]
fn a_stale_right_to_castle_changes_no_score() {
    let score = |rights: &str| {
        let fen = format!("4k3/pppppppp/8/8/8/8/PPPPPPPP/R2K3R w {rights} -");
        json(&["eval", &fen, "--evaluator", "shannon"])["cp"].take()
    };
    assert_eq!(score("KQ"), score("-"));
    assert_ne!(score("HA"), score("-"));
}

#[test]
fn a_piece_is_worth_what_the_total_loses_without_it_even_under_an_endgame_rule() {
    let with = json(&["eval", "8/8/3k4/3b4/8/3K4/3R4/8 w"]);
    let without = json(&["eval", "8/8/3k4/8/8/3K4/3R4/8 w"]);
    let mut pieces = with["pieces"].as_array().unwrap().iter();
    let bishop = pieces.find(|piece| piece["square"] == "d5").unwrap();
    assert_eq!(bishop["cp"], without["cp"].as_i64().unwrap() - with["cp"].as_i64().unwrap());
}

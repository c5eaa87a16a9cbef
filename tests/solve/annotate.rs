//! `trebuchet annotate`.

use serde_json::{Value, json};

use super::{report, written};
use crate::support::file_with;

#[test]
fn a_blunder_and_a_missed_mate_are_named_with_scores_from_whites_side() {
    let game = report("annotate", "1. f3 e5 2. g4 Nc6", "--nodes 5000");
    let (blunder, miss) = (&game["moves"][2], &game["moves"][3]);
    assert_eq!((&blunder["findings"], &blunder["mate_in"]), (&json!(["blunder"]), &json!(-1)));
    assert!(miss["findings"].to_string().contains("missed mate"), "{miss}");
    assert_eq!(miss["better"], "2...Qh4#");
}

fn moves(pgn: &str, flags: &str) -> Value {
    report("annotate", file_with(".pgn", pgn).name(), flags)["moves"].take()
}

/// The findings on a first move.
fn findings(fen: &str, mv: &str) -> Value {
    moves(&format!("[FEN \"{fen}\"]\n{mv} *"), "--nodes 50000")[0]["findings"].take()
}

#[test]
fn a_mate_is_missed_only_if_the_move_is_shown_to_have_none_as_quick() {
    // By the endgame tables, no move mates sooner than this one.
    assert_eq!(moves(include_str!("cases/missed-mate.pgn"), "")[0]["findings"], json!([]));
    let smothered = "q4r1k/6pp/7N/3Q4/8/7P/6PK/8 w";
    assert!(findings(smothered, "1. Ng4").to_string().contains("missed mate"));
}

#[test]
fn a_draw_by_the_rules_scores_as_one() {
    let last = &moves(include_str!("cases/threefold.pgn"), "--nodes 5000")[12];
    assert_eq!((&last["cp"], &last["findings"]), (&json!(0), &json!(["blunder"])));
    let fiftieth = findings("6k1/8/8/8/8/8/P7/K6Q w - - 99 80", "80. Qe4");
    assert_eq!(fiftieth[0], "blunder");
}

#[test]
fn a_move_that_allows_a_mate_is_marked_if_that_could_be_avoided() {
    let first = &moves(include_str!("cases/allows-mate.pgn"), "--nodes 5000")[0];
    assert_eq!(first["findings"], json!(["blunder"]));
    // 90...Kf8 lasts until the fifty moves are over.
    assert_eq!(findings("6k1/8/6KN/8/8/8/8/2B5 b - - 80 90", "90... Kh8"), json!(["blunder"]));
    assert_eq!(findings("8/8/8/8/8/5k2/r7/6K1 w", "1. Kf1"), json!([]));
}

fn annotated(pgn: &str) -> String {
    written("annotate", pgn, &["--nodes", "5000"]).replace('\n', " ")
}

#[test]
fn the_better_line_stands_beside_a_variation_with_the_same_move() {
    let text = annotated("1. f3 e5 2. g4 Nc6 {Mine} (2... Qh4#) *");
    assert!(text.contains("{Mine} (2... Qh4#) (2... Qh4# {[%trebuchet better line"), "{text}");
}

#[test]
fn a_second_pass_replaces_our_marks_but_not_what_the_user_wrote_among_them() {
    let ours = "1. e4 $4 {Mine [%eval -9.00] [%trebuchet eval, $4, blunder] too} e5 $2 \
                {[%eval 7.00] [%trebuchet mistake]} *";
    let text = annotated(ours);
    assert!(["$4", "-9.00", "blunder", "mistake"].iter().all(|old| !text.contains(old)), "{text}");
    assert!(["{Mine too}", "e5 $2", "{[%eval 7.00]}"].iter().all(|it| text.contains(it)), "{text}");

    let once = annotated("[Event \"a\"] 1. f3 e5 2. g4 Nc6 *");
    let (once, _) = once.rsplit_once("% Generator").unwrap();
    for edited in ["Qh4#!", "Qh4#⟫", "Qh4# $1", "Qh4# {Mine}", "Qh4# (2... d5)", "Qg5"] {
        let twice = annotated(&once.replace("Qh4#", edited));
        assert!(twice.contains(&format!("(2... {edited} {{[%trebuchet better")), "{twice}");
    }
}

#[test]
fn what_the_user_wrote_inside_a_mark_stays() {
    let text = annotated(
        "1. e4 {[%eval 0.99,45] [%trebuchet eval]} e5 {[%trebuchet blunder, but I disagree]} \
         2. Nf3 {I like the [%trebuchet] marks} *",
    );
    for kept in ["{[%eval 0.99,45]}", "{but I disagree}", "{I like the [%trebuchet] marks}"] {
        assert!(text.contains(kept), "{text}");
    }
}

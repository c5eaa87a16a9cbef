//! `trebuchet annotate`.

use std::fs;

use serde_json::json;

use super::{report, written};
use crate::support::{file_with, stdout};

#[test]
fn a_blunder_and_a_missed_mate_are_named_with_scores_from_whites_side() {
    let game = report("annotate", "1. f3 e5 2. g4 Nc6", "--nodes 5000");
    let (blunder, miss) = (&game["moves"][2], &game["moves"][3]);
    assert_eq!((&blunder["findings"], &blunder["mate_in"]), (&json!(["blunder"]), &json!(-1)));
    assert!(miss["findings"].to_string().contains("missed mate"), "{miss}");
    assert_eq!(miss["better"], "2...Qh4#");
}

#[test]
fn the_users_notes_are_kept_and_a_second_annotation_adds_nothing() {
    let game = "[Annotator \"Me\"]\n\n{Hello} 1. f3 $5 {My idea} (1. e4 e5) e5 2. g4 Nc6 *\n";
    let files = [game, "", ""].map(|content| file_with(".pgn", content));
    for pair in files.windows(2) {
        let (input, output) = (pair[0].name(), pair[1].name());
        stdout(&["annotate", input, "--nodes", "5000", "--hash", "8", "--pgn", output]);
    }
    let [_, once, twice] = files.map(|file| fs::read_to_string(file.name()).unwrap());
    assert_eq!(once, twice);
    let text = once.replace('\n', " ");
    for kept in
        ["[Annotator \"Me\"]", "{Hello}", "$5", "My idea", "(1. e4 e5)", "[%eval #-1] (blunder)"]
    {
        assert!(text.contains(kept), "{kept}: {once}");
    }
}

/// What becomes of moves that an earlier run wrote.
fn annotated_again(moves: &str, nodes: &str) -> String {
    written("annotate", &format!("[AnalysedBy \"Trebuchet\"]\n\n{moves}\n"), &["--nodes", nodes])
}

#[test]
fn an_earlier_judgement_is_replaced_but_not_the_users_glyph() {
    let moves = "1. e4 $4 {[%eval -9.00] (blunder) Mine} e5 $2 {(engine: mistake)} *";
    let text = annotated_again(moves, "20000");
    assert!(["$4", "-9.00", "blunder", "mistake"].iter().all(|old| !text.contains(old)), "{text}");
    assert!(text.contains("Mine") && text.contains("e5 $2"), "{text}");
}

#[test]
fn an_earlier_better_line_goes_unless_the_user_has_written_in_it() {
    let lines = "(1. a3 {[%eval 9.00] (better line)} a6) (1. h3 {(better line)} h6 {Mine})";
    let text = annotated_again(&format!("1. e4 {lines} *"), "5000");
    assert!(!text.contains("a3") && text.contains("h6 {Mine}"), "{text}");
}

//! `trebuchet verify`.

use serde_json::Value;

use super::{list, report};
use crate::support::{failure, file_with, json, stdout};

fn verify(fen: &str, moves: &str) -> Value {
    let file = file_with(".pgn", format!("[FEN \"{fen}\"]\n\n{moves}\n"));
    report("verify", file.name(), "--nodes 100000")
}

fn moves<'a>(study: &'a Value, kind: &str) -> Vec<&'a str> {
    let findings = list(&study["findings"]).iter().filter(|finding| finding["kind"] == kind);
    findings.map(|finding| finding["move"].as_str().unwrap()).collect()
}

#[test]
fn a_stalemate_is_blamed_on_the_move_that_allowed_it() {
    let study = verify("8/2P5/8/8/3r4/8/2K5/k7 w", "1. c8=Q Rc4+ 2. Qxc4 1-0");
    assert_eq!((moves(&study, "refuted"), &study["status"]), (vec!["c7c8q"], &"flawed".into()));
    assert_eq!(study["findings"][0]["line"]["san"], "1.c8=Q Rc4+ 2.Qxc4");
}

#[test]
fn saavedras_other_ways_are_only_minor_duals() {
    let solution = "1. c7 Rd6+ 2. Kb5 Rd5+ 3. Kb4 Rd4+ 4. Kb3 Rd3+ 5. Kc2 Rd4 6. c8=R Ra4 7. Kb3 *";
    let study = verify("8/8/1KP5/3r4/8/8/8/k7 w", solution);
    assert!(study["status"] == "sound" && study["stipulation"] == "win", "{study}");
    assert!(moves(&study, "minor_dual").contains(&"b4c3"), "{study}");
}

#[test]
fn a_second_mate_is_a_proved_cook() {
    let study = verify("7k/8/6K1/8/8/8/8/RR6 w", "1. Ra8# 1-0");
    assert_eq!(
        (moves(&study, "cook"), &study["findings"][0]["proved"]),
        (vec!["b1b8"], &true.into())
    );
}

#[test]
fn a_short_cut_into_the_main_line_is_no_minor_dual() {
    let study = verify("7k/8/5K2/8/8/8/8/R7 w", "1. Ra2 Kg8 2. Ra1 Kh8 3. Kg6 Kg8 4. Ra8# 1-0");
    assert!(
        !moves(&study, "minor_dual").contains(&"f6g6") && !moves(&study, "cook").is_empty(),
        "{study}"
    );
}

#[test]
fn an_error_is_blamed_where_it_was_made_though_the_play_goes_on() {
    let study = verify("6k1/8/3p4/5n2/6K1/8/4p3/3N1R2 w", "1. Rxf5 exd1=Q+ 2. Kg5 1/2-1/2");
    assert_eq!(moves(&study, "refuted"), ["f1f5"], "{study}");
}

#[test]
fn threads_change_neither_the_reports_nor_their_order() {
    let study = |(number, rook): (usize, &str)| {
        format!("[Event \"{number}\"]\n[FEN \"7k/8/6K1/8/8/8/8/{rook} w\"]\n\n1. Ra8# 1-0\n\n")
    };
    let rooks = ["R7", "RR6", "7R"].into_iter().cycle().take(60);
    let file = file_with(".pgn", String::from_iter(rooks.enumerate().map(study)));
    let verify =
        |threads| ["verify", file.name(), "--nodes", "2000", "--hash", "1", "--threads", threads];
    let document = json(&verify("3"));
    assert_eq!((&document, &document["complete"]), (&json(&verify("1")), &true.into()));
    assert_eq!((list(&document["positions"]).len(), list(&document["unusable"]).len()), (40, 20));
    assert!(stdout(&verify("3")).ends_with("In all: 20 flawed, 20 sound, 20 unusable.\n"));
    let first = json(&[&verify("3")[..], &["--count", "5"]].concat());
    assert_eq!(
        (list(&first["positions"]), &first["complete"]),
        (&list(&document["positions"])[..5], &true.into())
    );
}

#[test]
fn a_position_without_a_solution_is_refused() {
    assert!(failure(&["verify", "plaskett", "--hash", "1"]).contains("no solution to verify"));
}

//! `trebuchet verify`.

use serde_json::Value;

use super::{list, report};
use crate::support::{failure, file_with};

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
fn a_position_without_a_solution_is_refused() {
    assert!(failure(&["verify", "plaskett", "--hash", "1"]).contains("no solution to verify"));
}

//! Draws by closed sets, as `solve` tells them.

use std::fs;

use serde_json::{Value, json};

use super::{LOCKED, checked, list};
use crate::support::{self, file_with};

fn solve(fen: &str, nodes: u64) -> Value {
    checked(fen, &format!("--nodes {nodes}"))
}

#[test]
fn a_draw_is_proved_only_by_a_closed_set_for_each_side() {
    for (fen, verdict, reason) in [
        ("k7/P5R1/5K2/7r/8/6P1/8/8 b", "Black cannot lose", "perpetual_check"),
        ("8/8/1p6/8/3R4/8/1r5p/4k2K w", "White cannot lose", "perpetual_check"),
        (LOCKED, "Black holds the draw", "fortress"),
        ("k1b5/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/8/K1B5 w", "Neither side wins", "fortress"),
    ] {
        let (solution, is_fortress) = (solve(fen, 1_000_000), reason == "fortress");
        assert!(solution["verdict"] == verdict && solution["proved"] == is_fortress, "{solution}");
        assert_eq!(solution["bounds"]["lower"], "draw");
        let open = format!("A win for {} was not found", &verdict[..5]);
        assert_eq!(solution["basis"].as_str().unwrap().contains(&open), !is_fortress);
        assert!(solution["draw"]["reason"] == reason && solution["fortress"] == is_fortress);
    }
}

#[test]
fn a_perpetual_check_does_not_rule_out_a_mate() {
    // White mates in 18, and in 60.
    let shorter = solve("3r1r1k/1b4pp/ppn1p3/4Pp1R/Pn5P/3P4/4QP2/1qB1NKR1 w", 30_000);
    assert_eq!(shorter["bounds"]["upper"], "win", "{shorter}");
    let (fen, files) = ("5Q2/p1p5/p1p5/6rp/7k/6p1/p1p3P1/rbK5 w", [".html", ".pgn"]);
    let [page, pgn] = files.map(|suffix| file_with(suffix, ""));
    let flags = format!("--nodes 30000 --html {} --pgn {}", page.name(), pgn.name());
    let longer = checked(fen, &flags);
    assert_eq!(longer["bounds"], json!({"lower": "draw", "upper": "win"}), "{longer}");
    let text = support::stdout(&["solve", fen, "--nodes=30000", "--hash=8"]);
    for shown in [page, pgn].map(|it| fs::read_to_string(it.name()).unwrap()).iter().chain([&text])
    {
        assert!(shown.contains("White cannot lose") && !shown.contains("the draw"), "{shown}");
    }
}

#[test]
fn a_locked_position_without_progress_is_not_thereby_a_draw() {
    // Black wins by zugzwang, which only a search of some 35 plies sees.
    for (fen, nodes) in [
        ("6kB/6P1/2p5/2p4p/2P1pKp1/4P1P1/5b2/8 b", 3_000_000),
        ("6kB/6P1/2p5/2p4p/2P1pKp1/4P1P1/8/4b3 w", 500_000),
    ] {
        let solution = solve(fen, nodes);
        assert!(solution["result"] != "draw" && solution["draw"].is_null(), "{solution}");
    }
}

#[test]
fn a_key_that_leads_into_a_fortress_is_found() {
    // Chekhover, 1947: 1.Bg4 e1=Q 2.h3 shuts the black king in.
    let solution = solve("8/8/8/5Bp1/7k/8/4pPKP/8 w", 3_000_000);
    assert!(solution["key"] == "Bg4" && solution["result"] == "draw", "{solution}");
    // 1...Kxg4 is as good a defence, and ends in stalemate. The fortress comes after the queen.
    let solution = solve("8/8/8/6p1/6Bk/8/5PKP/4q3 w", 3_000_000);
    assert!(solution["key"] == "h3" && solution["result"] == "draw", "{solution}");
    assert!(solution["fortress"] == true && solution["proved"] == false, "{solution}");
    assert!(list(&solution["draw"]["squares"]).contains(&json!("g4")));
    assert_eq!(solution["verdict"], "White holds the draw");
}

#[test]
fn a_fortress_holds_if_a_sacrifice_only_leads_into_another() {
    // Rxg3 frees the h-pawn, which queens in the wrong corner.
    let is_found = |seed| {
        let flags = format!("--nodes 6000000 --seed {seed}");
        let solution = checked("8/8/5k2/8/2B4p/5RbP/5pP1/7K b", &flags);
        assert_ne!(solution["result"], "loss", "{solution}");
        solution["result"] == "draw" && solution["fortress"] == true
    };
    // Within this limit about three seeds in five find the way in.
    assert!((2..8).any(is_found));
}

#[test]
fn a_fortress_against_a_roaming_queen_is_found() {
    let solution = solve("q7/8/2p5/B2p2pp/5pp1/2N3k1/6P1/7K w", 3_000_000);
    assert!(solution["key"] == "Ne4+" && solution["result"] == "draw", "{solution}");
}

#[test]
fn a_wall_with_a_gap_is_no_fortress() {
    // The locked board without its a-pawns, where the white king walks round.
    let solution = solve("8/8/6k1/2p1p3/2P1Pp1p/5P1P/2B5/4K3 b", 300_000);
    assert!(solution["result"] != "draw" && solution["draw"].is_null(), "{solution}");
}

#[test]
fn a_draw_that_is_only_searched_names_its_end() {
    let solution = solve("8/8/8/3k4/8/2n5/1p6/1K1B4 w", 30_000);
    assert_eq!(solution["key"], "Kxb2");
    assert_eq!(solution["draw"]["reason"], "insufficient_material", "{solution}");
    assert_eq!(solution["fortress"], false);
}

#[test]
fn the_page_marks_the_squares_of_a_fortress() {
    let page = file_with(".html", "");
    let document =
        support::json(&["solve", LOCKED, "--nodes=300000", "--hash=8", "--html", page.name()]);
    let squares = list(&document["positions"][0]["draw"]["squares"]);
    assert!(squares.contains(&json!("e5")) && !squares.contains(&json!("e4")), "{document}");
    let page = fs::read_to_string(page.name()).unwrap();
    assert_eq!(page.matches("class=\"held\"").count(), squares.len());
}

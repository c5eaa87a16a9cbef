//! What `solve` claims: no more than it knows, and nothing that the same report denies.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::consistency::{self, random_position, score};
use super::{LOCKED, checked, list, report};
use crate::support::{data, file_with, stdout};

fn with_tables(nodes: u64) -> String {
    format!("--nodes {nodes} --syzygy {}", data("syzygy").display())
}

fn first_move(line: &Value) -> &str {
    line["uci"][0].as_str().expect("the line has a move")
}

#[test]
fn reports_agree_with_themselves_at_any_limit() {
    let mut random = StdRng::seed_from_u64(1895);
    let mut results = std::collections::BTreeSet::new();
    consistency::in_session(None, |session| {
        for _ in 0..300 {
            let pieces = [3, 4, 5, 6, 8, 12, 20][random.random_range(0..7)];
            let position = random_position(&mut random, pieces);
            let solution = consistency::solve_at_random(session, position, 10_000, &mut random);
            results.insert(format!("{} {}", solution["result"], solution["proved"]));
        }
    });
    // Five results by evaluation, and proved wins and losses.
    assert!(results.len() >= 7, "{results:?}");
}

#[test]
fn a_win_that_is_hard_to_see_is_not_called_a_draw() {
    let fen = "8/2b2k1K/1pPp1p2/1P1P1P2/5B2/8/8/8 w";
    let solution = checked(fen, "--nodes 1200000");
    // Whether the win is seen depends on the network, but no guess may take the plus away.
    assert!(score(&solution) > 50, "{solution}");
    assert_eq!(solution["fortress"], false);
}

/// The tempting 1.a5 leads nowhere, so the score may sink to level before the win is seen.
#[test]
fn a_false_trail_in_a_won_ending_proves_no_draw() {
    let solution = checked("8/2B5/1p1p4/1PkP1p2/P4P2/5P2/1p6/bK6 w", "--nodes 1200000");
    assert_eq!(solution["fortress"], false);
    assert!(solution["draw"].is_null(), "{solution}");
    assert!(solution["result"] == "win" || solution["proved"] == false, "{solution}");
}

#[test]
fn a_plus_that_makes_no_progress_is_not_a_win() {
    for (fen, results) in [
        // Endless checks by a rook that cannot be taken.
        ("k7/P5R1/5K2/7r/8/6P1/8/8 b", ["worse", "draw"]),
        // Walls of pawns.
        (LOCKED, ["worse", "draw"]),
        ("4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/1B1BK3 w", ["better", "draw"]),
        // Rook and pawn hold the queen.
        ("6k1/6p1/5r2/8/3Q4/8/8/6K1 w", ["better", "draw"]),
    ] {
        let solution = checked(fen, "--nodes 400000");
        assert!(results.iter().any(|result| solution["result"] == *result), "{solution}");
        assert!(solution["result"] == "draw" || solution["second_solutions"] == json!([]));
    }
}

/// Each is won by the tables, with a queen that comes beyond the horizon of the key's search.
#[test]
fn a_small_lead_in_an_ending_is_followed_to_its_result() {
    for fen in ["8/8/8/3K4/1p5P/8/8/7k w", "8/8/8/1p6/2K5/P7/7k/8 w", "8/8/8/1p4K1/7P/3k4/8/8 w"] {
        assert_eq!(checked(fen, "--nodes 10000 --evaluator shannon")["result"], "win", "{fen}");
    }
}

#[test]
fn a_book_win_is_a_win_however_quiet_its_line() {
    for fen in ["8/8/8/4k3/8/8/8/KBN5 w", "8/8/8/4k3/8/8/8/KR6 w"] {
        assert_eq!(checked(fen, "--nodes 20000")["result"], "win", "{fen}");
    }
    assert_ne!(checked("8/8/8/3k4/8/8/8/KBN5 w - - 80 100", "--nodes 20000")["result"], "win");
}

#[test]
fn no_defence_outlasts_the_mate_that_is_claimed() {
    let mut mates = 0;
    for (fen, nodes) in [
        ("kb4Q1/P7/1PP5/K6q/8/8/8/4n3 w", 1_000_000),
        ("8/8/8/4k3/8/8/8/KQ6 w", 600_000),
        ("8/8/8/3k4/8/8/1R6/R3K3 w", 150_000),
    ] {
        let solution = checked(fen, &format!("--nodes {nodes}"));
        mates += usize::from(solution["mate_in"].is_number() && solution["defences"] != json!([]));
    }
    assert!(mates > 0);
}

#[test]
fn a_diagram_without_a_castling_field_is_solved_as_composers_read_it() {
    let diagram = "1Q6/5p2/4PP2/3k4/1P4N1/3N4/1PB5/R3K3 w";
    let mentions_it = |solution: &Value| solution["remarks"].to_string().contains("castling field");
    let game = file_with(".pgn", format!("[FEN \"{diagram}\"]\n\n*\n"));
    let record = file_with(".epd", format!("{diagram} dm 2;\n"));
    for source in [diagram, game.name(), record.name()] {
        let solution = report("solve", source, "--mate 2");
        assert!(solution["key"] == "O-O-O" && mentions_it(&solution), "{solution}");
    }
    for (rights, result) in [("-", "no_mate"), ("Q", "win")] {
        let solution = report("solve", &format!("{diagram} {rights}"), "--mate 2");
        assert!(solution["result"] == result && !mentions_it(&solution), "{solution}");
    }
    // Sam Loyd, 1859: 1.Qa1 mates only if Black may not castle.
    let loyd = "r3k3/p1p5/Q3K3/8/8/8/8/8 w";
    assert_eq!(report("solve", &format!("{loyd} -"), "--mate 2")["key"], "Qa1");
    let text = stdout(&["solve", loyd, "--mate", "2", "--hash", "8"]);
    assert!(text.contains("no mate in 2") && text.contains("ambiguous"), "{text}");
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn a_win_that_a_later_search_finds_becomes_the_key() {
    // Whether one run finds 1.Nd7+, and in which of its searches, is partly luck.
    let mut wins = 0;
    for seed in 0..5 {
        let limits = format!("{} --seed {seed}", with_tables(500_000));
        let solution = checked("1k4b1/5p2/5P2/4N3/8/5K2/8/8 w", &limits);
        let rows = list(&solution["table"]["moves"]);
        let has_win = rows.iter().any(|row| score(&row["line"]) > 15_000);
        assert_eq!(solution["result"] == "win" && solution["proved"] == true, has_win);
        assert!(!has_win || first_move(&rows[0]["line"]) == "e5d7", "{solution}");
        wins += usize::from(has_win);
    }
    assert!(wins >= 2, "{wins}");
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn a_move_that_only_scores_well_is_no_second_solution() {
    for (fen, mv) in
        [("8/6P1/2P2n2/k7/2n5/2N3K1/8/8 w", "g3h4"), ("5rkB/5p1R/6P1/8/8/5K2/8/8 w", "g6g7")]
    {
        let solution = checked(fen, &with_tables(1_000_000));
        assert!(list(&solution["second_solutions"]).iter().all(|line| first_move(line) != mv));
    }
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn a_key_that_captures_into_a_drawn_table_proves_only_that_its_side_cannot_lose() {
    let solution = checked("6k1/1r6/8/3n4/8/8/8/3R2K1 w", &with_tables(100_000));
    assert!(solution["key"] == "Rxd5" && solution["draw"]["reason"] == "tables", "{solution}");
    assert_eq!(solution["bounds"], json!({"lower": "draw", "upper": "win"}));
}

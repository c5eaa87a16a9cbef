//! Which position of a game `solve` and `analyse` take.

use crate::support::{file_with, json, run};

const GAME: &str = "1. e4 e5 2. -- Nc6 3. Bb5 a6 *";
const END: &str = "r1bqkbnr/1ppp1ppp/p1n5/1B2p3/4P3/8/PPPP1PPP/RNBQK1NR w KQkq - 0 4";

#[test]
fn a_game_is_followed_past_a_null_move() {
    let game = file_with(".pgn", GAME);
    for command in ["solve", "analyse"] {
        let report = json(&[command, game.name(), "--depth", "1", "--hash", "1"]);
        assert_eq!(report["positions"][0]["fen"], END);
    }
}

#[test]
fn a_ply_past_the_end_is_named() {
    let game = file_with(".pgn", GAME);
    let analyse = |ply| run(&["analyse", game.name(), "--depth", "1", "--hash", "1", "--ply", ply]);
    let (last, beyond) = (analyse("6"), analyse("500"));
    assert!(last.stderr.is_empty() && String::from_utf8_lossy(&last.stdout).contains(END));
    let message = String::from_utf8_lossy(&beyond.stderr);
    assert!(
        message.contains("--ply 500 is past the end") && message.contains("6 plies"),
        "{message}"
    );
}

//! Counting the leaves of the game tree, the standard test of a move generator.

use crate::Position;

/// The number of lines of exactly `depth` plies. The last ply is counted, not played.
pub fn perft(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves().into(),
        2 => position
            .legal_moves()
            .iter()
            .map(|&mv| u64::from(position.play(mv).count_moves()))
            .sum(),
        _ => position.legal_moves().iter().map(|&mv| perft(&position.play(mv), depth - 1)).sum(),
    }
}

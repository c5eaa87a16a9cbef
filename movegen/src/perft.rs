//! Counting the leaves of the game tree, the standard test of a move generator.

use crate::{Position, cpu};

/// The number of lines of exactly `depth` plies. The last ply is counted, not played.
pub fn perft(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves().into(),
        2 => count_replies(position),
        _ => position.legal_moves().iter().map(|&mv| perft(&position.play(mv), depth - 1)).sum(),
    }
}

/// Nearly all the time is spent here, so it dispatches once and not for each move.
#[inline(never)]
fn count_replies(position: &Position) -> u64 {
    let moves = position.legal_moves();
    cpu::dispatch(
        #[inline(always)]
        || {
            let mut replies = 0;
            for &mv in &moves {
                let mut next = *position;
                next.apply(mv);
                replies += u64::from(next.count_moves_inline(next.side_to_move()));
            }
            replies
        },
    )
}

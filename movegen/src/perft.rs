//! Counting the leaves of the game tree, the standard test of a move generator.

use crate::{Color, Move, Position, cpu};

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
        || match position.side_to_move() {
            Color::White => count_replies_to(&moves, position, Color::White),
            Color::Black => count_replies_to(&moves, position, Color::Black),
        },
    )
}

/// A copy for each colour turns the indices of its bitboards into constants.
#[inline(always)]
fn count_replies_to(moves: &[Move], position: &Position, us: Color) -> u64 {
    let mut replies = 0;
    for &mv in moves {
        let mut next = *position;
        next.apply(us, mv);
        replies += u64::from(next.count_moves_inline(!us));
    }
    replies
}

//! `go perft`: the count under each move, which `stop` can interrupt.

use std::io;

use trebuchet_movegen::{Position, perft};
use trebuchet_search::Control;

use super::output::send;

/// Prints a line for each move and returns the total, unless it is stopped.
pub(super) fn divide(
    position: &Position,
    depth: u32,
    chess960: bool,
    control: &Control,
) -> io::Result<Option<u64>> {
    let Some(rest) = depth.checked_sub(1) else { return Ok(Some(1)) };
    let mut total = 0;
    for mv in position.legal_moves() {
        let Some(nodes) = count(&position.play(mv), rest, control) else { return Ok(None) };
        send(format_args!("{}: {nodes}", mv.to_uci(chess960)))?;
        total += nodes;
    }
    Ok(Some(total))
}

fn count(position: &Position, depth: u32, control: &Control) -> Option<u64> {
    /// A subtree this shallow takes well under a millisecond.
    const UNINTERRUPTED: u32 = 3;
    if depth <= UNINTERRUPTED {
        Some(perft(position, depth))
    } else if control.is_stopped() {
        None
    } else {
        position.legal_moves().iter().map(|&mv| count(&position.play(mv), depth - 1, control)).sum()
    }
}

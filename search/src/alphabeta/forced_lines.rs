//! Lines that another search wants followed to their ends. No rule knows of them: `tree` leaves out
//! the rules that would cut them short.

use std::collections::HashSet;

use trebuchet_movegen::{Move, Position};

use crate::Depth;

/// The moves, each with the key of its position, that are neither pruned nor reduced, and never run out of depth.
#[derive(Clone, Default)]
pub(crate) struct ForcedLines(HashSet<(u64, Move)>);

impl ForcedLines {
    /// The depth that is left at the end of a line, however long it is.
    pub fn least_depth(root_depth: Depth) -> Depth {
        2 + root_depth / 2
    }

    /// The one line of `moves` from `position`.
    pub fn along(mut position: Position, moves: &[Move]) -> Self {
        let step = |&mv: &Move| {
            let key = position.key();
            position.advance(mv);
            (key, mv)
        };
        moves.iter().map(step).collect()
    }

    pub fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[cold]
    pub(super) fn contains(&self, position: &Position, mv: Move) -> bool {
        self.0.contains(&(position.key(), mv))
    }
}

impl FromIterator<(u64, Move)> for ForcedLines {
    fn from_iter<I: IntoIterator<Item = (u64, Move)>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

//! Lines that another search wants followed to their ends. No rule knows of them: `tree` leaves out
//! the rules that would cut them short.

use std::collections::HashMap;

use trebuchet_movegen::{Move, Position};

use crate::Depth;

/// By position, the moves that are neither pruned nor reduced, and never run out of depth.
#[derive(Clone, Default)]
pub(crate) struct ForcedLines(HashMap<u64, Vec<Move>>);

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

    /// Adds newer lines, whose moves go first.
    pub fn merge(&mut self, newer: Self) {
        for (key, mut moves) in newer.0 {
            let older = self.0.remove(&key).unwrap_or_default();
            moves.extend(older.into_iter().filter(|mv| !moves.contains(mv)).collect::<Vec<_>>());
            self.0.insert(key, moves);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[cold]
    pub(super) fn moves(&self, position: &Position) -> &[Move] {
        self.0.get(&position.key()).map_or(&[], Vec::as_slice)
    }
}

impl FromIterator<(u64, Move)> for ForcedLines {
    fn from_iter<I: IntoIterator<Item = (u64, Move)>>(steps: I) -> Self {
        let mut lines = Self::default();
        for (key, mv) in steps {
            lines.0.entry(key).or_default().push(mv);
        }
        lines
    }
}

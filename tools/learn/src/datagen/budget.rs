//! Spending a mean number of nodes a move, although every iteration is finished.

use std::ops::AddAssign;

use trebuchet_search::Limits;

/// One iteration can explode, so it is cut off at this multiple of the mean.
const HARD_LIMIT_FACTOR: u64 = 20;
/// What is saved or overspent is made up over about this many moves.
const MOVES_TO_MAKE_UP: u64 = 6;

/// Searches, and the nodes that they took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub(super) moves: u64,
    pub(super) nodes: u64,
}

impl Effort {
    /// The mean, or 0 if there was no move.
    pub fn nodes_per_move(&self) -> u64 {
        self.nodes / self.moves.max(1)
    }
}

impl AddAssign for Effort {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.nodes += other.nodes;
    }
}

/// The nodes of one game.
pub(super) struct Budget {
    mean: u64,
    pub spent: Effort,
}

impl Budget {
    pub fn new(mean: u64) -> Self {
        Self { mean, spent: Effort::default() }
    }

    /// The limits of the next move. Its last iteration runs well past the soft one.
    pub fn limits(&self) -> Limits {
        let earned = self.mean.saturating_mul(self.spent.moves + MOVES_TO_MAKE_UP * 2 / 3);
        let share = earned.saturating_sub(self.spent.nodes) / MOVES_TO_MAKE_UP;
        let mut limits = Limits::nodes(self.mean.saturating_mul(HARD_LIMIT_FACTOR));
        limits.soft_nodes = Some(share.max(self.mean / 4));
        limits
    }
}

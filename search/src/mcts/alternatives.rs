//! What the mover could play instead. A playout that goes badly says less about a position than
//! about the move that was tried, so not all of its damage is passed up the tree.

use super::node::Estimate;

/// The share that is forgiven of how much worse a move is than the most visited one.
const FORGIVENESS: f32 = 0.5;
/// No result counts as worse than the best other move by more than this, or a few blunders and
/// repetitions would drown all finer differences.
const MOST_REGRET: f32 = 0.04;
/// Below every value.
const NONE: f32 = -2.0;

/// The values of a position's visited moves, as far as they matter.
pub(super) struct Alternatives {
    favourite: f32,
    most_visits: u32,
    best: f32,
    second_best: f32,
    /// The position's own value, if it has moves that are yet to be tried.
    untried: f32,
}

impl Alternatives {
    #[inline(always)]
    pub fn new() -> Self {
        Self { favourite: NONE, most_visits: 0, best: NONE, second_best: NONE, untried: NONE }
    }

    #[inline(always)]
    pub fn add(&mut self, value: f32, visits: u32) {
        if visits > self.most_visits {
            (self.favourite, self.most_visits) = (value, visits);
        }
        let (higher, lower) =
            if value > self.best { (value, self.best) } else { (self.best, value) };
        self.best = higher;
        self.second_best = if lower > self.second_best { lower } else { self.second_best };
    }

    #[inline(always)]
    pub fn add_untried(&mut self, position_value: f32) {
        self.untried = position_value;
    }

    /// What to pass up for a `result`, which took the tried move's value from `before` to `after`.
    #[inline(always)]
    pub fn soften(&self, result: f32, before: Option<f32>, after: f32) -> f32 {
        let regret = if before == Some(self.favourite) { 0.0 } else { self.favourite - after };
        let forgiven = (result + FORGIVENESS * regret.max(0.0)).min(1.0);
        let rival = if before == Some(self.best) { self.second_best } else { self.best };
        let rival =
            Estimate { value: if rival == NONE { self.untried } else { rival }, plies: 0.0 };
        forgiven.max(rival.value - MOST_REGRET * rival.scale())
    }
}

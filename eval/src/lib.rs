//! Trebuchet's evaluators, and the trait through which the search calls them or your own.
//!
//! The modules are the interface to the trainers. They follow the evaluators, and may change in any
//! release.

mod attack_map;
mod classical;
mod endgames;
mod explanation;
mod geometry;
mod nnue;
pub mod policy;
mod shannon;
pub mod stored;
mod structure;

use trebuchet_movegen::{Change, Position};

pub use classical::tuning;
pub use classical::{Classical, Weights, WeightsError};
pub use explanation::{ExplainedPiece, ExplainedTerm, Explanation};
pub use nnue::layout;
pub use nnue::{Network, NetworkError, Nnue};
pub use shannon::Shannon;

/// The greatest score of the classical evaluator and the endgame rules, in centipawns.
const MAX_SCORE: i32 = 20_000;

/// Judges quiet positions for the search. Each search thread works on its own clone.
///
/// Only [`evaluate`](Self::evaluate) is required. The other methods follow the search through
/// the tree, for evaluators that update their state move by move.
pub trait Evaluator: Clone + Send + Sync + 'static {
    /// A search starts at `root`.
    fn reset(&mut self, _root: &Position) {}

    /// The search plays a move. Only record it and catch up in `evaluate`, since many positions
    /// are never evaluated. A pass is not announced.
    fn push(&mut self, _change: Change) {}

    /// The search takes back the last move that it pushed.
    fn pop(&mut self) {}

    /// The worth of `position` to the side to move, in centipawns.
    fn evaluate(&mut self, position: &Position) -> i32;
}

//! Shannon's formula with its "+ …" filled in, and its weights learned from self-play.
//!
//! Each term is written once, as a report to a [`Sink`](sink::Sink) of which weight counts how
//! often. Play, tuning and explanation differ only in the sink.

mod cache;
mod drawishness;
mod explain;
mod king;
mod pair;
mod passed;
mod pieces;
mod side;
mod sink;
mod skeleton;
mod term;
mod terms;
#[cfg(test)]
mod tests;
mod threats;
pub mod tuning;
mod weights;

use std::fmt;
use std::sync::Arc;

use trebuchet_movegen::{Bitboard, Color, Position, cpu};

use crate::endgames::Known;
use crate::{Evaluator, MAX_SCORE};
use cache::Cache;
use drawishness::{MAX_SHARE, MIN_SHARE};
use pair::{CENTIPAWN, Pair};
use sink::Sum;
pub use weights::{Weights, WeightsError};

/// An evaluator of chess terms with learned weights, blended from middlegame to endgame.
///
/// ```
/// use trebuchet_eval::{Classical, Evaluator};
///
/// let queen_odds = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1".parse()?;
/// assert!(Classical::default().evaluate(&queen_odds) > 500);
/// # Ok::<(), trebuchet_movegen::notation::FenError>(())
/// ```
#[derive(Clone)]
pub struct Classical {
    weights: Arc<Weights>,
    cache: Cache,
}

impl Classical {
    /// The evaluator with other weights than those that ship.
    pub fn with_weights(weights: Weights) -> Self {
        Self { weights: Arc::new(weights), cache: Cache::new() }
    }

    #[inline(always)]
    fn for_white(&mut self, position: &Position) -> i32 {
        let weights = &*self.weights;
        if let Some(known) = Known::of(position) {
            return known.score(position, weights.endgame_values());
        }
        let skeleton = self.cache.skeleton(position, weights);
        let (mut worth, mut danger) = ([Sum::new(weights); 2], [Sum::new(weights); 2]);
        side::survey(position, skeleton.passed, &mut worth, &mut danger);
        let white = worth[0].total - king::penalty(danger[0].total);
        let black = worth[1].total - king::penalty(danger[1].total);
        conclude(position, weights, skeleton.passed, skeleton.worth + white - black)
    }
}

/// Blends White's `advantage` by the phase, and keeps the share of it that counts.
#[inline(always)]
fn conclude(position: &Position, weights: &Weights, passed: Bitboard, advantage: Pair) -> i32 {
    const UNIT: i64 = CENTIPAWN as i64;
    let phase = pair::phase(position);
    let advantage = advantage.blend(phase);
    let leader = if advantage > 0 { Color::White } else { Color::Black };
    let mut change = Sum::new(weights);
    drawishness::survey(position, leader, passed, &mut change);
    let share = (100 * UNIT + change.total.blend(phase))
        .clamp(i64::from(MIN_SHARE) * UNIT, i64::from(MAX_SHARE) * UNIT);
    ((advantage * share / (100 * UNIT * UNIT)) as i32).clamp(-MAX_SCORE, MAX_SCORE)
}

impl Evaluator for Classical {
    fn evaluate(&mut self, position: &Position) -> i32 {
        cpu::dispatch(
            #[inline(always)]
            || self.for_white(position) * position.side_to_move().sign(),
        )
    }
}

impl Default for Classical {
    fn default() -> Self {
        Self::with_weights(Weights::default())
    }
}

impl fmt::Debug for Classical {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Classical").finish_non_exhaustive()
    }
}

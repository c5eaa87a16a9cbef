//! What the tuner needs to know of the classical evaluator. It changes with the terms, and is
//! not a stable interface.

use trebuchet_movegen::{Color, Position};

pub use super::drawishness::{MAX_SHARE, MIN_SHARE};
pub use super::king::{DANGER_ONSET, MAX_DANGER};
pub use super::pair::MIDDLEGAME;
use super::sink::Sink;
pub use super::term::{Term, Topic};
pub use super::terms::{
    BACKWARD, BISHOP_PAIR, DOUBLED, ISOLATED, MATERIAL, MOBILITY, TEMPO, TERMS, WEIGHT_COUNT,
};
use super::{drawishness, pair, side, skeleton};
use crate::endgames::Known;

/// The numbers of weights, each with how often it counts. One may occur several times.
pub type Coefficients = Vec<(u16, i16)>;

impl Sink for Coefficients {
    #[inline(always)]
    fn add(&mut self, weight: usize, times: i32) {
        if times != 0 {
            self.push((weight as u16, times as i16));
        }
    }
}

/// How an evaluation depends on the weights. Each array holds White's part, then Black's.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// From [`MIDDLEGAME`] down to 0.
    pub phase: i32,
    /// What is simply summed.
    pub worth: [Coefficients; 2],
    /// The danger to each king.
    pub danger: [Coefficients; 2],
    /// What changes the share that counts of each side's advantage, should it lead.
    pub drawishness: [Coefficients; 2],
}

impl Trace {
    /// The trace of `position`, unless it is an ending whose result is known.
    pub fn of(position: &Position) -> Option<Self> {
        if Known::of(position).is_some() {
            return None;
        }
        let lists = |capacity| Color::ALL.map(|_| Coefficients::with_capacity(capacity));
        let (mut worth, mut danger) = (lists(128), lists(32));
        let passed = skeleton::survey(position, &mut worth);
        side::survey(position, passed, &mut worth, &mut danger);
        let drawishness = Color::ALL.map(|leader| {
            let mut coefficients = Coefficients::new();
            drawishness::survey(position, leader, passed, &mut coefficients);
            coefficients
        });
        Some(Self { phase: pair::phase(position), worth, danger, drawishness })
    }
}

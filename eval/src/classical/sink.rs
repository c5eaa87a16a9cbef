//! Where the terms that hold in a position are reported.

use trebuchet_movegen::Bitboard;

use super::Weights;
use super::pair::Pair;

/// Receives the terms of one side: a sum in play, coefficients in tuning, headings in an
/// explanation.
pub(super) trait Sink {
    /// The weight with this number counts `times` times.
    fn add(&mut self, weight: usize, times: i32);

    #[inline(always)]
    fn add_once(&mut self, weight: usize) {
        self.add(weight, 1);
    }

    #[inline(always)]
    fn add_if(&mut self, weight: usize, condition: bool) {
        self.add(weight, i32::from(condition));
    }

    #[inline(always)]
    fn add_each(&mut self, weight: usize, squares: Bitboard) {
        self.add(weight, squares.len() as i32);
    }
}

/// The sink that plays.
#[derive(Clone, Copy)]
pub(super) struct Sum<'a> {
    weights: &'a Weights,
    pub(super) total: Pair,
}

impl<'a> Sum<'a> {
    #[inline(always)]
    pub(super) fn new(weights: &'a Weights) -> Self {
        Self { weights, total: Pair::default() }
    }
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, weight: usize, times: i32) {
        self.total += self.weights.pair(weight) * times;
    }
}

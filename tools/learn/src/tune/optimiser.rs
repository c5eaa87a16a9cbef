//! Adam, with each weight's steps in proportion to its term's spread.

use trebuchet_eval::tuning::TERMS;

use super::model::{Values, ZEROS};
use crate::adam;

/// Far below any gradient that matters.
const EPSILON: f32 = 1e-12;

pub(super) struct Optimiser {
    mean: Values,
    square: Values,
    steps: u64,
}

impl Optimiser {
    pub(super) fn new() -> Self {
        Self { mean: ZEROS, square: ZEROS, steps: 0 }
    }

    /// Moves each value downhill by at most about `rate` times its spread.
    pub(super) fn step(&mut self, values: &mut Values, gradient: &Values, rate: f32) {
        self.steps += 1;
        let rate = rate * adam::bias_correction(self.steps);
        for term in TERMS {
            for (weight, stage) in term.weights().flat_map(|weight| [(weight, 0), (weight, 1)]) {
                let slope = gradient[weight][stage];
                let (mean, square) =
                    (&mut self.mean[weight][stage], &mut self.square[weight][stage]);
                let direction = adam::direction(slope, mean, square, EPSILON);
                values[weight][stage] -= rate * term.spread * direction;
            }
        }
    }
}

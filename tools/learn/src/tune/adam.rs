//! The Adam optimiser, with each weight's steps in proportion to its term's spread.

use trebuchet_eval::tuning::TERMS;

use super::model::{Table, ZEROS};

const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.999;
/// Far below any gradient that matters, and keeps an unused weight from dividing by zero.
const EPSILON: f32 = 1e-12;

pub(super) struct Adam {
    mean: Table,
    square: Table,
    steps: i32,
}

impl Adam {
    pub(super) fn new() -> Self {
        Self { mean: ZEROS, square: ZEROS, steps: 0 }
    }

    /// Moves each value downhill by at most about `rate` times its spread.
    pub(super) fn step(&mut self, values: &mut Table, gradient: &Table, rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let mean_filled = 1.0 - MEAN_MEMORY.powi(self.steps);
        let square_filled = 1.0 - SQUARE_MEMORY.powi(self.steps);
        for term in TERMS {
            for (weight, stage) in term.weights().flat_map(|weight| [(weight, 0), (weight, 1)]) {
                let slope = gradient[weight][stage];
                let (mean, square) =
                    (&mut self.mean[weight][stage], &mut self.square[weight][stage]);
                *mean += (1.0 - MEAN_MEMORY) * (slope - *mean);
                *square += (1.0 - SQUARE_MEMORY) * (slope * slope - *square);
                let direction = *mean / mean_filled / ((*square / square_filled).sqrt() + EPSILON);
                values[weight][stage] -= rate * term.spread * direction;
            }
        }
    }
}

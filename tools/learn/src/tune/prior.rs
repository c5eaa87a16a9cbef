//! What is believed before any game: weights lie near Shannon's, and near their neighbours.

use trebuchet_eval::Weights;
use trebuchet_eval::tuning::TERMS;

use super::model::{LinearModel, Values};

/// A penalty of `(x / width)² / 2` on each of some differences `x`.
pub(super) struct Prior {
    shannon: Values,
    /// Pairs of neighbouring weights, with the width of their difference.
    neighbours: Vec<(usize, usize, f32)>,
}

impl Prior {
    pub(super) fn new() -> Self {
        let mut neighbours = Vec::new();
        for term in TERMS {
            let [across, down] = term.steps;
            for (index, weight) in term.weights().enumerate() {
                if index % term.columns > 0 {
                    neighbours.push((weight - 1, weight, across));
                }
                if index >= term.columns {
                    neighbours.push((weight - term.columns, weight, down));
                }
            }
        }
        Self { shannon: LinearModel::new(&Weights::shannon(), 1.0).values, neighbours }
    }

    /// Adds the gradient of the penalty, times `strength`.
    pub(super) fn add_gradient(&self, values: &Values, strength: f32, gradient: &mut Values) {
        for stage in 0..2 {
            for term in TERMS {
                for weight in term.weights() {
                    let difference = values[weight][stage] - self.shannon[weight][stage];
                    gradient[weight][stage] += strength * difference / term.spread.powi(2);
                }
            }
            for &(one, other, width) in &self.neighbours {
                let pull = strength * (values[one][stage] - values[other][stage]) / width.powi(2);
                gradient[one][stage] += pull;
                gradient[other][stage] -= pull;
            }
        }
    }
}

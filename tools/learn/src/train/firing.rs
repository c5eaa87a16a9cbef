//! How often the neurons of the accumulator fire, and keeping them alive.

use serde::{Deserialize, Serialize};
use trebuchet_eval::layout::{BLOCK, Block, Scale, Shape};

use super::model::{FloatNetwork, largest};

/// A neuron that fires more seldom than this counts as dead.
const DEAD_SHARE: f32 = 0.01;
const DYING_SHARE: f32 = 0.025;

/// How the neurons of the accumulator fire, in the views of both sides.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Firing {
    /// The share of the positions in which a neuron fires, on average.
    pub mean: f32,
    /// The neurons that fire in fewer than one position in a hundred.
    pub dead: u32,
}

/// Counts over both sides of some positions.
pub(super) struct Tally {
    counts: Vec<[u32; BLOCK]>,
    accumulators: u32,
}

impl Tally {
    pub fn new(shape: Shape) -> Self {
        Self { counts: vec![[0; BLOCK]; shape.blocks()], accumulators: 0 }
    }

    #[inline(always)]
    pub fn count(&mut self, accumulator: &[Block]) {
        self.accumulators += 1;
        for (counts, block) in self.counts.iter_mut().zip(accumulator) {
            for (count, level) in counts.iter_mut().zip(block.0) {
                *count += u32::from(level > 0);
            }
        }
    }

    /// For each neuron, the share of the accumulators in which it has fired.
    pub fn shares(&self) -> impl Iterator<Item = f32> {
        self.counts.iter().flatten().map(|&count| count as f32 / self.accumulators as f32)
    }

    pub fn firing(&self) -> Firing {
        let mean = self.shares().sum::<f32>() / self.shares().count() as f32;
        Firing { mean, dead: self.shares().filter(|&share| share < DEAD_SHARE).count() as u32 }
    }

    /// Raises the bias of each neuron that is dying. One that never fires has no gradient, and so
    /// could never come back by itself.
    pub fn revive(&self, model: &mut FloatNetwork, raise: f32) {
        let first = model.shape.inputs() * model.shape.blocks();
        let biases = model.exact[0][first..].iter_mut().flat_map(|lane| &mut lane.0);
        for (bias, _) in biases.zip(self.shares()).filter(|&(_, share)| share < DYING_SHARE) {
            *bias = (*bias + raise).min(largest(Scale::INPUT));
        }
        for (rounded, exact) in model.rounded[0][first..].iter_mut().zip(&model.exact[0][first..]) {
            *rounded = exact.rounded();
        }
    }
}

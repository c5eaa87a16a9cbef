//! How to train, and the learning rate's schedule.

use std::f32::consts::PI;

use serde::{Deserialize, Serialize};
use trebuchet_eval::Network;
use trebuchet_eval::layout::Shape;

use super::{Target, TrainError};

/// The rate climbs for this many steps, so that a warm start is not wrecked by the first ones.
const WARM_UP_STEPS: f32 = 200.0;
const FINAL_SHARE_OF_RATE: f32 = 0.01;

/// How to train.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// The network to train.
    pub shape: Shape,
    /// What it should say.
    pub target: Target,
    /// Passes over the positions.
    pub epochs: u32,
    /// The learning rate at first. It falls along half a cosine.
    pub rate: f32,
    /// How strongly weights are pulled toward zero.
    pub decay: f32,
    /// The most positions in one step.
    pub batch: u64,
    /// The positions that are shuffled together, at about 100 bytes each.
    pub buffer: u64,
    /// Decides the first weights and the order of the positions.
    pub seed: u64,
    /// Threads, of which at most sixteen are used.
    pub threads: usize,
}

impl Settings {
    /// The defaults for going on from `start`. They are gentle, since the network would otherwise
    /// forget its earlier games and learn the new ones by heart.
    pub fn warm(start: &Network) -> Self {
        Self { shape: start.shape(), epochs: 3, rate: 0.0006, ..Self::default() }
    }

    /// Whether a network can be trained so, warm from `start` if there is one.
    pub fn check(&self, start: Option<&Network>) -> Result<(), TrainError> {
        let Shape { width, relation_width, king_buckets, hidden } = self.shape.check()?;
        match start.map(Network::shape) {
            Some(start)
                if start.width > width
                    || start.relation_width > relation_width
                    || start.king_buckets > king_buckets =>
            {
                Err(TrainError::StartTooLarge(start))
            }
            Some(start) if ![0, hidden].contains(&start.hidden) => {
                Err(TrainError::OtherLayers(start.hidden))
            }
            _ => Ok(()),
        }
    }

    /// The learning rate of a step, counted from 1, that ends at a share `done` of the work.
    pub(super) fn rate_at(&self, step: u64, done: f32) -> f32 {
        let cosine = (1.0 + (PI * done).cos()) / 2.0;
        let warm_up = (step as f32 / WARM_UP_STEPS).max(10.0 * done).min(1.0);
        self.rate * warm_up * cosine.max(FINAL_SHARE_OF_RATE)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            shape: Shape { width: 256, relation_width: 64, king_buckets: 1, hidden: 0 },
            target: Target::default(),
            epochs: 6,
            rate: 0.003,
            decay: 0.05,
            batch: 16_384,
            buffer: 4_000_000,
            seed: 1,
            threads: 1,
        }
    }
}

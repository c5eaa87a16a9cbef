//! Training the network on self-play games, on the CPU.

mod backprop;
mod checkpoint;
mod curve;
mod dataset;
mod example;
mod model;
mod optimiser;
#[cfg(test)]
mod tests;

use std::f32::consts::PI;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::thread;

use rand::prelude::*;
use serde::Serialize;
use trebuchet_eval::{Network, NetworkError, layout};

use backprop::Workspace;
pub use curve::LossCurve;
pub use dataset::Dataset;
use example::Example;
use model::Model;
use optimiser::{Optimiser, Step};

const BATCH: usize = 8192;
/// A batch is too small to keep more threads busy.
const MOST_THREADS: usize = 16;
/// The rate climbs for so many steps, so that a warm start is not wrecked by the first ones.
const WARM_UP_STEPS: f32 = 200.0;
const FINAL_SHARE_OF_RATE: f32 = 0.01;

/// How to train.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Neurons in each accumulator.
    pub width: usize,
    /// Passes over the positions.
    pub epochs: u32,
    /// The learning rate at first. It falls along half a cosine.
    pub rate: f32,
    /// How strongly weights are pulled toward zero.
    pub decay: f32,
    /// Decides the first weights and the order of the positions.
    pub seed: u64,
    /// Threads, of which at most sixteen are used.
    pub threads: usize,
}

impl Settings {
    /// The defaults for going on from `start`. They are gentle, since the network would otherwise
    /// forget its earlier games and learn the new ones by heart.
    pub fn warm(start: &Network) -> Self {
        Self { width: start.width(), epochs: 3, rate: 0.0006, ..Self::default() }
    }

    /// Whether a network can be trained so, warm from `start` if there is one.
    pub fn check(&self, start: Option<&Network>) -> Result<(), TrainError> {
        match start.map(Network::width) {
            _ if !layout::is_valid_width(self.width) => Err(NetworkError::Width(self.width).into()),
            Some(width) if width > self.width => Err(TrainError::StartTooWide(width)),
            _ => Ok(()),
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { width: 256, epochs: 6, rate: 0.003, decay: 0.05, seed: 1, threads: 1 }
    }
}

/// Mean squared errors in expected points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Losses {
    /// On the training positions, during the epoch.
    pub training: f32,
    /// On the held-out games, after it.
    pub held_out: f32,
}

/// Why training cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// There is nothing to train on, or nothing to validate on.
    #[error("too few games: some are needed to train on, and some to hold out")]
    TooFewGames,
    /// The settings describe no usable network.
    #[error(transparent)]
    Network(#[from] NetworkError),
    /// The network to start from has this width, which is more than the one to train.
    #[error("the network to start from has width {0}, and cannot be made narrower")]
    StartTooWide(usize),
    /// A checkpoint is unusable.
    #[error("cannot resume from {path}: {reason}")]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// Why not.
        reason: String,
    },
}

/// A network in training.
pub struct Trainer<'a> {
    dataset: &'a Dataset,
    settings: Settings,
    /// The checksum of the network of a warm start.
    origin: [u8; 4],
    model: Model,
    optimiser: Optimiser,
    workspaces: Vec<Workspace>,
    history: Vec<Losses>,
}

impl<'a> Trainer<'a> {
    /// Starts from random weights, or warm from a network that is no wider.
    pub fn new(
        dataset: &'a Dataset,
        settings: Settings,
        start: Option<&Network>,
    ) -> Result<Self, TrainError> {
        settings.check(start)?;
        let width = settings.width;
        if dataset.training.is_empty() || dataset.held_out.is_empty() {
            return Err(TrainError::TooFewGames);
        }
        let mut model = Model::random(width, &mut StdRng::seed_from_u64(settings.seed));
        start.inspect(|network| model.adopt(network));
        let workspaces =
            (0..settings.threads.clamp(1, MOST_THREADS)).map(|_| Workspace::new(width)).collect();
        Ok(Self {
            dataset,
            settings,
            origin: start
                .and_then(|network| network.to_bytes().last_chunk().copied())
                .unwrap_or_default(),
            model,
            optimiser: Optimiser::new(width),
            workspaces,
            history: Vec::new(),
        })
    }

    /// The losses of the epochs so far.
    pub fn history(&self) -> &[Losses] {
        &self.history
    }

    /// Whether every epoch has been run.
    pub fn is_finished(&self) -> bool {
        self.history.len() >= self.settings.epochs as usize
    }

    /// Runs one epoch. `progress` hears the size of each batch, and may break the epoch off,
    /// after which the trainer is good for nothing more.
    pub fn run_epoch(
        &mut self,
        mut progress: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<(), Losses> {
        let (examples, epoch) = (&self.dataset.training, self.history.len() as u64);
        // Shuffling numbers, not positions, makes an epoch independent of those before it.
        let mut order: Vec<u32> = (0..=u32::MAX).take(examples.len()).collect();
        order.shuffle(&mut StdRng::seed_from_u64(self.settings.seed ^ (epoch + 1) << 32));

        let steps_per_epoch = examples.len().div_ceil(BATCH) as u64;
        let mut loss = 0.0;
        for (indices, number) in order.chunks(BATCH).zip(1 + epoch * steps_per_epoch..) {
            let batch: Vec<_> = indices.iter().map(|&index| examples[index as usize]).collect();
            loss += self.share_out(&batch, true);
            self.descend(number, steps_per_epoch * u64::from(self.settings.epochs));
            progress(batch.len())?;
        }
        let held_out =
            self.share_out(&self.dataset.held_out, false) / self.dataset.held_out.len() as f64;
        let losses =
            Losses { training: (loss / examples.len() as f64) as f32, held_out: held_out as f32 };
        self.history.push(losses);
        ControlFlow::Continue(losses)
    }

    /// The network as it stands, rounded to integers.
    pub fn network(&self) -> Result<Network, NetworkError> {
        self.model.quantise()
    }

    /// The summed loss, with each thread taking its share of the examples.
    fn share_out(&mut self, examples: &[Example], learn: bool) -> f64 {
        let shares = examples.chunks(examples.len().div_ceil(self.workspaces.len()));
        let (model, mut jobs) = (&self.model, self.workspaces.iter_mut().zip(shares));
        let run = |(workspace, share): (&mut Workspace, _)| workspace.run(model, share, learn);
        thread::scope(|scope| {
            let own = jobs.next();
            let others: Vec<_> = jobs.map(|job| scope.spawn(move || run(job))).collect();
            let own = own.map_or(0.0, run);
            own + others
                .into_iter()
                .map(|thread| thread.join().expect("no thread panics"))
                .sum::<f64>()
        })
    }

    fn descend(&mut self, number: u64, steps: u64) {
        let cosine = (1.0 + (PI * number as f32 / steps as f32).cos()) / 2.0;
        let warm_up = (number as f32 / WARM_UP_STEPS.min(steps as f32 / 10.0)).min(1.0);
        let rate = self.settings.rate * warm_up * cosine.max(FINAL_SHARE_OF_RATE);
        if let [first, others @ ..] = &mut self.workspaces[..] {
            others.iter_mut().for_each(|other| first.gradient.absorb(&mut other.gradient));
            let step = Step { number, rate, decay: self.settings.decay };
            self.optimiser.step(&mut self.model, &mut first.gradient, step);
        }
    }
}

//! Training the network on self-play games, on the CPU.
//!
//! The games stay on disk. Each epoch takes their stretches in a new order, a window at a time, and
//! shuffles a window's positions in memory.

mod backprop;
mod buffer;
mod bulletformat;
mod checkpoint;
mod curve;
mod dataset;
mod model;
mod optimiser;
mod settings;
mod target;
#[cfg(test)]
mod tests;

use std::ops::Range;

use rand::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use serde::Serialize;
use trebuchet_eval::layout::Shape;
use trebuchet_eval::{Network, NetworkError};

use crate::data::DataError;
use backprop::Workspace;
use buffer::{Buffer, Place};
pub use checkpoint::CheckpointError;
pub use curve::LossCurve;
pub use dataset::Dataset;
use model::Model;
use optimiser::{Optimiser, Step};
pub use settings::Settings;
pub use target::Target;

const BATCH: u64 = 8192;
/// A batch is too small to keep more threads busy.
const MOST_THREADS: usize = 16;

/// Mean squared errors of the rounded network, in expected points.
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
    /// The network to start from has this shape, which does not fit in the one to train.
    #[error(
        "the network to start from has width {}, relation width {} and {} king buckets, \
         and cannot be made smaller",
        .0.width, .0.relation_width, .0.king_buckets
    )]
    StartTooLarge(Shape),
    /// The system refused.
    #[error("cannot start a thread: {0}")]
    Threads(#[from] ThreadPoolBuildError),
}

/// How far training has come.
#[derive(Clone, Debug, Default, PartialEq)]
struct Progress {
    /// The losses of the finished epochs.
    history: Vec<Losses>,
    steps: u64,
    /// The positions of the present epoch so far, and their summed loss.
    positions: u64,
    loss: f64,
}

/// A network in training.
pub struct Trainer<'a> {
    dataset: &'a Dataset,
    settings: Settings,
    /// The checksum of the network of a warm start.
    origin: [u8; 4],
    model: Model,
    optimiser: Optimiser,
    progress: Progress,
    buffer: Buffer,
    /// Which positions of the epoch are in the buffer.
    window: Range<u64>,
    pool: ThreadPool,
    workspaces: Vec<Workspace>,
}

impl<'a> Trainer<'a> {
    /// Starts from random weights, or warm from a network that is no larger.
    pub fn new(
        dataset: &'a Dataset,
        settings: Settings,
        start: Option<&Network>,
    ) -> Result<Self, TrainError> {
        settings.check(start)?;
        if dataset.positions() == 0 || dataset.held_out_positions() == 0 {
            return Err(TrainError::TooFewGames);
        }
        let (shape, threads) = (settings.shape, settings.threads.clamp(1, MOST_THREADS));
        let mut model = Model::random(shape, &mut StdRng::seed_from_u64(settings.seed));
        start.inspect(|network| model.adopt(network));
        Ok(Self {
            dataset,
            settings,
            origin: start
                .and_then(|network| network.to_bytes().last_chunk().copied())
                .unwrap_or_default(),
            model,
            optimiser: Optimiser::new(shape),
            progress: Progress::default(),
            buffer: Buffer::default(),
            window: 0..0,
            pool: ThreadPoolBuilder::new().num_threads(threads).build()?,
            workspaces: (0..threads).map(|_| Workspace::new(shape)).collect(),
        })
    }

    /// The losses of the epochs so far.
    pub fn history(&self) -> &[Losses] {
        &self.progress.history
    }

    /// The positions trained on so far, and those of all epochs.
    pub fn work(&self) -> (u64, u64) {
        let epoch = self.dataset.positions();
        let done = self.history().len() as u64 * epoch + self.progress.positions;
        (done, u64::from(self.settings.epochs) * epoch)
    }

    /// Whether every epoch has been run.
    pub fn is_finished(&self) -> bool {
        self.history().len() >= self.settings.epochs as usize
    }

    /// Learns from one batch. After an epoch's last, it measures the held-out loss.
    pub fn step(&mut self) -> Result<(), DataError> {
        if !self.window.contains(&self.progress.positions) {
            self.fill_buffer()?;
        }
        // Batches are even, since a small last one would take a whole step on little evidence.
        let left = self.window.end - self.progress.positions;
        let size = left / left.div_ceil(BATCH);
        let first = (self.progress.positions - self.window.start) as usize;
        self.progress.positions += size;
        self.progress.steps += 1;

        let ((done, all), number) = (self.work(), self.progress.steps);
        let rate = self.settings.rate_at(number, done as f32 / all as f32);
        let step = Step { number, rate, decay: self.settings.decay };
        let Self { model, optimiser, buffer, workspaces, .. } = self;
        self.progress.loss += self.pool.install(|| {
            let batch = &buffer.order[first..][..size as usize];
            let loss = share_out(workspaces, model, buffer, batch, true);
            let gradients: Vec<_> = workspaces.iter().map(|space| &space.gradient).collect();
            optimiser.step(model, &gradients, step);
            loss
        });
        if self.progress.positions == self.dataset.positions() {
            self.finish_epoch();
        }
        Ok(())
    }

    /// The network as it stands.
    pub fn network(&self) -> Result<Network, NetworkError> {
        self.model.to_network()
    }

    /// Loads the window of the next position. The seed and the epoch decide what is in it, so a
    /// checkpoint need not hold it.
    fn fill_buffer(&mut self) -> Result<(), DataError> {
        let (dataset, settings) = (self.dataset, &self.settings);
        let epoch = self.history().len() as u64;
        let mut rng = StdRng::seed_from_u64(settings.seed ^ (epoch + 1) << 32);
        let mut start = 0;
        // Two buffers at once would double the memory.
        (self.buffer, self.window) = Default::default();
        for window in dataset.windows(settings.buffer, &mut rng) {
            let end = start + window.iter().map(|stretch| stretch.positions).sum::<u64>();
            let mut rng = StdRng::from_rng(&mut rng);
            if self.progress.positions < end {
                let load = || Buffer::load(dataset, &window, settings, &mut rng);
                (self.buffer, self.window) = (self.pool.install(load)?, start..end);
                break;
            }
            start = end;
        }
        Ok(())
    }

    fn finish_epoch(&mut self) {
        (self.buffer, self.window) = Default::default();
        let training = (self.progress.loss / self.progress.positions as f64) as f32;
        let held_out = self.held_out_loss();
        self.progress.history.push(Losses { training, held_out });
        (self.progress.positions, self.progress.loss) = (0, 0.0);
    }

    fn held_out_loss(&mut self) -> f32 {
        let buffer = Buffer::of(&self.dataset.held_out, &self.settings);
        let Self { model, workspaces, pool, .. } = self;
        let loss = pool.install(|| share_out(workspaces, model, &buffer, &buffer.order, false));
        (loss / buffer.order.len() as f64) as f32
    }
}

/// The summed loss, with each workspace taking its share of the examples.
fn share_out(
    workspaces: &mut [Workspace],
    model: &Model,
    buffer: &Buffer,
    places: &[Place],
    learn: bool,
) -> f64 {
    let count = workspaces.len();
    let boundary = |index: usize| index * places.len() / count;
    let losses = workspaces.par_iter_mut().enumerate().map(|(index, workspace)| {
        workspace.run(model, buffer, &places[boundary(index)..boundary(index + 1)], learn)
    });
    // Added in order, so that the sum repeats exactly.
    losses.collect::<Vec<_>>().into_iter().sum()
}

//! Training the network on self-play games, on the CPU.
//!
//! The games stay on disk. Each epoch takes their stretches in a new order, a window at a time, and
//! deals a window's positions out into batches in memory.

mod backprop;
mod buffer;
mod bulletformat;
mod checkpoint;
mod curve;
mod dataset;
mod examples;
mod firing;
mod first_weights;
mod heads;
mod model;
mod optimiser;
mod settings;
mod target;
#[cfg(test)]
mod tests;
mod yardstick;

use rand::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use serde::{Deserialize, Serialize};
use trebuchet_eval::layout::Shape;
use trebuchet_eval::{Network, NetworkError};

use crate::data::DataError;
use backprop::Workspace;
use buffer::Buffer;
pub use checkpoint::{Checkpoint, CheckpointError};
pub use curve::LossCurve;
pub use dataset::Dataset;
use examples::Examples;
pub use firing::Firing;
use firing::Tally;
use model::FloatNetwork;
use optimiser::{Optimiser, Step};
pub use settings::Settings;
pub use target::Target;

/// The steps between counts of the neurons that fire, each of which costs about half a step.
const STEPS_BETWEEN_COUNTS: u64 = 32;
/// How fast the bias of a dying neuron rises, as a share of the learning rate.
const REVIVAL_SHARE: f32 = 0.5;
/// A batch is too small to keep more threads busy.
const MOST_THREADS: usize = 16;

/// What an epoch came to. Losses are mean squared errors of the rounded network, in expected points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Epoch {
    /// The loss on the training positions, during the epoch.
    pub training: f32,
    /// The loss on the held-out games, after it.
    pub held_out: f32,
    /// The loss against the scores of the yardstick, if there is one, at the best scale and tempo.
    pub yardstick: Option<f32>,
    /// How the neurons fire on the held-out games. Earlier releases did not record it.
    pub firing: Option<Firing>,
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
    /// The network to start from has this many neurons in its first hidden layer.
    #[error(
        "the network to start from has {0} hidden neurons, and only --hidden {0} can go on from it"
    )]
    OtherLayers(usize),
    /// The checkpoint cannot be used.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    /// The system refused.
    #[error("cannot start a thread: {0}")]
    Threads(ThreadPoolBuildError),
}

/// How far training has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    history: Vec<Epoch>,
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
    model: FloatNetwork,
    optimiser: Optimiser,
    progress: Progress,
    buffer: Buffer,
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
        let mut model = FloatNetwork::random(shape, &mut StdRng::seed_from_u64(settings.seed));
        start.inspect(|network| model.adopt(network));
        Ok(Self {
            dataset,
            settings,
            origin: checksum(start),
            model,
            optimiser: Optimiser::new(shape),
            progress: Progress::default(),
            buffer: Buffer::default(),
            pool: ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .map_err(TrainError::Threads)?,
            workspaces: (0..threads).map(|_| Workspace::new(shape)).collect(),
        })
    }

    /// The epochs so far.
    pub fn history(&self) -> &[Epoch] {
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
        if self.buffer.ends.last().is_none_or(|&end| end <= self.progress.positions) {
            self.fill_buffer()?;
        }
        let batch = self.buffer.ends.partition_point(|&end| end <= self.progress.positions);
        self.progress.positions = self.buffer.ends[batch];
        self.progress.steps += 1;

        let ((done, all), number) = (self.work(), self.progress.steps);
        let rate = self.settings.rate_at(number, done as f32 / all as f32);
        let step = Step::new(number, rate, self.settings.decay);
        let Self { model, optimiser, buffer, workspaces, .. } = self;
        self.progress.loss += self.pool.install(|| {
            if number.is_multiple_of(STEPS_BETWEEN_COUNTS) {
                let mut tally = Tally::new(model.shape);
                workspaces[0].measure(model, &buffer.shares[0][batch], &mut tally);
                tally.revive(model, REVIVAL_SHARE * rate * STEPS_BETWEEN_COUNTS as f32);
            }
            let shares = workspaces.par_iter_mut().zip(&buffer.shares);
            let losses: Vec<_> = shares
                .map(|(space, share)| space.learn(model, &share[batch], &optimiser.gains))
                .collect();
            let gradients: Vec<_> = workspaces.iter().map(|space| &space.gradient).collect();
            optimiser.step(model, &gradients, step);
            // Added in order, so that the sum repeats exactly.
            losses.into_iter().sum::<f64>()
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
        for window in dataset.windows(settings.buffer, &mut rng) {
            let end = start + window.iter().map(|stretch| stretch.positions).sum::<u64>();
            let mut rng = StdRng::from_rng(&mut rng);
            if self.progress.positions < end {
                let buffer = &mut self.buffer;
                return self
                    .pool
                    .install(|| buffer.fill(dataset, (&window, start), settings, &mut rng));
            }
            start = end;
        }
        Ok(())
    }

    fn finish_epoch(&mut self) {
        self.buffer.ends.clear();
        let training = (self.progress.loss / self.progress.positions as f64) as f32;
        let (held_out, firing) = self.measure_held_out();
        let yardstick =
            self.network().ok().and_then(|it| yardstick::loss(it, &self.dataset.yardstick));
        self.progress.history.push(Epoch { training, held_out, yardstick, firing: Some(firing) });
        (self.progress.positions, self.progress.loss) = (0, 0.0);
    }

    fn measure_held_out(&mut self) -> (f32, Firing) {
        let examples = Examples::of(&self.dataset.held_out, &self.settings);
        let mut tally = Tally::new(self.model.shape);
        let loss = self.workspaces[0].measure(&self.model, &examples, &mut tally);
        ((loss / examples.len() as f64) as f32, tally.firing())
    }
}

fn checksum(network: Option<&Network>) -> [u8; 4] {
    network.and_then(|network| network.to_bytes().last_chunk().copied()).unwrap_or_default()
}

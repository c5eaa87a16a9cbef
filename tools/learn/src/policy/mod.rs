//! Training the tree search's two models on self-play games, by stochastic gradient descent.

mod moves_left;
mod priors;
#[cfg(test)]
mod tests;

use rand::prelude::*;
use serde::Serialize;
use trebuchet_eval::policy::{MovesLeft, Policy, StoredModel};

use crate::data::GameRecord;
use crate::train::TrainError;

/// The games for each one that is held out. Its positions are alike, so it goes as a whole.
const HELD_OUT_RATIO: u32 = 20;
/// The positions of this many games are unpacked and shuffled together.
const GAMES_IN_A_POOL: usize = 1000;

/// A model that guides the tree search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// Which move will be played. Its metric is the share of positions in which its first choice
    /// is, and its baseline a uniform policy.
    Policy,
    /// How long the game will last. Its metric is the mean error in plies, and its baseline the
    /// best constant. It learns only from games that the rules ended.
    MovesLeft,
}

/// How to train.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// Passes over the positions.
    pub epochs: u32,
    /// The learning rate at first. It falls evenly to zero.
    pub rate: f32,
    /// Decides the first weights and the order of the positions.
    pub seed: u64,
}

/// How a model did on the held-out games. [`Kind`] says what is measured.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Metrics {
    /// The model.
    pub model: Kind,
    /// The positions trained on.
    pub positions: usize,
    /// The positions held out.
    pub held_out_positions: usize,
    /// The metric of a guess that knows nothing of the position.
    pub baseline: f64,
    /// The model's metric after each epoch.
    pub epochs: Vec<f64>,
}

impl Kind {
    /// The contents of a new model's file, and its metrics. `progress` hears how many positions
    /// have been learnt, and of how many.
    pub fn train(
        self,
        games: &[GameRecord],
        schedule: Schedule,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<(Vec<u8>, Metrics), TrainError> {
        match self {
            Self::Policy => train::<Policy>(self, games, schedule, progress),
            Self::MovesLeft => train::<MovesLeft>(self, games, schedule, progress),
        }
    }
}

/// A model that can learn from games.
trait Trainable: StoredModel {
    type Example;
    /// Room to work in, kept from one example to the next.
    type Scratch: Default;

    fn untrained(rng: &mut StdRng) -> Self;
    fn examples(game: &GameRecord) -> impl Iterator<Item = Self::Example>;
    fn learn(&mut self, example: &Self::Example, rate: f32, scratch: &mut Self::Scratch);
    fn metric(&self, example: &Self::Example, scratch: &mut Self::Scratch) -> f64;
    /// The mean metric of a guess that knows nothing. There is at least one example.
    fn baseline(examples: impl Iterator<Item = Self::Example>) -> f64;
}

fn examples<P: Trainable>(games: &[&GameRecord]) -> impl Iterator<Item = P::Example> {
    games.iter().flat_map(|game| P::examples(game))
}

fn train<P: Trainable>(
    kind: Kind,
    games: &[GameRecord],
    schedule: Schedule,
    progress: &mut dyn FnMut(u64, u64),
) -> Result<(Vec<u8>, Metrics), TrainError> {
    let (held_out, mut training): (Vec<_>, Vec<_>) =
        games.iter().partition(|game| game.is_held_out(HELD_OUT_RATIO));
    let [positions, held_out_positions] =
        [&training, &held_out].map(|games| examples::<P>(games).count());
    if positions == 0 || held_out_positions == 0 {
        return Err(TrainError::TooFewGames);
    }

    let mut rng = StdRng::seed_from_u64(schedule.seed);
    let (mut model, mut scratch) = (P::untrained(&mut rng), P::Scratch::default());
    let (mut steps, all_steps) = (0, positions as u64 * u64::from(schedule.epochs));
    let (mut epochs, mut pool) = (Vec::new(), Vec::new());
    for _ in 0..schedule.epochs {
        training.shuffle(&mut rng);
        for games in training.chunks(GAMES_IN_A_POOL) {
            pool.clear();
            pool.extend(examples::<P>(games));
            pool.shuffle(&mut rng);
            for example in &pool {
                let rate = schedule.rate * (1.0 - steps as f32 / all_steps as f32);
                model.learn(example, rate, &mut scratch);
                steps += 1;
            }
            progress(steps, all_steps);
        }
        let stored = model.rounded();
        let metrics = examples::<P>(&held_out).map(|example| stored.metric(&example, &mut scratch));
        epochs.push(metrics.sum::<f64>() / held_out_positions as f64);
    }
    let baseline = P::baseline(examples::<P>(&held_out));
    let metrics = Metrics { model: kind, positions, held_out_positions, baseline, epochs };
    Ok((model.into_bytes(), metrics))
}

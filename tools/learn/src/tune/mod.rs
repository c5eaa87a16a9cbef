//! Fits the classical evaluator's weights to the results of games.
//!
//! A score is read as a forecast of the result. Starting from Shannon's values, Adam lowers
//! the cross-entropy of those forecasts, plus a penalty that keeps rarely seen weights plausible.

mod corpus;
mod model;
mod optimiser;
mod prior;
mod report;
#[cfg(test)]
mod tests;

use std::f32::consts::PI;

use rayon::prelude::*;
use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};
use trebuchet_eval::Weights;
use trebuchet_eval::tuning::{MATERIAL, TERMS, Topic};

pub use corpus::Corpus;
use corpus::{BATCHES, PARTS, Samples};
use model::{LinearModel, Values, ZEROS};
use optimiser::Optimiser;
use prior::Prior;
pub use report::{Losses, TuningReport};

/// The first steps, as a share of each term's spread. They shrink to nothing along a cosine.
const RATE: f32 = 0.03;
/// The positions of a game share one result, and tell about as much as this many games would
/// with one position each.
const EVIDENCE_PER_GAME: f32 = 8.0;
/// The share of the passes after which the scale is left alone, so that the weights can settle.
const CALIBRATION: f32 = 0.75;
const FIRST_SCALE: f32 = 150.0;
const MIN_SCALE: f32 = 30.0;
const MAX_SCALE: f32 = 1500.0;

/// How to fit.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Passes over all positions.
    pub epochs: u32,
    /// Multiplies the pull toward Shannon's values and smooth tables.
    pub regularisation: f32,
    /// Threads, of which at most eight are used. Their number does not change the result.
    pub threads: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { epochs: 40, regularisation: 1.0, threads: 1 }
    }
}

/// Why no weights were fitted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TuneError {
    /// The games are too few, or unfinished.
    #[error("there are no quiet positions to learn from")]
    NoPositions,
    /// The system refused.
    #[error("cannot start a thread: {0}")]
    Threads(ThreadPoolBuildError),
}

/// Learns weights from `corpus`, and calls `after_epoch` after each pass.
pub fn fit(
    corpus: &Corpus,
    settings: Settings,
    mut after_epoch: impl FnMut(),
) -> Result<(Weights, TuningReport), TuneError> {
    if corpus.fitted_positions == 0 {
        return Err(TuneError::NoPositions);
    }
    let pool = ThreadPoolBuilder::new().num_threads(settings.threads.clamp(1, PARTS));
    let pool = pool.build().map_err(TuneError::Threads)?;
    let mut model = LinearModel::new(&Weights::shannon(), FIRST_SCALE);
    let (mut optimiser, prior) = (Optimiser::new(), Prior::new());
    let strength = settings.regularisation / (EVIDENCE_PER_GAME * corpus.fitted_games as f32);
    for epoch in 0..settings.epochs {
        let done = |batch| (epoch as f32 + batch as f32 / BATCHES as f32) / settings.epochs as f32;
        for batch in 0..BATCHES {
            let mut gradient = pool.install(|| mean_gradient(&model, corpus.batch(batch)));
            prior.add_gradient(&model.values, strength, &mut gradient);
            optimiser.step(
                &mut model.values,
                &gradient,
                RATE * (1.0 + (PI * done(batch)).cos()) / 2.0,
            );
        }
        if done(BATCHES) <= CALIBRATION {
            keep_shannons_unit(&mut model);
        }
        after_epoch();
    }
    let weights = model.to_weights();
    let report = TuningReport::new(corpus, &weights, model.scale);
    Ok((weights, report))
}

fn mean_gradient(model: &LinearModel, batch: &[Samples]) -> Values {
    let mut sums = vec![ZEROS; PARTS];
    batch.par_iter().zip(&mut sums).for_each(|(part, sum)| {
        part.iter().for_each(|sample| model.add_gradient(&sample, sum));
    });
    let count = batch.iter().map(Samples::len).sum::<usize>().max(1) as f32;
    std::array::from_fn(|weight| {
        [0, 1].map(|stage| sums.iter().map(|sum| sum[weight][stage]).sum::<f32>() / count)
    })
}

/// Changes the unit of weights and scale alike, which leaves the forecasts much as they were.
/// The search's margins are in centipawns, so the unit must not drift. A pawn's worth is spread
/// over many terms, so it is the four non-pawn pieces that keep Shannon's total of twenty pawns.
fn keep_shannons_unit(model: &mut LinearModel) {
    let both_stages: f32 = (1..=4).flat_map(|role| model.values[MATERIAL.at(role)]).sum();
    let wanted = (2000.0 / (both_stages / 2.0)).clamp(0.8, 1.25);
    let factor = (model.scale * wanted).clamp(MIN_SCALE, MAX_SCALE) / model.scale;
    model.scale *= factor;
    for term in
        TERMS.iter().filter(|term| !matches!(term.topic, Topic::Danger | Topic::Drawishness))
    {
        model.values[term.weights()]
            .as_flattened_mut()
            .iter_mut()
            .for_each(|value| *value *= factor);
    }
}

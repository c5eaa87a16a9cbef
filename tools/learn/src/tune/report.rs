//! How well the learned weights foretell results, and how they compare with Shannon's guesses.

use std::fmt;

use serde::Serialize;
use trebuchet_eval::Weights;
use trebuchet_eval::tuning::{BACKWARD, BISHOP_PAIR, DOUBLED, ISOLATED, MATERIAL, MOBILITY, TEMPO};

use super::corpus::{Corpus, Sample};
use super::model::{LinearModel, loss};
use super::{MAX_SCALE, MIN_SCALE};

const COMPARED: [(&str, usize); 16] = [
    ("Pawn", MATERIAL.at(0)),
    ("Knight", MATERIAL.at(1)),
    ("Bishop", MATERIAL.at(2)),
    ("Rook", MATERIAL.at(3)),
    ("Queen", MATERIAL.at(4)),
    ("Doubled pawn", DOUBLED.at(0)),
    ("Backward pawn", BACKWARD.at(0)),
    ("Isolated pawn", ISOLATED.at(0)),
    ("Move of a pawn", MOBILITY.at(0)),
    ("Move of a knight", MOBILITY.at(1)),
    ("Move of a bishop", MOBILITY.at(2)),
    ("Move of a rook", MOBILITY.at(3)),
    ("Move of a queen", MOBILITY.at(4)),
    ("Move of the king", MOBILITY.at(5)),
    ("Bishop pair", BISHOP_PAIR.at(0)),
    ("Having the move", TEMPO.at(0)),
];

/// What a fit achieved. `Display` gives tables in Markdown.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TuningReport {
    /// On the games that the weights were fitted to.
    pub fitted: Losses,
    /// On the games that were kept out of the fit, if there were enough.
    pub held_out: Option<Losses>,
    /// The centipawns that multiply the odds of winning by e.
    pub scale: f32,
    terms: Vec<Comparison>,
}

/// The mean cross-entropy of results in some games. A forecast of 50% always scores 0.693.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Losses {
    /// How many games.
    pub games: u64,
    /// How many positions.
    pub positions: usize,
    /// With Shannon's values, at the scale that suits them best.
    pub shannon: f64,
    /// With the weights that ship, likewise.
    pub shipped: f64,
    /// With the learned weights, at their own scale.
    pub learned: f64,
}

/// In centipawns.
#[derive(Clone, Debug, Serialize)]
struct Comparison {
    name: &'static str,
    shannon: f32,
    middlegame: f32,
    endgame: f32,
}

impl TuningReport {
    pub(super) fn new(corpus: &Corpus, learned: &Weights, scale: f32) -> Self {
        let shannon = Weights::shannon();
        let compare = |&(name, weight): &(&'static str, usize)| {
            let [middlegame, endgame] = learned.get(weight);
            Comparison { name, shannon: shannon.get(weight)[0], middlegame, endgame }
        };
        let learned = LinearModel::new(learned, scale);
        let rivals = [&shannon, &Weights::default()].map(|weights| at_best_scale(weights, corpus));
        let losses = |games, samples: &mut dyn Iterator<Item = Sample>| {
            let (mut sums, mut positions) = ([0.0; 3], 0);
            for sample in samples {
                positions += 1;
                for (sum, model) in sums.iter_mut().zip([&rivals[0], &rivals[1], &learned]) {
                    *sum += loss(model.score(&sample), model.scale, sample.result);
                }
            }
            let [shannon, shipped, learned] = sums.map(|sum| sum / positions as f64);
            Losses { games, positions, shannon, shipped, learned }
        };
        Self {
            fitted: losses(corpus.fitted_games, &mut corpus.fitted()),
            held_out: (corpus.held_out_games > 0)
                .then(|| losses(corpus.held_out_games, &mut corpus.held_out.iter())),
            scale,
            terms: COMPARED.iter().map(compare).collect(),
        }
    }
}

/// Narrows down by thirds the scale with the least loss, on one batch, which is plenty.
fn at_best_scale(weights: &Weights, corpus: &Corpus) -> LinearModel {
    let model = LinearModel::new(weights, 1.0);
    let samples = corpus.batch(0).iter().flat_map(|part| part.iter());
    let scores: Vec<_> = samples.map(|sample| (model.score(&sample), sample.result)).collect();
    let total =
        |scale| scores.iter().map(|&(score, result)| loss(score, scale, result)).sum::<f64>();
    let (mut low, mut high) = (MIN_SCALE, MAX_SCALE);
    while high - low > 1.0 {
        let third = (high - low) / 3.0;
        if total(low + third) < total(high - third) { high -= third } else { low += third }
    }
    LinearModel { scale: low, ..model }
}

impl fmt::Display for TuningReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| In pawns         | Shannon | Middlegame | Endgame |")?;
        writeln!(f, "|------------------|--------:|-----------:|--------:|")?;
        for term in &self.terms {
            let [shannon, middlegame, endgame] =
                [term.shannon, term.middlegame, term.endgame].map(|value| value / 100.0);
            writeln!(
                f,
                "| {:16} | {shannon:7.2} | {middlegame:10.2} | {endgame:7.2} |",
                term.name
            )?;
        }
        writeln!(f)?;
        writeln!(f, "| Loss     |   Games | Positions | Shannon | Shipped | Learned |")?;
        writeln!(f, "|----------|--------:|----------:|--------:|--------:|--------:|")?;
        for (name, losses) in [("Fitted", Some(self.fitted)), ("Held out", self.held_out)] {
            if let Some(Losses { games, positions, shannon, shipped, learned }) = losses {
                write!(f, "| {name:8} | {games:7} | {positions:9} ")?;
                writeln!(f, "| {shannon:7.5} | {shipped:7.5} | {learned:7.5} |")?;
            }
        }
        let points = 100.0 / (1.0 + (-100.0 / self.scale).exp());
        writeln!(f, "\nA lead of one pawn scores {points:.0}%.")
    }
}

//! Fitting the model to the results of games, by maximum likelihood.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use trebuchet_learn::data::GameRecord;
use trebuchet_movegen::notation::pgn::GameResult;

use super::{KNOTS, WdlModel, material};

/// Greater scores nearly always win, and say nothing of the curve.
const LARGEST_SCORE: i32 = 1000;
/// Scores are pooled in bins this wide, so that the fit takes no longer with more games.
const BIN: i32 = 10;
const HELD_OUT_RATIO: u32 = 10;

/// The wins, draws and losses of the side to move, by its score and the material.
#[derive(Default)]
struct Tally(BTreeMap<(i32, u32), [u64; 3]>);

impl Tally {
    fn positions(&self) -> u64 {
        self.0.values().flatten().sum()
    }

    /// The mean of -ln(the chance given to what happened).
    fn surprise(&self, chances: impl Fn(i32, u32) -> [f64; 3]) -> f64 {
        let surprises = self.0.iter().flat_map(|(&(centipawns, material), counts)| {
            let outcomes = counts.iter().zip(chances(centipawns, material));
            outcomes.map(|(&count, chance)| count as f64 * -chance.max(1e-9).ln())
        });
        surprises.sum::<f64>() / self.positions().max(1) as f64
    }

    fn frequencies(&self) -> [f64; 3] {
        let count = |outcome: usize| self.0.values().map(|counts| counts[outcome]).sum::<u64>();
        [0, 1, 2].map(|outcome| count(outcome) as f64 / self.positions() as f64)
    }

    /// Scales one number at a time for as long as that helps, in ever smaller steps.
    fn most_likely_model(&self) -> WdlModel {
        let cost =
            |model: &WdlModel| self.surprise(|score, material| model.chances(score, material));
        let (mut best, mut least) = (WdlModel::FIRST_GUESS, cost(&WdlModel::FIRST_GUESS));
        let mut step = 0.25;
        while step > 0.002 {
            let before = least;
            for index in 0..2 * KNOTS {
                for factor in [1.0 + step, 1.0 / (1.0 + step)] {
                    let mut trial = best;
                    let numbers = if index < KNOTS { &mut trial.centre } else { &mut trial.spread };
                    let number = &mut numbers[index % KNOTS];
                    *number = (*number * factor).round().clamp(1.0, LARGEST_SCORE.into());
                    let trial_cost = cost(&trial);
                    if trial_cost < least {
                        (best, least) = (trial, trial_cost);
                    }
                }
            }
            if least == before {
                step /= 2.0;
            }
        }
        best
    }
}

#[derive(Default)]
pub(crate) struct Samples {
    fitted: Tally,
    held_out: Tally,
}

impl Samples {
    pub fn add(&mut self, game: &GameRecord) {
        let tally =
            if game.is_held_out(HELD_OUT_RATIO) { &mut self.held_out } else { &mut self.fitted };
        for (position, ply) in game.replay() {
            let outcome = match game.result {
                GameResult::Win(winner) if winner == position.side_to_move() => 0,
                GameResult::Draw => 1,
                GameResult::Win(_) => 2,
                GameResult::Unknown => return,
            };
            let score = i32::from(ply.score);
            let bin = (score + score.signum() * BIN / 2) / BIN * BIN;
            if bin.abs() <= LARGEST_SCORE {
                tally.0.entry((bin, material(&position))).or_default()[outcome] += 1;
            }
        }
    }

    /// `None` if there is nothing to fit, or nothing to check it on.
    pub fn fit(&self) -> Option<Fit> {
        let Self { fitted, held_out } = self;
        (fitted.positions() > 0 && held_out.positions() > 0).then(|| {
            let (model, frequencies) = (fitted.most_likely_model(), fitted.frequencies());
            Fit {
                model,
                positions: fitted.positions(),
                held_out_loss: held_out.surprise(|score, material| model.chances(score, material)),
                baseline_loss: held_out.surprise(|_, _| frequencies),
            }
        })
    }
}

/// As JSON, it is the file from which the built-in model is read.
#[derive(Serialize)]
pub(crate) struct Fit {
    #[serde(flatten)]
    model: WdlModel,
    positions: u64,
    held_out_loss: f64,
    /// The same loss for a guess that ignores the position.
    baseline_loss: f64,
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { model, positions, held_out_loss, baseline_loss } = self;
        writeln!(f, "Fitted to {positions} positions, from no material to all of it:")?;
        writeln!(f, "Centipawns that win half of the games  {:?}", model.centre)?;
        writeln!(f, "Spread                                 {:?}", model.spread)?;
        write!(
            f,
            "Log loss on held-out games: {held_out_loss:.3}, or {baseline_loss:.3} by guessing"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_the_model_that_made_the_results() {
        let truth =
            WdlModel { centre: [300.0, 220.0, 120.0, 90.0], spread: [40.0, 60.0, 100.0, 130.0] };
        let mut tally = Tally::default();
        for material in (0..=78).step_by(13) {
            for score in (-600..=600).step_by(40) {
                let counts = truth.chances(score, material).map(|chance| (chance * 1e6) as u64);
                tally.0.insert((score, material), counts);
            }
        }
        let found = tally.most_likely_model();
        let pairs =
            found.centre.iter().zip(truth.centre).chain(found.spread.iter().zip(truth.spread));
        assert!(pairs.into_iter().all(|(found, truth)| (found - truth).abs() <= 2.0), "{found:?}");
    }

    #[test]
    fn only_a_finished_game_is_counted() {
        let start = trebuchet_movegen::Position::start();
        let ply = trebuchet_learn::data::Ply { mv: start.legal_moves()[0], score: 20 };
        let mut samples = Samples::default();
        for result in [GameResult::Unknown, GameResult::Draw] {
            samples.add(&GameRecord { seed: 1, index: 1, start, plies: vec![ply], result });
        }
        assert_eq!(samples.fitted.positions(), 1);
    }
}

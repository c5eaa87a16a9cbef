//! The classical evaluation in floating point, as a forecast of the result, and its gradient.

use trebuchet_eval::Weights;
use trebuchet_eval::tuning::{DANGER_ONSET, MAX_DANGER, MAX_SHARE, MIN_SHARE, WEIGHT_COUNT};

use super::corpus::Sample;

const ONSET: f32 = DANGER_ONSET as f32;

/// A middlegame and an endgame number for each weight.
pub(super) type Values = [[f32; 2]; WEIGHT_COUNT];

pub(super) const ZEROS: Values = [[0.0; 2]; WEIGHT_COUNT];

#[derive(Clone)]
pub(super) struct LinearModel {
    pub(super) values: Values,
    /// The centipawns that multiply the odds of winning by e.
    pub(super) scale: f32,
}

/// A score, with the steps to it that the gradient retraces.
struct Judgement {
    danger: [[f32; 2]; 2],
    advantage: f32,
    leader: usize,
    share: f32,
}

impl LinearModel {
    pub(super) fn new(weights: &Weights, scale: f32) -> Self {
        Self { values: std::array::from_fn(|weight| weights.get(weight)), scale }
    }

    pub(super) fn to_weights(&self) -> Weights {
        let mut weights = Weights::shannon();
        self.values.iter().enumerate().for_each(|(weight, &values)| weights.set(weight, values));
        weights
    }

    /// In centipawns, from White's side.
    pub(super) fn score(&self, sample: &Sample) -> f32 {
        self.judge(sample).score()
    }

    /// Adds the gradient of the sample's [`loss`].
    pub(super) fn add_gradient(&self, sample: &Sample, gradient: &mut Values) {
        let judgement = self.judge(sample);
        let forecast = 1.0 / (1.0 + (-judgement.score() / self.scale).exp());
        let by_score = (forecast - sample.result) / self.scale;

        let by_worth = sample.blend.map(|part| by_score * judgement.counted_share() * part);
        spread(gradient, sample.worth, by_worth);
        for (king, sign) in [-1.0, 1.0].into_iter().enumerate() {
            let by_danger = [0, 1]
                .map(|stage| sign * by_worth[stage] * cost_slope(judgement.danger[king][stage]));
            spread(gradient, sample.danger[king], by_danger);
        }
        if (MIN_SHARE as f32..MAX_SHARE as f32).contains(&judgement.share) {
            let by_share = sample.blend.map(|part| by_score * judgement.advantage / 100.0 * part);
            spread(gradient, sample.drawishness[judgement.leader], by_share);
        }
    }

    fn judge(&self, sample: &Sample) -> Judgement {
        let blend = |[middlegame, endgame]: [f32; 2]| {
            middlegame * sample.blend[0] + endgame * sample.blend[1]
        };
        let danger = sample.danger.map(|list| self.sum(list));
        let [white_cost, black_cost] = danger.map(|sums| blend(sums.map(cost)));
        let advantage = blend(self.sum(sample.worth)) - white_cost + black_cost;
        let leader = usize::from(advantage <= 0.0);
        let share = 100.0 + blend(self.sum(sample.drawishness[leader]));
        Judgement { danger, advantage, leader, share }
    }

    fn sum(&self, list: &[(u16, i16)]) -> [f32; 2] {
        list.iter().fold([0.0; 2], |sum, &(weight, times)| {
            let (values, times) = (self.values[usize::from(weight)], f32::from(times));
            [sum[0] + values[0] * times, sum[1] + values[1] * times]
        })
    }
}

impl Judgement {
    fn counted_share(&self) -> f32 {
        self.share.clamp(MIN_SHARE as f32, MAX_SHARE as f32) / 100.0
    }

    fn score(&self) -> f32 {
        self.advantage * self.counted_share()
    }
}

/// The cross-entropy of a `result` under the forecast that `score` makes.
pub(super) fn loss(score: f32, scale: f32, result: f32) -> f64 {
    let log_odds = f64::from(score) / f64::from(scale);
    log_odds.max(0.0) + (-log_odds.abs()).exp().ln_1p() - f64::from(result) * log_odds
}

fn cost(danger: f32) -> f32 {
    (danger.clamp(-ONSET, MAX_DANGER as f32) + ONSET).powi(2) / (2.0 * ONSET)
}

fn cost_slope(danger: f32) -> f32 {
    if danger < MAX_DANGER as f32 { (danger + ONSET).max(0.0) / ONSET } else { 0.0 }
}

fn spread(gradient: &mut Values, list: &[(u16, i16)], slopes: [f32; 2]) {
    for &(weight, times) in list {
        let (sums, times) = (&mut gradient[usize::from(weight)], f32::from(times));
        *sums = [sums[0] + slopes[0] * times, sums[1] + slopes[1] * times];
    }
}

//! The arithmetic of SPSA, with the customary gain sequences.

use rand::RngExt;

use super::Parameter;
use crate::ArenaError;

const GAIN_DECAY: f64 = 0.602;
const PERTURBATION_DECAY: f64 = 0.101;
/// The share of the run over which the gain is held back at the start.
const STABILITY: f64 = 0.1;

pub(super) struct Optimiser {
    pairs: f64,
    pub(super) rate: f64,
    seed: u64,
}

impl Optimiser {
    pub(super) fn new(pairs: u64, rate: Option<f64>, seed: u64) -> Result<Self, ArenaError> {
        let pairs = pairs as f64;
        // The distance that a parameter can move grows with rate times pairs, and its final noise
        // grows with the rate alone. A longer run should improve both.
        let rate = rate.unwrap_or((0.6 / pairs.sqrt()).min(0.02));
        if !(rate > 0.0 && rate <= 1.0) {
            return Err(ArenaError::Settings("the rate must be above 0 and at most 1".into()));
        }
        Ok(Self { pairs, rate, seed })
    }

    /// The values for the two sides of a pair: plus, then minus.
    pub(super) fn trial(&self, pair: u64, parameters: &[Parameter]) -> [Vec<i32>; 2] {
        [1.0, -1.0].map(|side| {
            let nudged =
                parameters.iter().zip(self.draws(pair)).map(|(parameter, (sign, dither))| {
                    let nudge = side * sign * self.perturbation(pair) * f64::from(parameter.step);
                    // Rounding at random lets fractions of a small parameter count on average.
                    parameter.clamp((parameter.value + nudge + dither).floor()) as i32
                });
            nudged.collect()
        })
    }

    /// `lead` is the wins less the losses of the plus side in the pair.
    pub(super) fn learn(&self, pair: u64, lead: f64, parameters: &mut [Parameter]) {
        let held_back = STABILITY * self.pairs;
        let gain = ((held_back + self.pairs) / (held_back + pair as f64 + 1.0)).powf(GAIN_DECAY);
        let steps = self.rate * gain * lead / self.perturbation(pair);
        for (parameter, (sign, _)) in parameters.iter_mut().zip(self.draws(pair)) {
            let change = sign * steps * f64::from(parameter.step);
            parameter.value = parameter.clamp(parameter.value + change);
        }
    }

    /// In steps. It shrinks to 1 at the last pair.
    fn perturbation(&self, pair: u64) -> f64 {
        (self.pairs / (pair as f64 + 1.0)).powf(PERTURBATION_DECAY)
    }

    /// A sign and a fraction for each parameter. They follow from the pair's number, so that a
    /// checkpoint need hold no random state.
    fn draws(&self, pair: u64) -> impl Iterator<Item = (f64, f64)> {
        // The openings take their streams from 0 up.
        let mut random = crate::seeded(self.seed, !pair);
        std::iter::repeat_with(move || (if random.random() { 1.0 } else { -1.0 }, random.random()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tunes by simulated games, in which a parameter `d` steps from its best costs `d²` Elo, and
    /// returns what the result still costs.
    fn elo_lost_after(pairs: u64, parameters: &mut [Parameter], best: &[i32]) -> f64 {
        let steps: Vec<f64> = parameters.iter().map(|parameter| parameter.step.into()).collect();
        let loss = |values: &[i32]| -> f64 {
            (0..best.len()).map(|i| (f64::from(values[i] - best[i]) / steps[i]).powi(2)).sum()
        };
        let optimiser = Optimiser::new(pairs, None, 1).unwrap();
        let mut luck = crate::seeded(2, 0);
        for pair in 0..pairs {
            let [plus, minus] = optimiser.trial(pair, parameters);
            let expected = 1.0 / (1.0 + 10f64.powf((loss(&plus) - loss(&minus)) / 400.0));
            // Two coins to a game make half of the games draws.
            let half_points = (0..4).filter(|_| luck.random_bool(expected)).count();
            optimiser.learn(pair, half_points as f64 - 2.0, parameters);
        }
        loss(&parameters.iter().map(Parameter::value).collect::<Vec<_>>())
    }

    #[test]
    fn noisy_games_lead_to_the_optimum_at_every_scale() {
        let table = [(100, 10, 140), (8, 1, 4), (4000, 300, 5200), (0, 25, -100), (50, 5, 50)];
        let best = table.map(|(_, _, best)| best);
        let start = table.map(|(start, step, _)| {
            Parameter::new("x", start, start - 10 * step, start + 10 * step, step).unwrap()
        });
        let [untuned, brief, long] =
            [0, 2000, 30_000].map(|pairs| elo_lost_after(pairs, &mut start.clone(), &best));
        assert_eq!(untuned, 64.0);
        assert!(brief < 16.0 && long < 2.0, "{brief} and {long} Elo lost");
    }

    #[test]
    fn an_optimum_out_of_range_is_approached_but_never_tried() {
        let mut parameters = [Parameter::new("x", 5, 0, 10, 1).unwrap()];
        elo_lost_after(2000, &mut parameters, &[30]);
        assert_eq!(parameters[0].value(), 10);
        let tried = Optimiser::new(10, None, 1).unwrap().trial(0, &parameters);
        assert_eq!(tried.concat().into_iter().max(), Some(10));
    }
}

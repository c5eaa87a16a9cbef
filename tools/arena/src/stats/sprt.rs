//! The sequential probability ratio test (SPRT), in its generalised form: each hypothesis stands
//! for the likeliest distribution of pair results that has its Elo. The method is Michel Van den Bergh's.

use serde::Serialize;

use super::pentanomial::{NORMALIZED_ELO_A_DEVIATION, Pentanomial, SHARES, moments};
use crate::ArenaError;

/// The count of a result not seen yet, so that no hypothesis is impossible. Other testers use the
/// same figure.
const UNSEEN_COUNT: f64 = 0.001;
const MAX_ELO: f64 = 100.0;

/// The scale of an SPRT's hypotheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EloModel {
    /// As in [`Pentanomial::normalized_elo`]. The length of the test depends on the bounds alone.
    Normalized,
    /// As in [`Pentanomial::elo`].
    Logistic,
}

/// The hypothesis that a test accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    /// The gain is no more than the lower figure.
    H0,
    /// The gain is at least the higher figure.
    H1,
}

/// An SPRT of whether a player's lead is `elo0` or `elo1`.
#[doc(alias("GSPRT", "LLR"))]
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    pub(crate) model: EloModel,
    pub(crate) elo0: f64,
    pub(crate) elo1: f64,
    pub(crate) lower_bound: f64,
    pub(crate) upper_bound: f64,
}

impl Sprt {
    /// `alpha` is the risk of accepting `elo1` when `elo0` holds, and `beta` the reverse.
    pub fn new(
        model: EloModel,
        [elo0, elo1]: [f64; 2],
        alpha: f64,
        beta: f64,
    ) -> Result<Self, ArenaError> {
        if !(-MAX_ELO <= elo0 && elo0 < elo1 && elo1 <= MAX_ELO) {
            let rule = format!("an SPRT needs two Elo figures within ±{MAX_ELO}, the lower first");
            return Err(ArenaError::Settings(rule));
        }
        if !(alpha > 0.0 && beta > 0.0 && alpha + beta < 1.0) {
            let rule = "an SPRT needs alpha and beta above 0, with a sum below 1";
            return Err(ArenaError::Settings(rule.into()));
        }
        let (lower_bound, upper_bound) = ((beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln());
        Ok(Self { model, elo0, elo1, lower_bound, upper_bound })
    }

    /// The logarithm of how much likelier the results are under `elo1` than under `elo0`.
    pub fn log_likelihood_ratio(&self, results: &Pentanomial) -> f64 {
        if results.pairs() == 0 {
            return 0.0;
        }
        let counts = results.0.map(|count| (count as f64).max(UNSEEN_COUNT));
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| match self.model {
            EloModel::Normalized => likeliest_with_lead(counts, elo / NORMALIZED_ELO_A_DEVIATION),
            EloModel::Logistic => {
                let mean = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
                likeliest(counts, SHARES.map(|share| share - mean))
            }
        });
        (0..counts.len()).map(|result| counts[result] * (h1[result] / h0[result]).ln()).sum()
    }

    /// What a log-likelihood ratio decides, if anything.
    pub fn verdict(&self, log_likelihood_ratio: f64) -> Option<Hypothesis> {
        match log_likelihood_ratio {
            ratio if ratio >= self.upper_bound => Some(Hypothesis::H1),
            ratio if ratio <= self.lower_bound => Some(Hypothesis::H0),
            _ => None,
        }
    }
}

/// Of the distributions under which `excess` averages zero, the one that best explains `counts`,
/// scaled to their sum. `excess` must take both signs.
///
/// By Lagrange's method it is `count / (1 + multiplier * excess)`. Its average excess falls as the
/// multiplier grows, so bisection finds it.
fn likeliest(counts: [f64; 5], excess: [f64; 5]) -> [f64; 5] {
    let tilted = |multiplier: f64| -> [f64; 5] {
        std::array::from_fn(|result| counts[result] / (1.0 + multiplier * excess[result]))
    };
    let mut low = -1.0 / excess.into_iter().fold(f64::MIN, f64::max);
    let mut high = -1.0 / excess.into_iter().fold(f64::MAX, f64::min);
    for _ in 0..50 {
        let middle = low.midpoint(high);
        let surplus: f64 = tilted(middle).iter().zip(excess).map(|(weight, by)| weight * by).sum();
        *(if surplus > 0.0 { &mut low } else { &mut high }) = middle;
    }
    tilted(low.midpoint(high))
}

/// The same for a mean that lies `lead` standard deviations above one half. That condition is not
/// linear, so its tangent at the last answer stands in for it until the answer settles.
fn likeliest_with_lead(counts: [f64; 5], lead: f64) -> [f64; 5] {
    (0..20).fold([1.0; 5], |answer, _| {
        let (mean, deviation) = moments(answer);
        let spread = |share: f64| deviation.midpoint((share - mean).powi(2) / deviation);
        likeliest(counts, SHARES.map(|share| share - 0.5 - lead * spread(share)))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_ratio_and_its_bounds_agree_with_fastchess() {
        let normalized = Sprt::new(EloModel::Normalized, [0.0, 10.0], 0.05, 0.05).unwrap();
        let logistic = Sprt::new(EloModel::Logistic, [-3.0, 12.0], 0.05, 0.1).unwrap();
        // What fastchess 1.8.2 printed.
        let printed = [
            (normalized, [1, 0, 2, 1, 1], [0.03, -2.94, 2.94]),
            (normalized, [2, 1, 4, 1, 2], [-0.01, -2.94, 2.94]),
            (normalized, [3, 2, 17, 2, 16], [0.72, -2.94, 2.94]),
            (normalized, [4, 2, 23, 4, 17], [0.81, -2.94, 2.94]),
            (normalized, [8, 3, 27, 4, 18], [0.58, -2.94, 2.94]),
            (logistic, [8, 0, 6, 0, 6], [-0.14, -2.25, 2.89]),
            (logistic, [11, 1, 9, 0, 9], [-0.18, -2.25, 2.89]),
        ];
        for (test, counts, theirs) in printed {
            let ratio = test.log_likelihood_ratio(&Pentanomial(counts));
            let ours = [ratio, test.lower_bound, test.upper_bound];
            let agree =
                ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() <= 0.005);
            assert!(agree, "{counts:?}: {ours:?}");
        }
    }

    #[test]
    fn equal_players_pass_about_as_often_as_alpha_allows() {
        let test = Sprt::new(EloModel::Logistic, [0.0, 60.0], 0.1, 0.1).unwrap();
        let mut random = crate::seeded(1, 0);
        let mut passes = || {
            let mut results = Pentanomial::default();
            loop {
                results.0[random.random_range(0..3usize) + random.random_range(0..3usize)] += 1;
                if let Some(verdict) = test.verdict(test.log_likelihood_ratio(&results)) {
                    return verdict == Hypothesis::H1;
                }
            }
        };
        let passed = (0..200).filter(|_| passes()).count();
        assert!((8..=30).contains(&passed), "{passed} of 200");
    }

    #[test]
    fn a_short_run_of_pairs_that_are_all_alike_decides_nothing() {
        for model in [EloModel::Normalized, EloModel::Logistic] {
            for (elo, run) in [([0.0, 10.0], 50), ([-10.0, 0.0], 50), ([0.0, 100.0], 5)] {
                let test = Sprt::new(model, elo, 0.05, 0.05).unwrap();
                for (result, count) in (0..5).flat_map(|result| (1..=run).map(move |n| (result, n)))
                {
                    let mut results = Pentanomial::default();
                    results.0[result] = count;
                    let ratio = test.log_likelihood_ratio(&results);
                    assert!(
                        ratio.is_finite() && test.verdict(ratio).is_none(),
                        "{test:?} {results:?}"
                    );
                }
            }
        }
    }

    #[test]
    fn senseless_tests_are_refused() {
        for (elo, alpha) in [([5.0, 0.0], 0.05), ([0.0, f64::NAN], 0.05), ([0.0, 5.0], 0.96)] {
            assert!(Sprt::new(EloModel::Normalized, elo, alpha, 0.05).is_err());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_hypothesis_has_the_lead_it_claims_however_lopsided_the_results(
            counts in prop::array::uniform5(prop_oneof![Just(0u32), 0..5u32, 0..20_000u32]),
            elo in -MAX_ELO..MAX_ELO,
        ) {
            let lead = elo / NORMALIZED_ELO_A_DEVIATION;
            let counts = counts.map(|count| f64::from(count).max(UNSEEN_COUNT));
            let (mean, deviation) = moments(likeliest_with_lead(counts, lead));
            prop_assert!(((mean - 0.5) / deviation - lead).abs() < 1e-4);
        }
    }
}

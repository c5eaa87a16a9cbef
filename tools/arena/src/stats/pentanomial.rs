//! Elo from pairs of games.
//!
//! The two games of a pair share an opening, so they are not independent. Pairs are, which makes
//! the pair the unit of every figure here.

use std::f64::consts::{LN_10, SQRT_2};
use std::fmt;

use serde::Serialize;

/// The share of its points that a player took from a pair, for each count in a [`Pentanomial`].
pub(super) const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Normalized Elo for a lead of one standard deviation of a pair's share.
pub(super) const NORMALIZED_ELO_A_DEVIATION: f64 = 800.0 / LN_10 / SQRT_2;
/// A normal variable stays within this many standard deviations 95 times in 100.
pub(crate) const DEVIATIONS_FOR_95_PERCENT: f64 = 1.959_963_984_540_054;
const TAIL_OF_95_PERCENT: f64 = 0.025;

/// A figure with half the width of its 95% interval. Where the games set no bound either may be
/// infinite or NaN, which JSON writes as `null`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The most likely value.
    pub value: f64,
    /// The error bar.
    pub error: f64,
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match (self.value, self.error) {
            (value, _) if value.is_nan() => "unknown".into(),
            (value, error) if value.is_finite() => format!("{:+.1} ± {error:.1}", value + 0.0),
            (value, _) => format!("{value:+}"),
        })
    }
}

/// How many pairs gave a player 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    /// The number of pairs.
    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The difference in strength on the usual, logistic scale.
    pub fn elo(&self) -> Estimate {
        let elo = |share: f64| 400.0 * (share / (1.0 - share)).log10();
        let (share, deviation) = self.moments();
        let reach = DEVIATIONS_FOR_95_PERCENT * deviation / (self.pairs() as f64).sqrt();
        let error = (elo(share + reach) - elo(share - reach)) / 2.0;
        // Pairs that are all alike say nothing of the spread.
        self.estimate(elo(share), if error > 0.0 { error } else { f64::INFINITY })
    }

    /// The lead measured against the spread of the results, which makes figures comparable
    /// between openings and time controls that draw at different rates.
    pub fn normalized_elo(&self) -> Estimate {
        let error = DEVIATIONS_FOR_95_PERCENT / (self.pairs() as f64).sqrt();
        match self.lead_in_deviations() {
            Some(lead) => {
                self.estimate(lead * NORMALIZED_ELO_A_DEVIATION, error * NORMALIZED_ELO_A_DEVIATION)
            }
            None => Estimate { value: f64::NAN, error: f64::INFINITY },
        }
    }

    /// The likelihood of superiority: the probability that the player is the stronger. It is NaN
    /// if one player leads and all pairs ended alike, which gives no spread to measure a lead by.
    #[doc(alias = "LOS")]
    pub fn superiority(&self) -> f64 {
        if self.decisive_pairs() == 0 {
            return 0.5;
        }
        let Some(lead) = self.lead_in_deviations() else { return f64::NAN };
        let normal = libm::erfc(-lead * (self.pairs() as f64).sqrt() / SQRT_2) / 2.0;
        normal.clamp(self.least_error_probability(), 1.0 - self.least_error_probability())
    }

    /// Whether the player leads by more than the 95% interval. Pairs that all ended alike have no
    /// interval, and count if chance would seldom give as many.
    pub fn leads_significantly(&self) -> bool {
        let doubt = if self.lead_in_deviations().is_some() {
            1.0 - self.superiority()
        } else {
            self.least_error_probability()
        };
        self.moments().0 > 0.5 && doubt <= TAIL_OF_95_PERCENT
    }

    /// Keeps zero within the interval until there are enough decisive pairs to rule it out.
    fn estimate(&self, value: f64, error: f64) -> Estimate {
        let is_too_early = self.least_error_probability() > TAIL_OF_95_PERCENT;
        Estimate { value, error: if is_too_early { error.max(value.abs()) } else { error } }
    }

    /// The chance that a player who won every decisive pair is still the weaker, from a flat
    /// prior. A few pairs that happen to be alike would let the normal approximation claim less.
    fn least_error_probability(&self) -> f64 {
        0.5f64.powf(self.decisive_pairs() as f64 + 1.0).max(f64::EPSILON)
    }

    fn decisive_pairs(&self) -> u64 {
        self.pairs() - self.0[2]
    }

    fn lead_in_deviations(&self) -> Option<f64> {
        let (share, deviation) = self.moments();
        (deviation > 0.0).then(|| (share - 0.5) / deviation)
    }

    fn moments(&self) -> (f64, f64) {
        moments(self.0.map(|count| count as f64))
    }
}

/// The mean and the standard deviation of [`SHARES`] under these weights.
pub(super) fn moments(weights: [f64; 5]) -> (f64, f64) {
    let total: f64 = weights.iter().sum();
    let expect = |of: &dyn Fn(f64) -> f64| {
        SHARES.iter().zip(weights).map(|(&share, weight)| weight * of(share)).sum::<f64>() / total
    };
    let mean = expect(&|share| share);
    (mean, expect(&|share| (share - mean).powi(2)).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lead_beyond_chance_is_significant() {
        let leads = |pairs| Pentanomial(pairs).leads_significantly();
        assert!(leads([0, 0, 0, 0, 12]) && leads([5, 30, 90, 60, 15]));
        for pairs in
            [[0; 5], [0, 0, 0, 0, 3], [12, 0, 0, 0, 0], [0, 0, 99, 0, 0], [9, 45, 85, 50, 11]]
        {
            assert!(!leads(pairs), "{pairs:?}");
        }
    }

    #[test]
    fn figures_agree_with_fastchess() {
        // What fastchess 1.8.2 printed: Elo and its error, the same normalized, and LOS in percent.
        let printed = [
            ([1, 0, 2, 1, 1], [34.86, 235.66, 37.04, 215.34, 63.20]),
            ([2, 1, 4, 1, 2], [0.00, 153.76, 0.00, 152.27, 50.00]),
            ([3, 1, 8, 1, 7], [70.44, 114.98, 70.55, 107.67, 90.05]),
            ([3, 2, 17, 2, 16], [117.16, 77.25, 127.14, 76.13, 99.95]),
            ([8, 3, 27, 4, 18], [61.43, 60.25, 65.42, 62.16, 98.04]),
            ([11, 1, 9, 0, 9], [-29.02, 105.52, -25.05, 87.91, 28.83]),
        ];
        for (counts, theirs) in printed {
            let pairs = Pentanomial(counts);
            let (elo, normalized) = (pairs.elo(), pairs.normalized_elo());
            let superiority = 100.0 * pairs.superiority();
            let ours = [elo.value, elo.error, normalized.value, normalized.error, superiority];
            let agree =
                ours.iter().zip(theirs).all(|(ours, theirs)| (ours - theirs).abs() <= 0.005);
            assert!(agree, "{counts:?}: {ours:?}");
        }
    }

    #[test]
    fn too_few_games_claim_no_precision() {
        let shown = |counts| Pentanomial(counts).elo().to_string();
        assert_eq!(shown([0; 5]), "unknown");
        assert_eq!(shown([0, 0, 3, 0, 0]), "+0.0 ± inf");
        assert_eq!(shown([0, 0, 1, 0, 1]), "+190.8 ± inf");
        assert_eq!(shown([4, 0, 0, 0, 0]), "-inf");
    }

    #[test]
    fn pairs_that_are_all_alike_claim_nothing() {
        for counts in [[1, 0, 0, 0, 0], [0, 0, 0, 1, 0], [0, 500, 0, 0, 0], [0, 0, 0, 0, 500]] {
            let pairs = Pentanomial(counts);
            assert!(pairs.superiority().is_nan(), "{pairs:?}");
            assert_eq!([pairs.elo().error, pairs.normalized_elo().error], [f64::INFINITY; 2]);
            assert_eq!(pairs.normalized_elo().to_string(), "unknown");
        }
        assert_eq!(Pentanomial([0, 0, 9, 0, 0]).superiority(), 0.5);
    }

    #[test]
    fn a_few_pairs_that_are_nearly_alike_claim_no_more_than_tossed_coins() {
        assert_eq!(Pentanomial([0, 0, 0, 1, 1]).superiority(), 7.0 / 8.0);
        assert_eq!(Pentanomial([2, 1, 0, 0, 0]).superiority(), 1.0 / 16.0);
        let pairs = Pentanomial([0, 0, 1, 3, 0]);
        for Estimate { value, error } in [pairs.elo(), pairs.normalized_elo()] {
            assert!(value > 0.0 && value - error <= 0.0, "{value} ± {error}");
        }
    }
}

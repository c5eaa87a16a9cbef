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
/// A normal variable stays within so many standard deviations 95 times in 100.
const DEVIATIONS_FOR_95_PERCENT: f64 = 1.959_963_984_540_054;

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
        Estimate { value: elo(share), error: if error > 0.0 { error } else { f64::INFINITY } }
    }

    /// The lead measured against the spread of the results, which makes figures comparable
    /// between openings and time controls that draw at different rates.
    pub fn normalized_elo(&self) -> Estimate {
        let error = DEVIATIONS_FOR_95_PERCENT / (self.pairs() as f64).sqrt();
        Estimate {
            value: self.lead_in_deviations() * NORMALIZED_ELO_A_DEVIATION,
            error: error * NORMALIZED_ELO_A_DEVIATION,
        }
    }

    /// The likelihood of superiority: the probability that the player is the stronger.
    pub fn superiority(&self) -> f64 {
        let lead = self.lead_in_deviations() * (self.pairs() as f64).sqrt();
        if lead.is_nan() { 0.5 } else { libm::erfc(-lead / SQRT_2) / 2.0 }
    }

    fn lead_in_deviations(&self) -> f64 {
        let (share, deviation) = self.moments();
        (share - 0.5) / deviation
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
}

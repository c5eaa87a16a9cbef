//! Winning chances and accuracy, by the formulas that Lichess has published.

use trebuchet_search::Score;

/// How many of Stockfish's centipawns, for which Lichess drew its curve, one of ours is worth.
/// `benches/compare.py --only review-marks` measures it, and a new network may change it.
const SCALE: f64 = 0.75;

/// The chances that a score stands for between people, from 0 to 100.
pub(crate) fn win_percent(score: Score) -> f64 {
    if score.is_decisive() {
        return 100.0 * f64::from(score.is_win());
    }
    100.0 / (1.0 + (-0.003_682_08 * SCALE * f64::from(score.centipawns())).exp())
}

/// The centipawns, up to those beyond which a score says no more about the result.
pub(super) fn capped(score: Score) -> i32 {
    score.centipawns().clamp(-1000, 1000)
}

/// How much the `chances` of one side swing around a ply. A move in a game that is decided can
/// lose little, so it should count for little.
pub(super) fn volatility(chances: &[f64], ply: usize) -> f64 {
    let width = (chances.len() / 10).clamp(2, 8);
    let window = &chances[(ply + 2).saturating_sub(width)..];
    let window = &window[..width.min(window.len())];
    let mean = window.iter().sum::<f64>() / window.len() as f64;
    let squares: f64 = window.iter().map(|it| (it - mean).powi(2)).sum();
    (squares / window.len() as f64).sqrt().clamp(0.5, 12.0)
}

/// The accuracy of some moves from 0 to 100, given the Win % that each lost and its weight. The
/// harmonic mean keeps many easy moves from hiding a blunder.
pub(super) fn accuracy(moves: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (mut count, mut weights, mut weighted, mut reciprocals) = (0.0, 0.0, 0.0, 0.0);
    for (loss, weight) in moves {
        let accuracy = (103.1668 * (-0.04354 * loss).exp() - 3.1669).clamp(1.0, 100.0);
        count += 1.0;
        weights += weight;
        weighted += weight * accuracy;
        reciprocals += accuracy.recip();
    }
    f64::midpoint(weighted / weights, count / reciprocals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accuracy_is_the_mean_of_a_weighted_and_a_harmonic_mean() {
        assert!(accuracy([(0.0, 1.0); 9].into_iter()) > 99.99);
        // A loss of 20 points is worth 40.0, so the means are 55.0 and 57.2.
        assert!((accuracy([(0.0, 1.0), (20.0, 3.0)].into_iter()) - 56.1).abs() < 0.05);
    }

    #[test]
    fn a_swing_weighs_more_than_a_calm() {
        let chances = [50.0, 50.0, 40.0, 90.0];
        assert_eq!([0, 1, 2].map(|ply| volatility(&chances, ply)), [0.5, 5.0, 12.0]);
    }
}

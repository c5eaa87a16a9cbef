//! How near a network comes to deep scores.
//!
//! A deeper search gives larger scores, and favours the mover. A network that only did the same would
//! seem better and play alike, so its scores first get the scale and the tempo that fit best.

use trebuchet_eval::layout::CENTIPAWNS;
use trebuchet_eval::{Evaluator, Network, Nnue};

use super::target::{expected_points, sigmoid};
use crate::data::{GameRecord, Sample};

/// Gauss-Newton steps, of which a trained network needs about three.
const STEPS: usize = 12;

/// The mean squared error in expected points, if `games` have any usable position.
pub(super) fn loss(network: Network, games: &[GameRecord]) -> Option<f32> {
    let mut nnue = Nnue::new(network);
    let pairs = games.iter().flat_map(GameRecord::samples).map(|Sample { position, score }| {
        nnue.reset(&position);
        (nnue.evaluate(&position) as f32 / CENTIPAWNS as f32, expected_points(score))
    });
    let pairs: Vec<_> = pairs.collect();
    (!pairs.is_empty()).then(|| fitted_loss(&pairs))
}

/// Each pair is the network's log-odds, and the points that the search expects.
fn fitted_loss(pairs: &[(f32, f32)]) -> f32 {
    let (mut scale, mut tempo, mut least) = (1.0, 0.0, f64::INFINITY);
    for _ in 0..STEPS {
        let mut sums = [0.0; 6];
        for &(own, target) in pairs {
            let points = sigmoid(scale * own + tempo);
            let (error, t) = (target - points, points * (1.0 - points));
            let s = t * own;
            let terms = [s * s, s * t, t * t, s * error, t * error, error * error];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += f64::from(term));
        }
        let [ss, st, tt, se, te, loss] = sums;
        // This passes over a step that overshoots, or that equal scores leave undefined.
        least = least.min(loss);
        scale += ((se * tt - te * st) / (ss * tt - st * st)) as f32;
        tempo += ((te * ss - se * st) / (ss * tt - st * st)) as f32;
    }
    (least / pairs.len() as f64) as f32
}

#[test]
fn only_what_no_scale_or_tempo_explains_is_a_loss() {
    let pairs = |error: f32| {
        let pair = |own: f32| [error, -error].map(|by| (own, sigmoid(1.3 * own + 0.2) + by));
        [-1.5, -0.4, 0.1, 0.9].map(pair).concat()
    };
    assert!(fitted_loss(&pairs(0.0)) < 1e-10);
    assert!((fitted_loss(&pairs(0.1)) - 0.01).abs() < 1e-6);
    assert_eq!(fitted_loss(&[(0.0, 0.25), (0.0, 0.75)]), 0.0625);
}

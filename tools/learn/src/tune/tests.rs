use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use trebuchet_eval::tuning::{ISOLATED, Trace, WEIGHT_COUNT};
use trebuchet_eval::{Classical, Evaluator};
use trebuchet_movegen::notation::pgn::GameResult::{Unknown, Win};
use trebuchet_movegen::{Color, Position};

use super::model::loss;
use super::*;

/// Every fifth position of random games, except known endings.
fn positions(games: u32) -> Vec<Position> {
    let mut random = StdRng::seed_from_u64(1);
    let mut positions = Vec::new();
    for _ in 0..games {
        let next = |now: &Position| now.legal_moves().choose(&mut random).map(|&mv| now.play(mv));
        let game = std::iter::successors(Some(Position::start()), next).take(250).step_by(5);
        positions.extend(game.filter(|position| Trace::of(position).is_some()));
    }
    positions
}

fn samples(positions: &[Position]) -> Samples {
    let mut samples = Samples::default();
    for (position, result) in positions.iter().zip([1.0, 0.5, 0.0].into_iter().cycle()) {
        samples.push(Trace::of(position).unwrap(), result);
    }
    samples
}

/// Shannon's values, disturbed so that every term matters.
fn disturbed() -> Weights {
    let (mut random, mut weights) = (StdRng::seed_from_u64(2), Weights::shannon());
    for weight in 0..WEIGHT_COUNT {
        let values = weights.get(weight).map(|value| value + random.random_range(-20.0..20.0));
        weights.set(weight, values);
    }
    weights
}

/// One-position games whose results are drawn by lot, with the odds that `weights` give.
fn corpus_judged_by(weights: Weights, games: u32) -> Corpus {
    let (mut judge, mut random) = (Classical::with_weights(weights), StdRng::seed_from_u64(3));
    let mut corpus = Corpus::default();
    for position in positions(games) {
        let chance = 1.0 / (1.0 + (-f64::from(judge.evaluate(&position)) / 250.0).exp());
        let mover = position.side_to_move();
        corpus.add_game([position], Win(if random.random_bool(chance) { mover } else { !mover }));
    }
    corpus
}

#[test]
fn the_model_scores_as_the_evaluator_does() {
    let (model, mut classical) =
        (LinearModel::new(&disturbed(), 1.0), Classical::with_weights(disturbed()));
    let positions = positions(100);
    for (position, sample) in positions.iter().zip(samples(&positions).iter()) {
        let played = classical.evaluate(position) * position.side_to_move().sign();
        let modelled = model.score(&sample);
        // The evaluator rounds the share that counts to a thousandth.
        let rounding = 1.5 + modelled.abs() / 400.0;
        assert!((modelled - played as f32).abs() < rounding, "{position}: {modelled} {played}");
    }
}

#[test]
fn the_gradient_matches_a_numerical_one() {
    const STEP: f32 = 0.25;
    let (model, samples) = (LinearModel::new(&disturbed(), 400.0), samples(&positions(20)));
    let mut gradient = ZEROS;
    samples.iter().for_each(|sample| model.add_gradient(&sample, &mut gradient));
    for topic in [Topic::Material, Topic::Danger, Topic::Drawishness] {
        let mut weights = TERMS.iter().filter(|term| term.topic == topic).flat_map(|t| t.weights());
        assert!(weights.any(|weight| gradient[weight][1].abs() > 0.01), "{topic:?} is not tried");
    }
    for (weight, stage) in (0..WEIGHT_COUNT).flat_map(|weight| [(weight, 0), (weight, 1)]) {
        let total = |change| {
            let mut model = model.clone();
            model.values[weight][stage] += change;
            samples.iter().map(|one| loss(model.score(&one), model.scale, one.result)).sum::<f64>()
        };
        let numerical = (total(STEP) - total(-STEP)) as f32 / (2.0 * STEP);
        let exact = gradient[weight][stage];
        let tolerance = 2e-4 + 0.005 * exact.abs();
        assert!((numerical - exact).abs() < tolerance, "{weight} {stage}: {numerical} {exact}");
    }
}

#[test]
fn the_weights_behind_the_results_are_recovered() {
    let mut truth = Weights::shannon();
    truth.set(MATERIAL.at(1), [450.0; 2]);
    truth.set(ISOLATED.at(0), [0.0; 2]);
    let settings = Settings { epochs: 16, regularisation: 32.0, threads: 1 };
    let (learned, report) = fit(&corpus_judged_by(truth, 1500), settings, || {}).unwrap();
    for (weight, expected) in
        [(MATERIAL.at(0), 100.0), (MATERIAL.at(1), 450.0), (ISOLATED.at(0), 0.0)]
    {
        let mean = learned.get(weight).iter().sum::<f32>() / 2.0;
        assert!((mean - expected).abs() < 15.0 + expected / 10.0, "{expected}: {report}");
    }
    assert!((200.0..300.0).contains(&report.scale), "{report}");
    let held_out = report.held_out.unwrap();
    assert!(held_out.learned < held_out.shannon, "{report}");
}

#[test]
fn threads_do_not_change_the_weights() {
    let corpus = corpus_judged_by(disturbed(), 30);
    let with =
        |threads| fit(&corpus, Settings { epochs: 1, threads, ..Settings::default() }, || {});
    assert_eq!(with(1).unwrap().0, with(3).unwrap().0);
}

#[test]
fn one_game_leaves_the_weights_plausible() {
    let mut corpus = Corpus::default();
    corpus.add_game(positions(1), Win(Color::Black));
    let (learned, report) = fit(&corpus, Settings::default(), || {}).unwrap();
    assert!(report.held_out.is_none());
    let shannon = Weights::shannon();
    for term in TERMS {
        for weight in term.weights() {
            let moved = learned.get(weight)[0] - shannon.get(weight)[0];
            assert!(moved.abs() < 2.0 * term.spread, "{term:?}: {moved}");
        }
    }
}

#[test]
fn known_endings_and_unfinished_games_are_nothing_to_learn_from() {
    let mut corpus = Corpus::default();
    corpus.add_game(["k7/8/8/8/8/8/8/KR6 b - -".parse().unwrap()], Win(Color::White));
    corpus.add_game([Position::start()], Unknown);
    assert!(fit(&corpus, Settings::default(), || {}).is_err());
}

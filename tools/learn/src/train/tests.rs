//! The trainer against numerical gradients, the engine's network and its own checkpoints.

use std::fs;

use tempfile::TempDir;
use trebuchet_eval::layout::CENTIPAWNS;
use trebuchet_eval::stored::FrameError;
use trebuchet_eval::{Evaluator, Nnue};

use super::model::*;
use super::target::sigmoid;
use super::*;
use crate::data::GameRecord;
use crate::data::tests::{random_game, write_games};

const SQUARES: Shape = Shape { width: 192, relation_width: 128, king_buckets: 4, hidden: 0 };
const LAYERS: Shape = Shape { hidden: 16, ..SQUARES };

fn games(count: u32) -> Vec<GameRecord> {
    (0..count).map(|index| random_game(index, 120)).collect()
}

/// The games in two files, which last as long as the folder.
fn dataset(count: u32) -> (Dataset, TempDir) {
    let (mut dataset, folder) = (Dataset::default(), tempfile::tempdir().unwrap());
    for (half, name) in games(count).chunks(count.div_ceil(2) as usize).zip(["one", "other"]) {
        write_games(&folder.path().join(name), half);
        dataset.add_file(&folder.path().join(name), |error| panic!("{error}")).unwrap();
    }
    (dataset, folder)
}

fn settings(epochs: u32) -> Settings {
    let shape = Shape { width: 64, relation_width: 64, king_buckets: 2, hidden: 16 };
    Settings {
        shape,
        epochs,
        rate: 0.005,
        batch: 2048,
        threads: 2,
        target: Target { lookahead: 0.0, result_share: 0.0 },
        ..Settings::default()
    }
}

fn finish(trainer: &mut Trainer) {
    while !trainer.is_finished() {
        trainer.step().unwrap();
    }
}

/// Moves every weight of one list a step up and then down, in random directions. Single weights
/// would drown in the rounding of the products. Returns the change in the loss, and that which the
/// gradient foretells.
fn nudge(model: &FloatNetwork, examples: &Examples, list: usize, rng: &mut StdRng) -> [f32; 2] {
    const GAIN: f32 = 2000.0;
    let (shape, mut workspace) = (model.shape, Workspace::new(model.shape));
    let gains = vec![Lane([GAIN; 64]); shape.blocks()];
    workspace.learn(model, examples, &gains);
    let (mut up, mut down, mut foretold) = (model.clone(), model.clone(), 0.0);
    // The hidden layers weigh so many neurons that the same share would move them too far.
    let share = if list == 0 && shape.hidden > 0 { 0.01 } else { 0.1 };
    let mut nudge = |up: &mut f32, down: &mut f32, slope: f32, step: f32| {
        // A random few go uphill, so that the change stands out from the rounding.
        let step = if rng.random_bool(share) && slope != 0.0 { step.copysign(slope) } else { 0.0 };
        (*up, *down, foretold) = (*up + step, *down - step, foretold + 2.0 * step * slope);
    };
    match list {
        0 | 1 => {
            let step = 1.0 / shape.head()[list].1.unit.min(1024) as f32;
            for (at, &slope) in workspace.gradient.heads[list].iter().enumerate() {
                nudge(&mut up.exact_heads[list][at], &mut down.exact_heads[list][at], slope, step);
            }
        }
        _ => {
            let biases = shape.inputs() * shape.blocks();
            let (table, places) =
                [(0, 0..biases), (0, biases..usize::MAX), (1, 0..usize::MAX)][list - 2].clone();
            for (at, slopes) in workspace.gradient.rows[table]
                .iter()
                .enumerate()
                .filter(|(at, _)| places.contains(at))
            {
                for (lane, &slope) in slopes.0.iter().enumerate() {
                    let [up, down] =
                        [&mut up, &mut down].map(|model| &mut model.exact[table][at].0[lane]);
                    nudge(up, down, f32::from(slope) / GAIN, 1.0 / 255.0);
                }
            }
        }
    }
    let [above, below] = [up, down].map(|mut model| {
        model.round();
        workspace.learn(&model, examples, &gains)
    });
    [(above - below) as f32, foretold]
}

#[test]
fn the_gradient_matches_a_numerical_one() {
    for shape in [SQUARES, LAYERS, Shape { hidden: 32, ..SQUARES }] {
        let (examples, mut rng) =
            (Examples::of(&games(8), &Settings { shape, ..settings(1) }), StdRng::seed_from_u64(5));
        let mut model = FloatNetwork::random(shape, &mut rng);
        // Some neurons are switched off and some saturated, to test the clipping too.
        for biases in &mut model.exact[0][shape.inputs() * shape.blocks()..] {
            biases.0.fill_with(|| rng.random_range(-0.3..1.2));
        }
        model.exact_heads[1].iter_mut().for_each(|weight| *weight += rng.random_range(-0.2..0.2));
        model.round();
        for list in 0..5 {
            let mut changes = [0.0; 2];
            for _ in 0..3 {
                let [measured, foretold] = nudge(&model, &examples, list, &mut rng);
                changes = [changes[0] + measured, changes[1] + foretold];
            }
            assert!(
                (changes[0] / changes[1] - 1.0).abs() < 0.1,
                "{shape:?}, list {list}: {changes:?}"
            );
        }
    }
}

#[test]
fn it_learns_material_and_reports_the_loss_of_the_network_that_plays() {
    let (mut dataset, _folder) = dataset(300);
    let yardstick = random_game(1000, 120);
    dataset.add_to_yardstick(yardstick.clone());
    for shape in [SQUARES, LAYERS] {
        let mut trainer = Trainer::new(&dataset, Settings { shape, ..settings(4) }, None).unwrap();
        let (untrained, _) = trainer.measure_held_out();
        finish(&mut trainer);
        let last = trainer.history()[3];
        assert!(last.held_out < untrained / 5.0, "{untrained} {:?}", trainer.history());

        let mut nnue = Nnue::new(trainer.network().unwrap());
        let points = |score: i32| sigmoid(score as f32 / CENTIPAWNS as f32);
        let mut loss = |games: &[GameRecord]| {
            let errors = games.iter().flat_map(GameRecord::samples).map(|sample| {
                nnue.reset(&sample.position);
                (points(nnue.evaluate(&sample.position)) - points(sample.score.into())).powi(2)
            });
            let errors: Vec<_> = errors.collect();
            errors.iter().sum::<f32>() / errors.len() as f32
        };
        let played = loss(&dataset.held_out);
        assert!((played / last.held_out - 1.0).abs() < 0.03, "{played} {last:?}");
        let unfitted = loss(&dataset.yardstick);
        assert!(
            (unfitted / 10.0..unfitted).contains(&last.yardstick.unwrap()),
            "{unfitted} {last:?}"
        );
    }
}

#[test]
fn neurons_that_do_not_fire_are_counted_and_revived() {
    let (dataset, _folder) = dataset(100);
    for shape in [SQUARES, LAYERS] {
        let settings = Settings { shape, batch: 256, rate: 0.003, ..settings(24) };
        let mut trainer = Trainer::new(&dataset, settings, None).unwrap();
        // So far off that no gradient ever reaches them.
        trainer.model.exact[0][shape.inputs() * shape.blocks() + 2].0[..3].fill(-0.4);
        trainer.model.round();
        assert_eq!(trainer.measure_held_out().1.dead, 3);
        finish(&mut trainer);
        let mut tally = Tally::new(shape);
        trainer.workspaces[0].measure(
            &trainer.model,
            &Examples::of(&games(100), &settings),
            &mut tally,
        );
        let shares: Vec<_> = tally.shares().skip(2 * 64).take(3).collect();
        assert!(shares.iter().all(|&share| share > 0.0), "{shares:?}");
    }
}

#[test]
fn an_epoch_shows_each_position_once_whatever_the_buffer() {
    let (dataset, _folder) = dataset(600);
    let frozen = |buffer| {
        let settings = Settings { rate: 0.0, buffer, ..settings(1) };
        let mut trainer = Trainer::new(&dataset, settings, None).unwrap();
        let mut largest = 0;
        while !trainer.is_finished() {
            trainer.step().unwrap();
            largest = largest.max(trainer.buffer.shares.iter().flatten().map(Examples::len).sum());
        }
        (trainer.history()[0].training, largest, trainer.model)
    };
    let ((whole, _, model), (windowed, largest, _)) = (frozen(u64::MAX), frozen(15_000));
    let mut games = games(600);
    games.retain(|game| game.index % 50 != 0);
    let all = Examples::of(&games, &settings(1));
    let sum = Workspace::new(model.shape).measure(&model, &all, &mut Tally::new(model.shape));
    let expected = (sum / all.len() as f64) as f32;
    assert!([whole, windowed].iter().all(|loss| (loss / expected - 1.0).abs() < 1e-5));
    assert!((1..all.len() / 2).contains(&largest), "{largest}");
}

#[test]
fn a_warm_start_into_a_larger_network_keeps_what_it_knew_and_uses_the_new_neurons() {
    let (dataset, _folder) = dataset(200);
    for (hidden, shape) in [(0, SQUARES), (16, LAYERS), (0, LAYERS)] {
        let small = Shape { hidden, ..settings(1).shape };
        let mut trainer =
            Trainer::new(&dataset, Settings { shape: small, ..settings(3) }, None).unwrap();
        finish(&mut trainer);
        let start = trainer.network().unwrap();
        let grown = Settings { shape, rate: 0.0006, ..settings(3) };
        let mut trainer = Trainer::new(&dataset, grown, Some(&start)).unwrap();

        let mut silenced = trainer.model.clone();
        for row in silenced.exact_heads[0].chunks_mut(shape.width) {
            row[small.width..].fill(0.0);
        }
        if hidden < shape.hidden {
            let tails = silenced.exact_heads[1].chunks_mut(shape.head()[1].0);
            tails.for_each(|tail| tail[shape.tail().output].fill(0.0));
        }
        silenced.round();
        for (position, _) in random_game(9, 40).replay() {
            let networks =
                [start.clone(), silenced.to_network().unwrap(), trainer.network().unwrap()];
            let [before, same, near] =
                networks.map(|network| Nnue::new(network).evaluate(&position));
            // With hidden layers, the output's bias is rounded to another scale.
            let is_same = (before - same).abs() <= i32::from(hidden < shape.hidden);
            assert!(
                is_same && (before - near).abs() < 40 + before.abs() / 20,
                "{before} {same} {near}"
            );
        }
        finish(&mut trainer);
        let mut tally = Tally::new(shape);
        trainer.workspaces[0].measure(
            &trainer.model,
            &Examples::of(&dataset.held_out, &grown),
            &mut tally,
        );
        assert!(tally.shares().skip(small.width).all(|share| share > 0.1));
    }
    let other = Trainer::new(&dataset, settings(1), None).unwrap().network().unwrap();
    let refusal = Trainer::new(&dataset, Settings { shape: SQUARES, ..settings(1) }, Some(&other));
    assert!(matches!(refusal, Err(TrainError::OtherLayers(16))));
}

#[test]
fn rounding_is_to_the_nearest_integer_of_either_sign() {
    let weights = Lane(std::array::from_fn(|index| (index as f32 - 31.73) / 17.0));
    assert_eq!(weights.rounded().0, weights.0.map(|weight| (weight * 255.0).round() as i16));
}

#[test]
fn resuming_after_any_step_gives_the_same_network() {
    let (dataset, _folder) = dataset(400);
    let settings = |epochs| Settings { buffer: 20_000, batch: 8192, ..settings(epochs) };
    let resume = |epochs, start, checkpoint: &[u8]| {
        Trainer::resume(&dataset, settings(epochs), start, &Checkpoint::from_bytes(checkpoint)?)
    };
    let [mut unbroken, mut broken] =
        [(); 2].map(|()| Trainer::new(&dataset, settings(2), None).unwrap());
    finish(&mut unbroken);
    while !broken.is_finished() {
        broken.step().unwrap();
        broken = resume(2, None, &broken.checkpoint()).unwrap();
    }
    assert!(unbroken.model == broken.model && unbroken.progress == broken.progress);

    let (checkpoint, network) = (broken.checkpoint(), broken.network().unwrap());
    assert_eq!(Checkpoint::from_bytes(&checkpoint).unwrap().defaults(None), settings(2));
    let refusal = |result| match result {
        Err(TrainError::Checkpoint(error)) => error,
        _ => panic!("it is not refused as a checkpoint"),
    };
    assert_eq!(refusal(resume(3, None, &checkpoint)), CheckpointError::OtherJob);
    assert_eq!(refusal(resume(2, Some(&network), &checkpoint)), CheckpointError::OtherJob);
    assert_eq!(refusal(resume(2, None, &checkpoint[..5000])), FrameError::Corrupt.into());
    broken.model.exact_heads[0][0] = 9.0;
    assert_eq!(refusal(resume(2, None, &broken.checkpoint())), FrameError::Corrupt.into());
}

#[test]
fn a_damaged_game_is_named_and_the_rest_are_trained_on() {
    let (whole, folder) = dataset(40);
    let path = folder.path().join("other");
    let mut bytes = fs::read(&path).unwrap();
    bytes[2000] ^= 1;
    fs::write(&path, bytes).unwrap();
    let error = Trainer::new(&whole, settings(1), None).unwrap().step().unwrap_err();
    assert!(matches!(error, DataError::Changed(_)));

    let (mut damaged, mut warnings) = (Dataset::default(), 0);
    for name in ["one", "other"] {
        damaged.add_file(&folder.path().join(name), |_| warnings += 1).unwrap();
    }
    assert_eq!(warnings, 1);
    assert!((1..=120).contains(&(whole.positions() - damaged.positions())));
    finish(&mut Trainer::new(&damaged, settings(1), None).unwrap());
}

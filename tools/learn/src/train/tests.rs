//! The trainer against numerical gradients, the engine's network and its own checkpoints.

use std::fs;

use tempfile::TempDir;
use trebuchet_eval::layout::{CENTIPAWNS, OUTPUT_UNIT};
use trebuchet_eval::stored::FrameError;
use trebuchet_eval::{Evaluator, Nnue};

use super::model::*;
use super::target::sigmoid;
use super::*;
use crate::data::GameRecord;
use crate::data::tests::{random_game, write_games};

const SCORE_ALONE: Target = Target { lookahead: 0.0, result_share: 0.0 };
const SHAPE: Shape = Shape { width: 192, relation_width: 128, king_buckets: 4 };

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
    let shape = Shape { width: 64, relation_width: 64, king_buckets: 2 };
    Settings { shape, epochs, rate: 0.01, threads: 2, target: SCORE_ALONE, ..Settings::default() }
}

fn finish(trainer: &mut Trainer) {
    while !trainer.is_finished() {
        trainer.step().unwrap();
    }
}

#[test]
fn the_gradient_matches_a_numerical_one() {
    let (buffer, mut rng) = (
        Buffer::of(&games(3), &Settings { shape: SHAPE, ..settings(1) }),
        StdRng::seed_from_u64(5),
    );
    let (mut model, mut workspace) = (Model::random(SHAPE, &mut rng), Workspace::new(SHAPE));
    // Some neurons are switched off and some saturated, to test the clipping too.
    model.rounded[SHAPE.bias_row()].0.fill_with(|| rng.random_range(-80..330));

    let rows = (0..SHAPE.bias_row())
        .step_by(13)
        .chain(SHAPE.bias_row()..SHAPE.used_rows())
        .map(|row| row + SHAPE.tile() * (row % 3));
    let relations = buffer.get(buffer.order[150]).relations.iter().map(|&row| usize::from(row));
    let relations =
        relations.map(|row| first_relation_row(SHAPE) + RELATION_TILE * (row % 2) + row);
    let mut steep = 0;
    for row in rows.chain(relations) {
        let [(above, one), (below, other)] = [1, -1].map(|nudge| {
            model.rounded[row].0[row % 64] += nudge;
            let loss = workspace.run(&model, &buffer, &buffer.order, true);
            model.rounded[row].0[row % 64] -= nudge;
            (loss, workspace.gradient.rows[row].0[row % 64])
        });
        // The slope jumps where a neuron saturates, so the mean one lies between those at the ends.
        let numerical = (above - below) as f32 * Scale::of(SHAPE, row).unit / 2.0;
        let nearest = numerical.clamp(one.min(other), one.max(other));
        assert!(
            (numerical - nearest).abs() < 0.004 + 0.03 * numerical.abs(),
            "row {row}: {numerical} against {one} and {other}"
        );
        steep += u32::from(numerical.abs() > 0.02);
    }
    assert!(steep > 10, "{steep}");
}

#[test]
fn it_learns_material_and_reports_the_loss_of_the_network_that_plays() {
    let (dataset, _folder) = dataset(300);
    let mut trainer =
        Trainer::new(&dataset, Settings { shape: SHAPE, ..settings(8) }, None).unwrap();
    let untrained = trainer.held_out_loss();
    finish(&mut trainer);
    let reported = trainer.history()[7].held_out;
    assert!(reported < untrained / 5.0, "{untrained} {:?}", trainer.history());

    let mut nnue = Nnue::new(trainer.network().unwrap());
    let points = |score: i32| sigmoid(score as f32 / CENTIPAWNS as f32);
    let errors = dataset.held_out.iter().flat_map(GameRecord::samples).map(|sample| {
        nnue.reset(&sample.position);
        (points(nnue.evaluate(&sample.position)) - points(sample.score.into())).powi(2)
    });
    let played = errors.sum::<f32>() / dataset.held_out_positions() as f32;
    assert!((played / reported - 1.0).abs() < 0.02, "{played} {reported}");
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
            largest = largest.max(trainer.buffer.order.len());
        }
        (trainer.history()[0].training, largest, trainer.model)
    };
    let ((whole, _, model), (windowed, largest, _)) = (frozen(u64::MAX), frozen(15_000));
    let mut games = games(600);
    games.retain(|game| game.index % 50 != 0);
    let all = Buffer::of(&games, &settings(1));
    let sum = Workspace::new(model.shape).run(&model, &all, &all.order, false);
    let expected = (sum / all.order.len() as f64) as f32;
    assert!([whole, windowed].iter().all(|loss| (loss / expected - 1.0).abs() < 1e-5));
    assert!((1..all.order.len() / 2).contains(&largest), "{largest}");
}

#[test]
fn a_warm_start_into_a_larger_network_evaluates_as_before() {
    let (dataset, _folder) = dataset(20);
    let mut trainer = Trainer::new(&dataset, settings(3), None).unwrap();
    finish(&mut trainer);
    let start = trainer.network().unwrap();
    let trainer = Trainer::new(&dataset, Settings { shape: SHAPE, ..settings(1) }, Some(&start));
    let widened = trainer.unwrap().network().unwrap();
    for (position, _) in random_game(9, 40).replay() {
        let [before, after] =
            [&start, &widened].map(|network| Nnue::new(network.clone()).evaluate(&position));
        assert_eq!(before, after);
    }
}

#[test]
fn rounding_is_to_the_nearest_integer_of_either_sign() {
    let weights = Lane(std::array::from_fn(|index| (index as f32 - 31.7) / 17.0));
    let expected = weights.0.map(|weight| (weight * OUTPUT_UNIT as f32).round() as i16);
    assert_eq!(Scale::OUTPUT.round(&weights).0, expected);
}

#[test]
fn resuming_after_any_step_gives_the_same_network() {
    let (dataset, _folder) = dataset(400);
    let trainer = |epochs, start| {
        Trainer::new(&dataset, Settings { buffer: 20_000, ..settings(epochs) }, start).unwrap()
    };
    let (mut unbroken, mut broken) = (trainer(2, None), trainer(2, None));
    finish(&mut unbroken);
    while !broken.is_finished() {
        broken.step().unwrap();
        let checkpoint = broken.checkpoint();
        broken = trainer(2, None);
        broken.resume(&checkpoint).unwrap();
    }
    assert!(unbroken.model == broken.model && unbroken.progress == broken.progress);

    let (checkpoint, network) = (broken.checkpoint(), broken.network().unwrap());
    assert_eq!(trainer(3, None).resume(&checkpoint), Err(CheckpointError::OtherJob));
    assert_eq!(trainer(2, Some(&network)).resume(&checkpoint), Err(CheckpointError::OtherJob));
    assert_eq!(trainer(2, None).resume(&checkpoint[..5000]), Err(FrameError::Corrupt.into()));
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

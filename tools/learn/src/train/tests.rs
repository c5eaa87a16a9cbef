//! The trainer against numerical gradients, the integer network and its own checkpoints.

use trebuchet_eval::layout::CENTIPAWNS;
use trebuchet_eval::{Evaluator, Nnue};
use trebuchet_movegen::Color;

use super::model::{BIAS_ROW, ROWS};
use super::*;
use crate::data::tests::random_game;
use crate::data::{GameRecord, Ply, Sample};

fn dataset(games: u32) -> Dataset {
    let mut dataset = Dataset::new(0.0);
    (0..games).for_each(|index| dataset.add_game(&random_game(index, 120)));
    dataset
}

fn settings(epochs: u32) -> Settings {
    Settings { width: 64, epochs, rate: 0.01, threads: 2, ..Settings::default() }
}

fn finish(trainer: &mut Trainer) {
    while !trainer.is_finished() {
        assert!(trainer.run_epoch(|_| ControlFlow::Continue(())).is_continue());
    }
}

#[test]
fn the_gradient_matches_a_numerical_one() {
    const NUDGE: f32 = 2e-3;
    let (examples, mut rng) = (dataset(3).training, StdRng::seed_from_u64(5));
    let mut model = Model::random(128, &mut rng);
    // Some neurons are switched off and some saturated, to test the clipping too.
    model.tiles[0][BIAS_ROW].0.fill_with(|| rng.random_range(-0.3..1.3));
    let count = model.numbers_mut().count();

    let rows = (0..ROWS).step_by(7).chain(BIAS_ROW..ROWS);
    let weights = rows.map(|row| 64 * (row + ROWS * (row % 2)) + row % 64);
    let mut relations = Vec::new();
    examples[examples.len() / 2]
        .for_each_relation(|row| relations.push(64 * (2 * ROWS + row) + row % 64));
    let mut steep = 0;
    for index in weights.chain(relations).chain(count - 8..count) {
        let [(above, one), (below, other)] = [NUDGE, -NUDGE].map(|nudge| {
            let (mut nudged, mut workspace) = (model.clone(), Workspace::new(128));
            *nudged.numbers_mut().nth(index).unwrap() += nudge;
            let loss = workspace.run(&nudged, &examples, true);
            (loss, *workspace.gradient.numbers_mut().nth(index).unwrap())
        });
        // The slope jumps where a neuron saturates, so the mean one lies between those at the ends.
        let numerical = (above - below) as f32 / (2.0 * NUDGE);
        let nearest = numerical.clamp(one.min(other), one.max(other));
        assert!(
            (numerical - nearest).abs() < 0.004 + 0.03 * numerical.abs(),
            "weight {index}: {numerical} against {one} and {other}"
        );
        steep += u32::from(numerical.abs() > 0.02);
    }
    assert!(steep > 10, "{steep}");
}

#[test]
fn it_learns_material_and_the_quantised_network_is_close_to_the_floating_one() {
    let dataset = dataset(300);
    let mut trainer = Trainer::new(&dataset, settings(8), None).unwrap();
    let untrained =
        trainer.share_out(&dataset.held_out, false) as f32 / dataset.held_out.len() as f32;
    finish(&mut trainer);
    assert!(trainer.history[7].held_out < untrained / 5.0, "{untrained} {:?}", trainer.history);

    let (mut nnue, mut workspace) = (Nnue::new(trainer.network().unwrap()), Workspace::new(64));
    for sample in
        (1000..1005).flat_map(|index| random_game(index, 80).samples().collect::<Vec<_>>())
    {
        let exact =
            CENTIPAWNS as f32 * workspace.output(&trainer.model, Example::new(&sample).unwrap());
        nnue.reset(&sample.position);
        let rounded = nnue.evaluate(&sample.position) as f32;
        assert!((exact - rounded).abs() < 15.0 + 0.03 * exact.abs(), "{exact} {rounded}");
    }
}

#[test]
fn the_trainer_and_the_engine_compute_the_same_from_the_same_weights() {
    let network = Network::built_in();
    let (mut model, mut workspace) =
        (Model::zero(network.width()), Workspace::new(network.width()));
    model.adopt(&network);
    for sample in random_game(4, 80).samples() {
        let exact = CENTIPAWNS as f32 * workspace.output(&model, Example::new(&sample).unwrap());
        let rounded = Nnue::default().evaluate(&sample.position) as f32;
        assert!((exact - rounded).abs() < 1.5, "{}: {exact} {rounded}", sample.position);
    }
}

#[test]
fn a_warm_start_into_a_wider_network_evaluates_as_before() {
    let (dataset, start) = (dataset(2), Network::built_in());
    let wider = Settings { width: start.width() + 64, ..settings(1) };
    let widened = Trainer::new(&dataset, wider, Some(&start)).unwrap().network().unwrap();
    for (position, _) in random_game(9, 40).replay() {
        let [before, after] =
            [&start, &widened].map(|network| Nnue::new(network.clone()).evaluate(&position));
        assert_eq!(before, after);
    }
}

#[test]
fn resuming_from_a_checkpoint_gives_the_same_network() {
    let (dataset, folder) = (dataset(60), tempfile::tempdir().unwrap());
    let path = folder.path().join("checkpoint");
    let trainer = |epochs| Trainer::new(&dataset, settings(epochs), None).unwrap();
    let (mut unbroken, mut resumed) = (trainer(3), trainer(3));
    assert!(unbroken.run_epoch(|_| ControlFlow::Continue(())).is_continue());
    unbroken.save_checkpoint(&path).unwrap();
    resumed.load_checkpoint(&path).unwrap();
    finish(&mut unbroken);
    finish(&mut resumed);
    assert!(unbroken.model == resumed.model && unbroken.history == resumed.history);

    assert!(trainer(4).load_checkpoint(&path).unwrap_err().to_string().contains("other settings"));
    let mut warm = Trainer::new(&dataset, settings(3), Some(&resumed.network().unwrap())).unwrap();
    assert!(warm.load_checkpoint(&path).is_err());
    std::fs::write(&path, &std::fs::read(&path).unwrap()[..5000]).unwrap();
    assert!(trainer(3).load_checkpoint(&path).unwrap_err().to_string().contains("cut short"));
}

#[test]
fn lookahead_carries_the_result_back_for_each_side() {
    let game = random_game(1, 3);
    let plies = game.plies.iter().map(|ply| Ply { score: 0, ..*ply }).collect();
    let mut dataset = Dataset::new(0.5);
    dataset.add_game(&GameRecord { plies, winner: Some(Color::White), ..game });
    // 250 × ln of the odds 9:7, 3:5 and 3:1.
    assert_eq!(
        dataset.training.iter().map(|example| example.score).collect::<Vec<_>>(),
        [63, -128, 275]
    );
}

#[test]
fn bulletformat_shows_the_board_from_the_mover() {
    let position = "6k1/8/8/8/8/8/r7/3K4 b".parse().unwrap();
    let bytes = Example::new(&Sample { position, score: 500, winner: Some(Color::Black) })
        .unwrap()
        .to_bytes();
    assert_eq!(bytes[..8], (1u64 << 6 | 1 << 48 | 1 << 59).to_le_bytes());
    assert_eq!(bytes[8..11], [0x35, 0x0d, 0]);
    assert_eq!(bytes[24..], [0xf4, 0x01, 2, 6, 3, 0, 0, 0]);
}

//! Seeded damage to stored files and to short texts. Each reader gives an error, or something that
//! can be used. FEN, moves, EPD, PGN and UCI are fuzzed with their other tests.

use rand::prelude::*;
use trebuchet_arena::TimeControl;
use trebuchet_eval::policy::{MovesLeft, Policy, PolicyOutput, StoredModel};
use trebuchet_eval::{Classical, Evaluator, Network, Nnue, Weights};
use trebuchet_learn::data::GameReader;
use trebuchet_learn::train::{Checkpoint, Trainer};
use trebuchet_movegen::Position;
use trebuchet_pawns::{Notation, Sum};

use crate::stored_files::{dataset, stored, unpacked};
use crate::support::file_with;

/// Feeds damaged inputs to `accepts`, which must take some and refuse some, or it saw too little.
fn fuzz<T>(cases: u32, damage: impl Fn(&mut StdRng) -> T, accepts: impl Fn(T) -> bool) {
    let mut rng = StdRng::seed_from_u64(1950);
    let accepted = (0..cases).filter(|_| accepts(damage(&mut rng))).count() as u32;
    assert!((1..cases).contains(&accepted), "{accepted} of {cases}");
}

/// A file with a few bytes changed, mostly near its start, and a checksum that hides it.
fn forged(original: &[u8], rng: &mut StdRng) -> Vec<u8> {
    let mut bytes = original[..original.len() - 4].to_vec();
    for _ in 0..rng.random_range(1..4) {
        let place = (bytes.len() as f64).powf(rng.random()) as usize;
        let choices = [0, 0x7f, 0x80, 0xff, b'0', b'9', bytes[place] ^ 1, rng.random()];
        bytes[place] = *choices.choose(rng).unwrap();
    }
    if rng.random_ratio(1, 10) {
        bytes.truncate(rng.random_range(0..bytes.len()));
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// A text with a few stretches replaced.
fn mistyped(original: &str, rng: &mut StdRng) -> String {
    let pieces =
        ", ,\n,\r,\0,#,|,+,-,/,:,.,0,9,1e30,1e-30,NaN,inf,99999999999999999999,é,−,gap,end";
    let mut signs: Vec<char> = original.chars().collect();
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=signs.len());
        let end = signs.len().min(start + rng.random_range(0..3));
        signs.splice(start..end, pieces.split(',').choose(rng).unwrap().chars());
    }
    signs.into_iter().collect()
}

fn middlegame() -> Position {
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w".parse().unwrap()
}

fn assert_colour_blind(mut evaluator: impl Evaluator) {
    let swapped = "r3k2r/pppbbppp/2n2q1P/1P2p3/3pn3/BN2PNP1/P1PPQPB1/R3K2R b".parse().unwrap();
    let [one, other] = [middlegame(), swapped].map(|position| {
        evaluator.reset(&position);
        evaluator.evaluate(&position)
    });
    assert_eq!(one, other);
}

#[test]
fn a_game_that_is_accepted_has_only_legal_moves() {
    for name in ["games-v1.tbg", "games-v2.tbg"] {
        let games = std::fs::read(stored(name)).unwrap();
        let record = &games[..11 + usize::from(u16::from_le_bytes([games[5], games[6]]))];
        let accepts = |bytes| {
            let file = file_with(".tbg", bytes);
            let games = GameReader::open(file.name()).into_iter().flatten().flatten();
            let mut plies = games.flat_map(|game| game.replay().collect::<Vec<_>>());
            let has_plies = plies.next().is_some();
            assert!(plies.all(|(position, ply)| position.legal_moves().contains(&ply.mv)));
            has_plies
        };
        fuzz(1500, |rng| forged(record, rng), accepts);
    }
}

#[test]
fn a_network_that_is_accepted_evaluates() {
    for original in ["network-v3.nnue.gz", "network-v5.nnue.gz"].map(unpacked) {
        let accepts = |bytes: Vec<u8>| {
            Network::from_bytes(&bytes).map(Nnue::new).map(assert_colour_blind).is_ok()
        };
        fuzz(100, |rng| forged(&original, rng), accepts);
    }
}

#[test]
fn a_checkpoint_that_is_accepted_trains_on() {
    let (games, released) = (dataset("games-v1.tbg"), unpacked("checkpoint-v3.gz"));
    let checkpoint = Checkpoint::from_bytes(&released).unwrap();
    let mut settings = checkpoint.defaults(None);
    settings.epochs = 400;
    let current = Trainer::resume(&games, settings, None, &checkpoint).unwrap().checkpoint();
    for original in [released, current] {
        let accepts = |bytes: Vec<u8>| {
            let Ok(checkpoint) = Checkpoint::from_bytes(&bytes) else { return false };
            let mut settings = checkpoint.defaults(None);
            settings.epochs = 400;
            let trainer = Trainer::resume(&games, settings, None, &checkpoint);
            trainer.is_ok_and(|mut trainer| trainer.step().is_ok())
        };
        fuzz(40, |rng| forged(&original, rng), accepts);
    }
}

#[test]
fn a_policy_or_moves_left_model_that_is_accepted_gives_numbers() {
    let (position, original) = (middlegame(), Policy::built_in().clone().into_bytes());
    let accepts = |bytes: Vec<u8>| {
        let Ok(policy) = Policy::from_bytes(&bytes) else { return false };
        let mut output = PolicyOutput::default();
        policy.read(&position, &mut output);
        let total: f32 = output.candidates.iter().map(|candidate| candidate.probability).sum();
        assert!((total - 1.0).abs() < 0.01, "{total}");
        true
    };
    fuzz(200, |rng| forged(&original, rng), accepts);

    let original = MovesLeft::built_in().clone().into_bytes();
    let accepts = |bytes: Vec<u8>| {
        let plies = |model: MovesLeft| model.plies(MovesLeft::features(&position, 50));
        MovesLeft::from_bytes(&bytes).map(plies).inspect(|plies| assert!(*plies >= 0.0)).is_ok()
    };
    fuzz(200, |rng| forged(&original, rng), accepts);
}

#[test]
fn classical_weights_that_are_accepted_evaluate() {
    let original = Weights::default().to_string();
    let accepts = |text: String| {
        text.parse().map(|weights| assert_colour_blind(Classical::with_weights(weights))).is_ok()
    };
    fuzz(300, |rng| mistyped(&original, rng), accepts);
}

#[test]
fn a_time_control_that_is_accepted_can_be_written_and_read() {
    let accepts = |text: String| {
        let Ok(control) = text.parse::<TimeControl>() else { return false };
        assert!(control.to_string().parse::<TimeControl>().is_ok(), "{text}: {control}");
        true
    };
    fuzz(5000, |rng| mistyped("40/2:30+0.5", rng), accepts);
}

#[test]
fn a_sum_of_pawn_files_has_a_value_or_a_mistake_with_its_place() {
    let accepts = |text: String| match Sum::new(&text, Notation::Ascii) {
        Ok(sum) => !sum.value().is_empty(),
        Err(mistake) => {
            assert!(mistake.to_string().ends_with('^'), "{mistake}");
            false
        }
    };
    fuzz(2000, |rng| mistyped("gap 2 contested + gap 3 white-double + gap 1", rng), accepts);
}

//! The embedded models, and the format of their files.

use rand::prelude::*;
use trebuchet_movegen::Position;

use super::*;
use crate::stored::FrameError;

fn probabilities(policy: &Policy, position: &Position) -> Vec<(String, f32)> {
    let mut output = PolicyOutput::default();
    policy.read(position, &mut output);
    let named = |candidate: &Candidate| (position.san(candidate.mv), candidate.probability);
    let mut moves: Vec<_> = output.candidates.iter().map(named).collect();
    moves.sort_by(|first, second| second.1.total_cmp(&first.1));
    moves
}

fn first_choice(policy: &Policy, fen: &str) -> String {
    probabilities(policy, &fen.parse().unwrap()).swap_remove(0).0
}

#[test]
fn the_policy_shares_certainty_among_the_legal_moves_and_sees_every_mate() {
    let (mut rng, mut mates) = (StdRng::seed_from_u64(1), 0);
    for _ in 0..40 {
        let mut position = Position::chess960(rng.random(), rng.random());
        for _ in 0..150 {
            let moves = probabilities(Policy::built_in(), &position);
            let Some(&mv) = position.legal_moves().choose(&mut rng) else { break };
            assert_eq!(moves.len(), position.count_moves() as usize);
            assert!((moves.iter().map(|(_, share)| share).sum::<f32>() - 1.0).abs() < 1e-4);
            if moves.iter().any(|(san, _)| san.ends_with('#')) {
                assert!(moves[0].0.ends_with('#'), "{position}");
                mates += 1;
            }
            position = position.play(mv);
        }
    }
    assert!(mates > 10, "{mates}");
}

#[test]
fn even_a_blank_policy_sees_the_rare_mates() {
    for (fen, mate) in [
        ("8/8/8/8/8/8/R7/R3K1k1 w Q", "O-O-O#"),
        ("6nb/5Ppk/7p/8/8/8/B7/K7 w", "f8=N#"),
        ("7k/7p/8/8/8/8/1K6/B5R1 w", "#"),
    ] {
        let choice = first_choice(&Policy::blank(), fen);
        assert!(choice.ends_with(mate), "{fen}: {choice}");
    }
}

#[test]
fn the_policy_takes_a_loose_queen_and_saves_its_own() {
    let loose = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq";
    assert_eq!(first_choice(Policy::built_in(), loose), "Nxh4");
    let attacked = "rnb1kbnr/ppp1pppp/8/3q4/8/2N5/PPPP1PPP/R1BQKBNR b KQkq";
    assert!(first_choice(Policy::built_in(), attacked).starts_with('Q'));
}

#[test]
fn both_colours_get_the_same_policy() {
    let shares = [
        "r1bqk2r/pp1n1ppp/2p1pn2/3p4/1bPP4/2N1PN2/PP3PPP/R1BQKB1R w KQkq",
        "r1bqkb1r/pp3ppp/2n1pn2/1Bpp4/3P4/2P1PN2/PP1N1PPP/R1BQK2R b KQkq",
    ]
    .map(|fen| probabilities(Policy::built_in(), &fen.parse().unwrap()));
    for (white, black) in shares[0].iter().zip(&shares[1]) {
        assert!((white.1 - black.1).abs() < 1e-3, "{white:?} {black:?}");
    }
}

#[test]
fn a_won_ending_is_expected_to_end_sooner_than_the_start() {
    let plies = |position: Position, centipawns| {
        MovesLeft::built_in().plies(MovesLeft::features(&position, centipawns))
    };
    let ending = plies("6k1/8/8/5K2/8/8/8/RQ6 w".parse().unwrap(), 2000);
    assert!(ending < 20.0 && plies(Position::start(), 20) > 60.0, "{ending}");
    assert!(plies(Position::start(), i32::MIN).is_finite());
}

#[test]
fn a_file_comes_back_whole_or_is_refused() {
    let bytes = MovesLeft::built_in().clone().into_bytes();
    assert_eq!(MovesLeft::from_bytes(&bytes).as_ref(), Ok(MovesLeft::built_in()));
    assert_eq!(Policy::from_bytes(&bytes), Err(FrameError::Foreign));
    for index in (4..bytes.len()).step_by(41) {
        let mut damaged = bytes.clone();
        damaged[index] ^= 2;
        let expected = if index == 4 { FrameError::Version(3) } else { FrameError::Corrupt };
        assert_eq!(MovesLeft::from_bytes(&damaged), Err(expected));
        assert_eq!(MovesLeft::from_bytes(&bytes[..index]), Err(FrameError::Corrupt));
    }
}

#[test]
fn the_exponential_is_near_the_systems() {
    for x in (-400..400).map(|tenths| tenths as f32 / 10.0) {
        assert!((exp(x) / x.exp() - 1.0).abs() < 2e-4, "{x}");
    }
}

//! Both models, on games whose player follows a rule that can be learnt.

use trebuchet_movegen::notation::pgn::GameResult;
use trebuchet_movegen::{Game, Move, Position, Role};

use super::*;
use crate::data::Ply;
use crate::data::tests::random_game;

const SCHEDULE: Schedule = Schedule { epochs: 2, rate: 0.01, seed: 1 };

/// Both sides take the dearest piece that they can, or else move at random, to the game's end.
fn greedy_game(index: u32) -> GameRecord {
    let mut rng = StdRng::seed_from_u64(index.into());
    let (mut game, mut plies) = (Game::default(), Vec::new());
    while game.outcome().is_none() {
        let mut moves = game.position().legal_moves();
        moves.shuffle(&mut rng);
        let gain = |&mv: &Move| game.position().victim(mv).map(Role::value);
        let mv = moves.into_iter().max_by_key(gain).expect("the game is not over");
        plies.push(Ply { mv, score: 0 });
        game.play(mv);
    }
    GameRecord { seed: 1, index, start: Position::start(), plies, result: GameResult::Draw }
}

fn trained(kind: Kind, games: &[GameRecord]) -> (Vec<u8>, Metrics) {
    kind.train(games, SCHEDULE, &mut |_, _| {}).expect("there are enough games")
}

#[test]
fn both_models_beat_their_baselines_on_games_that_they_never_saw() {
    let games: Vec<_> = (0..200).map(greedy_game).collect();
    let (bytes, policy) = trained(Kind::Policy, &games);
    assert!(policy.epochs[1] > policy.baseline + 0.05, "{policy:?}");
    assert!(Policy::from_bytes(&bytes).is_ok() && MovesLeft::from_bytes(&bytes).is_err());
    let (_, moves_left) = trained(Kind::MovesLeft, &games);
    assert!(moves_left.epochs[1] < moves_left.baseline, "{moves_left:?}");
}

#[test]
fn held_out_games_leave_no_trace_in_the_model() {
    let mut games: Vec<_> = (0..6).map(greedy_game).collect();
    for kind in [Kind::Policy, Kind::MovesLeft] {
        games[0] = greedy_game(0);
        let (bytes, metrics) = trained(kind, &games);
        games[0] = greedy_game(HELD_OUT_RATIO);
        let (same_bytes, other_metrics) = trained(kind, &games);
        assert!(bytes == same_bytes && metrics != other_metrics);
    }
}

#[test]
fn adjudicated_and_unfinished_games_teach_nothing_of_moves_left() {
    let unfinished = |index| GameRecord { result: GameResult::Unknown, ..greedy_game(index) };
    let games: Vec<_> =
        (0..4).flat_map(|index| [random_game(index, 6), unfinished(index)]).collect();
    let result = Kind::MovesLeft.train(&games, SCHEDULE, &mut |_, _| {});
    assert!(matches!(result, Err(TrainError::TooFewGames)));
}

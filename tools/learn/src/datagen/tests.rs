//! Where self-play's games come from, and what the tablebases do to them.

use trebuchet_movegen::Position;
use trebuchet_movegen::notation::pgn::GameResult::{Draw, Unknown, Win};
use trebuchet_search::EvaluatorKind;

use super::adjudication::TABLEBASE_PLIES;
use super::*;

fn sets(kind: EvaluatorKind, tablebases: &Tablebases, count: u32) -> Vec<Vec<GameRecord>> {
    let evaluator = BuiltIn::from(kind);
    let mut self_play = SelfPlay::new(&Plan::new(0, 60, 5, 1), &evaluator, tablebases);
    let games = |set| self_play.play_set(GAMES_IN_A_SET * set).into_iter().map(|(game, _)| game);
    (0..count).map(games).map(Iterator::collect).collect()
}

#[test]
fn the_last_game_of_a_set_starts_off_the_path_of_the_others() {
    let pieces_moved = |one: &Position, other: &Position| (one.occupied() ^ other.occupied()).len();
    let is_branch = |set: &&Vec<GameRecord>| {
        let start = &set[2].start;
        let played: Vec<_> = set[..2].iter().flat_map(GameRecord::replay).collect();
        let is_near = |position: &Position| {
            let plies = start.fullmove_number().wrapping_sub(position.fullmove_number());
            plies <= 3 && pieces_moved(start, position) <= 12
        };
        start.fullmove_number() > 9
            && played.iter().any(|(position, _)| is_near(position))
            && played.iter().all(|(position, _)| position.key() != start.key())
    };
    // No opening is so long, and some branches come earlier.
    let branches =
        sets(EvaluatorKind::Nnue, &Tablebases::default(), 20).iter().filter(is_branch).count();
    assert!(branches >= 10, "{branches}");
}

#[test]
fn only_a_network_leaves_games_unfinished_and_it_does_so_before_the_ending() {
    let games = |kind| sets(kind, &Tablebases::default(), 20).concat();
    assert!(games(EvaluatorKind::Classical).iter().all(|game| game.result != Unknown));

    let (unfinished, finished): (Vec<_>, Vec<_>) =
        games(EvaluatorKind::Nnue).into_iter().partition(|game| game.result == Unknown);
    assert!(unfinished.len() > finished.len() && finished.len() >= 5, "{}", finished.len());
    let mut positions = unfinished.iter().flat_map(GameRecord::replay);
    assert!(positions.all(|(position, _)| position.occupied().len() >= 20));
}

#[test]
#[ignore = "needs the tables in TREBUCHET_DATA"]
fn tablebases_label_and_end_the_games_that_reach_them() {
    let mut tablebases = Tablebases::default();
    tablebases.open([Path::new(&std::env::var("TREBUCHET_DATA").unwrap()).join("syzygy")]);
    let mut labels = [0; 3];
    for game in sets(EvaluatorKind::Nnue, &tablebases, 600).concat() {
        let known = |(position, ply)| Some((position, ply, tablebases.wdl(&position)?));
        let inside: Vec<_> = game.replay().filter_map(known).collect();
        assert!(inside.len() <= TABLEBASE_PLIES);
        for (position, ply, result) in inside {
            let mover = position.side_to_move();
            assert_eq!(i32::from(ply.score.signum()), result, "{position}");
            assert_eq!(game.result, [Win(!mover), Draw, Win(mover)][(result + 1) as usize]);
            labels[(result + 1) as usize] += 1;
        }
    }
    assert!(labels.iter().all(|&count| count > 5), "{labels:?}");
}

#[test]
fn a_yardstick_has_one_position_of_each_game_and_spends_the_nodes_on_it() {
    let (evaluator, tablebases) = (BuiltIn::from(EvaluatorKind::Nnue), Tablebases::default());
    let play = |plan: Plan| SelfPlay::new(&plan, &evaluator, &tablebases).play_set(6);
    let games = play(Plan::new(0, game::NODES_ON_THE_WAY, 5, 1));
    let scored = play(Plan { is_yardstick: true, ..Plan::new(0, 3000, 5, 1) });
    assert_eq!(scored.len(), games.len());
    for ((record, effort), (game, _)) in scored.iter().zip(&games) {
        assert!(game.samples().any(|sample| sample.position == record.start));
        assert_eq!((record.index, record.plies.len(), record.result), (game.index, 1, Unknown));
        assert!(effort.nodes_per_move() >= 3000);
    }
}

#[test]
fn composed_endings_are_sparse_and_often_have_a_pawn_about_to_promote() {
    use rand::prelude::*;
    use trebuchet_movegen::Role;

    let mut rng = StdRng::seed_from_u64(1);
    let endings: Vec<_> = (0..1000).filter_map(|_| endings::composed_ending(&mut rng)).collect();
    assert!(endings.len() > 400 && endings.iter().all(|ending| ending.occupied().len() <= 16));
    let has_seventh = |ending: &&Position| {
        let on_seventh = |color| {
            ending
                .pieces(color, Role::Pawn)
                .filter(|pawn| pawn.relative_to(color).rank() == 6)
                .count()
        };
        on_seventh(Color::White) + on_seventh(Color::Black) > 0
    };
    assert!(endings.iter().filter(has_seventh).count() > endings.len() / 2);
}

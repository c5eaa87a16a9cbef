//! The tree search through the [`Searcher`]. The protocol tests cover what all searches share.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Change, Game, Position};

use super::node::Estimate;
use crate::{Algorithm, Control, Event, Limits, Report, Request, Score, Searcher};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
/// 1.Qd8+ Bxd8 2.Re8 mate.
const QUEEN_SACRIFICE: &str = "r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w";

fn request(fen: &str, playouts: u64) -> Request {
    let game = Game::new(fen.parse().expect("the FEN is legal"));
    Request { algorithm: Algorithm::Mcts, ..Request::new(game, Limits::nodes(playouts)) }
}

fn play(request: &mut Request, moves: &str) {
    for san in moves.split_whitespace() {
        request.game.play(request.game.position().parse_san(san).expect("the move is legal"));
    }
}

/// Searches, and checks every line on the way: it is legal, and whole if it claims a mate.
fn search(searcher: &mut Searcher, request: &Request) -> Report {
    let check = |report: &Report| {
        assert!(report.lines.is_sorted_by(|better, worse| better.score >= worse.score));
        for line in &report.lines {
            let end = line.moves.iter().fold(*request.game.position(), |position, &mv| {
                assert!(position.is_legal(mv), "{line:?}");
                position.play(mv)
            });
            let is_whole = |plies| end.is_checkmate() && line.moves.len() == plies as usize;
            assert!(line.score.plies_to_mate().is_none_or(is_whole), "{line:?}");
        }
    };
    let report = searcher.search(request, &Control::new(), |event| {
        if let Event::Iteration(report) = event {
            check(report);
        }
    });
    check(&report);
    report
}

fn best(request: &Request) -> (String, Score) {
    let report = search(&mut Searcher::new(), request);
    (request.game.position().san(report.best_move().expect("there is a move")), report.score())
}

#[test]
fn wins_and_losses_are_proven_with_their_distance() {
    let mut request = request(QUEEN_SACRIFICE, 20_000);
    assert_eq!(best(&request), ("Qd8+".into(), Score::mating_in(3)));
    play(&mut request, "Qd8+");
    assert_eq!(best(&request), ("Bxd8".into(), Score::mated_in(2)));
}

#[test]
fn a_quiet_key_move_is_proven_against_every_defence() {
    let zugzwang = request("kbK5/pp6/1P6/8/8/8/8/R7 w", 50_000);
    assert_eq!(best(&zugzwang), ("Ra6".into(), Score::mating_in(3)));
}

#[test]
fn a_proven_draw_ends_the_search_early() {
    let request = request("8/8/8/3k4/8/8/8/R3K3 w - - 98 120", 1_000_000);
    let report = search(&mut Searcher::new(), &request);
    assert!(report.score() == Score::DRAW && report.stats.nodes < 10_000, "{report:?}");
}

#[test]
fn the_losing_side_takes_a_third_repetition_but_cannot_claim_a_second() {
    let mut request = request("6k1/5ppp/8/8/8/8/P4PPP/Q5K1 b", 3000);
    let mut searcher = Searcher::new();
    for round in 0..3 {
        assert!(search(&mut searcher, &request).score().centipawns() < -300);
        play(&mut request, ["Kf8 Qc1", "Kg8 Qa1"][round % 2]);
    }
    play(&mut request, "Kg8 Qa1");
    assert_eq!(best(&request), ("Kf8".into(), Score::DRAW));
}

#[test]
fn the_shares_of_all_moves_add_up() {
    let request = Request { lines: 500, ..request(KIWIPETE, 3000) };
    let lines = search(&mut Searcher::new(), &request).lines;
    let intuitions: Vec<_> = lines.iter().filter_map(|line| line.intuition).collect();
    assert_eq!(intuitions.len(), 48);
    assert!((intuitions.iter().map(|it| it.policy).sum::<f32>() - 1.0).abs() < 0.002);
    assert!((intuitions.iter().map(|it| it.visit_share).sum::<f32>() - 1.0).abs() < 0.002);
    assert!(intuitions.iter().all(|it| it.visit_share > 0.0 && it.moves_left > 1.0));
}

#[test]
fn one_thread_repeats_itself_after_clearing_unless_it_is_seeded() {
    let mut searcher = Searcher::new();
    searcher.set_hash(1).unwrap();
    let [first, second, seeded] = [0, 0, 7].map(|seed| {
        searcher.clear();
        search(&mut searcher, &Request { seed, lines: 5, ..request(KIWIPETE, 20_000) }).lines
    });
    assert!(first == second && first != seeded);
}

#[test]
fn the_tree_is_kept_for_the_next_move_and_dropped_for_another_game() {
    let (mut searcher, mut request) = (Searcher::new(), request(KIWIPETE, 20_000));
    let line = search(&mut searcher, &request).lines.swap_remove(0).moves;
    line[..2].iter().for_each(|&mv| request.game.play(mv));
    request.limits = Limits::depth(1);
    let fresh = search(&mut Searcher::new(), &request);
    let reused = search(&mut searcher, &request);
    assert!(reused.stats.hashfull > fresh.stats.hashfull && reused.lines != fresh.lines);

    request.game = Game::default();
    assert_eq!(search(&mut searcher, &request).lines, search(&mut Searcher::new(), &request).lines);
}

#[test]
fn a_full_pool_stops_no_thread_and_loses_no_mate() {
    for threads in [1, 4] {
        let mut searcher = Searcher::new();
        searcher.set_hash(1).unwrap();
        searcher.set_threads(threads).unwrap();
        let report =
            search(&mut searcher, &Request { lines: 99, ..request(QUEEN_SACRIFICE, 60_000) });
        assert!(report.stats.nodes >= 60_000 && report.stats.hashfull <= 1000);
        assert_eq!(report.score().mate_in(), Some(2));
    }
}

#[test]
fn a_bare_king_is_mated() {
    let (mut searcher, mut request) = (Searcher::new(), request("8/8/8/3k4/8/8/8/R3K3 w", 3000));
    while request.game.outcome().is_none() {
        request.game.play(search(&mut searcher, &request).best_move().unwrap());
    }
    assert!(request.game.position().is_checkmate(), "{}", request.game.position());
}

#[test]
fn the_evaluator_is_always_told_the_line_to_its_position() {
    /// Follows the search on a board of its own.
    #[derive(Clone)]
    struct Follower(Vec<Position>);

    impl Evaluator for Follower {
        fn reset(&mut self, root: &Position) {
            self.0 = vec![*root];
        }

        fn push(&mut self, change: Change) {
            self.0.push(self.0[self.0.len() - 1].play(change.mv));
        }

        fn pop(&mut self) {
            self.0.pop();
        }

        fn evaluate(&mut self, position: &Position) -> i32 {
            assert_eq!(self.0.last(), Some(position));
            if position.key().is_multiple_of(50) { i32::MIN } else { position.key() as i8 as i32 }
        }
    }

    let mut searcher = Searcher::new();
    searcher.set_custom_evaluator(Follower(Vec::new()));
    assert_eq!(search(&mut searcher, &request(KIWIPETE, 3000)).stats.nodes, 3000);
}

#[test]
fn a_value_turns_back_into_its_score() {
    for centipawns in [-5000, -321, -1, 0, 25, 900] {
        assert_eq!(Estimate::estimated(centipawns, 0.0).score().centipawns(), centipawns);
    }
}

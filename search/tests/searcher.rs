//! The searcher as a library user sees it.

use std::time::Duration;

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Game, Position};
use trebuchet_search::{
    Algorithm, Clock, Control, EvaluatorKind, Event, Limits, Report, Request, Score, Searcher,
};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";

fn request(fen: &str, moves: &str, limits: Limits) -> Request {
    let mut game = Game::new(fen.parse().expect("the FEN is legal"));
    for san in moves.split_whitespace() {
        game.play(game.position().parse_san(san).expect("the move is legal"));
    }
    Request::new(game, limits)
}

fn search(request: &Request) -> Report {
    Searcher::new().search(request, &Control::new(), |_| {})
}

fn best_san(request: &Request, report: &Report) -> String {
    request.game.position().san(report.best_move().expect("there is a move"))
}

#[test]
fn every_mate_score_comes_with_a_whole_mating_line() {
    let fens = [
        "r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w",
        "8/8/8/3k4/8/8/1R6/R3K3 w",
        "4k3/8/3K4/8/8/8/8/7R b",
    ];
    for fen in fens {
        let (request, mut mates) = (request(fen, "", Limits::nodes(300_000)), 0);
        let mut check = |report: &Report| {
            let Some(plies) = report.score().plies_to_mate() else { return };
            let end =
                report.best_line().iter().fold(*request.game.position(), |at, &mv| at.play(mv));
            assert!(end.is_checkmate() && report.best_line().len() == plies as usize, "{report:?}");
            mates += 1;
        };
        let result = Searcher::new().search(&request, &Control::new(), |event| {
            if let Event::Iteration(report) = event {
                check(report);
            }
        });
        check(&result);
        assert!(mates > 0, "{fen}");
    }
}

#[test]
fn mate_outranks_the_fifty_move_rule() {
    let report = search(&request("6k1/8/6K1/8/8/8/8/R7 w - - 99 120", "", Limits::depth(5)));
    assert_eq!(report.score().mate_in(), Some(1));
}

#[test]
fn the_fifty_move_rule_draws_a_slower_win() {
    let report = search(&request("8/8/8/3k4/8/8/8/R3K3 w - - 96 120", "", Limits::depth(10)));
    assert_eq!(report.score(), Score::DRAW);
}

#[test]
fn no_correction_turns_a_dead_draw_into_a_lead() {
    for fen in ["8/8/8/4N3/7K/6N1/7k/8 w", "2K5/4k3/8/8/7P/8/6B1/8 w"] {
        assert_eq!(search(&request(fen, "", Limits::depth(24))).score(), Score::DRAW, "{fen}");
    }
}

#[test]
fn the_losing_side_takes_a_third_repetition_from_the_game() {
    let shuffle = "Kh8 Qb1 Kg8 Qa1 Kh8 Qb1 Kg8 Qa1";
    let request = request("6k1/5ppp/8/8/8/8/P4PPP/Q5K1 b", shuffle, Limits::depth(8));
    let report = search(&request);
    assert_eq!((best_san(&request, &report).as_str(), report.score()), ("Kh8", Score::DRAW));
}

#[test]
fn a_limit_on_mate_sees_through_zugzwang() {
    let mut request = request("kbK5/pp6/1P6/8/8/8/8/R7 w", "", Limits::default());
    request.limits.mate = Some(2);
    let report = search(&request);
    assert_eq!((best_san(&request, &report).as_str(), report.score().mate_in()), ("Ra6", Some(2)));
}

#[test]
fn the_table_solves_the_lasker_reichhelm_position() {
    let request = request("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w", "", Limits::nodes(1_000_000));
    assert_eq!(best_san(&request, &search(&request)), "Kb1");
}

#[test]
fn several_lines_are_sorted_and_distinct() {
    let mut request = request(KIWIPETE, "", Limits::depth(6));
    request.lines = 500;
    let lines = search(&request).lines;
    let first_moves: std::collections::HashSet<_> =
        lines.iter().map(|line| line.moves[0]).collect();
    assert_eq!((lines.len(), first_moves.len()), (48, 48));
    assert!(lines.is_sorted_by(|better, worse| better.score >= worse.score));
}

#[test]
fn one_thread_repeats_itself_after_clearing_unless_it_is_seeded() {
    let (mut searcher, mut request) = (Searcher::new(), request(KIWIPETE, "", Limits::depth(9)));
    let nodes = [0, 0, 7].map(|seed| {
        request.seed = seed;
        searcher.clear();
        searcher.search(&request, &Control::new(), |_| {}).stats.nodes
    });
    assert!(nodes[0] == nodes[1] && nodes[0] != nodes[2], "{nodes:?}");
}

#[test]
fn one_thread_stops_exactly_at_its_node_limit() {
    assert_eq!(search(&request(KIWIPETE, "", Limits::nodes(12_345))).stats.nodes, 12_345);
}

#[test]
fn a_search_without_time_still_has_a_move() {
    let queens = "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w";
    for fen in [KIWIPETE, queens] {
        let request = request(fen, "", Limits::time(Duration::ZERO));
        assert!(request.game.position().is_legal(search(&request).best_move().unwrap()));
    }
}

#[test]
fn helpers_outlive_changes_of_size_and_evaluator() {
    #[derive(Clone)]
    struct Headcount;

    impl Evaluator for Headcount {
        fn evaluate(&mut self, position: &Position) -> i32 {
            let pieces = |color| position.by_color(color).len() as i32;
            100 * (pieces(position.side_to_move()) - pieces(!position.side_to_move()))
        }
    }

    let request = request("4k3/7p/8/3q4/8/8/7P/3RK3 w", "", Limits::depth(6));
    let mut searcher = Searcher::new();
    for threads in [4, 2, 3] {
        searcher.set_threads(threads).unwrap();
        searcher.set_hash(threads).unwrap();
        searcher.set_custom_evaluator(Headcount);
        assert_eq!(best_san(&request, &searcher.search(&request, &Control::new(), |_| {})), "Rxd5");
    }
}

#[test]
fn only_more_threads_lay_the_table_anew() {
    let (request, mut searcher) = (request(KIWIPETE, "", Limits::depth(4)), Searcher::new());
    for (threads, is_kept) in [(1, true), (3, false), (2, true)] {
        let best = searcher.search(&request, &Control::new(), |_| {}).best_move().unwrap();
        searcher.set_threads(threads).unwrap();
        assert_eq!(searcher.has_visited(&request.game.position().play(best)), is_kept);
    }
}

fn study(fen: &str, nodes: u64) -> (Request, Report) {
    let mut request = request(fen, "", Limits::nodes(nodes));
    request.algorithm = Algorithm::Study;
    let (mut searcher, control) = (Searcher::new(), Control::new());
    // Shannon's formula never changes, so these results do not hang on today's network.
    searcher.set_evaluator(EvaluatorKind::Shannon);
    let report = searcher.search(&request, &control, |event| {
        if matches!(event, Event::Iteration(report) if report.score().is_win()) {
            control.stop();
        }
    });
    (request, report)
}

#[test]
fn the_study_search_follows_quiet_threats_to_mate_though_it_is_far_behind() {
    let (request, report) = study("3n4/8/n3K2p/2p4k/1b6/2p1p1P1/2B5/8 w", 3_000_000);
    let end = report.best_line().iter().fold(*request.game.position(), |at, &mv| at.play(mv));
    assert_eq!(best_san(&request, &report), "Kf5");
    assert!(report.score().is_win() && end.is_checkmate(), "{report:?}");
}

#[test]
fn the_study_search_proves_a_long_mate_by_threats_though_it_is_far_behind() {
    let (request, report) = study("2B5/nr2rpbp/2p1p3/4pp1P/4k3/1p1R3N/pRP2KP1/8 w", 100_000);
    let end = report.best_line().iter().fold(*request.game.position(), |at, &mv| at.play(mv));
    assert!(report.score().is_win() && end.is_checkmate(), "{report:?}");
    assert_eq!(report.score().plies_to_mate(), Some(report.best_line().len() as i32));
}

#[test]
fn the_study_search_shortens_its_mate_and_shows_no_estimate_after_it() {
    let mut request = request("8/8/8/3k4/8/8/1R6/R3K3 w", "", Limits::nodes(400_000));
    request.algorithm = Algorithm::Study;
    let (mut searcher, mut scores) = (Searcher::new(), Vec::new());
    searcher.set_evaluator(EvaluatorKind::Shannon);
    searcher.search(&request, &Control::new(), |event| match event {
        Event::Iteration(report) => scores.push(report.score()),
        Event::Surprise { line, .. } => scores.push(line.score),
        _ => {}
    });
    let mates: Vec<_> = scores.into_iter().skip_while(|score| !score.is_win()).collect();
    assert!(mates.is_sorted() && mates.first() < mates.last(), "{mates:?}");
}

#[test]
fn the_study_search_claims_no_mate_that_the_rules_or_the_request_forbid() {
    let (_, too_late) = study("7k/8/8/8/8/8/R7/1R2K3 w - - 98 90", 50_000);
    assert_eq!(too_late.score().mate_in(), None);

    let mut request = request("kbK5/pp6/1P6/8/8/8/8/R7 w", "", Limits::nodes(50_000));
    request.algorithm = Algorithm::Study;
    request.root_moves = request.game.position().parse_san("Rxa7+").ok().map(|mv| vec![mv]);
    let report = search(&request);
    assert!(best_san(&request, &report) == "Rxa7+" && !report.score().is_win(), "{report:?}");
}

#[test]
fn a_ponder_hit_after_long_thought_is_answered_within_the_iteration() {
    let mut request = request(KIWIPETE, "", Limits::default());
    let remaining = Duration::from_millis(500);
    request.limits.clock = Some(Clock { remaining, ..Clock::default() });
    let (control, mut last) = (Control::pondering(), Report::default());
    let report = Searcher::new().search(&request, &control, |event| match event {
        Event::Iteration(report) => last = report.clone(),
        Event::RootMove { .. } if last.stats.elapsed > remaining => control.ponder_hit(),
        _ => {}
    });
    assert!(report.stats.nodes < last.stats.nodes + 1000, "{report:?} after {last:?}");
}

#[test]
fn the_study_search_sees_zugzwang_behind_a_sacrifice() {
    let (request, report) = study("kbK5/pp6/1P6/8/8/8/8/R7 w", 100_000);
    assert_eq!((best_san(&request, &report).as_str(), report.score().mate_in()), ("Ra6", Some(2)));
}

#[test]
fn the_study_search_scores_every_move_on_a_locked_board_as_a_draw() {
    let mut request = request("8/8/6k1/p1p1p3/P1P1Pp1p/5P1P/2B5/4K3 w", "", Limits::nodes(500_000));
    (request.algorithm, request.lines) = (Algorithm::Study, 3);
    let report = search(&request);
    assert!(report.lines.iter().all(|line| line.score == Score::DRAW), "{report:?}");
}

#[test]
fn the_study_search_keeps_its_mate_whatever_the_defence() {
    let (fen, mut searcher) = ("2B5/nr2rpbp/2p1p3/4pp1P/4k3/1p1R3N/pRP2KP1/8 w", Searcher::new());
    searcher.set_evaluator(EvaluatorKind::Shannon);
    let mut request = request(fen, "", Limits::nodes(100_000));
    request.algorithm = Algorithm::Study;
    let first = searcher.search(&request, &Control::new(), |_| {});
    request.game.play(first.best_move().unwrap());
    let after_key = request.game.clone();
    request.limits = Limits::nodes(2000);
    for defence in after_key.position().legal_moves() {
        request.game = after_key.clone();
        request.game.play(defence);
        let next = searcher.search(&request, &Control::new(), |_| {});
        assert!(first.score().is_win() && next.score() > first.score(), "{next:?}");
    }
}

#[test]
fn a_search_stopped_as_it_finds_a_mate_gives_the_mate_or_a_real_score() {
    let (mut searcher, mut stops) = (Searcher::new(), 0);
    let kings = ["8/k7/8/8", "8/8/1k6/8", "8/8/8/2k5", "8/8/4k3/8", "8/8/8/5k2", "8/6k1/8/8"];
    let pieces = ["3Q4/3K4", "3R4/3RK3", "3R4/4K2R", "7R/3RK3", "3Q4/K6R"];
    for fen in kings.iter().flat_map(|king| pieces.map(|pieces| format!("{king}/8/8/{pieces} w"))) {
        let control = Control::new();
        let mut best_move = None;
        searcher.clear();
        let report =
            searcher.search(&request(&fen, "", Limits::nodes(100_000)), &control, |event| {
                match event {
                    Event::Iteration(report) if report.score().is_win() => control.stop(),
                    Event::Iteration(report) => best_move = report.best_move(),
                    Event::Surprise { line, .. } if line.score.is_win() => {
                        stops += usize::from(line.moves.first() != best_move.as_ref());
                        control.stop();
                    }
                    _ => {}
                }
            });
        assert!(report.score().is_win() || report.score().centipawns() < 10_000, "{report:?}");
    }
    assert!(stops > 0);
}

#[test]
fn a_mate_search_leaves_the_tree_in_place() {
    let (mut searcher, mut request) = (Searcher::new(), request(KIWIPETE, "", Limits::nodes(3000)));
    request.algorithm = Algorithm::Mcts;
    let mut for_mate = request.clone();
    for_mate.limits.mate = Some(5);
    let [first, _, second] = [&request, &for_mate, &request]
        .map(|request| searcher.search(request, &Control::new(), |_| {}).stats.hashfull);
    assert!(second > first, "{first} {second}");
}

#[test]
fn a_remembered_mate_that_comes_too_late_is_not_taken_for_a_score() {
    let mut searcher = Searcher::new();
    for clock in [0, 96] {
        let fen = format!("8/8/8/8/3k4/8/R7/4K2Q w - - {clock} 90");
        searcher.search(&request(&fen, "", Limits::nodes(100_000)), &Control::new(), |event| {
            if let Event::Iteration(report) = event {
                assert!(
                    report.score().is_win() || report.score().centipawns() < 5000,
                    "{report:?}"
                );
            }
        });
    }
}

//! `position`: what is searched, and what is refused.

use super::client::{Uci, mentions, with_each_search};

fn has(moves: &[String], mv: &str) -> bool {
    moves.iter().any(|listed| listed == mv)
}

#[test]
fn a_short_fen_is_searched_without_castling() {
    with_each_search(|uci| {
        for end in ["w", "w - - moves", "w moves", "w - - 0 0"] {
            assert_ne!(
                uci.position(&format!("4k3/8/8/8/8/8/8/R3K3 {end}")).go("depth 3").best(),
                "0000"
            );
            assert_eq!(uci.legal_moves().len(), 15);
        }
    });
}

#[test]
fn impossible_rights_to_castle_are_dropped() {
    let mut uci = Uci::start();
    let moves = uci.position("4k3/8/8/8/8/8/8/R3K3 w KQkq - 0 1").legal_moves();
    assert!(moves.len() == 16 && has(&moves, "e1c1") && !has(&moves, "e1g1"));
    assert!(!has(&uci.position("4k3/8/8/8/8/8/8/5K1R w K").legal_moves(), "f1h1"));
    uci.set("UCI_Chess960", true);
    assert!(has(&uci.legal_moves(), "f1h1"));
}

#[test]
fn a_bad_position_is_explained_and_the_one_before_is_not_searched() {
    let cases = [
        ("fen 4k3/8/8/8/8/8/8/R7 w", "king"),
        ("fen 4k3/8/8/8/8/8/8/KK6 w", "king"),
        ("fen 4k3/8/8/8/8/8/8/K3R3 w", "check"),
        ("fen P3k3/8/8/8/8/8/8/4K3 w", "a8"),
        ("fen 4k3/8/8 w", "ranks"),
        ("fen", "empty"),
        ("", "startpos"),
        ("startpos e2e4", "moves"),
        ("startpos moves e2e4 e2e4", "`e2e4` is not legal"),
        ("fen 4k3/8/8/8/8/8/8/r3K3 w moves 0000", "cannot pass"),
    ];
    let mut uci = Uci::start();
    for (arguments, reason) in cases {
        assert_ne!(uci.position("startpos").go("depth 1").best(), "0000");
        let answer = uci.unchecked_position(arguments).go("depth 3");
        assert!(mentions(&answer.lines, reason), "{answer:?}");
        assert_eq!(answer.best(), "0000");
        assert_eq!(uci.go("").best(), "0000");
        assert!(mentions(&uci.ask("go perft 1", "info"), reason));
    }
}

#[test]
fn crowded_boards_are_searched() {
    with_each_search(|uci| {
        let most_moves = "3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w";
        assert_eq!(uci.position(most_moves).go("depth 3").score(), "mate 1");
        assert_eq!(uci.legal_moves().len(), 218);
        let queens = "QQQQQQBk/Q6B/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w";
        assert_eq!(uci.position(queens).go("depth 3").score(), "mate 1");
        assert_eq!(uci.legal_moves().len(), 265);
        let forty_men = "rnbqkbnr/pppppppp/pppppppp/8/8/8/PPPPPPPP/RNBQKBNR w";
        assert_ne!(uci.position(forty_men).go("depth 4").best(), "0000");
    });
}

#[test]
fn a_root_that_is_already_drawn_still_gets_a_move() {
    let shuffles = |times| format!("startpos moves{}", " b1c3 b8c6 c3b1 c6b8".repeat(times));
    let overdue = "4k3/8/8/8/8/8/8/R3K3 w - - 255 300 moves a1a2 e8e7";
    with_each_search(|uci| {
        for position in [&shuffles(2), &shuffles(1500), overdue, "8/8/4k3/8/8/4K3/8/8 w"] {
            assert_ne!(uci.position(position).go("depth 4").best(), "0000");
        }
    });
}

#[test]
fn a_finished_game_gets_a_score_and_no_move() {
    with_each_search(|uci| {
        let stalemate = uci.position("7k/5Q2/6K1/8/8/8/8/8 b").go("depth 5");
        assert_eq!(stalemate.lines, ["info depth 0 score cp 0", "bestmove 0000"]);
        let mate = uci.position("startpos moves f2f3 e7e6 g2g4 d8h4").go("wtime 1000");
        assert_eq!(mate.lines, ["info depth 0 score mate 0", "bestmove 0000"]);
    });
}

#[test]
fn mate_outranks_the_fifty_move_rule() {
    with_each_search(|uci| {
        let answer = uci.position("6k1/8/6K1/8/8/8/8/R7 w - - 99 120").go("depth 4");
        assert_eq!((answer.best(), answer.score().as_str()), ("a1a8", "mate 1"));
    });
}

#[test]
fn an_illegal_en_passant_capture_does_not_hide_a_repetition() {
    with_each_search(|uci| {
        uci.position("6k1/8/8/K2pP2r/8/8/8/7q w - d6 0 2 moves a5b5 g8g7 b5a5 g7g8 a5b5 g8g7 b5a5");
        assert_eq!(uci.go("depth 8 searchmoves g7g8").score(), "cp 0");
    });
}

#[test]
fn a_null_move_passes_and_no_repetition_reaches_across_it() {
    with_each_search(|uci| {
        let start = "7k/8/8/8/8/8/8/KQ6 w moves b1c1 h8g8 c1b1 g8h8";
        let repeat = "b1c1 h8g8 c1b1";
        let mut score = |moves: String| uci.position(&moves).go("depth 4 searchmoves g8h8").score();
        assert_eq!(score(format!("{start} {repeat}")), "cp 0");
        assert_ne!(score(format!("{start} 0000 0000 {repeat}")), "cp 0");
    });
}

#[test]
fn chess960_castles_by_taking_the_rook() {
    with_each_search(|uci| {
        uci.set("UCI_Chess960", true);
        let mut board_after = |mv: &str| {
            uci.position(&format!("4k3/8/8/8/8/8/8/5K1R w H moves {mv}"))
                .ask("d", "Fen")
                .pop()
                .unwrap()
        };
        assert!(board_after("f1h1").contains("/5RK1 b"));
        assert!(board_after("f1g1").contains("/6KR b"));
        uci.ready();
        let moves = uci.position("4k3/8/8/8/8/8/8/qR3K2 w B").legal_moves();
        assert!(moves.len() == 9 && !has(&moves, "f1b1"));
        let moves = uci.position("1r2k1r1/8/8/8/8/8/8/R1K4R b Ahq").legal_moves();
        assert!(has(&moves, "e8b8") && !has(&moves, "e8g8"));
    });
}

#[test]
fn castling_is_written_as_the_option_says_and_read_in_any_way() {
    with_each_search(|uci| {
        uci.position("4k3/8/8/8/8/8/8/4K2R w K");
        for (chess960, castle) in [(false, "e1g1"), (true, "e1h1")] {
            uci.set("UCI_Chess960", chess960);
            for spelling in ["e1g1", "e1h1", "O-O"] {
                assert_eq!(uci.go(&format!("depth 2 searchmoves {spelling}")).best(), castle);
            }
        }
        uci.unchecked_position("fen r3k3/8/8/8/8/8/8/4K2R w Kq moves O-O O-O-O");
        assert!(uci.ask("d", "Fen").last().unwrap().starts_with("Fen: 2kr4/8/8/8/8/8/8/5RK1 w"));
    });
}

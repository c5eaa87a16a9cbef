//! The rules that end a game.

use trebuchet_movegen::{Color, Game, Outcome, Position};

use crate::samples::position;

/// The outcome after the last move, when there was none before it.
fn outcome(fen: &str, moves: &str) -> Option<Outcome> {
    let mut game = Game::new(position(fen));
    for san in moves.split_whitespace() {
        assert_eq!(game.outcome(), None, "before {san} in {moves}");
        game.play(game.position().parse_san(san).unwrap());
    }
    game.outcome()
}

#[test]
fn a_side_without_moves_is_mated_or_stalemated() {
    let start = Position::start().to_string();
    assert_eq!(outcome(&start, "f3 e5 g4 Qh4"), Some(Outcome::Checkmate { winner: Color::Black }));
    assert_eq!(outcome("7k/8/6K1/8/8/8/8/5Q2 w", "Qf7"), Some(Outcome::Stalemate));
}

#[test]
fn the_hundredth_quiet_ply_draws_unless_it_mates() {
    let fen = "7k/8/6K1/8/8/8/1P6/R7 w - - 99 80";
    assert_eq!(outcome(fen, "Ra2"), Some(Outcome::FiftyMoves));
    assert_eq!(outcome(fen, "Ra8"), Some(Outcome::Checkmate { winner: Color::White }));
    assert_eq!(outcome(fen, "b3"), None);
}

#[test]
fn the_third_occurrence_draws() {
    let start = Position::start().to_string();
    assert_eq!(outcome(&start, "Nf3 Nf6 Ng1 Ng8 Nc3 Nc6 Nb1 Nb8"), Some(Outcome::Repetition));
}

#[test]
fn a_position_with_other_rights_is_no_repetition() {
    let shuffle = "Rh2 Kd8 Rh1 Ke8 Rh2 Kd8 Rh1 Ke8";
    assert_eq!(outcome("4k3/8/8/8/8/8/8/4K2R w -", shuffle), Some(Outcome::Repetition));
    assert_eq!(outcome("4k3/8/8/8/8/8/8/4K2R w K", shuffle), None);
}

#[test]
fn only_a_legal_en_passant_capture_makes_a_position_differ() {
    let shuffle = "e4 Ka3 Kg1 Ka4 Kh1 Ka3 Kg1 Ka4 Kh1";
    assert_eq!(outcome("8/8/8/8/k2p4/8/4P3/7K w", shuffle), None);
    assert_eq!(outcome("8/8/8/8/k2p3R/8/4P3/7K w", shuffle), Some(Outcome::Repetition));
}

#[test]
fn no_repetition_reaches_across_a_pass() {
    let mut game = Game::default();
    for _ in 0..6 {
        assert!(game.pass());
    }
    assert_eq!(game.outcome(), None);
    assert!(!Game::new(position("R6k/8/8/8/8/8/8/K7 b")).pass());
}

#[test]
fn material_is_insufficient_only_where_no_mate_exists() {
    for (pieces, dead) in [
        ("8", true),
        ("N7", true),
        ("b7", true),
        ("B1b1B3", true),
        ("Bb6", false),
        ("NN6", false),
        ("Nn6", false),
        ("Nb6", false),
        ("P7", false),
        ("R7", false),
    ] {
        let fen = format!("7k/8/8/8/{pieces}/8/8/1K6 b");
        assert_eq!(outcome(&fen, ""), dead.then_some(Outcome::InsufficientMaterial), "{fen}");
    }
}

#[test]
fn a_side_cannot_mate_where_python_chess_finds_its_material_insufficient() {
    for (board, is_insufficient) in [
        ("8/6k1/8/8/2P5/5K2/8/8", true),
        ("8/6k1/3b4/8/2R5/5K2/8/8", true),
        ("8/6k1/3b4/8/1BR5/5K2/8/8", true),
        ("8/6k1/3n4/8/2Q5/5K2/8/8", true),
        ("8/6k1/3n4/8/2R5/5K2/8/8", false),
        ("8/6k1/3b4/8/2B5/5K2/8/8", false),
        ("8/6k1/3b4/8/2P5/5K2/8/8", false),
        ("8/6k1/3b4/8/2N5/5K2/8/8", false),
        ("8/6k1/2nn4/8/8/5K2/8/8", false),
        ("8/6k1/3p4/8/2Q5/5K2/8/8", false),
    ] {
        assert_eq!(position(board).cannot_mate(Color::Black), is_insufficient, "{board}");
    }
}

#[test]
fn the_checks_and_mates_are_those_among_all_moves() {
    let mut mates = 0;
    for position in crate::samples::mixed(20_000) {
        let (mut checks, mut expected) = (Vec::new(), position.legal_moves().to_vec());
        position.for_each_check(|mv| checks.push(mv));
        expected.retain(|&mv| position.play(mv).in_check());
        [&mut checks, &mut expected].iter_mut().for_each(|it| it.sort_by_key(|mv| mv.bits()));
        assert_eq!(checks, expected, "{position}");
        expected.retain(|&mv| position.play(mv).is_checkmate());
        let mate = position.mate_in_one();
        assert!(mate.map_or(expected.is_empty(), |mv| expected.contains(&mv)), "{position}");
        mates += expected.len();
    }
    assert!(mates > 100, "{mates}");
}

#[test]
fn only_an_enemy_pawn_ahead_on_its_file_or_the_next_stops_a_passed_pawn() {
    let position = position("4k3/p6p/8/1P1Pp3/4P3/2p5/2P5/4K3 w");
    let passed = |color| Vec::from_iter(position.passed_pawns(color).map(|it| it.to_string()));
    assert_eq!(Color::ALL.map(passed), [["d5"], ["h7"]]);
}

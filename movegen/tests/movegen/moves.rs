//! Generating and making moves.

use trebuchet_movegen::{Bitboard, Color, Move, Position, Role, Setup, perft};

use crate::samples::{KIWIPETE, composed, games, mixed, position};

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

fn names(position: &Position, chess960: bool) -> Vec<String> {
    sorted(position.legal_moves().iter().map(|mv| mv.to_uci(chess960)))
}

fn cozy_names(board: &cozy_chess::Board) -> Vec<String> {
    let mut names = Vec::new();
    board.generate_moves(|moves| {
        names.extend(moves.into_iter().map(|mv| mv.to_string()));
        false
    });
    sorted(names)
}

#[test]
fn perft_gives_the_published_counts() {
    for (fen, depth, nodes) in [
        (Position::start().to_string().as_str(), 4, 197_281),
        (KIWIPETE, 0, 1),
        (KIWIPETE, 1, 48),
        (KIWIPETE, 2, 2039),
        (KIWIPETE, 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5, 674_624),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", 4, 422_333),
    ] {
        assert_eq!(perft(&position(fen), depth), nodes, "{fen}");
    }
}

#[test]
fn standard_games_have_the_moves_of_the_chess_crate() {
    for game in games(450).step_by(3) {
        let mut board = chess::Board::default();
        for (position, mv) in game {
            let expected = sorted(chess::MoveGen::new_legal(&board).map(|mv| mv.to_string()));
            assert_eq!(names(&position, false), expected, "{position}");
            board = board.make_move_new(mv.to_uci(false).parse().unwrap());
        }
    }
}

#[test]
fn games_from_any_start_have_the_moves_and_boards_of_cozy_chess() {
    let (mut castles, mut en_passants, mut promotions) = (0, 0, 0);
    for game in games(600) {
        let mut board = cozy_chess::Board::from_fen(&game[0].0.to_shredder_fen(), true).unwrap();
        for (ours, mv) in game.into_iter().take_while(|(ours, _)| ours.halfmove_clock() < 100) {
            assert_eq!(names(&ours, true), cozy_names(&board), "{ours}");
            assert_eq!(ours, position(&format!("{board:#}")));
            board.play(mv.to_uci(true).parse().unwrap());
            castles += u32::from(mv.is_castle());
            en_passants += u32::from(mv.is_en_passant());
            promotions += u32::from(mv.promotion().is_some());
        }
    }
    assert!(castles.min(en_passants).min(promotions) > 20, "{castles} {en_passants} {promotions}");
}

#[test]
fn composed_boards_have_the_moves_of_cozy_chess_where_it_accepts_them() {
    let mut compared = 0;
    for position in composed(20_000) {
        if let Ok(board) = cozy_chess::Board::from_fen(&position.to_shredder_fen(), true) {
            assert_eq!(names(&position, true), cozy_names(&board), "{position}");
            compared += 1;
        }
    }
    assert!(compared > 10_000, "only {compared} were compared");
}

#[test]
fn chess960_starts_are_numbered_as_in_cozy_chess() {
    for white in 0..960 {
        let black = (white * 7 + 3) % 960;
        let board = cozy_chess::Board::double_chess960_startpos(white, black);
        assert_eq!(Position::chess960(white, black).to_shredder_fen(), format!("{board:#}"));
    }
}

#[test]
fn noisy_and_quiet_moves_are_all_the_moves_and_are_counted_right() {
    for position in mixed(10_000) {
        let mut parts = Vec::new();
        position.for_each_noisy_move(|mv| parts.push((mv.bits(), true)));
        position.for_each_quiet_move(|mv| parts.push((mv.bits(), false)));
        let all = sorted(position.legal_moves().iter().map(|mv| (mv.bits(), mv.is_noisy())));
        assert_eq!(position.count_moves() as usize, all.len(), "{position}");
        assert_eq!(sorted(parts), all, "{position}");
    }
}

#[test]
fn the_waiting_side_is_counted_as_after_a_pass() {
    for position in mixed(4000) {
        if let Some(passed) = position.pass() {
            let waiting = !position.side_to_move();
            assert_eq!(position.count_moves_of(waiting), passed.count_moves(), "{position}");
        }
    }
    // The rook has five squares short of the king and six along the rank, and the king has three.
    assert_eq!(position("8/k7/8/8/8/8/8/R6K b").count_moves_of(Color::White), 5 + 6 + 3);
}

#[test]
fn of_all_bit_patterns_exactly_the_legal_moves_are_legal() {
    for position in mixed(1000) {
        let accepted =
            (1..=u16::MAX).filter(|&bits| position.is_legal(Move::from_bits(bits).unwrap()));
        let legal = sorted(position.legal_moves().iter().map(|mv| mv.bits()));
        assert_eq!(accepted.collect::<Vec<_>>(), legal, "{position}");
    }
}

/// Equality covers the keys, the checkers and the pins, and validation refuses a king left in check.
#[test]
fn every_move_and_pass_gives_the_position_built_from_scratch() {
    for position in mixed(6000) {
        let after_moves = position.legal_moves().into_iter().map(|mv| position.play(mv));
        for next in after_moves.chain(position.pass()) {
            assert_eq!(Position::try_from(&next.to_setup()), Ok(next), "from {position}");
        }
    }
}

#[test]
fn partial_keys_change_only_with_their_own_pieces() {
    for (before, mv) in games(30).flatten() {
        let after = before.play(mv);
        let pawns = |position: &Position| Color::ALL.map(|side| position.pieces(side, Role::Pawn));
        assert_eq!(before.pawn_key() == after.pawn_key(), pawns(&before) == pawns(&after));
        for side in Color::ALL {
            let pieces = |position: &Position| {
                Role::ALL[1..].iter().map(|&role| position.pieces(side, role)).collect::<Vec<_>>()
            };
            let same_key = before.non_pawn_key(side) == after.non_pawn_key(side);
            assert_eq!(same_key, pieces(&before) == pieces(&after));
        }
    }
}

#[test]
fn the_likely_key_is_right_when_no_right_changes() {
    for (before, mv) in games(30).flatten() {
        let after = before.play(mv);
        if before.castling_rooks() == after.castling_rooks()
            && before.en_passant().or(after.en_passant()).is_none()
            && mv.promotion().is_none()
        {
            assert_eq!(before.likely_key_after(mv), after.key(), "{mv:?} in {before}");
        }
    }
}

#[test]
fn reflected_boards_have_as_many_lines() {
    let count = |setup: &Setup| perft(&Position::try_from(setup).unwrap(), 2);
    for position in mixed(1000) {
        let setup = position.to_setup();
        assert_eq!(count(&setup.with_colors_swapped()), count(&setup), "{position}");
        let without_castling = Setup { castling_rooks: Bitboard::EMPTY, ..setup };
        assert_eq!(count(&setup.mirrored()), count(&without_castling), "{position}");
    }
}

#[test]
fn the_richest_boards_fit_the_list() {
    let record = position("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w");
    assert_eq!(record.legal_moves().len(), 218);
    let queens = position("QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w");
    assert!(queens.legal_moves().len() > 250);
}

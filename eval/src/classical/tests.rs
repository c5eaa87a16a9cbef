use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use trebuchet_movegen::{Piece, Role, Setup, Square};

use super::terms::*;
use super::tuning::{Term, Trace};
use super::*;

/// Weights under which every term matters.
fn random_weights(limit: f32) -> Weights {
    let (mut random, mut weights) = (StdRng::seed_from_u64(1), Weights::shannon());
    for weight in 0..WEIGHT_COUNT {
        weights.set(weight, [(); 2].map(|()| random.random_range(-limit..limit)));
    }
    weights
}

/// The positions of random games, and boards with pieces strewn on them.
fn positions() -> Vec<Position> {
    let mut random = StdRng::seed_from_u64(2);
    let mut positions = Vec::new();
    for game in 0..60 {
        let start = Position::chess960(game * 16, 959 - game);
        let next = |now: &Position| now.legal_moves().choose(&mut random).map(|&mv| now.play(mv));
        positions.extend(std::iter::successors(Some(start), next).take(300));
    }
    for pieces in (0..20_000).map(|board| board % 60) {
        let mut setup = Setup::EMPTY;
        let strewn: Vec<_> = (0..pieces).map(|_| Piece::ALL[random.random_range(0..10)]).collect();
        for piece in strewn.into_iter().chain([Piece::WhiteKing, Piece::BlackKing]) {
            let squares = if piece.role() == Role::Pawn { 8..56 } else { 0..64 };
            setup.board[random.random_range(squares)] = Some(piece);
        }
        positions.extend(Position::try_from(&setup));
    }
    positions
}

fn score(fen: &str) -> i32 {
    Classical::default().for_white(&fen.parse().unwrap())
}

/// How often each weight of `term` counts for White, or for the danger to White's king.
fn counts(fen: &str, term: Term) -> Vec<i16> {
    let Trace { worth, danger, drawishness, .. } = Trace::of(&fen.parse().unwrap()).unwrap();
    let all = [&worth[0][..], &danger[0], &drawishness[0]].concat();
    let times = |weight| all.iter().filter(move |c| usize::from(c.0) == weight).map(|c| c.1);
    term.weights().map(|weight| times(weight).sum()).collect()
}

#[test]
fn neither_colour_nor_wing_matters() {
    let mut classical = Classical::with_weights(random_weights(40.0));
    for position in positions() {
        let mut setup = position.to_setup();
        let mut judge = |setup: &Setup| classical.evaluate(&setup.try_into().unwrap());
        assert_eq!(judge(&setup), judge(&setup.with_colors_swapped()), "{position}");
        setup.castling_rooks = Bitboard::EMPTY;
        assert_eq!(judge(&setup), judge(&setup.mirrored()), "{position}");
    }
}

#[test]
fn the_cache_changes_no_score() {
    let fresh = Classical::with_weights(random_weights(40.0));
    let mut used = fresh.clone();
    for position in &positions()[..3000] {
        assert_eq!(used.evaluate(position), fresh.clone().evaluate(position), "{position}");
    }
}

#[test]
fn explanations_add_up_to_the_score() {
    let mut classical = Classical::with_weights(random_weights(40.0));
    for position in positions().iter().step_by(7) {
        let explanation = classical.explain(position);
        assert_eq!(explanation.cp, classical.for_white(position), "{explanation}");
        let rounding = explanation.terms.iter().find(|term| term.name == "Rounding");
        assert!(rounding.is_none_or(|term| term.cp.abs() <= 10), "{explanation}");
    }
}

#[test]
fn every_term_occurs() {
    let mut seen = [false; WEIGHT_COUNT];
    for trace in positions().iter().filter_map(Trace::of) {
        for (weight, _) in [trace.worth, trace.danger, trace.drawishness].concat().concat() {
            seen[usize::from(weight)] = true;
        }
    }
    for term in TERMS {
        assert!(seen[term.weights()].contains(&true), "{}", term.name);
    }
}

#[test]
fn absurd_boards_and_weights_overflow_nothing() {
    let queens = "kbQQQQQQ/ppQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQK b - -";
    assert_eq!(score(queens), MAX_SCORE);
    let mut classical = Classical::with_weights(random_weights(1e6));
    for position in positions().into_iter().chain(queens.parse()) {
        assert!(classical.evaluate(&position).abs() <= MAX_SCORE);
    }
}

#[test]
fn terms_count_what_their_names_say() {
    let passers = "6k1/1P6/8/3n4/3P4/8/8/1R4K1 w - -";
    assert_eq!(counts(passers, PASSED), [0, 0, 1, 0, 0, 1]);
    assert_eq!(counts(passers, PASSED_BLOCKED), [1, 0, 0, 0]);
    assert_eq!(counts(passers, PASSED_SAFE_PATH), [0, 0, 0, 1]);
    assert_eq!(counts(passers, PASSED_ROOK_BEHIND), [1, 0]);
    assert_eq!(counts(passers, ROOK_FILE), [0, 0]);

    let outpost = "4k3/2r2p2/3p4/3N4/4P3/8/8/2R1K3 w - -";
    assert_eq!(counts(outpost, OUTPOST), [1, 0]);
    assert_eq!(counts(outpost, ROOK_FILE), [0, 1]);
    assert_eq!(counts(outpost, MINOR_THREAT), [0, 0, 1, 0]);
    assert_eq!(counts(outpost, HANGING), [0, 1]);

    let back_rank = "3r2k1/8/8/8/8/8/5PPP/6K1 w - -";
    assert_eq!(counts(back_rank, SAFE_CHECK), [0, 0, 1, 0]);
    assert_eq!(counts(back_rank, SHELTER), [[0, 0, 1, 0, 0, 0]; 3].concat());
    assert_eq!(counts(back_rank, PHALANX), [2, 0, 0, 0, 0, 0]);

    assert_eq!(counts("4k3/8/8/b7/8/2N5/8/4K3 w - -", PINNED), [1]);
    assert_eq!(counts("4kb2/p7/8/8/8/8/PP6/4KB2 w - -", OPPOSITE_BISHOPS), [1, 0]);
    assert_eq!(counts("4kr2/8/8/8/8/8/8/2R1KB2 w - -", PAWNLESS), [1]);
}

#[test]
fn the_rule_of_the_square_knows_who_moves() {
    assert_eq!(counts("8/7p/8/5k2/1P6/8/8/K7 w - -", UNSTOPPABLE), [0]);
    assert_eq!(counts("8/7p/8/6k1/1P6/8/8/K7 w - -", UNSTOPPABLE), [1]);
    assert_eq!(counts("8/7p/8/6k1/1P6/8/8/K7 b - -", UNSTOPPABLE), [0]);
}

#[test]
fn known_draws_score_nothing() {
    assert_eq!(score("8/8/8/3k4/8/8/8/KNN5 w - -"), 0);
    assert_eq!(score("7k/8/8/7P/8/8/8/KB6 w - -"), 0);
    assert!(score("7k/8/8/7P/8/8/8/K1B5 w - -") > 200);
    assert_eq!(score("8/4k3/8/4K3/4P3/8/8/8 w - -"), 0);
    assert!(score("8/4k3/8/4K3/4P3/8/8/8 b - -") > 400);
}

#[test]
fn a_bare_king_is_driven_to_where_it_can_be_mated() {
    let with_king_on = |pieces: &str, square| {
        let mut setup =
            format!("k7/8/8/8/4K3/8/8/{pieces} b - -").parse::<Position>().unwrap().to_setup();
        setup.board.swap(56, Square::from_name(square).unwrap().index());
        Classical::default().for_white(&Position::try_from(&setup).unwrap())
    };
    for pieces in ["1Q6", "1R6", "1BB5"] {
        assert!(with_king_on(pieces, "h5") > with_king_on(pieces, "c6"), "{pieces}");
    }
    assert!(with_king_on("1NB5", "h8") > with_king_on("1NB5", "a8") + 100);
    assert!(with_king_on("1BN5", "a8") > with_king_on("1BN5", "h8") + 100);
}

#[test]
fn weights_survive_being_written_and_saved_on_windows() {
    let weights = random_weights(1e4);
    let text = format!("\u{feff}{}", weights.to_string().replace('\n', "\r\n"));
    assert_eq!(text.parse::<Weights>().unwrap(), weights);
}

#[test]
fn wrong_weights_are_refused_with_the_line_and_the_reason() {
    let error = |body| format!("trebuchet weights 1\n{body}").parse::<Weights>().unwrap_err();
    for (body, message) in [
        ("tempo\n1 | 2", "cut short"),
        ("luck\n1 | 2\nend", "line 2: `luck` is not a term"),
        ("tempo\n1 2 | 3\nend", "line 3: a row of `tempo` has 1 on each side"),
        ("tempo\nNaN | 2\nend", "line 3: `NaN` is not a number"),
        ("tempo\n1 | 1e9\nend", "line 3: `1e9` is not a number within"),
        ("end\ntempo", "line 3: text after `end`"),
    ] {
        assert!(error(body).to_string().contains(message), "{}", error(body));
    }
    assert!(matches!("".parse::<Weights>(), Err(WeightsError::NotWeights)));
}

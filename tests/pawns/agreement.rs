//! The verdicts of `pawns position` on generated endings, against the engine's search.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use trebuchet_movegen::{Piece, Position, Setup, Square};

use crate::support::json;

/// Kings that hold each other, at the edge of the board, to be moved along the ranks.
const STAND_OFFS: [&str; 5] = [
    "8/8/8/Kp6/1Pk5/8/8/8",
    "8/8/Kp6/1Pk5/8/8/8/8",
    "8/8/8/k7/Pp6/1K6/8/8",
    "8/8/1k6/pP6/K7/8/8/8",
    "8/8/2k5/p3p3/P1K1P3/8/8/8",
];

/// A stand-off on any files and in either colour, with pairs of pawns on some of the other files.
fn random_ending(random: &mut StdRng, most_pairs: usize) -> Option<Position> {
    let mut setup: Setup = STAND_OFFS.choose(random)?.parse().ok()?;
    let is_used = |setup: &Setup, file: u8| {
        (0..8).any(|rank| setup.board[Square::new(file, rank).index()].is_some())
    };
    let width = (0..8).rfind(|&file| is_used(&setup, file))? + 1;
    setup.board.rotate_right(random.random_range(0..=8 - width).into());
    let free: Vec<u8> = (0..8).filter(|&file| !is_used(&setup, file)).collect();
    let pairs = random.random_range(1..=most_pairs);
    for &file in free.sample(random, pairs) {
        let (white, black) =
            (*[1, 1, 1, 2, 2, 3].choose(random)?, *[6, 6, 6, 5, 5, 4].choose(random)?);
        setup.board[Square::new(file, white).index()] = Some(Piece::WhitePawn);
        setup.board[Square::new(file, black).index()] = Some(Piece::BlackPawn);
    }
    if random.random() {
        setup = setup.mirrored();
    }
    if random.random() {
        setup = setup.with_colors_swapped();
    }
    Position::try_from(&setup).ok()
}

fn has_verdict(fen: &str) -> bool {
    json(&["pawns", "position", fen])["applies"] == true
}

/// Searches deeper and deeper, until one side is a queen ahead or mates.
fn search_agrees(fen: &str) -> bool {
    const QUEEN: u64 = 900;
    let opinions = ["300000", "3000000", "30000000"].into_iter().map(|nodes| {
        let arguments = ["pawns", "position", fen, "--evaluator", "classical", "--nodes", nodes];
        json(&arguments)["search"].take()
    });
    let mut decisive = opinions
        .filter(|search| search["cp"].as_i64().is_some_and(|cp| cp.unsigned_abs() >= QUEEN));
    decisive.next().is_some_and(|search| search["agrees"] == true)
}

/// `TREBUCHET_PAWN_ENDINGS=200` asks for that many, with more pawns, which takes half an hour.
#[test]
fn verdicts_agree_with_a_deep_search() {
    let wanted = std::env::var("TREBUCHET_PAWN_ENDINGS").ok();
    let (wanted, most_pairs) = wanted.map_or((12, 1), |count| (count.parse().unwrap(), 3));
    let random = &mut StdRng::seed_from_u64(8);
    let mut accepted = std::collections::BTreeSet::new();
    for _ in 0..4 * wanted {
        let Some(fen) = random_ending(random, most_pairs).map(|ending| ending.to_string()) else {
            continue;
        };
        if accepted.len() < wanted && has_verdict(&fen) {
            accepted.insert(fen);
        }
    }
    assert_eq!(accepted.len(), wanted, "too few positions were accepted");
    let either_to_move =
        accepted.into_iter().flat_map(|fen| [fen.replace(" b ", " w "), fen.replace(" w ", " b ")]);
    let doubtful: Vec<_> =
        either_to_move.filter(|fen| has_verdict(fen) && !search_agrees(fen)).collect();
    assert!(doubtful.is_empty(), "the search does not confirm {doubtful:?}");
}

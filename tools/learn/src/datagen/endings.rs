//! Random endings, such as games seldom reach and composers like.

use std::ops::Range;

use rand::prelude::*;
use trebuchet_movegen::{Color, Piece, Position, Role, Setup, Square};

/// A king in or beside a corner brings stalemates, mating nets and the wrong bishop.
const CORNERED_SHARE: f64 = 0.25;
const CORNER_SQUARES: [usize; 16] = [0, 1, 8, 9, 6, 7, 14, 15, 48, 49, 56, 57, 54, 55, 62, 63];
const PAWN_SQUARES: Range<usize> = 8..56;
/// The share of composed endings that have a king on the edge.
const CONFINED_SHARE: f64 = 0.6;
/// Counted from 0 at the pawn's own side.
const COMPOSED_PAWN_RANKS: [u8; 9] = [1, 2, 3, 4, 4, 5, 5, 6, 6];
/// Each as often as it is at the start of a game.
const PIECES: [Role; 7] =
    [Role::Knight, Role::Knight, Role::Bishop, Role::Bishop, Role::Rook, Role::Rook, Role::Queen];

/// `None` if this attempt gave no legal position.
pub(super) fn random_ending(rng: &mut impl Rng) -> Option<Position> {
    let mut setup = Setup { side_to_move: *Color::ALL.choose(rng)?, ..Setup::EMPTY };
    let (most_pawns, most_pieces) = match rng.random_range(0..10) {
        // The textbook endings, with a handful of pieces.
        0..4 => (rng.random_range(0..=2), 2),
        4..8 => (rng.random_range(2..=6), 3),
        _ => {
            lock_pawns(&mut setup, rng);
            (1, 2)
        }
    };
    for color in Color::ALL {
        let king = Piece::new(color, Role::King);
        if rng.random_bool(CORNERED_SHARE) {
            place(&mut setup, king, CORNER_SQUARES, rng)?;
        } else {
            place(&mut setup, king, 0..64, rng)?;
        }
        for _ in 0..rng.random_range(most_pawns / 3..=most_pawns) {
            place(&mut setup, Piece::new(color, Role::Pawn), PAWN_SQUARES, rng)?;
        }
        let pieces = rng.random_range(0..=most_pieces);
        for &role in PIECES.sample(rng, pieces) {
            place(&mut setup, Piece::new(color, role), 0..64, rng)?;
        }
    }
    Position::try_from(&setup).ok()
}

/// A board such as composers set: few men, unlike forces, pawns about to promote, and a king that is
/// short of room. `None` if this attempt gave no legal position.
pub(super) fn composed_ending(rng: &mut impl Rng) -> Option<Position> {
    let mut setup = Setup { side_to_move: *Color::ALL.choose(rng)?, ..Setup::EMPTY };
    let (hunted, squares) = (*Color::ALL.choose(rng)?, || (0..64).map(Square::from_index));
    let is_on_edge =
        |square: &Square| square.file().is_multiple_of(7) || square.rank().is_multiple_of(7);
    let is_confined = rng.random_bool(CONFINED_SHARE);
    let king = squares().filter(|square| !is_confined || is_on_edge(square)).choose(rng)?;
    setup.board[king.index()] = Some(Piece::new(hunted, Role::King));
    // The play of a study is mostly around that king.
    let reach = rng.random_range(3..=7);
    let nearby = || squares().filter(|square| square.distance(king) <= reach).map(Square::index);
    place(&mut setup, Piece::new(!hunted, Role::King), nearby(), rng)?;
    for color in Color::ALL {
        for _ in 0..rng.random_range(0..=4) {
            let rank = *COMPOSED_PAWN_RANKS.choose(rng)?;
            let on_rank = squares().filter(|square| square.relative_to(color).rank() == rank);
            place(&mut setup, Piece::new(color, Role::Pawn), on_rank.map(Square::index), rng)?;
        }
        let pieces = rng.random_range(0..=3);
        for &role in PIECES.sample(rng, pieces) {
            place(&mut setup, Piece::new(color, role), nearby(), rng)?;
        }
    }
    Position::try_from(&setup).ok()
}

/// Pawns that block each other, in chains, from which fortresses arise.
fn lock_pawns(setup: &mut Setup, rng: &mut impl Rng) {
    let (mut rank, density) = (rng.random_range(2..=4), rng.random_range(0.4..0.9));
    for file in 0..8 {
        if rng.random_bool(density) {
            setup.board[8 * rank + file] = Some(Piece::new(Color::White, Role::Pawn));
            setup.board[8 * (rank + 1) + file] = Some(Piece::new(Color::Black, Role::Pawn));
        }
        // On the same rank, the next pair could capture.
        rank = if rank == 1 || rank < 5 && rng.random() { rank + 1 } else { rank - 1 };
    }
}

fn place(
    setup: &mut Setup,
    piece: Piece,
    squares: impl IntoIterator<Item = usize>,
    rng: &mut impl Rng,
) -> Option<()> {
    let vacant = squares.into_iter().filter(|&square| setup.board[square].is_none()).choose(rng)?;
    setup.board[vacant] = Some(piece);
    Some(())
}

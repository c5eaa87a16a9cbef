//! The squares that each piece attacks, from tables built at compile time.

mod bishops;
mod rays;
mod rooks;

use crate::{Bitboard, Color, Piece, Role, Square};

pub use bishops::bishop;
pub use rays::{between, line};
pub(crate) use rays::{diagonals, straights};
pub use rooks::rook;

static KNIGHT: [Bitboard; 64] =
    leaps([(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]);
static KING: [Bitboard; 64] = leaps(rays::DIRECTIONS);
static PAWN: [[Bitboard; 64]; 2] = [leaps([(-1, 1), (1, 1)]), leaps([(-1, -1), (1, -1)])];

/// The squares that one pawn attacks.
#[inline(always)]
pub fn pawn(color: Color, square: Square) -> Bitboard {
    PAWN[color.index()][square.index()]
}

/// The squares that a set of pawns attacks.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    pawns.forward(color).beside()
}

/// The squares that a knight attacks.
#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    KNIGHT[square.index()]
}

/// The squares that a queen attacks, up to and including the first `occupied` one each way.
#[inline(always)]
pub fn queen(square: Square, occupied: Bitboard) -> Bitboard {
    bishop(square, occupied) | rook(square, occupied)
}

/// The squares that a king attacks.
#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    KING[square.index()]
}

/// The squares that any piece attacks.
#[inline(always)]
pub fn of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.role() {
        Role::Pawn => pawn(piece.color(), square),
        Role::Knight => knight(square),
        Role::Bishop => bishop(square, occupied),
        Role::Rook => rook(square, occupied),
        Role::Queen => queen(square, occupied),
        Role::King => king(square),
    }
}

const fn leaps<const N: usize>(steps: [rays::Step; N]) -> [Bitboard; 64] {
    let mut table = [Bitboard::EMPTY; 64];
    let mut entry = 0;
    while entry < 64 * N {
        if let Some(target) = rays::step(entry / N, steps[entry % N]) {
            table[entry / N].0 |= 1 << target;
        }
        entry += 1;
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subsets(set: Bitboard) -> impl Iterator<Item = Bitboard> {
        std::iter::successors(Some(set), move |subset| {
            subset.any().then(|| Bitboard(subset.0 - 1) & set)
        })
    }

    #[test]
    fn sliders_agree_with_an_oracle_for_every_set_of_blockers() {
        for square in Bitboard::FULL {
            let peer = cozy_chess::Square::index(square.index());
            for occupied in subsets(straights(square)) {
                let expected = cozy_chess::get_rook_moves(peer, cozy_chess::BitBoard(occupied.0));
                assert_eq!(rook(square, occupied).0, expected.0);
            }
            for occupied in subsets(diagonals(square)) {
                let expected = cozy_chess::get_bishop_moves(peer, cozy_chess::BitBoard(occupied.0));
                assert_eq!(bishop(square, occupied).0, expected.0);
            }
        }
    }
}

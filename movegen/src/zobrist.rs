//! The random numbers whose exclusive or identifies a position.

use crate::{Piece, Square};

pub(crate) const BLACK_TO_MOVE: u64 = splitmix(0);

static PIECES: [[u64; 64]; 12] = {
    let mut keys = [[0; 64]; 12];
    let mut piece = 0;
    while piece < 12 {
        keys[piece] = board_of_keys(piece as u64);
        piece += 1;
    }
    keys
};

/// Castling rooks stand on the back ranks and en-passant squares never do, so they share a table.
static RIGHTS: [u64; 64] = board_of_keys(12);

#[inline(always)]
pub(crate) fn piece(piece: Piece, square: Square) -> u64 {
    PIECES[piece.index()][square.index()]
}

#[inline(always)]
pub(crate) fn step(mover: Piece, from: Square, to: Square) -> u64 {
    piece(mover, from) ^ piece(mover, to)
}

/// The right to castle with the rook on `square`, or to capture en passant there.
#[inline(always)]
pub(crate) fn right(square: Square) -> u64 {
    RIGHTS[square.index()]
}

const fn board_of_keys(board: u64) -> [u64; 64] {
    let mut keys = [0; 64];
    let mut square = 0;
    while square < 64 {
        keys[square] = splitmix(1 + 64 * board + square as u64);
        square += 1;
    }
    keys
}

/// The `index`th output of the SplitMix64 generator.
const fn splitmix(index: u64) -> u64 {
    let mut bits = (index + 1950).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

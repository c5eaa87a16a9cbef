//! The three weaknesses of pawns that Shannon names.

use trebuchet_movegen::{Bitboard, Color, attacks};

use crate::geometry::ahead;

/// On each file, the pawns behind the foremost.
#[inline(always)]
pub(crate) fn doubled(color: Color, pawns: Bitboard) -> Bitboard {
    pawns & ahead(!color, pawns)
}

/// The pawns with no friend on an adjacent file.
#[inline(always)]
pub(crate) fn isolated(pawns: Bitboard) -> Bitboard {
    pawns & !pawns.fill_files().beside()
}

/// The pawns whose neighbours have all gone ahead, and whose next square an enemy pawn attacks.
#[inline(always)]
pub(crate) fn backward(color: Color, pawns: Bitboard, enemy_pawns: Bitboard) -> Bitboard {
    let left_behind = pawns & !isolated(pawns) & !pawns.beside().fill_forward(color);
    left_behind & attacks::pawns(!color, enemy_pawns).forward(!color)
}

//! Guessing how large a closed set would be.

use crate::solver::*;
use trebuchet_movegen::{Bitboard, Color, Piece, Position, Role, Square, attacks};

/// In how many ways the side to move can place its pieces, if the opponent only moves its king.
pub(super) fn estimate(position: &Position) -> f32 {
    let (attacker, defender) = (position.side_to_move(), !position.side_to_move());
    let fixed = position.by_role(Role::Pawn) | position.officers(defender);
    let guarded = guarded(position, defender);
    let placements = |square| match position.piece_at(square) {
        Some(piece) if piece.role() != Role::Pawn => {
            range(piece, square, fixed, guarded).len() as f32
        }
        _ => pawn_range(position, square, fixed, guarded),
    };
    let loose = position.officers(defender) & !guarded;
    let size: f32 = position.by_color(attacker).into_iter().map(placements).product();
    size * LOOSE_PIECE.powi(loose.len().cast_signed())
}

/// The squares that the defender guards without its king, wherever the attacker's pieces go.
pub(super) fn guarded(position: &Position, defender: Color) -> Bitboard {
    let fixed = position.by_role(Role::Pawn) | position.officers(defender);
    let guards = (fixed & position.by_color(defender)).into_iter();
    let attacks = guards.filter_map(|at| Some(attacks::of(position.piece_at(at)?, at, fixed)));
    attacks.fold(Bitboard::EMPTY, |all, some| all | some)
}

/// The squares that a piece can reach without being taken.
fn range(piece: Piece, start: Square, fixed: Bitboard, guarded: Bitboard) -> Bitboard {
    let (mut range, mut newest) = (start.bit(), start.bit());
    while newest.any() {
        let reached = newest.into_iter().map(|square| attacks::of(piece, square, fixed));
        newest = reached.fold(Bitboard::EMPTY, |all, some| all | some) & !(range | fixed | guarded);
        range |= newest;
    }
    range
}

fn pawn_range(position: &Position, pawn: Square, fixed: Bitboard, guarded: Bitboard) -> f32 {
    let (color, kings) = (position.side_to_move(), position.by_role(Role::King));
    let path = pawn.bit().forward(color).fill_forward(color);
    let walls = fixed | attacks::pawns(!color, position.pieces(!color, Role::Pawn));
    let beyond = (path & (walls | guarded)).fill_forward(color);
    let range = 1.0 + (path & !beyond).len() as f32;
    if (path & (walls | kings)).any() {
        range
    } else if (path & (guarded | attacks::king(position.king(!color)))).any() {
        range * PASSED_PAWN
    } else {
        range * PROMOTION
    }
}

//! Whether one move is legal, without generating the others.

use super::Position;
use crate::moves::kind;
use crate::{Bitboard, Color, Move, Role, Square, attacks};

impl Position {
    /// Whether `mv` is legal here. It may come from any position, or from any bits.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let (us, from, to) = (self.side_to_move, mv.from(), mv.to());
        let Some(mover) = self.piece_at(from).filter(|piece| piece.color() == us) else {
            return false;
        };
        let role = mover.role();
        if mv.is_castle() {
            return role == Role::King
                && !self.in_check()
                && (self.castling_rooks & self.by_color(us)).contains(to)
                && self.castling_is_clear(us, mv);
        }
        if mv.is_en_passant() {
            return role == Role::Pawn
                && self.en_passant == Some(to)
                && attacks::pawn(us, from).contains(to)
                && self.en_passant_is_safe(from, to);
        }

        let landing = if mv.is_capture() { self.by_color(!us) } else { !self.occupied() };
        let kind_fits = if role == Role::Pawn && Bitboard::BACK_RANKS.contains(to) {
            mv.promotion().is_some()
        } else {
            matches!(mv.kind(), kind::QUIET | kind::CAPTURE)
        };
        let reach = if role == Role::Pawn && !mv.is_capture() {
            let (single, double) = self.pawn_pushes(us, from.bit());
            single | double
        } else {
            attacks::of(mover, from, self.occupied())
        };
        kind_fits && (reach & landing).contains(to) && self.leaves_king_safe(from, to)
    }

    #[inline(always)]
    fn leaves_king_safe(&self, from: Square, to: Square) -> bool {
        let king = self.king(self.side_to_move);
        if from == king {
            return !self.is_attacked(to, !self.side_to_move, self.occupied() ^ from.bit());
        }
        answers_to_check(king, self.checkers).contains(to)
            && (!self.pinned.contains(from) || attacks::line(king, from).contains(to))
    }

    /// Where `pawns` land after one step and after two.
    #[inline(always)]
    pub(super) fn pawn_pushes(&self, us: Color, pawns: Bitboard) -> (Bitboard, Bitboard) {
        let single = pawns.forward(us) & !self.occupied();
        (single, (single & Bitboard::relative_rank(us, 2)).forward(us) & !self.occupied())
    }

    /// Two pawns leave their squares at once, so pins do not tell.
    #[inline(always)]
    pub(super) fn en_passant_is_safe(&self, from: Square, to: Square) -> bool {
        let us = self.side_to_move;
        let occupied = self.occupied() ^ from.bit() ^ to.bit() ^ to.forward(!us).bit();
        !self.is_attacked(self.king(us), !us, occupied)
    }

    /// Whether both paths are empty and the king's is not attacked. In Chess960 the rook may be
    /// all that shields the king, so it is taken off the board first.
    #[inline(always)]
    pub(super) fn castling_is_clear(&self, us: Color, castle: Move) -> bool {
        let (king, rook) = (castle.from(), castle.to());
        let (king_to, rook_to) = castle.castling_targets();
        let others = self.occupied() ^ king.bit() ^ rook.bit();
        let king_path = attacks::between(king, king_to) | king_to.bit();
        let rook_path = attacks::between(rook, rook_to) | rook_to.bit();
        if (others & (king_path | rook_path)).any() {
            return false;
        }
        for square in king_path {
            if self.is_attacked(square, !us, others) {
                return false;
            }
        }
        true
    }
}

/// Where a piece other than the king may land: anywhere, or so as to take or block one checker.
#[inline(always)]
pub(super) fn answers_to_check(king: Square, checkers: Bitboard) -> Bitboard {
    match checkers.first() {
        None => Bitboard::FULL,
        Some(_) if checkers.has_many() => Bitboard::EMPTY,
        Some(checker) => attacks::between(king, checker) | checkers,
    }
}

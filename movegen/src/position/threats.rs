//! Attacks, checks and pins.

use super::Position;
use crate::{Bitboard, Color, Move, Role, Square, attacks};

/// A set of squares for each role.
#[derive(Clone, Copy)]
pub struct Destinations(pub [Bitboard; 6]);

impl Destinations {
    /// No square for any role.
    pub const NONE: Self = Self([Bitboard::EMPTY; 6]);
    /// Every square for every role.
    pub const ALL: Self = Self([Bitboard::FULL; 6]);

    /// The squares of one role.
    #[inline(always)]
    pub fn of(&self, role: Role) -> Bitboard {
        self.0[role.index()]
    }

    /// Whether `mv` ends on one of the squares of its mover's role.
    #[inline(always)]
    pub fn are_reached_by(&self, position: &Position, mv: Move) -> bool {
        self.of(position.mover(mv).role()).contains(mv.to())
    }
}

impl Position {
    /// The pieces of both sides that attack `square` if only `occupied` squares block.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::Black, square) & self.pieces(Color::White, Role::Pawn)
            | attacks::pawn(Color::White, square) & self.pieces(Color::Black, Role::Pawn)
            | attacks::knight(square) & self.by_role(Role::Knight)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
            | attacks::king(square) & self.by_role(Role::King)
    }

    /// Every square that `color` attacks. Its sliders see through the other king, which cannot
    /// escape along their line.
    #[inline(always)]
    pub fn attacked_by(&self, color: Color) -> Bitboard {
        let occupied = self.occupied() ^ self.pieces(!color, Role::King);
        let mut attacked =
            attacks::pawns(color, self.pieces(color, Role::Pawn)) | attacks::king(self.king(color));
        for square in self.pieces(color, Role::Knight) {
            attacked |= attacks::knight(square);
        }
        for square in self.by_color(color) & self.diagonal_sliders() {
            attacked |= attacks::bishop(square, occupied);
        }
        for square in self.by_color(color) & self.straight_sliders() {
            attacked |= attacks::rook(square, occupied);
        }
        attacked
    }

    /// The pawns of `color` with no enemy pawn ahead on their own file or the next.
    #[inline(always)]
    pub fn passed_pawns(&self, color: Color) -> Bitboard {
        let rivals = self.pieces(!color, Role::Pawn);
        let stopped = (rivals | rivals.beside()).forward(!color).fill_forward(!color);
        self.pieces(color, Role::Pawn) & !stopped
    }

    /// Whether the piece that `mv` moves gives check. Checks by discovery, by a promoted piece
    /// and by a castling rook are too rare to pay for here.
    #[inline(always)]
    pub fn checks_directly(&self, mv: Move) -> bool {
        self.checking_squares().are_reached_by(self, mv)
    }

    /// By role, the squares from which the mover would give check.
    #[inline(always)]
    pub fn checking_squares(&self) -> Destinations {
        let (them, occupied) = (!self.side_to_move, self.occupied());
        let king = self.king(them);
        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let [pawn, knight] = [attacks::pawn(them, king), attacks::knight(king)];
        Destinations([pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY])
    }

    /// Whether `us`'s king is hemmed in, partly by the enemy, so that one check may be mate.
    #[inline(always)]
    pub fn is_cornered(&self, us: Color) -> bool {
        let king = self.king(us);
        let (mut room, occupied) =
            (attacks::king(king) & !self.by_color(us), self.occupied() ^ king.bit());
        room.any() && Iterator::all(&mut room, |step| self.is_attacked(step, !us, occupied))
    }

    /// Those of `steps` on which our king would not be attacked. It looks from the steps or from
    /// the enemy's sliders, whichever are fewer.
    #[inline(always)]
    pub(super) fn safe_steps(&self, us: Color, mut steps: Bitboard) -> Bitboard {
        let theirs = self.by_color(!us);
        let (diagonal, straight) =
            (theirs & self.diagonal_sliders(), theirs & self.straight_sliders());
        if steps.len() > (diagonal | straight).len() {
            return steps & !self.attacked_by(!us);
        }
        let occupied = self.occupied() ^ self.pieces(us, Role::King);
        steps &=
            !(attacks::pawns(!us, self.pieces(!us, Role::Pawn)) | attacks::king(self.king(!us)));
        for step in steps {
            let attackers = attacks::knight(step) & self.pieces(!us, Role::Knight)
                | attacks::bishop(step, occupied) & diagonal
                | attacks::rook(step, occupied) & straight;
            steps ^= if attackers.any() { step.bit() } else { Bitboard::EMPTY };
        }
        steps
    }

    /// The mover's pieces that alone stand between one of its sliders and the enemy king.
    #[doc(alias = "discovered check")]
    #[inline(always)]
    pub fn discoverers(&self) -> Bitboard {
        let (king, ours) = (self.king(!self.side_to_move), self.by_color(self.side_to_move));
        let mut found = Bitboard::EMPTY;
        for slider in self.sliders_aimed_at(king) & ours {
            let blockers = attacks::between(king, slider) & self.occupied();
            found |= if blockers.has_many() { Bitboard::EMPTY } else { blockers };
        }
        found & ours
    }

    /// The sliders of both sides that would attack `square` on an empty board.
    #[inline(always)]
    fn sliders_aimed_at(&self, square: Square) -> Bitboard {
        attacks::diagonals(square) & self.diagonal_sliders()
            | attacks::straights(square) & self.straight_sliders()
    }

    #[inline(always)]
    pub(super) fn is_attacked(&self, square: Square, by: Color, occupied: Bitboard) -> bool {
        let attackers = attacks::pawn(!by, square) & self.by_role(Role::Pawn)
            | attacks::knight(square) & self.by_role(Role::Knight)
            | attacks::king(square) & self.by_role(Role::King)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders();
        (attackers & self.by_color(by) & occupied).any()
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        (self.checkers, self.pinned) = self.checks_and_pins(self.side_to_move);
    }

    /// The pieces that check `us`, and those of ours that are pinned.
    #[inline(always)]
    pub(super) fn checks_and_pins(&self, us: Color) -> (Bitboard, Bitboard) {
        let (king, theirs) = (self.king(us), self.by_color(!us));
        let leapers = attacks::pawn(us, king) & self.by_role(Role::Pawn)
            | attacks::knight(king) & self.by_role(Role::Knight);

        let (mut checkers, mut pinned) = (leapers & theirs, Bitboard::EMPTY);
        for slider in self.sliders_aimed_at(king) & theirs {
            let blockers = attacks::between(king, slider) & self.occupied();
            checkers |= if blockers.is_empty() { slider.bit() } else { Bitboard::EMPTY };
            pinned |= if blockers.has_many() { Bitboard::EMPTY } else { blockers };
        }
        (checkers, pinned & !theirs)
    }
}

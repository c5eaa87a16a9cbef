//! Mate in one, where a proof spends most of its time. Only the checks that could also take away
//! every flight are played.

use trebuchet_movegen::{Bitboard, Color, Destinations, Move, Position, Square, attacks};

pub(crate) fn mate_in_one(position: &Position) -> Option<Move> {
    let net = MatingNet::around_the_king(position);
    let moves = position.legal_moves();
    moves.iter().copied().find(|&mv| net.may_close(mv) && position.play(mv).is_checkmate())
}

/// The empty or hostile squares beside a king that are not attacked.
#[inline(always)]
pub(crate) fn flights(position: &Position, color: Color) -> Bitboard {
    attacks::king(position.king(color)) & !position.by_color(color) & !position.attacked_by(!color)
}

struct MatingNet<'a> {
    position: &'a Position,
    king: Square,
    checking_squares: Destinations,
    /// Our pieces that alone stand between the king and one of our sliders.
    screens: Bitboard,
    flights: Bitboard,
}

impl<'a> MatingNet<'a> {
    #[inline(always)]
    fn around_the_king(position: &'a Position) -> Self {
        let us = position.side_to_move();
        Self {
            position,
            king: position.king(!us),
            checking_squares: position.checking_squares(),
            screens: position.discoverers(),
            flights: flights(position, !us),
        }
    }

    /// False only if `mv` cannot be mate.
    #[inline(always)]
    fn may_close(&self, mv: Move) -> bool {
        let is_unusual = mv.is_castle() || mv.is_en_passant() || mv.promotion().is_some();
        if is_unusual || self.screens.contains(mv.from()) {
            return true;
        }
        self.checking_squares.are_reached_by(self.position, mv) && self.may_guard_the_flights(mv)
    }

    /// A flight that the mover does not reach must be guarded by a line that it opens.
    #[inline(always)]
    fn may_guard_the_flights(&self, mv: Move) -> bool {
        let (position, mover) = (self.position, self.position.mover(mv));
        let occupied = position.occupied() ^ self.king.bit() ^ mv.from().bit();
        let left = self.flights & !mv.to().bit() & !attacks::of(mover, mv.to(), occupied);
        let others = position.by_color(mover.color()) & occupied;
        left.first().is_none_or(|flight| (position.attackers(flight, occupied) & others).any())
    }
}

//! What helps and hinders a passed pawn on its way.

use trebuchet_movegen::{Bitboard, Role, Square, attacks};

use super::side::Side;
use super::sink::Sink;
use super::terms::*;
use crate::geometry::{self, ahead, rank_for};

/// The rank from which a passed pawn's path matters.
const FOURTH_RANK: u8 = 3;

impl Side<'_> {
    #[inline(always)]
    pub(super) fn passed_pawns(&self, passed: Bitboard, worth: &mut impl Sink) {
        for pawn in passed & geometry::ranks(self.us, FOURTH_RANK, 6) {
            self.path(pawn, worth);
        }
        if self.position.officers(!self.us).is_empty() {
            let mut runners = passed;
            worth.add_if(
                UNSTOPPABLE.at(0),
                Iterator::any(&mut runners, |pawn| self.outruns_king(pawn)),
            );
        }
    }

    #[inline(always)]
    fn path(&self, pawn: Square, worth: &mut impl Sink) {
        let (position, us) = (self.position, self.us);
        let advance = rank_for(us, pawn) - usize::from(FOURTH_RANK);
        let (stop, path) = (pawn.forward(us), ahead(us, pawn.bit()));
        let behind = attacks::rook(pawn, position.occupied()) & ahead(!us, pawn.bit());
        let is_pushed = (behind & position.pieces(us, Role::Rook)).any();
        let is_chased = (behind & position.pieces(!us, Role::Rook)).any();
        worth.add_if(PASSED_ROOK_BEHIND.at(0), is_pushed);
        worth.add_if(PASSED_ROOK_BEHIND.at(1), is_chased);

        let is_free = !position.occupied().contains(stop);
        let hostile = if is_chased { path } else { self.theirs.all | position.by_color(!us) };
        let is_safe = !hostile.contains(stop) | self.ours.all.contains(stop) | is_pushed;
        worth.add_if(PASSED_BLOCKED.at(advance), !is_free);
        worth.add_if(PASSED_SAFE_STEP.at(advance), is_free & is_safe);
        worth.add_if(PASSED_SAFE_PATH.at(advance), is_free & (path & hostile).is_empty());
    }

    /// The rule of the square, or an escort by our king all the way.
    #[inline(always)]
    fn outruns_king(&self, pawn: Square) -> bool {
        let (position, us) = (self.position, self.us);
        let path = ahead(us, pawn.bit());
        // From its first square a pawn takes a double step.
        let steps = path.len().min(5) + (path & position.by_color(us)).len();
        let chase = position.king(!us).distance(geometry::promotion_square(us, pawn));
        u32::from(chase) > steps + u32::from(position.side_to_move() != us)
            || (path & !self.ours.of(Role::King)).is_empty()
    }
}

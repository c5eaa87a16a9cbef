//! Static exchange evaluation (SEE): what a move wins if both sides keep capturing on its square.

use super::Position;
use crate::{Bitboard, Move, Role, attacks};

impl Position {
    /// SEE: whether the legal move `mv` gains at least `threshold` centipawns, by [`Role::value`],
    /// when each side recaptures with its cheapest piece or stops. Pins are ignored, and so is
    /// a promotion by a recapture.
    #[doc(alias("SEE", "see_ge", "static exchange evaluation"))]
    #[inline(always)]
    pub fn exchange_gains(&self, mv: Move, threshold: i32) -> bool {
        if mv.is_castle() {
            return threshold <= 0;
        }
        let mover = self.mover(mv).role();
        let landed = mv.promotion().unwrap_or(mover);
        let gain = self.victim(mv).map_or(0, Role::value) + landed.value() - mover.value();
        if gain < threshold {
            return false;
        }
        // What the side that has just captured has to spare if it loses the capturing piece.
        let mut surplus = gain.saturating_sub(threshold) - landed.value();
        if surplus >= 0 {
            return true;
        }

        let square = mv.to();
        let mut occupied = self.occupied() & !(mv.from().bit() | mv.victim_square().bit());
        let mut attackers = self.attackers(square, occupied) & occupied;
        let mut leader = self.side_to_move;
        while let Some((role, from)) = self.cheapest(attackers & self.by_color(!leader)) {
            if role == Role::King && (attackers & self.by_color(leader)).any() {
                break;
            }
            leader = !leader;
            surplus = -surplus - 1 - role.value();
            if surplus >= 0 {
                break;
            }
            occupied ^= from;
            attackers |= attacks::bishop(square, occupied) & self.diagonal_sliders()
                | attacks::rook(square, occupied) & self.straight_sliders();
            attackers &= occupied;
        }
        leader == self.side_to_move
    }

    #[inline(always)]
    fn cheapest(&self, pieces: Bitboard) -> Option<(Role, Bitboard)> {
        if pieces.is_empty() {
            return None;
        }
        // Without a branch, which could not be predicted.
        let mut cheapest = Role::King;
        for role in [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn] {
            let is_there = (pieces & self.by_role(role)).any();
            cheapest = std::hint::select_unpredictable(is_there, role, cheapest);
        }
        Some((cheapest, (pieces & self.by_role(cheapest)).first()?.bit()))
    }
}

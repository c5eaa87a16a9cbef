//! What we attack, and what we could attack in one move.

use trebuchet_movegen::{Bitboard, Role, attacks};

use super::side::Side;
use super::sink::Sink;
use super::terms::*;

impl Side<'_> {
    #[inline(always)]
    pub(super) fn threats(&self, worth: &mut impl Sink) {
        let firm = self.theirs.of(Role::Pawn) | self.theirs.twice & !self.ours.twice;
        worth.add_each(CONTESTED.at(0), self.ours.all & self.theirs.all & !firm);
        self.attacks_on_pieces(firm, worth);
        self.pawn_steps(worth);
        self.queen_hunt(firm, worth);
    }

    /// A piece is weak unless it stands on a square that the enemy holds `firm`.
    #[inline(always)]
    fn attacks_on_pieces(&self, firm: Bitboard, worth: &mut impl Sink) {
        let (position, them) = (self.position, !self.us);
        let (pawns, non_pawns) = (position.pieces(them, Role::Pawn), position.officers(them));
        let rooks = position.pieces(them, Role::Rook);
        let queens = position.pieces(them, Role::Queen);
        let minors = non_pawns ^ rooks ^ queens;
        let by_minor = self.ours.of(Role::Knight) | self.ours.of(Role::Bishop);
        let (by_pawn, by_rook) = (self.ours.of(Role::Pawn), self.ours.of(Role::Rook));
        let hanging = self.ours.all & !self.theirs.all;

        worth.add_each(MINOR_THREAT.at(0), by_minor & pawns & !firm);
        worth.add_each(ROOK_THREAT.at(0), by_rook & pawns & !firm);
        worth.add_each(KING_THREAT.at(0), self.ours.of(Role::King) & (pawns | non_pawns) & !firm);
        worth.add_each(HANGING.at(0), hanging & pawns);
        if (self.ours.all & non_pawns).is_empty() {
            return;
        }
        worth.add_each(PAWN_THREAT.at(0), by_pawn & minors);
        worth.add_each(PAWN_THREAT.at(1), by_pawn & rooks);
        worth.add_each(PAWN_THREAT.at(2), by_pawn & queens);
        worth.add_each(MINOR_THREAT.at(1), by_minor & minors);
        worth.add_each(MINOR_THREAT.at(2), by_minor & rooks);
        worth.add_each(MINOR_THREAT.at(3), by_minor & queens);
        worth.add_each(ROOK_THREAT.at(1), by_rook & minors & !firm);
        worth.add_each(ROOK_THREAT.at(2), by_rook & queens);
        worth.add_each(HANGING.at(1), hanging & non_pawns);
    }

    #[inline(always)]
    fn pawn_steps(&self, worth: &mut impl Sink) {
        let (position, us, empty) = (self.position, self.us, !self.position.occupied());
        let single = position.pieces(us, Role::Pawn).forward(us) & empty;
        let double = (single & Bitboard::relative_rank(us, 2)).forward(us) & empty;
        let safe = !self.theirs.of(Role::Pawn) & (self.ours.all | !self.theirs.all);
        let steps = (single | double) & safe;
        worth.add_each(MOBILITY.at(Role::Pawn.index()), steps);
        worth.add_each(PUSH_THREAT.at(0), attacks::pawns(us, steps) & position.officers(!us));
    }

    #[inline(always)]
    fn queen_hunt(&self, firm: Bitboard, worth: &mut impl Sink) {
        let position = self.position;
        let safe = !firm & !position.by_color(self.us);
        for queen in position.pieces(!self.us, Role::Queen) {
            let leaps = attacks::knight(queen) & self.ours.of(Role::Knight);
            let slides = attacks::bishop(queen, position.occupied()) & self.ours.of(Role::Bishop)
                | attacks::rook(queen, position.occupied()) & self.ours.of(Role::Rook);
            worth.add_each(QUEEN_HARASSED.at(0), leaps & safe);
            worth.add_each(QUEEN_HARASSED.at(1), slides & safe & self.ours.twice);
        }
    }
}

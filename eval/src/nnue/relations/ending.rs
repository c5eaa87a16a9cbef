//! What decides endings: passed pawns, and whether a lead in material is enough.

use trebuchet_movegen::{Bitboard, Color, Role, Square};

use super::kinds::{BALANCE, PASSER, PATH, RACE};
use super::{AttackMap, Finder};
use crate::endgames::material::has_opposite_bishops;
use crate::geometry::promotion_square;

impl<F: FnMut(usize)> Finder<'_, F> {
    #[inline(always)]
    pub(super) fn passers(&mut self, us: Color, ours: &AttackMap, theirs: &AttackMap) {
        let position = self.position;
        let pawns = position.pieces(us, Role::Pawn);
        for pawn in position.passed_pawns(us) {
            let (rank, next) = (u32::from(pawn.relative_to(us).rank()) - 1, pawn.forward(us));
            let has = |squares: Bitboard, square: Square| u32::from(squares.contains(square));
            let measurements = [
                rank,
                has(ours.all, pawn),
                has(position.occupied(), next),
                has(theirs.all, next),
                has(ours.all, next),
            ];
            self.note(us, PASSER, measurements);
            let steps = |side: Color, to: Square| u32::from(position.king(side).distance(to));
            self.note(us, RACE, [rank, steps(us, next), steps(!us, next)]);

            let (path, enemies) = (next.bit().fill_forward(us), position.by_color(!us));
            let avoids = |squares: Bitboard| u32::from((path & (squares | enemies)).is_empty());
            let goal = promotion_square(us, pawn);
            // The double step saves one.
            let moves = 6 - rank.max(1);
            let measurements = [
                rank,
                avoids(theirs.all) + avoids(theirs.all & !ours.all),
                u32::from(steps(!us, goal) > moves + u32::from(self.waits(us))),
                self.stoppers(!us),
                has(pawns.beside() | ours.of(Role::Pawn), pawn),
            ];
            self.note(us, PATH, measurements);
        }
    }

    /// From 0 to 4: no non-pawn piece, one minor, one rook, several non-pawn pieces, a queen.
    #[inline(always)]
    fn stoppers(&self, side: Color) -> u32 {
        let has = |role| u32::from(self.position.pieces(side, role).any());
        let non_pawns = self.position.officers(side);
        let by_count = if non_pawns.has_many() { 3 } else { non_pawns.len() + has(Role::Rook) };
        by_count.max(4 * has(Role::Queen))
    }

    #[inline(always)]
    pub(super) fn balance(&mut self) {
        let (position, mover) = (self.position, self.position.side_to_move());
        let lead = (position.non_pawn_material(mover) - position.non_pawn_material(!mover))
            / Role::Pawn.value();
        let leader = if lead < 0 { !mover } else { mover };
        let pawns = |side| position.pieces(side, Role::Pawn).len();
        let measurements = [
            lead.unsigned_abs(),
            (pawns(leader) + 3).saturating_sub(pawns(!leader)),
            (position.officers(mover) | position.officers(!mover)).len().div_ceil(2),
            position.by_role(Role::Pawn).len().div_ceil(4),
            has_opposite_bishops(position).into(),
        ];
        self.note(leader, BALANCE, measurements);
    }
}

//! The danger to one side's king.

use trebuchet_movegen::{Bitboard, Color, Role, attacks};

use super::kinds::{CHECKS, EXPOSURE, SIEGE};
use super::{Reach, Survey};

impl<F: FnMut(usize)> Survey<'_, F> {
    #[inline(always)]
    pub(super) fn siege(&mut self, us: Color, theirs: &Reach) {
        let [pawn, knight, bishop, rook, queen, _] = theirs.by_role;
        let ring = attacks::king(self.position.king(us));
        let besiegers = [knight, bishop, rook, queen].map(|reach| u32::from((reach & ring).any()));
        let besieged = ring & (pawn | knight | bishop | rook | queen);
        self.note(us, SIEGE, [besiegers.into_iter().sum(), besieged.len()]);
    }

    #[inline(always)]
    pub(super) fn checks(&mut self, us: Color, ours: &Reach, theirs: &Reach) {
        let (position, king) = (self.position, self.position.king(us));
        let (ring, open) = (ours.of(Role::King), !position.by_color(!us));
        let diagonal = attacks::bishop(king, position.occupied()) & open;
        let straight = attacks::rook(king, position.occupied()) & open;
        let knight = theirs.of(Role::Knight) & attacks::knight(king) & open;
        let bishop = theirs.of(Role::Bishop) & diagonal;
        let rook = theirs.of(Role::Rook) & straight;
        let queen = theirs.of(Role::Queen) & (diagonal | straight);

        let flights = (ring & !position.by_color(us) & !theirs.all).len();
        let can = |checks: Bitboard| u32::from((checks & !ours.all).any());
        self.note(us, CHECKS, [flights, can(knight), can(bishop), can(rook), can(queen)]);

        // A king or a queen alone cannot take a checker that is covered.
        let weak = theirs.twice & !ours.twice & (ring | ours.of(Role::Queen));
        let (sound, lesser) = (!ours.all | weak, knight | bishop | rook);
        let counts = [lesser & sound, queen & sound, lesser & !sound, queen & sound & ring];
        self.note(us, EXPOSURE, counts.map(Bitboard::len));
    }
}

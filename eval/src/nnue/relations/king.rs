//! The danger to one side's king.

use trebuchet_movegen::{Bitboard, Color, Role, attacks};

use super::kinds::{CHECKS, EXPOSURE, KING_ATTACK};
use super::{AttackMap, Finder};

impl<F: FnMut(usize)> Finder<'_, F> {
    #[inline(always)]
    pub(super) fn king_attack(&mut self, us: Color, theirs: &AttackMap) {
        let [pawn, knight, bishop, rook, queen, _] = theirs.by_role;
        let ring = attacks::king(self.position.king(us));
        let attackers = [knight, bishop, rook, queen].map(|map| u32::from((map & ring).any()));
        let attacked = ring & (pawn | knight | bishop | rook | queen);
        self.note(us, KING_ATTACK, [attackers.into_iter().sum(), attacked.len()]);
    }

    #[inline(always)]
    pub(super) fn checks(&mut self, us: Color, ours: &AttackMap, theirs: &AttackMap) {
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

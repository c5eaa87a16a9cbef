//! The pieces of one side that are attacked, pinned or about to be.

use trebuchet_movegen::{Bitboard, Color, Piece, Role, attacks};

use super::kinds::{CHASE, CONTEST, FORKS, THREAT, X_RAY};
use super::{AttackMap, Finder};

impl<F: FnMut(usize)> Finder<'_, F> {
    #[inline(always)]
    pub(super) fn threats(
        &mut self,
        us: Color,
        ours: &AttackMap,
        theirs: &AttackMap,
        screens: Bitboard,
    ) {
        let (attackers, defenders) = (theirs.cheapest(), ours.cheapest());
        let pieces = self.position.by_color(us) & !self.position.by_role(Role::King);
        for square in pieces & theirs.all {
            let is_in = |squares: Bitboard| u32::from(squares.contains(square));
            let (victim, attacker) = (self.role_on(square), attackers.on(square));
            self.note(us, THREAT, [victim, attacker, is_in(ours.all)]);
            let measurements = [
                victim,
                attacker,
                defenders.on(square),
                is_in(theirs.twice),
                is_in(ours.twice),
                is_in(screens),
            ];
            self.note(us, CONTEST, measurements);
        }
    }

    /// Pins, skewers and discoveries against the king, and against non-pawn pieces that are
    /// undefended or worth more than the slider. Returns the pieces that stand in the way.
    #[inline(always)]
    pub(super) fn x_rays(&mut self, us: Color, ours: &AttackMap, theirs: &AttackMap) -> Bitboard {
        let position = self.position;
        let for_queen = position.king(us).bit() | position.officers(us) & !ours.all;
        let for_rook = for_queen | position.pieces(us, Role::Queen);
        let for_bishop = for_rook | position.pieces(us, Role::Rook);
        self.x_rays_of(Piece::new(!us, Role::Bishop), for_bishop, ours, theirs)
            | self.x_rays_of(Piece::new(!us, Role::Rook), for_rook, ours, theirs)
            | self.x_rays_of(Piece::new(!us, Role::Queen), for_queen, ours, theirs)
    }

    #[inline(always)]
    fn x_rays_of(
        &mut self,
        slider: Piece,
        targets: Bitboard,
        ours: &AttackMap,
        theirs: &AttackMap,
    ) -> Bitboard {
        let (position, us) = (self.position, !slider.color());
        let (occupied, mut screens) = (position.occupied(), Bitboard::EMPTY);
        for from in position.pieces(!us, slider.role()) {
            let near = self.reach[from.index()];
            for target in attacks::of(slider, from, occupied & !near) & !near & targets {
                let screen = attacks::between(from, target) & occupied;
                let is_in = |squares: Bitboard| u32::from((screen & squares).any());
                let measurements = [
                    slider.role() as u32 - Role::Bishop as u32,
                    self.role_on(target) - 1,
                    screen.first().map_or(0, |square| self.role_on(square)),
                    is_in(position.by_color(us)),
                    is_in(theirs.twice),
                    is_in(ours.of(Role::Pawn)),
                ];
                self.note(us, X_RAY, measurements);
                screens |= screen;
            }
        }
        screens
    }

    #[inline(always)]
    pub(super) fn forks(&mut self, us: Color, ours: &AttackMap, theirs: &AttackMap) {
        let position = self.position;
        let (pieces, empty) = (position.by_color(us), !position.occupied());
        let minors = position.by_role(Role::Knight) | position.by_role(Role::Bishop);
        let non_pawns = pieces & !position.by_role(Role::Pawn);

        let (mut hits, mut forks) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for square in non_pawns & !minors {
            forks |= hits & attacks::knight(square);
            hits |= attacks::knight(square);
        }
        let leaps = theirs.of(Role::Knight) & theirs.safe_from(ours) & !position.by_color(!us);

        let steps = position.pieces(!us, Role::Pawn).forward(!us) & empty;
        let double_steps = (steps & Bitboard::relative_rank(!us, 2)).forward(!us) & empty;
        let pushes = (steps | double_steps) & (theirs.all | !ours.all);
        let ahead = non_pawns.forward(us);

        let can = |squares: Bitboard| u32::from(squares.any());
        let measurements = [
            can(leaps & forks),
            can(leaps & hits),
            can(pushes & ahead.east() & ahead.west()),
            can(pushes & ahead.beside()),
            (position.officers(us) & !ours.all).len(),
        ];
        self.note(us, FORKS, measurements);
    }

    #[inline(always)]
    pub(super) fn chases(&mut self, us: Color, ours: &AttackMap, theirs: &AttackMap) {
        let position = self.position;
        let safe = theirs.safe_from(ours) & !position.by_color(!us);
        for queen in position.pieces(us, Role::Queen) {
            let diagonal = attacks::bishop(queen, position.occupied());
            let straight = self.reach[queen.index()] ^ diagonal;
            let can = |role, from: Bitboard| u32::from((theirs.of(role) & from & safe).any());
            let measurements = [
                can(Role::Knight, attacks::knight(queen)),
                can(Role::Bishop, diagonal),
                can(Role::Rook, straight),
                ((diagonal | straight) & !position.by_color(us) & !theirs.all).len() / 2,
            ];
            self.note(us, CHASE, measurements);
        }
    }
}

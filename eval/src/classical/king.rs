//! The danger to a king. Its causes are summed and the sum is squared, since two attackers are
//! far worse than twice one.

use trebuchet_movegen::{Bitboard, Role, attacks};

use super::pair::{CENTIPAWN, Pair};
use super::side::Side;
use super::sink::Sink;
use super::terms::*;
use crate::geometry;

/// A sum of danger `d` costs `max(0, d + DANGER_ONSET)² / (2 × DANGER_ONSET)` centipawns. So
/// at `d = 0`, where tuning starts, a weight of one costs one centipawn.
pub const DANGER_ONSET: i32 = 100;
/// The sum of danger beyond which it costs no more.
pub const MAX_DANGER: i32 = 900;

/// What a sum of danger costs.
#[inline(always)]
pub(super) fn penalty(danger: Pair) -> Pair {
    const ONSET: i32 = DANGER_ONSET * CENTIPAWN;
    let cost = |sum: i32| (sum.clamp(-ONSET, MAX_DANGER * CENTIPAWN) + ONSET).pow(2) / (2 * ONSET);
    Pair::new(cost(danger.middlegame()), cost(danger.endgame()))
}

impl Side<'_> {
    #[inline(always)]
    pub(super) fn king<S: Sink>(&self, worth: &mut S, danger: &mut S) {
        let (position, us) = (self.position, self.us);
        let steps = self.ours.of(Role::King) & !position.by_color(us) & !self.theirs.all;
        worth.add_each(MOBILITY.at(Role::King.index()), steps);
        worth.add_if(MAY_CASTLE.at(0), (position.castling_rooks() & position.by_color(us)).any());
        self.pins(worth);

        let lightly_held = !self.ours.all | self.ours.of(Role::King) | self.ours.of(Role::Queen);
        let weak = self.theirs.all & !self.ours.twice & lightly_held;
        danger.add_once(DANGER.at(0));
        danger.add_if(NO_QUEEN.at(0), position.pieces(!us, Role::Queen).is_empty());
        danger.add_each(ZONE_WEAKNESS.at(0), weak & geometry::king_zone(position.king(us)));
        self.checks(weak, danger);
        self.defences(danger);
    }

    #[inline(always)]
    fn pins(&self, worth: &mut impl Sink) {
        let (position, king) = (self.position, self.position.king(self.us));
        let (enemies, queens) = (position.by_color(!self.us), position.by_role(Role::Queen));
        let aimed = attacks::bishop(king, enemies) & (position.by_role(Role::Bishop) | queens)
            | attacks::rook(king, enemies) & (position.by_role(Role::Rook) | queens);
        for slider in aimed & enemies {
            let shields = attacks::between(king, slider) & position.occupied();
            let is_non_pawn = (shields & position.officers(self.us)).any();
            worth.add_if(PINNED.at(0), is_non_pawn & !shields.has_many());
        }
    }

    #[inline(always)]
    fn checks(&self, weak: Bitboard, danger: &mut impl Sink) {
        let (position, king) = (self.position, self.position.king(self.us));
        let diagonal = attacks::bishop(king, position.occupied());
        let straight = attacks::rook(king, position.occupied());
        let by_knight = attacks::knight(king) & self.theirs.of(Role::Knight);
        let by_bishop = diagonal & self.theirs.of(Role::Bishop);
        let by_rook = straight & self.theirs.of(Role::Rook);
        let by_queen = (diagonal | straight) & self.theirs.of(Role::Queen);

        let open = !position.by_color(!self.us);
        let safe = open & (!self.ours.all | weak & self.theirs.twice);
        danger.add_if(SAFE_CHECK.at(0), (by_knight & safe).any());
        danger.add_if(SAFE_CHECK.at(1), (by_bishop & safe).any());
        danger.add_if(SAFE_CHECK.at(2), (by_rook & safe).any());
        danger.add_if(SAFE_CHECK.at(3), (by_queen & safe & !self.ours.of(Role::Queen)).any());
        danger.add_each(UNSAFE_CHECK.at(0), (by_knight | by_bishop | by_rook) & open & !safe);
    }

    #[inline(always)]
    fn defences(&self, danger: &mut impl Sink) {
        let (us, king) = (self.us, self.position.king(self.us));
        let first_file = [0, 0, 0, 2, 2, 4, 4, 4][usize::from(king.file())];
        let wing = Bitboard(geometry::QUEENSIDE.0 << first_file) & geometry::ranks(us, 0, 4);
        danger.add_each(WING.at(0), wing & self.theirs.all);
        danger.add_each(WING.at(0), wing & self.theirs.twice);
        danger.add_each(WING.at(1), wing & self.ours.all);

        let next_to_king = self.ours.of(Role::King);
        danger.add_if(KNIGHT_GUARD.at(0), (next_to_king & self.ours.of(Role::Knight)).any());

        let row = king.bit() | king.bit().beside();
        let pawns = self.position.pieces(us, Role::Pawn);
        let shielded = pawns | (pawns | pawns.forward(!us)).forward(!us);
        danger.add_each(MISSING_SHIELD.at(0), row & !shielded);
    }
}

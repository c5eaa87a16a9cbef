//! Endings in which an advantage is worth less than it seems.

use trebuchet_movegen::{Bitboard, Color, Position, Role};

use super::geometry::{self, QUEENSIDE};
use super::sink::Sink;
use super::terms::*;

/// The least percentage of an advantage that counts, which leaves the search a direction.
pub const MIN_SHARE: i32 = 4;
/// The greatest percentage of an advantage that counts.
pub const MAX_SHARE: i32 = 150;

/// Reports what changes the share of `leader`'s advantage that counts, from 100 percent.
#[inline(always)]
pub(super) fn survey(position: &Position, leader: Color, passed: Bitboard, sink: &mut impl Sink) {
    let pawns = position.pieces(leader, Role::Pawn);
    let lead = force(position, leader) - force(position, !leader);
    if pawns.is_empty() {
        let has_force = can_force_mate(position, leader);
        sink.add_if(NO_MATING_FORCE.at(0), !has_force);
        sink.add_if(PAWNLESS.at(0), has_force && lead <= Role::Bishop.value());
    } else if has_wrong_corner(position, leader) {
        sink.add_once(WRONG_CORNER.at(0));
    } else if lead < Role::Bishop.value() {
        if pawns.len() as usize <= FEW_PAWNS.columns {
            sink.add_once(FEW_PAWNS.at(pawns.len() as usize - 1));
        }
        let all = position.by_role(Role::Pawn);
        sink.add_if(ONE_WING.at(0), (all & QUEENSIDE).is_empty() | (all & !QUEENSIDE).is_empty());
        if lead == 0 {
            equal_officers(position, leader, passed & pawns, sink);
        }
    }
}

#[inline(always)]
fn equal_officers(position: &Position, leader: Color, passed: Bitboard, sink: &mut impl Sink) {
    let officers = position.officers(leader) | position.officers(!leader);
    let (bishops, rooks) = (position.by_role(Role::Bishop), position.by_role(Role::Rook));
    if has_opposite_bishops(position) {
        sink.add_once(OPPOSITE_BISHOPS.at(usize::from(officers != bishops)));
        if officers == bishops {
            sink.add_each(OPPOSITE_BISHOPS_PASSED.at(0), passed);
        }
    } else if officers == rooks && rooks.len() == 2 {
        let is_close = position.by_color(leader).len() <= position.by_color(!leader).len() + 1;
        sink.add_if(ROOK_ENDING.at(0), is_close);
    }
}

/// Whether each side has one bishop, and the two never meet.
#[inline(always)]
pub(crate) fn has_opposite_bishops(position: &Position) -> bool {
    let bishops = position.by_role(Role::Bishop);
    let one_each = (bishops.len() == 2) & (position.pieces(Color::White, Role::Bishop).len() == 1);
    one_each & geometry::on_both_colours(bishops)
}

/// Whether `leader` can hardly win, whatever it leads by: it has the wrong corner, too little to
/// mate, or on a board without pawns a rook and at most a minor piece to spare.
pub(crate) fn is_lead_hollow(position: &Position, leader: Color) -> bool {
    if position.pieces(leader, Role::Pawn).any() {
        return has_wrong_corner(position, leader);
    }
    let is_rook_held = position.pieces(leader, Role::Rook).any()
        && position.by_role(Role::Pawn).is_empty()
        && position.occupied().len() <= 5
        && force(position, leader) - force(position, !leader) <= Role::Bishop.value();
    is_rook_held || !can_force_mate(position, leader)
}

/// The textbook value of one side's officers.
#[inline(always)]
pub(crate) fn force(position: &Position, color: Color) -> i32 {
    let value = |role: Role| position.pieces(color, role).len() as i32 * role.value();
    value(Role::Knight) + value(Role::Bishop) + value(Role::Rook) + value(Role::Queen)
}

/// Whether one side's officers are enough to mate a bare king by force.
#[inline(always)]
pub(super) fn can_force_mate(position: &Position, color: Color) -> bool {
    let officers = position.officers(color);
    if officers == position.pieces(color, Role::Knight) {
        officers.len() > 2
    } else if officers == position.pieces(color, Role::Bishop) {
        geometry::on_both_colours(officers)
    } else {
        true
    }
}

/// Whether `color` has only pawns on one rook's file and bishops that miss their last square,
/// from which the enemy king cannot be driven.
#[inline(always)]
pub(super) fn has_wrong_corner(position: &Position, color: Color) -> bool {
    let pawns = position.pieces(color, Role::Pawn);
    let Some(pawn) = pawns.first() else { return false };
    let corner = geometry::promotion_square(color, pawn);
    let wrong_bishops = position.pieces(color, Role::Bishop) & !geometry::same_colour(corner);
    position.officers(color) == wrong_bishops
        && geometry::from_edge(pawn.file()) == 0
        && (pawns & !Bitboard::file(pawn.file())).is_empty()
        && position.king(!color).distance(corner) <= 1
}

//! Endings in which an advantage is worth less than it seems.

use trebuchet_movegen::{Bitboard, Color, Position, Role};

use super::sink::Sink;
use super::terms::*;
use crate::endgames::material::{can_force_mate, has_opposite_bishops, has_wrong_corner};
use crate::geometry::QUEENSIDE;

/// The least percentage of an advantage that counts, which leaves the search a direction.
pub const MIN_SHARE: i32 = 4;
/// The greatest percentage of an advantage that counts.
pub const MAX_SHARE: i32 = 150;

/// Reports what changes the share of `leader`'s advantage that counts, from 100 percent.
#[inline(always)]
pub(super) fn survey(position: &Position, leader: Color, passed: Bitboard, sink: &mut impl Sink) {
    let pawns = position.pieces(leader, Role::Pawn);
    let lead = position.non_pawn_material(leader) - position.non_pawn_material(!leader);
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
            equal_pieces(position, leader, passed & pawns, sink);
        }
    }
}

#[inline(always)]
fn equal_pieces(position: &Position, leader: Color, passed: Bitboard, sink: &mut impl Sink) {
    let non_pawns = position.officers(leader) | position.officers(!leader);
    let (bishops, rooks) = (position.by_role(Role::Bishop), position.by_role(Role::Rook));
    if has_opposite_bishops(position) {
        sink.add_once(OPPOSITE_BISHOPS.at(usize::from(non_pawns != bishops)));
        if non_pawns == bishops {
            sink.add_each(OPPOSITE_BISHOPS_PASSED.at(0), passed);
        }
    } else if non_pawns == rooks && rooks.len() == 2 {
        let is_close = position.by_color(leader).len() <= position.by_color(!leader).len() + 1;
        sink.add_if(ROOK_ENDING.at(0), is_close);
    }
}

//! What the material on the board can and cannot achieve.

use trebuchet_movegen::{Bitboard, Color, Position, Role};

use crate::geometry;

/// Whether each side has one bishop, and the two never meet.
#[inline(always)]
pub(crate) fn has_opposite_bishops(position: &Position) -> bool {
    let bishops = position.by_role(Role::Bishop);
    let one_each = (bishops.len() == 2) & (position.pieces(Color::White, Role::Bishop).len() == 1);
    one_each & geometry::on_both_colours(bishops)
}

/// Whether `leader` can hardly win, whatever it leads by: it has the wrong corner, too little to
/// mate, or on a board without pawns a rook and at most a minor piece to spare.
pub(crate) fn is_textbook_draw(position: &Position, leader: Color) -> bool {
    if position.pieces(leader, Role::Pawn).any() {
        return has_wrong_corner(position, leader);
    }
    let is_rook_held = position.pieces(leader, Role::Rook).any()
        && position.by_role(Role::Pawn).is_empty()
        && position.occupied().len() <= 5
        && position.non_pawn_material(leader) - position.non_pawn_material(!leader)
            <= Role::Bishop.value();
    is_rook_held || !can_force_mate(position, leader)
}

/// Whether one side's non-pawn pieces are enough to mate a bare king by force.
#[inline(always)]
pub(crate) fn can_force_mate(position: &Position, color: Color) -> bool {
    let non_pawns = position.officers(color);
    if non_pawns == position.pieces(color, Role::Knight) {
        non_pawns.len() > 2
    } else if non_pawns == position.pieces(color, Role::Bishop) {
        geometry::on_both_colours(non_pawns)
    } else {
        true
    }
}

/// Whether `color` has only pawns on one rook's file and bishops that miss their last square,
/// from which the enemy king cannot be driven.
#[inline(always)]
pub(crate) fn has_wrong_corner(position: &Position, color: Color) -> bool {
    let pawns = position.pieces(color, Role::Pawn);
    let Some(pawn) = pawns.first() else { return false };
    let corner = geometry::promotion_square(color, pawn);
    let wrong_bishops = position.pieces(color, Role::Bishop) & !geometry::same_colour(corner);
    position.officers(color) == wrong_bishops
        && geometry::from_edge(pawn.file()) == 0
        && (pawns & !Bitboard::file(pawn.file())).is_empty()
        && position.king(!color).distance(corner) <= 1
}

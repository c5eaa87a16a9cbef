//! Two knights against pawns. Knights that could only stalemate a bare king can mate one whose
//! pawn still has a move, so one holds the pawn while the other helps to corner the king.

use trebuchet_movegen::{Color, Position, Role};

use super::bare_king::mating_net;
use super::geometry::{from_edge, rank_for};

/// Troitsky's line: from the rook's file inward, the furthest rank, counted from 0 on the pawn's
/// side, on which a pawn that a knight holds is known to lose.
const TROITSKY_LINE: [usize; 4] = [4, 2, 3, 4];
/// The win may take more than fifty moves, so it is worth less than most.
const BLOCKADE: i32 = 120;
/// A mating net this loose is mostly a draw, and counts only enough to give the search a direction.
const LOOSE_NET: i32 = 120;

/// In centipawns for `strong`, if it has only two knights and its opponent only pawns.
pub(crate) fn chances(position: &Position, strong: Color) -> Option<i32> {
    let (knights, pawns) =
        (position.pieces(strong, Role::Knight), position.pieces(!strong, Role::Pawn));
    if knights.len() != 2 || position.occupied() != knights | pawns | position.by_role(Role::King) {
        return None;
    }
    let pawn = pawns.first()?;
    let is_held_in_time = !pawns.has_many()
        && knights.contains(pawn.forward(!strong))
        && rank_for(!strong, pawn) <= TROITSKY_LINE[from_edge(pawn.file())];
    let net = mating_net(position, strong);
    Some((net / 5).max(2 * (net - LOOSE_NET)) + BLOCKADE * i32::from(is_held_in_time))
}

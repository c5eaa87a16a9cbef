//! Two knights against a pawn. Knights that could only stalemate a bare king can mate one whose
//! pawn still has a move, so one holds the pawn while the other helps to corner the king.

use trebuchet_movegen::{Color, Position, Role};

use super::bare_king::mating_net;
use crate::geometry::{from_edge, rank_for};

/// Troitsky's line: from the rook's file inward, the furthest rank, counted from 0 on the pawn's
/// side, on which a pawn that a knight holds is known to lose.
const TROITSKY_LINE: [usize; 4] = [4, 2, 3, 4];
/// The win may take more than fifty moves, so it is worth less than most.
const BLOCKADE: i32 = 120;
/// A loose net is mostly a draw, and counts only enough to give the search a direction.
const LOOSE_NET_DIVISOR: i32 = 5;
/// What a net has beyond this counts double.
const LOOSE_NET: i32 = 120;

/// In centipawns for `strong`, if it has only two knights and its opponent only a pawn.
pub(crate) fn chances(position: &Position, strong: Color) -> Option<i32> {
    let knights = position.pieces(strong, Role::Knight);
    let pawn = position.pieces(!strong, Role::Pawn).first()?;
    if knights.len() != 2 || position.occupied().len() != 5 {
        return None;
    }
    let is_held_in_time = knights.contains(pawn.forward(!strong))
        && rank_for(!strong, pawn) <= TROITSKY_LINE[from_edge(pawn.file())];
    let net = mating_net(position, strong);
    let chase = (net / LOOSE_NET_DIVISOR).max(2 * (net - LOOSE_NET));
    Some(chase + BLOCKADE * i32::from(is_held_in_time))
}

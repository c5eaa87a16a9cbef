//! The order in which a proof tries moves. It decides the cost, and never the result.

use arrayvec::ArrayVec;
use trebuchet_movegen::{MAX_MOVES, Move, MoveList, Position};

use super::last_move::flights;

/// The attacker's moves, those first that leave the fewest replies and flights: checks, mostly.
pub(super) fn attacks(position: &Position) -> MoveList {
    sorted(position, |_, next| {
        let flights = flights(next, next.side_to_move()).len();
        (next.count_moves() + 3 * flights) as i32
    })
}

/// The defender's moves, those first that leave the attacker least to try and the king most room.
pub(super) fn defences(position: &Position, hints: [Option<Move>; 2]) -> MoveList {
    sorted(position, |mv, next| {
        let flights = flights(next, position.side_to_move()).len() as i32;
        let hints = hints.iter().filter(|&&hint| hint == Some(mv)).count() as i32;
        let pawns_won = position.victim(mv).map_or(0, |role| role.value() / 100);
        next.count_moves() as i32 - 2 * (flights + hints) - pawns_won
    })
}

fn sorted(position: &Position, cost: impl Fn(Move, &Position) -> i32) -> MoveList {
    let moves = position.legal_moves();
    let mut costs: ArrayVec<(i32, Move), MAX_MOVES> =
        moves.iter().map(|&mv| (cost(mv, &position.play(mv)), mv)).collect();
    costs.sort_unstable_by_key(|&(cost, mv)| (cost, mv.bits()));
    costs.iter().map(|&(_, mv)| mv).collect()
}

/// The moves that have lately worked, which often work again.
pub(super) struct Killers {
    /// By the squares of the attacker's move, the reply that refuted it.
    replies: Vec<Option<Move>>,
    /// By the plies that are left.
    by_depth: [Option<Move>; 256],
}

impl Killers {
    pub fn new() -> Self {
        Self { replies: vec![None; 64 * 64], by_depth: [None; 256] }
    }

    pub fn reply_to(&mut self, attack: Move) -> &mut Option<Move> {
        &mut self.replies[64 * attack.from().index() + attack.to().index()]
    }

    pub fn with_plies_left(&mut self, plies: u32) -> &mut Option<Move> {
        &mut self.by_depth[usize::from(plies as u8)]
    }
}

//! The order in which a search for mate tries moves. It decides the cost, and never the result.

use arrayvec::ArrayVec;
use trebuchet_movegen::{MAX_MOVES, Move, MoveList, Position, Role};

/// Moves with their costs, which come out cheapest first. Few are usually needed.
#[derive(Default)]
pub(super) struct Queue {
    /// The cost above the move, so that the least is found by comparing words.
    words: ArrayVec<i32, MAX_MOVES>,
}

impl Queue {
    #[inline(always)]
    pub fn push(&mut self, cost: i32, mv: Move) {
        self.words.push(cost << 16 | i32::from(mv.bits()));
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<(i32, Move)> {
        let least = self.words.iter().copied().reduce(i32::min)?;
        self.words.swap_remove(self.words.iter().position(|&word| word == least)?);
        Some((least >> 16, Move::from_bits(least as u16)?))
    }
}

/// The attacker's moves, those first that leave the fewest replies and flights: checks, mostly.
#[inline(always)]
pub(super) fn attacks(position: &Position, is_deep: bool) -> MoveList {
    let mut moves = position.legal_moves();
    if is_deep {
        moves.sort_by_cached_key(|&mv| {
            let next = position.play(mv);
            next.count_moves() + 3 * next.flights(next.side_to_move()).len()
        });
    } else {
        let (checks, mut count) = (position.checking_squares(), 0);
        for index in 0..moves.len() {
            if checks.are_reached_by(position, moves[index]) {
                moves.swap(count, index);
                count += 1;
            }
        }
    }
    moves
}

/// Queues the `defences`, those first that leave the attacker least to try and the king most room.
/// They are only played where the search below `is_deep`. Each gets its `bonus` besides.
#[inline(always)]
pub(super) fn defences(
    queue: &mut Queue,
    position: &Position,
    defences: &[Move],
    is_deep: bool,
    bonus: impl Fn(Move) -> i32,
) {
    let (us, checks) = (position.side_to_move(), position.checking_squares());
    for &mv in defences {
        let gain = 13 * pawns(position.victim(mv)) + 4 * pawns(mv.promotion());
        let merit = if is_deep {
            let next = position.play(mv);
            let own_checks = next.pass().map_or(
                0,
                #[inline(always)]
                |it| it.count_checks().min(3),
            );
            (6 * next.flights(us).len() + 10 * own_checks) as i32 - 4 * next.count_moves() as i32
        } else {
            100 * i32::from(checks.are_reached_by(position, mv))
                + 20 * i32::from(mv.from() == position.king(us))
                + 10 * i32::from(mv.is_capture())
        };
        queue.push(-(gain + merit + bonus(mv)), mv);
    }
}

/// The same for a long proof, by how many positions the attacker would have to try in two moves.
#[inline(always)]
pub(super) fn defences_by_lookahead(
    queue: &mut Queue,
    position: &Position,
    defences: &[Move],
    bonus: impl Fn(Move) -> i32,
) {
    let us = position.side_to_move();
    // What the defender's best check leaves.
    let least_choice = |position: &Position| {
        let mut least = position.count_moves_of(!us);
        position.for_each_check(|mv| least = least.min(position.play(mv).count_moves()));
        least + 2
    };
    for &mv in defences {
        let next = position.play(mv);
        let (tries, mobility) = match next.pass() {
            Some(passed) => {
                let (moves, checks) = (next.count_moves(), next.count_checks());
                ((moves - checks) * least_choice(&passed) + checks * moves, moves)
            }
            None => next
                .legal_moves()
                .iter()
                .map(|&mv| next.play(mv))
                .fold((0, 0), |(tries, most), it| {
                    (tries + least_choice(&it), it.count_moves_of(!us).max(most))
                }),
        };
        // In eighths of a doubling.
        let eighths = |count: u32| u128::from(count.min(60_000) + 1).pow(8).ilog2();
        let cost = 7 * (2 * eighths(tries) + eighths(mobility)) / 4;
        let gain = 6 * pawns(position.victim(mv))
            + 3 * pawns(mv.promotion())
            + 3 * next.flights(us).len() as i32;
        queue.push(cost as i32 - gain - bonus(mv), mv);
    }
}

/// An index below 64 × 64.
#[inline(always)]
pub(super) fn squares(mv: Move) -> usize {
    64 * mv.from().index() + mv.to().index()
}

#[inline(always)]
fn pawns(role: Option<Role>) -> i32 {
    role.map_or(0, |role| role.value() / 100)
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

    #[inline(always)]
    pub fn reply_to(&mut self, attack: Move) -> &mut Option<Move> {
        &mut self.replies[squares(attack)]
    }

    #[inline(always)]
    pub fn with_plies_left(&mut self, plies: u32) -> &mut Option<Move> {
        &mut self.by_depth[usize::from(plies as u8)]
    }
}

//! Plays a pawn ending out against every defence, until the race for a queen is decided.
//!
//! Pawns that face each other away from both kings are still a game of their own, in which the
//! winner has an answer to every move. They are frozen here, which keeps the search small.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use trebuchet_movegen::{Bitboard, Color, Move, MoveList, Position, Role, attacks};

use super::race;

/// The most moves that the winner is given, in all and once there is a queen.
pub(super) const LONGEST_WIN: u8 = 26;
const MOVES_WITH_A_QUEEN: u8 = 9;
/// An exchange of queens starts a new pawn ending, with this many moves for it.
const MOVES_AFTER_AN_EXCHANGE: u8 = 10;
/// A queen has many quiet moves and needs few, so each counts as several.
const QUIET_QUEEN_COST: u8 = 3;
/// The moves after this many, in order of promise, count double.
const LIKELY_MOVES: usize = 2;

/// The entry of a position that is won.
const WON: u8 = u8::MAX;

pub(super) struct Prover {
    /// For a position with the winner to move: in how many moves no win was found, or [`WON`].
    known: FxHashMap<(u64, Bitboard), u8>,
    active: Bitboard,
    /// How much work it has done.
    pub(super) nodes: usize,
    pub(super) nodes_per_question: usize,
    last_node: usize,
}

struct Attempt {
    mv: Move,
    moves_left: u8,
    /// Lower is more promising.
    rank: i32,
}

impl Prover {
    pub(super) fn new(nodes_per_question: usize) -> Self {
        let known = FxHashMap::default();
        Self { known, active: Bitboard::EMPTY, nodes: 0, nodes_per_question, last_node: 0 }
    }

    /// Whether `mv` can be shown to lose. The pawns in `active` are never frozen.
    pub(super) fn loses(&mut self, position: &Position, mv: Move, active: Bitboard) -> bool {
        (self.active, self.last_node) = (active, self.nodes + self.nodes_per_question);
        let next = position.play(mv);
        race::is_won(&next) || (2..=LONGEST_WIN).step_by(2).any(|moves| self.attack(&next, moves))
    }

    fn attack(&mut self, position: &Position, moves: u8) -> bool {
        let has_queen = position.officers(position.side_to_move()).any();
        let moves = if has_queen { moves.min(MOVES_WITH_A_QUEEN) } else { moves };
        match self.entry(position) {
            WON => return true,
            tried if tried >= moves || self.nodes >= self.last_node => return false,
            _ => self.nodes += 1,
        }
        let mut attempts = Vec::with_capacity(16);
        attempts.extend(self.moves(position).iter().filter_map(|&mv| attempt(position, mv, moves)));
        attempts.sort_by_key(|attempt| attempt.rank);
        let won = attempts.iter().enumerate().any(|(index, attempt)| {
            let surcharge = u8::from(!has_queen && index >= LIKELY_MOVES);
            self.defend(&position.play(attempt.mv), attempt.moves_left.saturating_sub(surcharge))
        });
        if won || self.nodes < self.last_node {
            self.known.insert((position.key(), self.active), if won { WON } else { moves });
        }
        won
    }

    /// Whether every move loses. The most stubborn are tried first.
    fn defend(&mut self, position: &Position, moves: u8) -> bool {
        let defender = position.side_to_move();
        let defences = self.moves(position);
        if defences.is_empty() {
            return position.in_check();
        }
        let mut open = Vec::with_capacity(defences.len());
        for &mv in &defences {
            let next = position.play(mv);
            let is_pointless = match mv.promotion() {
                None | Some(Role::Queen) => false,
                Some(role) => role != Role::Knight || !next.in_check(),
            };
            if is_pointless || race::is_won(&next) {
                continue;
            }
            match self.entry(&next) {
                WON => {}
                tried if tried >= moves => return false,
                tried => {
                    let count = |side: Color| i32::from(race::moves_to_queen(&next, side));
                    open.push((
                        (position.victim(mv), tried, 2 * count(!defender) - count(defender)),
                        mv,
                    ));
                }
            }
        }
        open.sort_by_key(|&(stubbornness, _)| Reverse(stubbornness));
        open.iter().all(|&(_, mv)| self.attack(&position.play(mv), moves))
    }

    fn entry(&self, position: &Position) -> u8 {
        self.known.get(&(position.key(), self.active)).copied().unwrap_or(0)
    }

    /// The legal moves, without the steps of frozen pawns unless there is nothing else.
    fn moves(&self, position: &Position) -> MoveList {
        let side = position.side_to_move();
        let near_kings = attacks::king(position.king(side)) | attacks::king(position.king(!side));
        let opposed = position.pieces(!side, Role::Pawn).fill_forward(!side);
        let frozen = position.pieces(side, Role::Pawn)
            & opposed
            & !(self.active | near_kings | near_kings.forward(!side));
        let is_active = |mv: &Move| mv.is_capture() || !frozen.contains(mv.from());
        let mut moves = position.legal_moves();
        if !position.in_check() && moves.iter().any(is_active) {
            moves.retain(|mv| is_active(mv));
        }
        moves
    }
}

/// `mv` as a try for the winner, unless it cannot lead to a win in `moves`.
fn attempt(position: &Position, mv: Move, moves: u8) -> Option<Attempt> {
    let side = position.side_to_move();
    let next = position.play(mv);
    let is_forcing = mv.is_noisy() || next.in_check() || position.in_check();
    // Against a queen, the only hope is to win or exchange her by force.
    let is_hopeless = next.officers(!side).any() && !(is_forcing && next.officers(side).any());
    if is_hopeless || mv.promotion().is_some_and(|role| role != Role::Queen) {
        return None;
    }
    let victim = position.victim(mv);
    let moves =
        if victim == Some(Role::Queen) { moves.max(MOVES_AFTER_AN_EXCHANGE) } else { moves };
    let cost = if is_forcing || position.officers(side).is_empty() { 1 } else { QUIET_QUEEN_COST };
    let needed = race::moves_to_queen(&next, side).saturating_add(cost);
    let gain = victim.map_or(0, |role| 3 + role.value() / Role::Pawn.value());
    (needed <= moves).then(|| Attempt {
        mv,
        moves_left: moves - cost,
        rank: i32::from(needed) - gain,
    })
}

//! Settling a win whose rounded distance ends just at the fifty-move limit.
//!
//! Most tables store distances in whole moves, so such a win may be one ply too slow. Following
//! best play to the capture, pawn move or mate tells which.

use std::collections::HashMap;

use shakmaty_syzygy::Wdl;
use trebuchet_movegen::Position;

use super::files::Files;

/// Signed, as the tables' distances are.
pub(super) const FIFTY_MOVES: i32 = Position::FIFTY_MOVES as i32;
/// Limits on look-ups. A move in play cannot wait as long as a proof.
const PROBES_IN_PLAY: u32 = 300;
const PROBES_FOR_A_PROOF: u32 = 300_000;

pub(super) struct Unrounding<'a> {
    files: &'a Files,
    /// By key and count of quiet plies.
    known: HashMap<(u64, u8), bool>,
    probes_left: u32,
}

impl<'a> Unrounding<'a> {
    pub fn new(files: &'a Files) -> Self {
        let is_for_proof = files.catalogue.is_for_proof();
        let probes_left = if is_for_proof { PROBES_FOR_A_PROOF } else { PROBES_IN_PLAY };
        Self { files, known: HashMap::new(), probes_left }
    }

    /// Whether the side that is winning wins within the rule. `None` if that takes too long to
    /// tell.
    pub fn is_in_time(&mut self, position: &Position) -> Option<bool> {
        let is_winner_to_move = self.files.dtz(position)?.is_positive();
        self.wins(position, is_winner_to_move)
    }

    fn wins(&mut self, position: &Position, is_winner_to_move: bool) -> Option<bool> {
        let clock = position.halfmove_clock();
        if position.is_checkmate() || i32::from(clock) >= FIFTY_MOVES {
            return Some(position.is_checkmate() && !is_winner_to_move);
        }
        if let Some(&wins) = self.known.get(&(position.key(), clock)) {
            return Some(wins);
        }
        self.probes_left = self.probes_left.checked_sub(1)?;
        let wins = if clock == 0 {
            self.files.wdl(position)? == if is_winner_to_move { Wdl::Win } else { Wdl::Loss }
        } else {
            let dtz = self.files.dtz(position)?;
            let distance = dtz.ignore_rounding().0 * if is_winner_to_move { 1 } else { -1 };
            let count = i32::from(clock) + distance;
            let is_certain = count < FIFTY_MOVES || dtz.precise().is_some();
            distance > 0
                && count <= FIFTY_MOVES
                && (is_certain || self.follow(position, is_winner_to_move)?)
        };
        self.known.insert((position.key(), clock), wins);
        Some(wins)
    }

    /// The winner needs one move that is in time, and the loser one that makes it too late.
    fn follow(&mut self, position: &Position, is_winner_to_move: bool) -> Option<bool> {
        for mv in position.legal_moves() {
            if self.wins(&position.play(mv), !is_winner_to_move)? == is_winner_to_move {
                return Some(is_winner_to_move);
            }
        }
        Some(!is_winner_to_move)
    }
}

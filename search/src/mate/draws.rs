//! Repetitions and the fifty-move rule in a mate proof, and table keys that allow for them.

use std::ops::Not;

use trebuchet_movegen::{Color, Game, Position};

/// Whose turn it is in a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Attacker,
    Defender,
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Attacker { Self::Defender } else { Self::Attacker }
    }
}

pub(super) struct Draws {
    /// The positions that have stood twice in the game. A mate gets nearer with each move and never
    /// repeats one of its own, so these are the only repetitions that matter.
    stood_twice: Vec<u64>,
    /// Tells findings under these repetitions from all others.
    salt: u64,
    /// The side to move at the root.
    mover: Color,
}

impl Draws {
    pub fn new(game: &Game) -> Self {
        let mut keys = [game.earlier_keys(), &[game.position().key()]].concat();
        keys.sort_unstable();
        let repeats = keys.chunk_by(u64::eq).filter(|repeats| repeats.len() > 1);
        let stood_twice: Vec<u64> = repeats.map(|repeats| repeats[0]).collect();
        let salt =
            stood_twice.iter().fold(0, |salt: u64, key| (salt ^ key).wrapping_mul(crate::SCATTER));
        Self { stood_twice, salt, mover: game.position().side_to_move() }
    }

    /// Whether `position`, which is not checkmate, is a draw.
    #[inline(always)]
    pub fn include(&self, position: &Position) -> bool {
        position.halfmove_clock() >= Position::FIFTY_MOVES
            || self.stood_twice.contains(&position.key())
    }

    /// The key of what the finder knows of a position, with the root's mover as attacker.
    #[inline(always)]
    pub fn finders_key(&self, position_key: u64) -> u64 {
        position_key ^ self.salt ^ (!(self.mover.index() as u64)).wrapping_mul(crate::SCATTER)
    }

    /// The key of the question whether `position` is mate within `moves`. The fifty-move count is
    /// part of it only where it could run out.
    #[inline(always)]
    pub fn key(&self, position: &Position, mover: Side, moves: u32) -> u64 {
        let clock = u32::from(position.halfmove_clock());
        let urgency = if clock + 2 * moves > Position::FIFTY_MOVES.into() { clock + 1 } else { 0 };
        let question = u64::from(2 * urgency + mover as u32 + 1);
        position.key() ^ self.salt ^ question.wrapping_mul(crate::SCATTER)
    }
}

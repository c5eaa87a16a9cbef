//! Self-play games, and the file format that stores them.
//!
//! A file is a series of records that each carry a magic number, a version and a checksum. So
//! files can be joined with `cat`, and damage costs only the records that it touches.

mod format;
mod reader;
#[cfg(test)]
pub(crate) mod tests;
mod writer;

use std::io;
use std::path::PathBuf;

use trebuchet_movegen::notation::pgn::GameResult;
use trebuchet_movegen::{Color, Move, Position};

pub use reader::GameReader;
pub(crate) use reader::{chained, read_stretch};
pub use writer::GameWriter;

/// This many plies always fit a record.
pub const MAX_PLIES: usize = 16_000;
/// Scores beyond this are mates, whose distance says nothing that an evaluator could learn.
const LARGEST_USABLE_SCORE: i16 = 10_000;

/// One game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord {
    /// The seed of the run that played it, or a hash of the moves if it was imported.
    pub seed: u64,
    /// Its number in that run.
    pub index: u32,
    /// The position after the random opening.
    pub start: Position,
    /// The moves from there, all legal.
    pub plies: Vec<Ply>,
    /// How it ended. Self-play leaves many games unfinished.
    pub result: GameResult,
}

/// A move that the search chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    /// The move.
    pub mv: Move,
    /// The search's score for the side that played it, in centipawns.
    pub score: i16,
}

impl Ply {
    pub(crate) fn is_usable_in(self, position: &Position) -> bool {
        let is_estimate = self.score.saturating_abs() <= LARGEST_USABLE_SCORE;
        !position.in_check() && !self.mv.is_noisy() && is_estimate
    }
}

/// A quiet position with its score.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The position.
    pub position: Position,
    /// The search's score for the side to move, in centipawns.
    pub score: i16,
}

/// What `color` takes from a game that was finished: 0, ½ or 1.
pub(crate) fn points(result: GameResult, color: Color) -> Option<f32> {
    match result {
        GameResult::Win(winner) => Some(f32::from(winner == color)),
        GameResult::Draw => Some(0.5),
        GameResult::Unknown => None,
    }
}

impl GameRecord {
    /// Every move with the position in which it was played.
    pub fn replay(&self) -> impl Iterator<Item = (Position, Ply)> {
        self.plies.iter().scan(self.start, |position, &ply| {
            Some((std::mem::replace(position, position.play(ply.mv)), ply))
        })
    }

    /// The positions that an evaluator can learn from: no check, no capture due, no mate in sight.
    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        self.replay()
            .filter(|(position, ply)| ply.is_usable_in(position))
            .map(|(position, ply)| Sample { position, score: ply.score })
    }

    /// Whether the game is among the one in `ratio` that training sets aside. The answer never
    /// changes, so a warm start has not seen those games either.
    pub fn is_held_out(&self, ratio: u32) -> bool {
        self.index.is_multiple_of(ratio)
    }
}

/// Why games cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DataError {
    /// The system refused.
    #[error("{path}: {cause}")]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
    /// The file holds something else.
    #[error("{0}: not a file of Trebuchet's games")]
    Foreign(PathBuf),
    /// Another process is writing the file.
    #[error("{0}: another run is writing this file")]
    Busy(PathBuf),
    /// Training reads its games again in every epoch, which a pipe does not allow.
    #[error("{0}: training reads its games many times, so they must be in a plain file")]
    NotAFile(PathBuf),
    /// The file no longer holds the games that training began with.
    #[error("{0}: the games have changed since training began")]
    Changed(PathBuf),
    /// A thread to play games could not be started.
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    /// One record is unusable. Reading goes on with the next.
    #[error("{path}: the game at byte {offset} {fault}")]
    Record {
        /// The file.
        path: PathBuf,
        /// Where the record starts.
        offset: u64,
        /// What is wrong with it.
        fault: Fault,
    },
}

/// What is wrong with a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The file ends inside it.
    #[error("is cut short")]
    Truncated,
    /// Its magic number or checksum is wrong.
    #[error("is damaged")]
    Damaged,
    /// It is whole, but is no game of chess.
    #[error("breaks the rules of chess")]
    Illegal,
    /// A later release wrote it.
    #[error("has format version {0}, which needs a newer Trebuchet")]
    Version(u8),
}

impl DataError {
    fn io(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.into(), cause }
    }
}

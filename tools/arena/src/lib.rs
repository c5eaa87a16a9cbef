//! Matches between UCI programs, with Elo, SPRT and SPSA.
//!
//! ```no_run
//! use std::sync::atomic::AtomicBool;
//! use trebuchet_arena::{Match, Pace, Player, client::Program};
//!
//! let player = |network| {
//!     Player::new(Program::new("trebuchet").option("EvalFile", network), Pace::nodes(5000))
//! };
//! let mut tournament = Match::new(vec![player("new.net"), player("old.net")], 400);
//! tournament.conditions.concurrency = 2;
//! let standing = tournament.run(&AtomicBool::new(false), |_game, _standing| {})?;
//! println!("{}", standing.players[0].results.pentanomial.elo());
//! # Ok::<(), trebuchet_arena::ArenaError>(())
//! ```

mod openings;
mod play;
pub mod rating;
pub mod spsa;
mod standing;
pub mod stats;
mod tournament;

use std::io;
use std::path::{Path, PathBuf};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use trebuchet_movegen::notation::text::ReadError;

pub use openings::{BookOptions, Openings};
pub use play::{
    Adjudication, Conditions, DrawRule, GameRecord, Pace, Player, TimeControl, WinRule,
};
pub use standing::{Forfeit, Pairing, PlayerStanding, Results, SprtStanding, Standing};
pub use tournament::Match;
pub use trebuchet_client as client;

/// Why games cannot begin or go on. A program that fails in a game only forfeits that game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ArenaError {
    /// The settings make no sense.
    #[error("{0}")]
    Settings(String),
    /// A program cannot be set up.
    #[error("{} {cause}", command.display())]
    Program {
        /// Its command.
        command: PathBuf,
        /// What went wrong.
        cause: client::ClientError,
    },
    /// A book cannot be read.
    #[error(transparent)]
    Book(#[from] ReadError),
    /// A file cannot be used.
    #[error("{}: {cause}", path.display())]
    File {
        /// Its path.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
    /// A file may not be written, or cannot be.
    #[error(transparent)]
    Output(io::Error),
    /// The system has no more threads to give.
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

impl ArenaError {
    fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}

/// One of many independent streams from a seed, the same on every machine.
fn seeded(seed: u64, stream: u64) -> Xoshiro256PlusPlus {
    let base = rand::Rng::next_u64(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    Xoshiro256PlusPlus::seed_from_u64(base ^ stream)
}

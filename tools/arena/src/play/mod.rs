//! Playing games: the players, their clocks, the referee and the pool of threads.

mod adjudication;
mod clock;
mod pgn;
mod player;
mod pool;
mod record;
mod referee;
mod resume;
mod worker;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use adjudication::{Adjudication, DrawRule, WinRule};
pub use clock::{Pace, TimeControl};
pub use player::Player;
pub(crate) use pool::{GamePool, Scheduler};
pub use record::GameRecord;
pub(crate) use record::{Fault, OpenPairs, ScheduledGame};
pub(crate) use resume::{finished_games, match_id};

use crate::Openings;
use trebuchet_client::{Client, ClientError};

/// How games are played, whoever plays them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conditions {
    /// Where games start, and whether they are Chess960.
    pub openings: Openings,
    /// When a game ends early. By default it never does.
    pub adjudication: Adjudication,
    /// How many games are played at once.
    pub concurrency: usize,
    /// How far a clock may fall below zero, or a fixed time be overrun.
    pub margin: Duration,
    /// A file to which each game is added as it ends. A match resumes from the games of its own
    /// that the file already holds.
    pub pgn: Option<PathBuf>,
}

impl Conditions {
    fn start<'a>(&self, player: &Player, halt: &'a AtomicBool) -> Result<Client<'a>, ClientError> {
        let mut client = Client::start_batched(&player.program, halt)?;
        if self.openings.is_chess960() {
            client.set_chess960(true)?;
        }
        Ok(client)
    }
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            openings: Openings::generated(1),
            adjudication: Adjudication::default(),
            concurrency: 1,
            margin: Duration::from_millis(100),
            pgn: None,
        }
    }
}

//! Games at several tables at once.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Scope};
use std::time::Duration;

use crossbeam::channel::{self, RecvTimeoutError};

use super::pgn::PgnFile;
use super::player::distinct_names;
use super::table::Table;
use super::{Conditions, Fixture, GameRecord, Player};
use crate::ArenaError;
use crate::client::{Client, ClientError};

const MAX_CONCURRENCY: usize = 1024;
const INTERRUPT_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Decides which games are played, and takes their results.
pub(crate) trait Director {
    fn next_fixture(&mut self) -> Option<Fixture>;

    /// A break abandons the games in progress.
    fn record(&mut self, game: &GameRecord) -> Result<ControlFlow<()>, ArenaError>;
}

pub(crate) struct Hall<'a> {
    pub(super) players: &'a [Player],
    pub(super) conditions: &'a Conditions,
    pub(crate) names: Vec<String>,
    interrupt: &'a AtomicBool,
}

impl<'a> Hall<'a> {
    /// Starts each program once and has it pass `inspect`, so that a wrong path or option is an
    /// error now and not a string of forfeits.
    pub(crate) fn open(
        players: &'a [Player],
        conditions: &'a Conditions,
        interrupt: &'a AtomicBool,
        inspect: impl Fn(&mut Client) -> Result<(), ClientError>,
    ) -> Result<Self, ArenaError> {
        if !(1..=MAX_CONCURRENCY).contains(&conditions.concurrency) {
            let rule = format!("the concurrency must be from 1 to {MAX_CONCURRENCY}");
            return Err(ArenaError::Settings(rule));
        }
        if !players.iter().all(|player| player.pace.is_limited()) {
            let rule = "every player needs a limit on time, nodes or depth, and none may be zero";
            return Err(ArenaError::Settings(rule.into()));
        }
        let introduce = |player: &Player| {
            let mut client = conditions.start(player, interrupt)?;
            inspect(&mut client)?;
            Ok(player.name.clone().unwrap_or_else(|| client.name().into()))
        };
        let names = players.iter().map(|player| introduce(player).map_err(|why| player.error(why)));
        let names = distinct_names(players, &names.collect::<Result<Vec<_>, _>>()?);
        Ok(Self { players, conditions, names, interrupt })
    }

    /// Plays until the director has no more games or breaks, or the interrupt is raised.
    pub(crate) fn run(&self, director: &mut impl Director) -> Result<(), ArenaError> {
        let halt = AtomicBool::new(false);
        thread::scope(|scope| {
            let flow = self.direct(scope, &halt, director);
            // After the last game the programs get the time to quit by themselves.
            if !matches!(flow, Ok(ControlFlow::Continue(()))) {
                halt.store(true, Ordering::Relaxed);
            }
            flow.map(drop)
        })
    }

    fn direct<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        halt: &'scope AtomicBool,
        director: &mut impl Director,
    ) -> Result<ControlFlow<()>, ArenaError> {
        let mut pgn = self.conditions.pgn.as_deref().map(PgnFile::open).transpose()?;
        let (send_fixture, fixtures) = channel::unbounded();
        let (send_game, games) = channel::unbounded();
        let mut in_progress = 0;
        for first in (0..self.conditions.concurrency).map_while(|_| director.next_fixture()) {
            let (fixtures, send_game) = (fixtures.clone(), send_game.clone());
            let serve = move || {
                let mut table = Table::new(self, halt);
                let mut fixtures = std::iter::once(first).chain(fixtures);
                fixtures.try_for_each(|fixture| send_game.send(table.play(fixture)).ok())
            };
            thread::Builder::new().spawn_scoped(scope, serve).map_err(ArenaError::Thread)?;
            in_progress += 1;
        }
        drop(send_game);
        while in_progress > 0 {
            let received = games.recv_timeout(INTERRUPT_CHECK_INTERVAL);
            let interrupted = self.interrupt.load(Ordering::Relaxed);
            let game = match received {
                Ok(game) => game?,
                Err(RecvTimeoutError::Timeout) if !interrupted => continue,
                Err(_) => return Ok(ControlFlow::Break(())),
            };
            in_progress -= 1;
            // The signal that interrupts us may have reached the programs too.
            if interrupted && game.is_forfeit() {
                continue;
            }
            if let Some(pgn) = &mut pgn {
                pgn.append(&game, self)?;
            }
            if director.record(&game)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            if !interrupted && let Some(fixture) = director.next_fixture() {
                in_progress += usize::from(send_fixture.send(fixture).is_ok());
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

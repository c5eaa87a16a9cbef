//! Plays several games at once, each on a thread of its own.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Scope};
use std::time::Duration;

use crossbeam::channel::{self, RecvTimeoutError};
use trebuchet_output::{Kind, Output};

use super::pgn::PgnFile;
use super::player::distinct_names;
use super::worker::GameWorker;
use super::{Conditions, GameRecord, Player, ScheduledGame};
use crate::ArenaError;
use trebuchet_client::{Client, ClientError};

const MAX_CONCURRENCY: usize = 1024;
const INTERRUPT_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// Decides which games are played, and takes their results.
pub(crate) trait Scheduler {
    fn next_game(&mut self) -> Option<ScheduledGame>;

    /// A break abandons the games in progress.
    fn record(&mut self, game: &GameRecord) -> Result<ControlFlow<()>, ArenaError>;
}

pub(crate) struct GamePool<'a> {
    pub(super) players: &'a [Player],
    pub(super) conditions: &'a Conditions,
    pub(crate) names: Vec<String>,
    /// Written into each game, if the games can be resumed.
    pub(crate) match_id: Option<String>,
    pgn: Option<Output>,
    interrupt: &'a AtomicBool,
}

impl<'a> GamePool<'a> {
    /// Starts each program once and has it pass `check`, so that a wrong path or option is an
    /// error now and not a forfeit in every game.
    pub(crate) fn open(
        players: &'a [Player],
        conditions: &'a Conditions,
        interrupt: &'a AtomicBool,
        check: impl Fn(&mut Client) -> Result<(), ClientError>,
    ) -> Result<Self, ArenaError> {
        if !(1..=MAX_CONCURRENCY).contains(&conditions.concurrency) {
            let rule = format!("the concurrency must be from 1 to {MAX_CONCURRENCY}");
            return Err(ArenaError::Settings(rule));
        }
        if !players.iter().all(|player| player.pace.is_limited()) {
            let rule = "every player needs a limit on time, nodes or depth, and none may be zero";
            return Err(ArenaError::Settings(rule.into()));
        }
        let pgn = conditions.pgn.as_ref().map(|path| Output::claim(path, Kind::MatchGames));
        let pgn = pgn.transpose().map_err(ArenaError::Output)?;
        let find_name = |player: &Player| {
            let mut client = conditions.start(player, interrupt)?;
            check(&mut client)?;
            Ok(player.name.clone().unwrap_or_else(|| client.name().into()))
        };
        let names = players.iter().map(|player| find_name(player).map_err(|why| player.error(why)));
        let names = distinct_names(players, &names.collect::<Result<Vec<_>, _>>()?);
        Ok(Self { players, conditions, names, match_id: None, pgn, interrupt })
    }

    /// Plays until the scheduler has no more games or breaks, or the interrupt is raised.
    pub(crate) fn run(&self, scheduler: &mut impl Scheduler) -> Result<(), ArenaError> {
        let halt = AtomicBool::new(false);
        thread::scope(|scope| {
            let flow = self.dispatch(scope, &halt, scheduler);
            // After the last game the programs get the time to quit by themselves.
            if !matches!(flow, Ok(ControlFlow::Continue(()))) {
                halt.store(true, Ordering::Relaxed);
            }
            flow.map(drop)
        })
    }

    fn dispatch<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        halt: &'scope AtomicBool,
        scheduler: &mut impl Scheduler,
    ) -> Result<ControlFlow<()>, ArenaError> {
        let mut pgn = self.pgn.as_ref().map(PgnFile::open).transpose()?;
        let (send_scheduled, queue) = channel::unbounded();
        let (send_game, games) = channel::unbounded();
        let mut in_progress = 0;
        for first in (0..self.conditions.concurrency).map_while(|_| scheduler.next_game()) {
            let (queue, send_game) = (queue.clone(), send_game.clone());
            let serve = move || {
                let mut worker = GameWorker::new(self, halt);
                let mut queue = std::iter::once(first).chain(queue);
                queue.try_for_each(|scheduled| send_game.send(worker.play(scheduled)).ok())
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
            if scheduler.record(&game)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
            if !interrupted && let Some(scheduled) = scheduler.next_game() {
                in_progress += usize::from(send_scheduled.send(scheduled).is_ok());
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

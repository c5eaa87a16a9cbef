//! Plays one game at a time, and keeps the programs running between games.

use std::sync::atomic::AtomicBool;

use trebuchet_movegen::Color;

use super::record::{GameRecord, ScheduledGame, Termination};
use super::referee::{GameError, Referee};
use super::{GamePool, Player};
use crate::ArenaError;
use trebuchet_client::{Client, ClientError};

/// An idle program saves a restart but holds its memory, which adds up with many players.
const MAX_IDLE_PROGRAMS: usize = 4;

pub(super) struct GameWorker<'a> {
    pool: &'a GamePool<'a>,
    halt: &'a AtomicBool,
    /// Programs by their player, the one that has waited longest first.
    idle: Vec<(usize, Client<'a>)>,
}

impl<'a> GameWorker<'a> {
    pub(super) fn new(pool: &'a GamePool<'a>, halt: &'a AtomicBool) -> Self {
        Self { pool, halt, idle: Vec::new() }
    }

    pub(super) fn play(&mut self, scheduled: ScheduledGame) -> Result<GameRecord, ArenaError> {
        let players: [&Player; 2] = scheduled.players.map(|player| &self.pool.players[player]);
        let mut referee = Referee::new(players, &scheduled.opening, self.pool.conditions);
        let termination = match self.prepare_and_play(&scheduled, &mut referee) {
            Ok(termination) => termination,
            Err((side, GameError::Fatal(cause))) => return Err(players[side.index()].error(cause)),
            Err((side, GameError::Fault(fault))) => {
                // Whatever state it is in, its next game gets a new process.
                self.idle.retain(|(player, _)| *player != scheduled.players[side.index()]);
                referee.penalty(side, fault)
            }
        };
        self.idle.drain(..self.idle.len().saturating_sub(MAX_IDLE_PROGRAMS));
        let names = scheduled.players.map(|player| self.pool.names[player].clone());
        Ok(GameRecord { scheduled, names, moves: referee.played, termination })
    }

    fn prepare_and_play(
        &mut self,
        scheduled: &ScheduledGame,
        referee: &mut Referee,
    ) -> Result<Termination, (Color, GameError)> {
        let mut prepare =
            |side| self.prepare(scheduled, side).map_err(|error| (side, error.into()));
        let mut clients = [prepare(Color::White)?, prepare(Color::Black)?];
        let termination = referee.play(&mut clients);
        self.idle.extend(scheduled.players.into_iter().zip(clients));
        termination
    }

    fn prepare(
        &mut self,
        scheduled: &ScheduledGame,
        side: Color,
    ) -> Result<Client<'a>, ClientError> {
        let player = scheduled.players[side.index()];
        let mut client = match self.idle.iter().position(|(idle, _)| *idle == player) {
            Some(place) => self.idle.remove(place).1,
            None => self.pool.conditions.start(&self.pool.players[player], self.halt)?,
        };
        for (name, value) in &scheduled.options[side.index()] {
            client.set_unchecked_option(name, value)?;
        }
        client.new_game()?;
        Ok(client)
    }
}

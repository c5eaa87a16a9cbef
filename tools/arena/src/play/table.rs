//! A table plays one game at a time, and keeps the programs running between games.

use std::sync::atomic::AtomicBool;

use trebuchet_movegen::Color;

use super::record::{Ending, Fixture, GameRecord};
use super::referee::{Mishap, Referee};
use super::{Hall, Player};
use crate::ArenaError;
use crate::client::{Client, ClientError};

/// An idle program saves a start but holds its memory, which a large field could not afford.
const MAX_IDLE_PROGRAMS: usize = 4;

pub(super) struct Table<'a> {
    hall: &'a Hall<'a>,
    halt: &'a AtomicBool,
    /// Programs by their player, the one that has waited longest first.
    idle: Vec<(usize, Client<'a>)>,
}

impl<'a> Table<'a> {
    pub(super) fn new(hall: &'a Hall, halt: &'a AtomicBool) -> Self {
        Self { hall, halt, idle: Vec::new() }
    }

    pub(super) fn play(&mut self, fixture: Fixture) -> Result<GameRecord, ArenaError> {
        let players: [&Player; 2] = fixture.players.map(|player| &self.hall.players[player]);
        let mut referee = Referee::new(players, &fixture.opening, self.hall.conditions);
        let ending = match self.seat_and_play(&fixture, &mut referee) {
            Ok(ending) => ending,
            Err((side, Mishap::Fatal(cause))) => return Err(players[side.index()].error(cause)),
            Err((side, Mishap::Fault(fault))) => {
                // Whatever state it is in, its next game gets a new process.
                self.idle.retain(|(player, _)| *player != fixture.players[side.index()]);
                referee.penalty(side, fault)
            }
        };
        self.idle.drain(..self.idle.len().saturating_sub(MAX_IDLE_PROGRAMS));
        let names = fixture.players.map(|player| self.hall.names[player].clone());
        Ok(GameRecord { fixture, names, moves: referee.played, ending })
    }

    fn seat_and_play(
        &mut self,
        fixture: &Fixture,
        referee: &mut Referee,
    ) -> Result<Ending, (Color, Mishap)> {
        let mut seat = |side| self.seat(fixture, side).map_err(|error| (side, error.into()));
        let mut clients = [seat(Color::White)?, seat(Color::Black)?];
        let ending = referee.play(&mut clients);
        self.idle.extend(fixture.players.into_iter().zip(clients));
        ending
    }

    fn seat(&mut self, fixture: &Fixture, side: Color) -> Result<Client<'a>, ClientError> {
        let player = fixture.players[side.index()];
        let mut client = match self.idle.iter().position(|(idle, _)| *idle == player) {
            Some(place) => self.idle.remove(place).1,
            None => self.hall.conditions.start(&self.hall.players[player], self.halt)?,
        };
        for (name, value) in &fixture.options[side.index()] {
            client.set_unchecked_option(name, value)?;
        }
        client.new_game()?;
        Ok(client)
    }
}

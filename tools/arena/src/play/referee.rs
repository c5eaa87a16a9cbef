//! One game, from its opening to its end.

use std::ops::ControlFlow;

use trebuchet_movegen::{Color, Game, Move, Position};

use super::clock::GameClock;
use super::record::{Fault, PlayedMove, Termination};
use super::{Conditions, Player};
use crate::openings::Opening;
use trebuchet_client::{Client, ClientError, Info};

/// Why a game cannot go on.
pub(super) enum GameError {
    /// It costs the player the game.
    Fault(Fault),
    /// It ends the whole run, and no result is recorded.
    Fatal(ClientError),
}

impl From<ClientError> for GameError {
    fn from(error: ClientError) -> Self {
        match error {
            ClientError::Crashed(_) => Self::Fault(Fault::Crash(error.to_string())),
            ClientError::Hung(_) => Self::Fault(Fault::Hang(error.to_string())),
            ClientError::Late => Self::Fault(Fault::Time),
            ClientError::Start(_) | ClientError::Option(_) | ClientError::Interrupted => {
                Self::Fatal(error)
            }
        }
    }
}

pub(super) struct Referee<'a> {
    players: [&'a Player; 2],
    conditions: &'a Conditions,
    start: Position,
    /// Every move from the start, the opening's included.
    line: Vec<Move>,
    game: Game,
    clock: GameClock,
    pub(super) played: Vec<PlayedMove>,
}

impl<'a> Referee<'a> {
    pub(super) fn new(
        players: [&'a Player; 2],
        opening: &Opening,
        conditions: &'a Conditions,
    ) -> Self {
        Self {
            players,
            conditions,
            start: opening.start,
            line: opening.moves.clone(),
            game: opening.game(),
            clock: GameClock::new(players.map(|player| player.pace), conditions.margin),
            played: Vec::new(),
        }
    }

    /// Plays until the game ends or one side's program fails.
    pub(super) fn play(
        &mut self,
        clients: &mut [Client; 2],
    ) -> Result<Termination, (Color, GameError)> {
        loop {
            if let Some(termination) = self.termination() {
                return Ok(termination);
            }
            let mover = self.game.position().side_to_move();
            let played =
                self.ask(mover, &mut clients[mover.index()]).map_err(|why| (mover, why))?;
            self.clock.press(mover, played.elapsed);
            self.game.play(played.mv);
            self.line.push(played.mv);
            self.played.push(played);
        }
    }

    pub(super) fn penalty(&self, side: Color, fault: Fault) -> Termination {
        match fault {
            Fault::Time if self.game.position().cannot_mate(!side) => Termination::DrawOnTime(side),
            _ => Termination::Forfeit(side, fault),
        }
    }

    fn termination(&self) -> Option<Termination> {
        let by_rules = self.game.outcome().map(Termination::Rules);
        by_rules.or_else(|| self.conditions.adjudication.rule(self.game.position(), &self.played))
    }

    fn ask(&self, mover: Color, client: &mut Client) -> Result<PlayedMove, GameError> {
        let (mut score, mut depth, mut nodes) = (None, None, None);
        let note = |info: &Info| {
            nodes = info.nodes.or(nodes);
            if info.is_main_line() && info.score.is_some() && !(info.is_bound && score.is_some()) {
                (score, depth) = (info.score, info.depth.or(depth));
            }
            ControlFlow::Continue(())
        };
        let allowance = self.clock.allowance(mover);
        let deadline = allowance.unwrap_or(self.players[mover.index()].program.timeout);
        let limits = self.clock.limits(mover);
        let reply = match client.search(&self.start, &self.line, &limits, Some(deadline), note) {
            Err(ClientError::Late) if allowance.is_none() => {
                return Err(GameError::Fault(Fault::Hang(format!(
                    "hung: no move in {deadline:?}"
                ))));
            }
            reply => reply?,
        };
        let mv = self.game.position().parse_uci(&reply.best_move).map_err(|_| {
            let shown = reply.best_move.chars().take(16).flat_map(char::escape_default);
            GameError::Fault(Fault::IllegalMove(shown.collect()))
        })?;
        Ok(PlayedMove { mv, mover, score, depth, nodes, elapsed: reply.elapsed })
    }
}

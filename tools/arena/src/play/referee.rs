//! One game, from its opening to its end.

use std::ops::ControlFlow;

use trebuchet_movegen::{Color, Game, Move, Position};

use super::clock::GameClock;
use super::record::{Ending, Fault, PlayedMove};
use super::{Conditions, Player};
use crate::client::{Client, ClientError, Info};
use crate::openings::Opening;

/// Why a game stops short of a result on the board.
pub(super) enum Mishap {
    /// It costs the player the game.
    Fault(Fault),
    /// It says nothing of the player's chess, and no more games can be played.
    Fatal(ClientError),
}

impl From<ClientError> for Mishap {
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

    /// Plays until the game ends or something befalls one side.
    pub(super) fn play(&mut self, clients: &mut [Client; 2]) -> Result<Ending, (Color, Mishap)> {
        loop {
            if let Some(ending) = self.ending() {
                return Ok(ending);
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

    pub(super) fn penalty(&self, side: Color, fault: Fault) -> Ending {
        let position = self.game.position();
        let faces_bare_king = position.by_color(!side).count() == 1;
        match fault {
            Fault::Time if faces_bare_king => Ending::TimeAgainstBareKing(side),
            _ => Ending::Forfeit(side, fault),
        }
    }

    fn ending(&self) -> Option<Ending> {
        let by_rules = self.game.outcome().map(Ending::Rules);
        by_rules.or_else(|| self.conditions.adjudication.rule(self.game.position(), &self.played))
    }

    fn ask(&self, mover: Color, client: &mut Client) -> Result<PlayedMove, Mishap> {
        let (mut score, mut depth, mut nodes) = (None, None, None);
        let note = |info: &Info| {
            nodes = info.nodes.or(nodes);
            if info.is_main_line() && info.score.is_some() && !(info.is_bound && score.is_some()) {
                (score, depth) = (info.score, info.depth.or(depth));
            }
            ControlFlow::Continue(())
        };
        let allowance = self.clock.allowance(mover);
        let deadline = allowance.unwrap_or(self.players[mover.index()].program.patience);
        let limits = self.clock.limits(mover);
        let reply = match client.search(&self.start, &self.line, &limits, Some(deadline), note) {
            Err(ClientError::Late) if allowance.is_none() => {
                return Err(Mishap::Fault(Fault::Hang(format!("hung: no move in {deadline:?}"))));
            }
            reply => reply?,
        };
        let mv = self.game.position().parse_uci(&reply.best_move).map_err(|_| {
            let shown = reply.best_move.chars().take(16).flat_map(char::escape_default);
            Mishap::Fault(Fault::IllegalMove(shown.collect()))
        })?;
        Ok(PlayedMove { mv, mover, score, depth, nodes, elapsed: reply.elapsed })
    }
}

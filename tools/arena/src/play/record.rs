//! A game to be played, and what became of it.

use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use trebuchet_movegen::notation::pgn::GameResult;
use trebuchet_movegen::{Color, Move, Outcome};

use crate::client::Score;
use crate::openings::Opening;

/// A game that is yet to be played. Its arrays hold White, then Black.
#[derive(Clone, Debug)]
pub(crate) struct Fixture {
    /// Counted from 0. Games `2n` and `2n + 1` are a pair.
    pub(crate) index: u64,
    pub(crate) players: [usize; 2],
    pub(crate) opening: Opening,
    /// Options set for this game, declared or not.
    pub(crate) options: [Vec<(String, String)>; 2],
}

impl Fixture {
    /// A game of the pair between two players, of whom the first begins it with White.
    pub(crate) fn new(index: u64, mut players: [usize; 2], opening: Opening) -> Self {
        players.rotate_left((index % 2) as usize);
        Self { index, players, opening, options: Default::default() }
    }
}

/// A player's move, with what it last reported of its search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlayedMove {
    pub(crate) mv: Move,
    pub(crate) mover: Color,
    pub(crate) score: Option<Score>,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) elapsed: Duration,
}

/// Why a player forfeits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Time,
    IllegalMove(String),
    Hang(String),
    Crash(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time => f.write_str("ran out of time"),
            Self::IllegalMove(text) => write!(f, "played the illegal move `{text}`"),
            Self::Hang(account) | Self::Crash(account) => f.write_str(account),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Rules(Outcome),
    AdjudicatedWin(Color),
    AdjudicatedDraw,
    TooLong,
    Forfeit(Color, Fault),
    /// This side ran out of time, but a bare king cannot win.
    TimeAgainstBareKing(Color),
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rules(outcome) => outcome.fmt(f),
            Self::AdjudicatedWin(winner) => write!(f, "{winner} wins by adjudication"),
            Self::AdjudicatedDraw => f.write_str("Draw by adjudication"),
            Self::TooLong => f.write_str("Draw by the limit on moves"),
            Self::Forfeit(loser, fault) => write!(f, "{loser} {fault}"),
            Self::TimeAgainstBareKing(side) => {
                write!(f, "Draw: {side} {} against a bare king", Fault::Time)
            }
        }
    }
}

/// A finished game. It displays as one line: the players, the result and its cause.
#[derive(Clone, Debug)]
pub struct GameRecord {
    pub(crate) fixture: Fixture,
    pub(crate) names: [String; 2],
    pub(crate) moves: Vec<PlayedMove>,
    pub(crate) ending: Ending,
}

impl GameRecord {
    /// Its place in the schedule, from 1.
    pub fn number(&self) -> u64 {
        self.fixture.index + 1
    }

    /// Who won, unless it is a draw.
    pub fn winner(&self) -> Option<Color> {
        match self.ending {
            Ending::Rules(outcome) => outcome.winner(),
            Ending::AdjudicatedWin(winner) => Some(winner),
            Ending::Forfeit(loser, _) => Some(!loser),
            Ending::AdjudicatedDraw | Ending::TooLong | Ending::TimeAgainstBareKing(_) => None,
        }
    }

    /// Whether a player crashed, hung, ran out of time or played an illegal move.
    pub fn is_forfeit(&self) -> bool {
        self.fault().is_some()
    }

    pub(crate) fn fault(&self) -> Option<(Color, &Fault)> {
        match &self.ending {
            Ending::Forfeit(side, fault) => Some((*side, fault)),
            Ending::TimeAgainstBareKing(side) => Some((*side, &Fault::Time)),
            _ => None,
        }
    }

    /// 0 for a loss, 1 for a draw and 2 for a win.
    pub(crate) fn half_points(&self, side: Color) -> usize {
        self.winner().map_or(1, |winner| if winner == side { 2 } else { 0 })
    }

    pub(super) fn result(&self) -> GameResult {
        self.winner().map_or(GameResult::Draw, GameResult::Win)
    }
}

impl fmt::Display for GameRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [white, black] = &self.names;
        write!(f, "game {}, {white} - {black}: {} ({})", self.number(), self.result(), self.ending)
    }
}

/// The pairs of which only one game has ended, with what Black scored in it.
#[derive(Default)]
pub(crate) struct OpenPairs(HashMap<u64, usize>);

impl OpenPairs {
    /// If `game` completes its pair, the half points that its White player took from the pair.
    pub(crate) fn complete(&mut self, game: &GameRecord) -> Option<usize> {
        let pair = game.fixture.index / 2;
        let earlier = self.0.remove(&pair);
        if earlier.is_none() {
            self.0.insert(pair, game.half_points(Color::Black));
        }
        Some(earlier? + game.half_points(Color::White))
    }
}

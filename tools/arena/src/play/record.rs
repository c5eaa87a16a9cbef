//! Scheduled games, finished games and pairs of them.

use std::collections::HashMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use trebuchet_movegen::notation::pgn::GameResult;
use trebuchet_movegen::{Color, Move, Outcome};

use crate::openings::Opening;
use trebuchet_client::Score;

/// A game that is yet to be played. Its arrays hold White, then Black.
#[derive(Clone, Debug)]
pub(crate) struct ScheduledGame {
    /// Counted from 0. Games `2n` and `2n + 1` are a pair.
    pub(crate) index: u64,
    pub(crate) players: [usize; 2],
    pub(crate) opening: Opening,
    /// Options set for this game, declared or not.
    pub(crate) options: [Vec<(String, String)>; 2],
}

impl ScheduledGame {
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
            Self::Hang(message) | Self::Crash(message) => f.write_str(message),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Termination {
    Rules(Outcome),
    AdjudicatedWin(Color),
    AdjudicatedDraw,
    TooLong,
    Forfeit(Color, Fault),
    /// This side ran out of time, but the other lacks the material to mate.
    DrawOnTime(Color),
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rules(outcome) => outcome.fmt(f),
            Self::AdjudicatedWin(winner) => write!(f, "{winner} wins by adjudication"),
            Self::AdjudicatedDraw => f.write_str("Draw by adjudication"),
            Self::TooLong => f.write_str("Draw by the limit on moves"),
            Self::Forfeit(loser, fault) => write!(f, "{loser} {fault}"),
            Self::DrawOnTime(side) => {
                write!(f, "Draw: {side} {}, but {} cannot mate", Fault::Time, !*side)
            }
        }
    }
}

/// A finished game. It displays as one line: the players, the result and its cause.
#[derive(Clone, Debug)]
pub struct GameRecord {
    pub(crate) scheduled: ScheduledGame,
    pub(crate) names: [String; 2],
    pub(crate) moves: Vec<PlayedMove>,
    pub(crate) termination: Termination,
}

impl GameRecord {
    /// Its place in the schedule, from 1.
    pub fn number(&self) -> u64 {
        self.scheduled.index + 1
    }

    /// Who won, unless it is a draw.
    pub fn winner(&self) -> Option<Color> {
        match self.termination {
            Termination::Rules(outcome) => outcome.winner(),
            Termination::AdjudicatedWin(winner) => Some(winner),
            Termination::Forfeit(loser, _) => Some(!loser),
            Termination::AdjudicatedDraw | Termination::TooLong | Termination::DrawOnTime(_) => {
                None
            }
        }
    }

    /// Whether a player crashed, hung, ran out of time or played an illegal move.
    pub fn is_forfeit(&self) -> bool {
        self.fault().is_some()
    }

    pub(crate) fn fault(&self) -> Option<(Color, &Fault)> {
        match &self.termination {
            Termination::Forfeit(side, fault) => Some((*side, fault)),
            Termination::DrawOnTime(side) => Some((*side, &Fault::Time)),
            _ => None,
        }
    }

    /// 0 for a loss, 1 for a draw and 2 for a win.
    pub(crate) fn half_points(&self, side: Color) -> usize {
        self.winner().map_or(1, |winner| if winner == side { 2 } else { 0 })
    }

    /// Equal for two games between the same players with the same moves and result.
    fn fingerprint(&self) -> u64 {
        let ScheduledGame { players, opening, .. } = &self.scheduled;
        let mut hasher = DefaultHasher::new();
        (players, opening.start.key(), self.half_points(Color::White)).hash(&mut hasher);
        let moves = opening.moves.iter().chain(self.moves.iter().map(|played| &played.mv));
        moves.for_each(|mv| mv.bits().hash(&mut hasher));
        hasher.finish()
    }

    pub(super) fn result(&self) -> GameResult {
        self.winner().map_or(GameResult::Draw, GameResult::Win)
    }
}

impl fmt::Display for GameRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [white, black] = &self.names;
        write!(
            f,
            "game {}, {white} - {black}: {} ({})",
            self.number(),
            self.result(),
            self.termination
        )
    }
}

/// Two games with one opening and the colours swapped.
pub(crate) struct Pair {
    /// What the White player of the game that ended last took from both.
    pub(crate) half_points: usize,
    pub(crate) fingerprint: u64,
}

/// The pairs of which only one game has ended, with what Black scored in it.
#[derive(Default)]
pub(crate) struct OpenPairs(HashMap<u64, Pair>);

impl OpenPairs {
    /// The pair that `game` completes, if it does.
    pub(crate) fn complete(&mut self, game: &GameRecord) -> Option<Pair> {
        let (pair, fingerprint) = (game.scheduled.index / 2, game.fingerprint());
        let Some(earlier) = self.0.remove(&pair) else {
            self.0.insert(pair, Pair { half_points: game.half_points(Color::Black), fingerprint });
            return None;
        };
        Some(Pair {
            half_points: earlier.half_points + game.half_points(Color::White),
            fingerprint: earlier.fingerprint ^ fingerprint,
        })
    }
}

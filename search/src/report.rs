//! What a search tells its caller.

use std::time::Duration;

use trebuchet_movegen::{Bitboard, Color, Game, Move};

use crate::{Bound, Depth, Score};

/// A root move with its score and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its worth to the side to move.
    pub score: Score,
    /// Legal moves that stop where the game would. With an exact mate score they end in mate.
    pub moves: Vec<Move>,
    /// What only the tree search with a policy knows of the move.
    pub intuition: Option<Intuition>,
    /// Whether the endgame tables prove that the move draws. Any other score of zero is an
    /// estimate.
    pub is_proved_draw: bool,
}

/// How the policy and the playouts of a tree search regard a root move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "policy")]
pub struct Intuition {
    /// The probability, from 0 to 1, that the policy gave the move before any search.
    pub policy: f32,
    /// Its share of the root's visits, from 0 to 1.
    pub visit_share: f32,
    /// The full moves for which the game is expected to last, this one included.
    pub moves_left: f32,
}

// No field is ever NaN.
impl Eq for Intuition {}

impl Line {
    pub(crate) fn new(game: &Game, score: Score, moves: &[Move]) -> Self {
        let mut game = game.clone();
        let ends_game = |&mv: &Move| {
            game.play(mv);
            game.outcome().is_some()
        };
        let length = moves.iter().position(ends_game).map_or(moves.len(), |last| last + 1);
        Self { score, moves: moves[..length].to_vec(), intuition: None, is_proved_draw: false }
    }
}

/// The work done so far, by all threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Positions visited.
    pub nodes: u64,
    /// Time since the search's [`Control`](crate::Control) was made.
    pub elapsed: Duration,
    /// How much of the table this search has filled, in thousandths.
    pub hashfull: u32,
    /// Positions found in the endgame tables.
    pub tablebase_hits: u64,
}

impl Stats {
    /// The speed.
    pub fn nodes_per_second(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.elapsed.as_micros().max(1)) as u64
    }
}

/// The state of a search after an iteration, or its result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The best lines, best first, with distinct first moves. If there is no move to search,
    /// one line without moves gives the score.
    pub lines: Vec<Line>,
    /// The last iteration that was finished.
    pub depth: Depth,
    /// The longest line that it looked at.
    pub selective_depth: Depth,
    /// The work done.
    pub stats: Stats,
}

impl Report {
    /// The move to play, if there is one.
    pub fn best_move(&self) -> Option<Move> {
        self.best_line().first().copied()
    }

    /// The moves of the best line.
    pub fn best_line(&self) -> &[Move] {
        self.lines.first().map_or(&[], |line| &line.moves)
    }

    /// The score of the best line.
    pub fn score(&self) -> Score {
        self.lines.first().map_or(Score::DRAW, |line| line.score)
    }
}

/// How far the exhaustive search under [`Limits::mate`](crate::Limits::mate) has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// Every move that mates within this many moves has a line with its shortest mate, as far as
    /// the request has room for lines.
    pub attack: u32,
    /// If the mover is mated within this many moves, the score is that of the longest defence.
    pub defence: u32,
}

/// Positions in which the defender can answer every move by staying among them, or else the move
/// leaves for something that does not win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClosedSet {
    /// The side that cannot lose.
    pub defender: Color,
    /// Whether it checks with every move. If not, the set is a fortress.
    pub is_perpetual_check: bool,
    /// How many positions there are with the attacker to move.
    pub positions: u32,
    /// Whether the rules or the endgame tables decide every exit. If not, some are evaluated.
    pub is_proved: bool,
    /// Where the defender's pieces stand in it, exchanges apart.
    pub squares: Bitboard,
}

/// News from a running search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// An iteration is finished.
    Iteration(&'a Report),
    /// The best score has left the expected range, and the iteration goes on.
    Surprise {
        /// The iteration.
        depth: Depth,
        /// The best line, whose score is only a bound.
        line: &'a Line,
        /// Which bound.
        bound: Bound,
        /// The work done.
        stats: Stats,
    },
    /// The search turns to a root move.
    RootMove {
        /// The iteration.
        depth: Depth,
        /// The move.
        mv: Move,
        /// Its place in the order, from 1.
        number: usize,
    },
    /// The exhaustive search for a mate has come further.
    Proof(Proof),
    /// The search for [`Request::closed_set`](crate::Request::closed_set) has found one, or proved
    /// one after that.
    ClosedSet(ClosedSet),
    /// A tenth of a second has passed.
    Progress(Stats),
}

//! What to search, and for how long.

use std::time::Duration;

use trebuchet_movegen::{Game, Move};

use crate::{Algorithm, Clock, Depth};

/// When a search ends: at the first limit reached. With none it runs until it is stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last iteration.
    pub depth: Option<Depth>,
    /// The nodes of all threads together. The first iteration may overrun a tiny limit.
    pub nodes: Option<u64>,
    /// No iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    /// The time to use, all of it.
    pub time: Option<Duration>,
    /// The mover's clock, from which the search allots its own time.
    pub clock: Option<Clock>,
    /// End at a mate within this many moves, by either side, or at the proof that there is none.
    /// [`Event::Proof`](crate::Event::Proof) tells whether a mate is the shortest.
    pub mate: Option<u32>,
}

impl Limits {
    /// Only a limit on depth.
    pub fn depth(depth: Depth) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// Only a limit on nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Only a limit on time.
    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }
}

/// One search to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The position and its history.
    pub game: Game,
    /// When to stop.
    pub limits: Limits,
    /// How to search.
    pub algorithm: Algorithm,
    /// How many of the best moves get a line and an exact score.
    pub lines: usize,
    /// The only moves to consider, if not all.
    pub root_moves: Option<Vec<Move>>,
    /// Any number but zero varies the order of moves that look alike, for independent samples.
    pub seed: u64,
    /// With a limit on mate: finish the proof however long it takes, and give a line to every move
    /// that leads to the mate, whatever `lines` is.
    pub all_keys: bool,
    /// Instead of a move, look for a [`ClosedSet`](crate::ClosedSet) which shows that the side to
    /// move cannot win. It comes as an event, and the report has no line.
    pub closed_set: bool,
    /// Take a queen or a rook against the bare king as won, as the endgame tables would. That proves
    /// a win far sooner than its mate can be seen.
    pub knows_basic_mates: bool,
}

impl Request {
    /// A search for the one best move.
    pub fn new(game: Game, limits: Limits) -> Self {
        Self {
            game,
            limits,
            algorithm: Algorithm::default(),
            lines: 1,
            root_moves: None,
            seed: 0,
            all_keys: false,
            closed_set: false,
            knows_basic_mates: false,
        }
    }

    pub(crate) fn allows(&self, mv: Move) -> bool {
        self.root_moves.as_ref().is_none_or(|moves| moves.contains(&mv))
    }

    pub(crate) fn allowed_moves(&self) -> impl Iterator<Item = Move> {
        self.game.position().legal_moves().into_iter().filter(|&mv| self.allows(mv))
    }
}

//! Where self-play games begin: varied enough that the evaluator meets every kind of position.

use rand::prelude::*;
use trebuchet_movegen::{Game, Move, Position, random_opening};
use trebuchet_search::{Control, Limits, Request, Searcher};

use super::endings::{composed_ending, random_ending};

const CHESS960_SHARE: f64 = 0.12;
/// Of the attempts. Nine in ten of these fail, for being lopsided or illegal.
const COMPOSED_SHARE: f64 = 0.6;
const ENDING_SHARE: f64 = 0.12;
/// Random moves alone seldom lead to the structures of real games.
const PLAUSIBLE_SHARE: f64 = 0.8;
/// The share of the quiet moves among which a plausible one is chosen.
const OFFERED_SHARE: f64 = 0.3;
const PLAUSIBLE_DEPTH: i32 = 3;
const LARGEST_OPENING_EDGE: i32 = 350;
/// Endings may be lopsided, since winning them has to be learnt too.
const LARGEST_ENDING_EDGE: i32 = 1200;
/// A study lies at the border between a win and a draw.
const LARGEST_COMPOSED_EDGE: i32 = 500;
/// The search must judge unsound lines too, but need not tell the hopeless ones apart.
const LARGEST_BRANCH_EDGE: i32 = 500;

pub(super) struct Start {
    pub position: Position,
    /// The start is dropped if the first search finds either side further ahead.
    pub largest_edge: i32,
}

impl Start {
    /// A start at a position from inside the tree of another game's search.
    pub fn branch(position: Position) -> Self {
        Self { position, largest_edge: LARGEST_BRANCH_EDGE }
    }
}

/// A random start, or `None` if this attempt gave no playable position.
pub(super) fn random_start(searcher: &mut Searcher, rng: &mut impl Rng) -> Option<Start> {
    let (position, largest_edge) = if rng.random_bool(COMPOSED_SHARE) {
        (composed_ending(rng)?, LARGEST_COMPOSED_EDGE)
    } else if rng.random_bool(ENDING_SHARE) {
        (random_ending(rng)?, LARGEST_ENDING_EDGE)
    } else {
        (opening(searcher, rng)?, LARGEST_OPENING_EDGE)
    };
    Some(Start { position, largest_edge })
}

fn opening(searcher: &mut Searcher, rng: &mut impl Rng) -> Option<Position> {
    let mut position = Position::start();
    if rng.random_bool(CHESS960_SHARE) {
        position = Position::chess960(rng.random(), rng.random());
    }
    if rng.random_bool(PLAUSIBLE_SHARE) {
        for _ in 0..rng.random_range(6..=13) {
            position = position.play(plausible_move(position, searcher, rng)?);
        }
    } else {
        position = random_opening(position, rng.random_range(8..=9), rng, |_, _| true)?.1;
    }
    Some(position)
}

/// The best of the captures and a random few of the other moves.
fn plausible_move(position: Position, searcher: &mut Searcher, rng: &mut impl Rng) -> Option<Move> {
    let mut offered = position.legal_moves().to_vec();
    // One move is always offered, so that there is something to choose.
    let certain = *offered.choose(rng)?;
    offered.retain(|&mv| mv == certain || mv.is_noisy() || rng.random_bool(OFFERED_SHARE));
    let mut request = Request::new(Game::new(position), Limits::depth(PLAUSIBLE_DEPTH));
    request.root_moves = Some(offered);
    searcher.search(&request, &Control::new(), |_| {}).best_move()
}

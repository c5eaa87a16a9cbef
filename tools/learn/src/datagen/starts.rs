//! Where self-play games begin: varied enough that the evaluator meets every kind of position.

use rand::prelude::*;
use trebuchet_movegen::{Color, Game, Move, Piece, Position, Role, Setup};
use trebuchet_search::{Control, Limits, Request, Searcher};

const CHESS960_SHARE: f64 = 0.12;
const ENDING_SHARE: f64 = 0.15;
/// Random moves alone seldom lead to the structures of real games.
const PLAUSIBLE_SHARE: f64 = 0.65;
/// The share of the quiet moves among which a plausible one is chosen.
const OFFERED_SHARE: f64 = 0.3;
const PLAUSIBLE_DEPTH: i32 = 3;
const LARGEST_OPENING_EDGE: i32 = 350;
/// Endings may be lopsided, since winning them has to be learnt too.
const LARGEST_ENDING_EDGE: i32 = 1200;

pub(super) struct Start {
    pub position: Position,
    /// The start is dropped if the first search finds either side further ahead.
    pub largest_edge: i32,
}

/// A random start, or `None` if this attempt gave no playable position.
pub(super) fn random_start(searcher: &mut Searcher, rng: &mut impl Rng) -> Option<Start> {
    let (position, largest_edge) = if rng.random_bool(ENDING_SHARE) {
        (sparse_ending(rng)?, LARGEST_ENDING_EDGE)
    } else {
        (opening(searcher, rng)?, LARGEST_OPENING_EDGE)
    };
    Game::new(position).outcome().is_none().then_some(Start { position, largest_edge })
}

fn opening(searcher: &mut Searcher, rng: &mut impl Rng) -> Option<Position> {
    let mut position = Position::start();
    if rng.random_bool(CHESS960_SHARE) {
        position = Position::chess960(rng.random(), rng.random());
    }
    if rng.random_bool(PLAUSIBLE_SHARE) {
        for _ in 0..rng.random_range(8..=15) {
            position = position.play(plausible_move(position, searcher, rng)?);
        }
    } else {
        for _ in 0..rng.random_range(8..=9) {
            position = position.play(*position.legal_moves().choose(rng)?);
        }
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

/// A few men scattered at random, much as a composer might leave them.
fn sparse_ending(rng: &mut impl Rng) -> Option<Position> {
    const OFFICERS: [Role; 7] = [
        Role::Knight,
        Role::Knight,
        Role::Bishop,
        Role::Bishop,
        Role::Rook,
        Role::Rook,
        Role::Queen,
    ];
    let mut setup = Setup { side_to_move: *Color::ALL.choose(rng)?, ..Setup::EMPTY };
    let most_pawns = rng.random_range(0..=6);
    for color in Color::ALL {
        let mut roles = vec![Role::Pawn; rng.random_range(most_pawns / 3..=most_pawns)];
        let officers = rng.random_range(0..=3);
        roles.extend(OFFICERS.sample(rng, officers));
        roles.push(Role::King);
        for role in roles {
            let squares = if role == Role::Pawn { 8..56 } else { 0..64 };
            let vacant = squares.filter(|&square| setup.board[square].is_none()).choose(rng)?;
            setup.board[vacant] = Some(Piece::new(color, role));
        }
    }
    Position::try_from(&setup).ok()
}

//! Where self-play games begin: varied enough that the evaluator meets every kind of position.

use rand::prelude::*;
use trebuchet_movegen::{Color, Game, Piece, Position, Role, Setup};

const CHESS960_SHARE: f64 = 0.12;
const ENDING_SHARE: f64 = 0.15;
const LARGEST_OPENING_EDGE: i32 = 350;
/// Endings may be lopsided, since winning them has to be learnt too.
const LARGEST_ENDING_EDGE: i32 = 1200;

pub(super) struct Start {
    pub position: Position,
    /// The start is dropped if the first search finds either side further ahead.
    pub largest_edge: i32,
}

/// A random start, or `None` if this attempt gave no playable position.
pub(super) fn random_start(rng: &mut impl Rng) -> Option<Start> {
    let (position, largest_edge) = if rng.random_bool(ENDING_SHARE) {
        (sparse_ending(rng)?, LARGEST_ENDING_EDGE)
    } else {
        (random_opening(rng)?, LARGEST_OPENING_EDGE)
    };
    Game::new(position).outcome().is_none().then_some(Start { position, largest_edge })
}

fn random_opening(rng: &mut impl Rng) -> Option<Position> {
    let mut position = Position::start();
    if rng.random_bool(CHESS960_SHARE) {
        position = Position::chess960(rng.random(), rng.random());
    }
    for _ in 0..rng.random_range(8..=9) {
        position = position.play(*position.legal_moves().choose(rng)?);
    }
    Some(position)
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

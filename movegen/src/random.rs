//! Random openings, for matches and for self-play.

use rand::Rng;
use rand::seq::SliceRandom;

use crate::{Move, Position};

/// Plays `plies` random moves from `start`, each drawn evenly from the legal moves that `allows`
/// accepts. Returns the moves and the position after them, or `None` if the moves run out.
pub fn random_opening(
    start: Position,
    plies: usize,
    rng: &mut impl Rng,
    mut allows: impl FnMut(&Position, Move) -> bool,
) -> Option<(Vec<Move>, Position)> {
    let (mut line, mut position) = (Vec::new(), start);
    for _ in 0..plies {
        let mut moves = position.legal_moves();
        moves.shuffle(rng);
        let mv = moves.into_iter().find(|&mv| allows(&position, mv))?;
        position = position.play(mv);
        line.push(mv);
    }
    Some((line, position))
}

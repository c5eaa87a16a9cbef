//! Starts from inside the search tree. The evaluator is mostly asked about positions that no game
//! would reach, so it has to meet those in training too.

use rand::prelude::*;
use trebuchet_movegen::{Move, Position};
use trebuchet_search::Searcher;

use super::adjudication::is_middlegame;

/// The share of the searches whose trees are walked.
const SAMPLED_SHARE: f64 = 0.25;
const LONGEST_WALK: u32 = 6;

/// Positions that the searches of some games have visited.
#[derive(Default)]
pub(super) struct Branches(Vec<Position>);

impl Branches {
    /// Now and then keeps a position from the search of `root`, off the move that it `played`.
    pub fn offer(
        &mut self,
        root: &Position,
        played: Move,
        searcher: &Searcher,
        rng: &mut impl Rng,
    ) {
        if !is_middlegame(root) || !rng.random_bool(SAMPLED_SHARE) {
            return;
        }
        let (mut position, mut barred) = (*root, Some(played));
        for _ in 0..rng.random_range(2..=LONGEST_WALK) {
            let moves = position.legal_moves();
            let others = moves.iter().filter(|&&mv| Some(mv) != barred);
            let children = others.map(|&mv| position.play(mv));
            let Some(child) = children.filter(|child| searcher.has_visited(child)).choose(rng)
            else {
                break;
            };
            (position, barred) = (child, None);
        }
        if barred.is_none() {
            self.0.push(position);
        }
    }

    /// Removes one at random.
    pub fn take(&mut self, rng: &mut impl Rng) -> Option<Position> {
        (0..self.0.len()).choose(rng).map(|index| self.0.swap_remove(index))
    }
}

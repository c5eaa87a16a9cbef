//! Games turned into positions with targets.

use std::io::{self, Write};

use rand::prelude::*;
use trebuchet_eval::layout::CENTIPAWNS;

use super::example::Example;
use crate::data::{GameRecord, Sample, points};

/// One game in so many is held out. Its positions are alike, so it goes as a whole.
const HELD_OUT_RATIO: u32 = 50;
/// Targets are kept this near to certainty, which is a score of some 25 pawns.
const LEAST_EXPECTATION: f32 = 4e-5;

/// The positions to train on, and those to validate on.
pub struct Dataset {
    pub(super) training: Vec<Example>,
    pub(super) held_out: Vec<Example>,
    lookahead: f32,
}

impl Dataset {
    /// An empty set. A position's target is its own score, blended with a share `lookahead`
    /// (0 to 1) of the next position's target: 0 trusts the search, and 1 the game's result.
    pub fn new(lookahead: f32) -> Self {
        Self { training: Vec::new(), held_out: Vec::new(), lookahead }
    }

    /// Adds the usable positions of a game.
    pub fn add_game(&mut self, game: &GameRecord) {
        let targets = targets(game, self.lookahead);
        let set =
            if game.is_held_out(HELD_OUT_RATIO) { &mut self.held_out } else { &mut self.training };
        let usable =
            game.replay().zip(targets).filter(|((position, ply), _)| ply.is_usable_in(position));
        set.extend(usable.filter_map(|((position, _), score)| {
            Example::new(&Sample { position, score, winner: game.winner })
        }));
    }

    /// The number of positions to train on, and the number held out.
    pub fn sizes(&self) -> (usize, usize) {
        (self.training.len(), self.held_out.len())
    }

    /// Writes every position in bulletformat, shuffled as that trainer expects.
    pub fn export(mut self, seed: u64, writer: &mut dyn Write) -> io::Result<()> {
        self.training.append(&mut self.held_out);
        self.training.shuffle(&mut StdRng::seed_from_u64(seed));
        self.training.iter().try_for_each(|example| writer.write_all(&example.to_bytes()))
    }
}

/// Temporal differences: later searches saw further, so each lends its score to those before it.
fn targets(game: &GameRecord, lookahead: f32) -> Vec<i16> {
    let mut targets: Vec<_> = game.plies.iter().map(|ply| ply.score).collect();
    if lookahead == 0.0 {
        return targets;
    }
    let first_mover = game.start.side_to_move();
    let last_mover = if targets.len() % 2 == 1 { first_mover } else { !first_mover };
    let mut later = points(game.winner, last_mover);
    for target in targets.iter_mut().rev() {
        let blend = (1.0 - lookahead) * expectation(*target) + lookahead * later;
        let blend = blend.clamp(LEAST_EXPECTATION, 1.0 - LEAST_EXPECTATION);
        *target = (CENTIPAWNS as f32 * (blend / (1.0 - blend)).ln()).round() as i16;
        later = 1.0 - blend;
    }
    targets
}

/// The points that a score in centipawns is worth.
#[inline(always)]
pub(super) fn expectation(score: i16) -> f32 {
    sigmoid(f32::from(score) / CENTIPAWNS as f32)
}

#[inline(always)]
pub(super) fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

//! The policy learns to predict the played move, by cross-entropy.

use rand::prelude::*;
use trebuchet_eval::policy::{Policy, PolicyOutput, Row, StoredModel};
use trebuchet_movegen::{Move, Position, cpu};

use super::Trainable;
use crate::data::GameRecord;

/// The board's rows start within this of zero, so that a full board seldom clips.
const FIRST_WEIGHTS: f32 = 0.1;

impl Trainable for Policy {
    type Example = (Position, Move);
    type Scratch = PolicyOutput;

    /// It is uniform, since the rows of the moves are zero.
    fn untrained(rng: &mut StdRng) -> Self {
        let mut policy = Self::blank();
        for weight in policy.board.iter_mut().flat_map(|row| &mut row.0) {
            *weight = rng.random_range(-FIRST_WEIGHTS..FIRST_WEIGHTS);
        }
        policy
    }

    /// A forced move teaches nothing, and would flatter the metric.
    fn examples(game: &GameRecord) -> impl Iterator<Item = Self::Example> {
        let choices = game.replay().filter(|(position, _)| position.count_moves() > 1);
        choices.map(|(position, ply)| (position, ply.mv))
    }

    fn learn(&mut self, (position, played): &Self::Example, rate: f32, output: &mut PolicyOutput) {
        self.read(position, output);
        cpu::dispatch(
            #[inline(always)]
            || descend(self, output, *played, rate),
        );
    }

    fn metric(&self, (position, played): &Self::Example, output: &mut PolicyOutput) -> f64 {
        self.read(position, output);
        let candidates = output.candidates.iter();
        let first = candidates.max_by(|one, other| one.probability.total_cmp(&other.probability));
        f64::from(first.is_some_and(|first| first.mv == *played))
    }

    fn baseline(examples: impl Iterator<Item = Self::Example>) -> f64 {
        let chances: Vec<_> =
            examples.map(|(position, _)| 1.0 / f64::from(position.count_moves())).collect();
        chances.iter().sum::<f64>() / chances.len() as f64
    }
}

#[inline(always)]
fn descend(policy: &mut Policy, output: &PolicyOutput, played: Move, rate: f32) {
    let mut board_step = Row::default();
    for candidate in &output.candidates {
        let step = rate * (f32::from(candidate.mv == played) - candidate.probability);
        for index in candidate.traits {
            policy.traits[usize::from(index)] += step;
        }
        for index in candidate.rows {
            let row = &mut policy.moves[usize::from(index)];
            board_step.add(step, row);
            row.add(step, &output.board);
        }
    }
    for (step, neuron) in board_step.0.iter_mut().zip(output.board.0) {
        *step = if neuron.abs() < 1.0 { *step } else { 0.0 };
    }
    for &index in &output.pieces {
        policy.board[index].add(1.0, &board_step);
    }
}

//! The policy: how likely each move is to be the one that a search would choose.
//!
//! A move's logit is the sum of a weight for each of its traits, and of a part that depends on
//! the whole board: the pieces are summed into a short vector, which is multiplied with one vector
//! for the piece's origin and one for its target.

use std::sync::LazyLock;

use trebuchet_movegen::{Move, Position, cpu};

use super::features::{Description, TRAIT_WEIGHTS, TRAITS};
use super::summary::BoardSummary;
use super::{StoredModel, exp};
use crate::layout::INPUTS;
use crate::stored::Format;

/// A row fills one cache line.
const WIDTH: usize = 16;
/// Each piece on each square, attacked or not.
const BOARD_ROWS: usize = 2 * INPUTS;
/// Each of the mover's pieces on each square, as an origin and as a target.
const MOVE_ROWS: usize = 2 * 6 * 64;
/// Mates are too rare in games, and too valuable, to be left to learning.
const MATE_LOGIT: f32 = 1000.0;

/// A vector of the policy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub struct Row(pub [f32; WIDTH]);

impl Row {
    /// Adds `factor` times `other`.
    #[inline(always)]
    pub fn add(&mut self, factor: f32, other: &Self) {
        for index in 0..WIDTH {
            self.0[index] += factor * other.0[index];
        }
    }

    /// The product with the sum of two rows, added up in an order that suits vector registers.
    #[inline(always)]
    fn times_sum(&self, first: &Self, second: &Self) -> f32 {
        let mut lanes = [0.0; 8];
        for start in [0, 8] {
            for (lane, index) in lanes.iter_mut().zip(start..start + 8) {
                *lane += self.0[index] * (first.0[index] + second.0[index]);
            }
        }
        // Seeing the final sum, the compiler would work out every lane on its own.
        let [a, b, c, d, e, f, g, h] = std::hint::black_box(lanes);
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }
}

/// The weights of a policy. With all of them zero it is uniform, but for mates.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    /// What each piece adds to the board's vector.
    pub board: Vec<Row>,
    /// The vectors of origins and targets.
    pub moves: Vec<Row>,
    /// The weight of each trait.
    pub traits: Box<[f32; TRAIT_WEIGHTS]>,
}

/// A legal move, its probability, and the weights that gave it.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// The move.
    pub mv: Move,
    /// From 0 to 1.
    pub probability: f32,
    /// Indices into [`Policy::moves`].
    pub rows: [u16; 2],
    /// Indices into [`Policy::traits`].
    pub traits: [u16; TRAITS],
}

/// What the policy makes of a position. Reusing one saves its allocations.
#[derive(Clone, Debug, Default)]
pub struct PolicyOutput {
    /// Every legal move.
    pub candidates: Vec<Candidate>,
    /// Indices into [`Policy::board`].
    pub pieces: Vec<usize>,
    /// The board's vector, clipped to ±1.
    pub board: Row,
}

impl Policy {
    /// The policy that is embedded in the program.
    pub fn built_in() -> &'static Self {
        static POLICY: LazyLock<Policy> = LazyLock::new(|| {
            Policy::from_bytes(include_bytes!("../../networks/default.policy"))
                .expect("the tests check the embedded policy")
        });
        &POLICY
    }

    /// Fills `output` with the moves of `position`.
    pub fn read(&self, position: &Position, output: &mut PolicyOutput) {
        cpu::dispatch(
            #[inline(always)]
            || {
                let summary = BoardSummary::new(position);
                self.read_board(&summary, output);
                describe_moves(&summary, &mut output.candidates);
                self.weigh_moves(output);
            },
        );
    }

    #[inline(always)]
    fn read_board(&self, summary: &BoardSummary<'_>, output: &mut PolicyOutput) {
        let (position, mut sum) = (summary.position, Row::default());
        let ours = position.by_color(position.side_to_move());
        let attacked = ours & summary.theirs.all | !ours & summary.ours.all;
        output.pieces.clear();
        for square in position.occupied() {
            let Some(piece) = position.piece_at(square) else { continue };
            let row = 2 * summary.perspective.input(piece, square)
                + usize::from(attacked.contains(square));
            output.pieces.push(row);
            sum.add(1.0, &self.board[row]);
        }
        for (clipped, neuron) in output.board.0.iter_mut().zip(sum.0) {
            *clipped = neuron.clamp(-1.0, 1.0);
        }
    }

    /// Weighing is apart from describing, so that the lookups of many moves overlap.
    #[inline(always)]
    fn weigh_moves(&self, output: &mut PolicyOutput) {
        let (mut greatest, mut total) = (f32::MIN, 0.0);
        for Candidate { probability: logit, rows, traits, .. } in &mut output.candidates {
            let row = |index: u16| &self.moves[usize::from(index)];
            let mut sum = *logit;
            for &index in &*traits {
                sum += self.traits[usize::from(index) % TRAIT_WEIGHTS];
            }
            *logit = sum + output.board.times_sum(row(rows[0]), row(rows[1]));
            greatest = if *logit > greatest { *logit } else { greatest };
        }
        for candidate in &mut output.candidates {
            candidate.probability = exp(candidate.probability - greatest);
            total += candidate.probability;
        }
        output.candidates.iter_mut().for_each(|candidate| candidate.probability /= total);
    }
}

/// Until they are weighed, the candidates hold a logit in place of their probability.
#[inline(always)]
fn describe_moves(summary: &BoardSummary<'_>, candidates: &mut Vec<Candidate>) {
    candidates.clear();
    for &mv in &summary.position.legal_moves() {
        let Description { traits, origin, target, is_mate } = summary.describe(mv);
        let rows = [2 * origin as u16, 2 * target as u16 + 1];
        let probability = if is_mate { MATE_LOGIT } else { 0.0 };
        candidates.push(Candidate { mv, probability, rows, traits });
    }
}

impl StoredModel for Policy {
    const FORMAT: Format = Format { magic: b"TBPO", versions: 1..=1 };

    fn blank() -> Self {
        let rows = |count| vec![Row::default(); count];
        let traits = Box::new([0.0; TRAIT_WEIGHTS]);
        Self { board: rows(BOARD_ROWS), moves: rows(MOVE_ROWS), traits }
    }

    fn weights_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let rows = self.board.iter_mut().chain(&mut self.moves);
        rows.flat_map(|row| &mut row.0).chain(self.traits.iter_mut())
    }
}

//! Correction history: by how much the search has disagreed with the evaluator in positions with
//! the same pawns, the same other pieces or the same recent moves.

use bytemuck::Zeroable;
use trebuchet_movegen::cpu::prefetch;
use trebuchet_movegen::{Color, Position};

use super::{PieceTo, Stat};

use crate::{Depth, Params};

const SLOTS: usize = 16_384;
const FEATURES: usize = 5;

#[derive(Zeroable)]
pub(crate) struct Corrections {
    /// By feature; within a row, the side to move is the lowest bit.
    stats: [[Stat; 2 * SLOTS]; FEATURES],
}

impl Corrections {
    /// Starts to fetch what [`get`](Self::get) will read.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, last_moves: [PieceTo; 3]) {
        for (row, slot) in self.stats.iter().zip(slots(position, last_moves)) {
            prefetch(&row[slot]);
        }
    }

    /// The centipawns to add to the evaluation.
    #[inline(always)]
    pub fn get(&self, position: &Position, last_moves: [PieceTo; 3], params: &Params) -> i32 {
        let slots = slots(position, last_moves);
        let stat = |feature: usize| self.stats[feature][slots[feature]].get();
        let sum = params.correction_pawn_weight * stat(0)
            + params.correction_officer_weight * (stat(1) + stat(2))
            + params.correction_sequence_weight * stat(3)
            + params.correction_follow_up_weight * stat(4);
        sum / (Stat::LIMIT / 2)
    }

    /// Learns that a search to `depth` found `error` centipawns more than was expected.
    #[inline(always)]
    pub fn learn(
        &mut self,
        position: &Position,
        last_moves: [PieceTo; 3],
        error: i32,
        depth: Depth,
        params: &Params,
    ) {
        let bonus = error * depth * params.correction_rate / 16;
        for (row, slot) in self.stats.iter_mut().zip(slots(position, last_moves)) {
            row[slot].add(bonus);
        }
    }
}

#[inline(always)]
fn slots(position: &Position, [last, before, earlier]: [PieceTo; 3]) -> [usize; FEATURES] {
    let slot = |key: u64| 2 * (key as usize % SLOTS) + position.side_to_move().index();
    let after = |other: PieceTo| {
        ((last.index() * PieceTo::COUNT + other.index()) as u64).wrapping_mul(0x9e37_79b9) >> 16
    };
    [
        slot(position.pawn_key()),
        slot(position.non_pawn_key(Color::White)),
        slot(position.non_pawn_key(Color::Black)),
        slot(after(before)),
        slot(after(earlier)),
    ]
}

//! How much effort has already been spent in vain on each position.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use trebuchet_movegen::Position;

use crate::Score;

const SLOTS: usize = 1 << 18;
/// A slot holds the key's upper bits, and below them the upper half of the effort's bits.
const EFFORT_MASK: u64 = 0xffff;

pub(super) struct FailureCache(Box<[AtomicU64]>);

impl Default for FailureCache {
    fn default() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }
}

impl FailureCache {
    pub fn wasted_effort(&self, position: &Position, goal: Score) -> f32 {
        let (slot, check) = self.slot(position, goal);
        let effort = slot.load(Relaxed) ^ check;
        if effort <= EFFORT_MASK { f32::from_bits((effort as u32) << 16) } else { 0.0 }
    }

    pub fn record(&self, position: &Position, goal: Score, effort: f32) {
        let (slot, check) = self.slot(position, goal);
        slot.store(check | u64::from(effort.to_bits() >> 16), Relaxed);
    }

    fn slot(&self, position: &Position, goal: Score) -> (&AtomicU64, u64) {
        let key = position.key() ^ (goal.centipawns() as u64).wrapping_mul(crate::SCATTER);
        (&self.0[key as usize % SLOTS], key & !EFFORT_MASK)
    }
}

//! Remembers the worth of skeletons, which change far less often than positions.

use trebuchet_movegen::{Bitboard, Color, Position};

use super::pair::Pair;
use super::sink::Sum;
use super::{Weights, skeleton};

const ENTRIES: usize = 1 << 12;

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    key: u64,
    /// From White's side.
    pub(super) worth: Pair,
    pub(super) passed: Bitboard,
}

#[derive(Clone)]
pub(super) struct Cache(Box<[Entry; ENTRIES]>);

impl Cache {
    pub(super) fn new() -> Self {
        Self(Box::new([Entry::default(); ENTRIES]))
    }

    #[inline(always)]
    pub(super) fn skeleton(&mut self, position: &Position, weights: &Weights) -> Entry {
        const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
        let kings = 64 * position.king(Color::White).index() + position.king(Color::Black).index();
        let key = position.pawn_key() ^ (kings as u64).wrapping_mul(SCATTER);
        let entry = &mut self.0[key as usize % ENTRIES];
        if entry.key != key {
            let mut sums = [Sum::new(weights); 2];
            let passed = skeleton::survey(position, &mut sums);
            *entry = Entry { key, worth: sums[0].total - sums[1].total, passed };
        }
        *entry
    }
}

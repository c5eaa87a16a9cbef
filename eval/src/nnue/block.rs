//! Blocks of neurons, and the arithmetic on them that the compiler vectorises by itself.

use super::layout::{BLOCK, NEURON_UNIT};

/// Neurons or weights, aligned for any vector unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Block(pub [i16; BLOCK]);

impl Block {
    /// Every lane 0.
    pub const ZERO: Self = Self([0; BLOCK]);

    /// Adds lane by lane.
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        *self = self.zip(*other, i16::wrapping_add);
    }

    /// Adds without wrapping around.
    #[inline(always)]
    pub fn add_saturating(&mut self, other: &Self) {
        *self = self.zip(*other, i16::saturating_add);
    }

    #[inline(always)]
    pub(super) fn subtract(&mut self, other: &Self) {
        *self = self.zip(*other, i16::wrapping_sub);
    }

    /// Each lane times `factor`.
    #[inline(always)]
    pub fn times(&self, factor: i16) -> Self {
        self.zip(Self([factor; BLOCK]), i16::wrapping_mul)
    }

    /// Its neurons between 0 and 1.
    #[inline(always)]
    pub fn clipped(&self) -> Self {
        self.zip(Self([NEURON_UNIT as i16; BLOCK]), |neuron, one| neuron.max(0).min(one))
    }

    /// Combines two blocks lane by lane. As copies they cannot overlap, so this always vectorises.
    #[inline(always)]
    pub fn zip(mut self, other: Self, combine: impl Fn(i16, i16) -> i16) -> Self {
        for lane in 0..BLOCK {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    /// Each clipped neuron times half of itself. The block's two halves take turns, which needs no
    /// shuffling of lanes.
    #[inline(always)]
    pub(super) fn products(&self) -> [u8; BLOCK] {
        let (neurons, mut pairs) = (self.clipped().0, [0; BLOCK / 2]);
        let product = |lane: usize| (neurons[lane] as u16).wrapping_pow(2) >> 9;
        for (lane, pair) in pairs.iter_mut().enumerate() {
            *pair = (product(lane) | product(lane + BLOCK / 2) << 8).to_le();
        }
        bytemuck::cast(pairs)
    }
}

/// Sets `target` to `source` with some rows added and others taken away, in one pass.
#[inline(always)]
pub(super) fn update<const ADDED: usize, const REMOVED: usize>(
    target: &mut [Block],
    source: &[Block],
    added: [&[Block]; ADDED],
    removed: [&[Block]; REMOVED],
) {
    // Checked once, the lengths need no check in the loop.
    assert!(added.iter().chain(&removed).chain([&source]).all(|row| row.len() == target.len()));
    for index in 0..target.len() {
        let mut block = source[index];
        for row in added {
            block.add(&row[index]);
        }
        for row in removed {
            block.subtract(&row[index]);
        }
        target[index] = block;
    }
}

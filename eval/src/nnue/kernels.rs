//! The vector arithmetic. Every version gives the same result, to the bit.

use trebuchet_movegen::cpu;

use super::layout::{BLOCK, NEURON_UNIT};

/// Neurons or weights, aligned for any vector unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Block(pub [i16; BLOCK]);

impl Block {
    pub const ZERO: Self = Self([0; BLOCK]);

    /// Starts to fetch both its cache lines.
    #[inline(always)]
    pub fn prefetch(&self) {
        cpu::prefetch(&self.0[0]);
        cpu::prefetch(&self.0[BLOCK / 2]);
    }

    /// The compiler vectorises this for whatever instruction set it is inlined into.
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for lane in 0..BLOCK {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
    }

    /// A sum that saturates is clipped to the same neuron as the true one.
    #[inline(always)]
    pub fn add_saturating(&mut self, other: &Self) {
        for lane in 0..BLOCK {
            self.0[lane] = self.0[lane].saturating_add(other.0[lane]);
        }
    }

    #[inline(always)]
    pub fn subtract(&mut self, other: &Self) {
        for lane in 0..BLOCK {
            self.0[lane] = self.0[lane].wrapping_sub(other.0[lane]);
        }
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
    for (index, target) in target.iter_mut().enumerate() {
        let mut block = source[index];
        for row in added {
            block.add(&row[index]);
        }
        for row in removed {
            block.subtract(&row[index]);
        }
        *target = block;
    }
}

/// The sum over some runs of blocks of each neuron, clipped and squared, times its weight.
#[inline(always)]
#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), expect(unsafe_code))]
pub(super) fn weigh(runs: [&[Block]; 3], weights: &[Block]) -> i64 {
    #[cfg(target_arch = "x86_64")]
    if cpu::has_avx2() {
        // SAFETY: AVX2 has just been detected.
        return unsafe { avx2::weigh(runs, weights) };
    }
    #[cfg(target_arch = "aarch64")]
    if std::arch::is_aarch64_feature_detected!("neon") {
        // SAFETY: NEON has just been detected.
        return unsafe { neon::weigh(runs, weights) };
    }
    weigh_scalar(runs, weights)
}

pub(super) fn weigh_scalar(runs: [&[Block]; 3], weights: &[Block]) -> i64 {
    let weigh_block = |(neurons, weights): (&Block, &Block)| {
        let terms = neurons.0.iter().zip(weights.0).map(|(&neuron, weight)| {
            let clipped = neuron.clamp(0, NEURON_UNIT as i16);
            i32::from(clipped * weight) * i32::from(clipped)
        });
        i64::from(terms.sum::<i32>())
    };
    runs.into_iter().flatten().zip(weights).map(weigh_block).sum()
}

/// Each run with its part of `weights`.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn with_weights<'a>(
    runs: [&'a [Block]; 3],
    weights: &'a [Block],
) -> [(&'a [Block], &'a [Block]); 3] {
    let (first, rest) = weights.split_at(runs[0].len());
    let (second, third) = rest.split_at(runs[1].len());
    [(runs[0], first), (runs[1], second), (runs[2], third)]
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code)]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Block, NEURON_UNIT, with_weights};

    /// A neuron times its weight fits 16 bits, so multiplying by the weight before squaring lets
    /// one instruction widen and add.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn weigh(runs: [&[Block]; 3], weights: &[Block]) -> i64 {
        let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(NEURON_UNIT as i16));
        let mut sum = zero;
        for (neurons, weights) in with_weights(runs, weights) {
            for (neurons, weights) in neurons.iter().zip(weights) {
                for (neurons, weights) in vectors(neurons).into_iter().zip(vectors(weights)) {
                    let clipped = _mm256_min_epi16(_mm256_max_epi16(neurons, zero), one);
                    let terms = _mm256_madd_epi16(_mm256_mullo_epi16(clipped, weights), clipped);
                    sum = _mm256_add_epi32(sum, terms);
                }
            }
        }
        // SAFETY: both types are 32 bytes of plain integers.
        let lanes = unsafe { transmute::<__m256i, [i32; 8]>(sum) };
        lanes.into_iter().map(i64::from).sum()
    }

    #[inline(always)]
    fn vectors(block: &Block) -> [__m256i; 4] {
        // SAFETY: both types are 128 bytes of plain integers.
        unsafe { transmute(block.0) }
    }
}

#[cfg(target_arch = "aarch64")]
#[expect(unsafe_code)]
mod neon {
    use std::arch::aarch64::*;
    use std::mem::transmute;

    use super::{Block, NEURON_UNIT, with_weights};

    #[inline]
    #[target_feature(enable = "neon")]
    pub fn weigh(runs: [&[Block]; 3], weights: &[Block]) -> i64 {
        let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(NEURON_UNIT as i16));
        let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
        for (neurons, weights) in with_weights(runs, weights) {
            for (neurons, weights) in neurons.iter().zip(weights) {
                for (neurons, weights) in vectors(neurons).into_iter().zip(vectors(weights)) {
                    let clipped = vminq_s16(vmaxq_s16(neurons, zero), one);
                    let weighted = vmulq_s16(clipped, weights);
                    low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(clipped));
                    high = vmlal_high_s16(high, weighted, clipped);
                }
            }
        }
        vaddlvq_s32(low) + vaddlvq_s32(high)
    }

    #[inline(always)]
    fn vectors(block: &Block) -> [int16x8_t; 8] {
        // SAFETY: both types are 128 bytes of plain integers.
        unsafe { transmute(block.0) }
    }
}

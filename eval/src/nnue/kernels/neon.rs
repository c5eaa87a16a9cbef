//! The kernels for NEON, without the dot-product extension that older processors lack.

use std::arch::aarch64::*;

use bytemuck::cast;
use trebuchet_movegen::Bitboard;

use super::*;

#[inline]
#[target_feature(enable = "neon")]
pub fn weigh_squares(runs: &[(&[Block], &[Block])]) -> i64 {
    let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
    for &(neurons, weights) in runs {
        for (neurons, weights) in neurons.iter().zip(weights) {
            let [neurons, weights]: [[int16x8_t; 8]; 2] = cast([neurons.clipped().0, weights.0]);
            for (neurons, weights) in neurons.into_iter().zip(weights) {
                let weighed = vmulq_s16(neurons, weights);
                low = vmlal_s16(low, vget_low_s16(weighed), vget_low_s16(neurons));
                high = vmlal_high_s16(high, weighed, neurons);
            }
        }
    }
    vaddlvq_s32(low) + vaddlvq_s32(high)
}

/// No product exceeds 127, so they may be taken as signed, and the sum of two weighed ones fits
/// 16 bits.
#[inline]
#[target_feature(enable = "neon")]
pub fn weigh_products(
    products: &[u8; MAX_WIDTH],
    count: usize,
    weights: &[QuadWeights; QUADS],
) -> [i32; GROUP] {
    let stretches = products.as_chunks::<256>().0.iter().zip(weights.as_chunks::<64>().0);
    let (bits, mut sums): (uint16x8_t, _) =
        (cast([1u16, 2, 4, 8, 16, 32, 64, 128]), [vdupq_n_s32(0); 4]);
    for (stretch, weights) in stretches.take(count.div_ceil(256)) {
        let masks = cast::<_, [[uint32x4_t; 2]; 8]>(*stretch).map(|[low, high]| {
            let narrowed = vqmovn_high_u32(vqmovn_u32(low), high);
            vaddvq_u16(vandq_u16(vtstq_u16(narrowed, narrowed), bits)) as u8
        });
        for number in Bitboard(u64::from_le_bytes(masks)).map(|bit| bit.index()) {
            let quad: int8x16_t =
                cast(vdupq_n_s32(i32::from_le_bytes(stretch.as_chunks().0[number])));
            for (sum, weights) in sums.iter_mut().zip(cast::<_, [int8x16_t; 4]>(weights[number].0))
            {
                let low = vmull_s8(vget_low_s8(quad), vget_low_s8(weights));
                *sum = vpadalq_s16(*sum, vpaddq_s16(low, vmull_high_s8(quad, weights)));
            }
        }
    }
    cast(sums)
}

#[inline]
#[target_feature(enable = "neon")]
pub fn add_weighed(
    activations: &[i16; SECOND],
    weights: &[PairWeights; SECOND / 2],
    sums: &mut [i32; SECOND],
) {
    let mut vectors: [int32x4_t; 8] = cast(*sums);
    for (pair, weights) in cast::<_, [i32; SECOND / 2]>(*activations).into_iter().zip(weights) {
        let pair: int16x8_t = cast(vdupq_n_s32(pair));
        for (sum, weights) in vectors.iter_mut().zip(cast::<_, [int16x8_t; 8]>(weights.0)) {
            let low = vmull_s16(vget_low_s16(pair), vget_low_s16(weights));
            *sum = vaddq_s32(*sum, vpaddq_s32(low, vmull_high_s16(pair, weights)));
        }
    }
    *sums = cast(vectors);
}

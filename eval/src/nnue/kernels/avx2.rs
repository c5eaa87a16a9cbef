//! The kernels for AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;
use trebuchet_movegen::Bitboard;

use super::*;

/// A neuron times its weight fits 16 bits, so multiplying by the weight before squaring lets one
/// instruction widen and add.
#[inline]
#[target_feature(enable = "avx2")]
pub fn weigh_squares(runs: &[(&[Block], &[Block])]) -> i64 {
    let mut sum = _mm256_setzero_si256();
    for &(neurons, weights) in runs {
        for (neurons, weights) in neurons.iter().zip(weights) {
            let [neurons, weights]: [[__m256i; 4]; 2] = cast([neurons.clipped().0, weights.0]);
            for (neurons, weights) in neurons.into_iter().zip(weights) {
                let terms = _mm256_madd_epi16(_mm256_mullo_epi16(neurons, weights), neurons);
                sum = _mm256_add_epi32(sum, terms);
            }
        }
    }
    cast::<_, [i32; 8]>(sum).into_iter().map(i64::from).sum()
}

/// No product exceeds 127, so a quad that is not zero is positive, and the sum of two weighed
/// products fits 16 bits.
#[inline]
#[target_feature(enable = "avx2")]
pub fn weigh_products(
    products: &[u8; MAX_WIDTH],
    count: usize,
    weights: &[QuadWeights; QUADS],
) -> [i32; GROUP] {
    let (zero, ones) = (_mm256_setzero_si256(), _mm256_set1_epi16(1));
    let stretches = products.as_chunks::<256>().0.iter().zip(weights.as_chunks::<64>().0);
    let mut sums = [zero; 2];
    for (stretch, weights) in stretches.take(count.div_ceil(256)) {
        let masks = cast::<_, [__m256i; 8]>(*stretch)
            .map(|quads| _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(quads, zero))) as u8);
        for number in Bitboard(u64::from_le_bytes(masks)).map(|bit| bit.index()) {
            let quad = _mm256_set1_epi32(i32::from_le_bytes(stretch.as_chunks().0[number]));
            for (sum, weights) in sums.iter_mut().zip(cast::<_, [__m256i; 2]>(weights[number].0)) {
                let terms = _mm256_madd_epi16(_mm256_maddubs_epi16(quad, weights), ones);
                *sum = _mm256_add_epi32(*sum, terms);
            }
        }
    }
    cast(sums)
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn add_weighed(
    activations: &[i16; SECOND],
    weights: &[PairWeights; SECOND / 2],
    sums: &mut [i32; SECOND],
) {
    let mut vectors: [__m256i; 4] = cast(*sums);
    for (pair, weights) in cast::<_, [i32; SECOND / 2]>(*activations).into_iter().zip(weights) {
        for (sum, weights) in vectors.iter_mut().zip(cast::<_, [__m256i; 4]>(weights.0)) {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_set1_epi32(pair), weights));
        }
    }
    *sums = cast(vectors);
}

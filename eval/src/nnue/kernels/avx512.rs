//! The kernels for AVX-512 with VNNI and VBMI2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::*;

#[inline]
#[target_feature(enable = "avx512bw,avx512vnni")]
pub fn weigh_squares(runs: &[(&[Block], &[Block])]) -> i64 {
    // One sum would wait for itself.
    let mut sums = [_mm512_setzero_si512(); 2];
    for &(neurons, weights) in runs {
        for (neurons, weights) in neurons.iter().zip(weights) {
            let [neurons, weights]: [[__m512i; 2]; 2] = cast([neurons.clipped().0, weights.0]);
            for ((sum, neurons), weights) in sums.iter_mut().zip(neurons).zip(weights) {
                *sum = _mm512_dpwssd_epi32(*sum, _mm512_mullo_epi16(neurons, weights), neurons);
            }
        }
    }
    let sum = _mm512_add_epi32(sums[0], sums[1]);
    cast::<_, [i32; 16]>(sum).into_iter().map(i64::from).sum()
}

#[inline]
#[target_feature(enable = "popcnt,avx512bw,avx512vnni,avx512vbmi2")]
pub fn weigh_products(
    products: &[u8; MAX_WIDTH],
    count: usize,
    weights: &[QuadWeights; QUADS],
) -> [i32; GROUP] {
    const WAYS: usize = 4;
    let (mut listed, mut length, mut idle) = ([0; QUADS + 64], 0, 0);
    let mut numbers: __m512i = cast::<[u8; 64], _>(std::array::from_fn(|number| number as u8));
    for (index, stretch) in
        products.as_chunks::<256>().0.iter().enumerate().take(count.div_ceil(256))
    {
        let masks =
            cast::<_, [__m512i; 4]>(*stretch).map(|quads| _mm512_test_epi32_mask(quads, quads));
        let active: u64 = cast(masks);
        let compressed: [u8; 64] = cast(_mm512_maskz_compress_epi8(active, numbers));
        listed[length..][..64].copy_from_slice(&compressed);
        length += active.count_ones() as usize;
        idle =
            if active == u64::MAX { idle } else { 64 * index as u8 + active.trailing_ones() as u8 };
        numbers = _mm512_add_epi8(numbers, _mm512_set1_epi8(64));
    }
    // Several sums hide the instruction's latency. A quad of zeros pads the list for them, and
    // where there is none the list needs no padding.
    listed[length..][..WAYS].fill(idle);
    let (quads, mut sums) = (products.as_chunks().0, [_mm512_setzero_si512(); WAYS]);
    for numbers in &listed.as_chunks::<WAYS>().0[..length.div_ceil(WAYS)] {
        for (sum, &number) in sums.iter_mut().zip(numbers) {
            let quad = _mm512_set1_epi32(i32::from_le_bytes(quads[usize::from(number)]));
            *sum = _mm512_dpbusd_epi32(*sum, quad, cast(weights[usize::from(number)].0));
        }
    }
    cast(_mm512_add_epi32(_mm512_add_epi32(sums[0], sums[1]), _mm512_add_epi32(sums[2], sums[3])))
}

#[inline]
#[target_feature(enable = "avx512bw")]
pub fn add_weighed(
    activations: &[i16; SECOND],
    weights: &[PairWeights; SECOND / 2],
    sums: &mut [i32; SECOND],
) {
    let mut vectors: [__m512i; 2] = cast(*sums);
    for (pair, weights) in cast::<_, [i32; SECOND / 2]>(*activations).into_iter().zip(weights) {
        for (sum, weights) in vectors.iter_mut().zip(cast::<_, [__m512i; 2]>(weights.0)) {
            *sum = _mm512_add_epi32(*sum, _mm512_madd_epi16(_mm512_set1_epi32(pair), weights));
        }
    }
    *sums = cast(vectors);
}

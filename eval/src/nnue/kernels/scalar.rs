//! The kernels for any processor, which define what the others must give.

use super::*;

pub fn weigh_squares(runs: &[(&[Block], &[Block])]) -> i64 {
    let weigh_block = |(neurons, weights): (&Block, &Block)| {
        let terms = neurons.clipped().0.into_iter().zip(weights.0);
        let terms = terms.map(|(neuron, weight)| i32::from(neuron * weight) * i32::from(neuron));
        i64::from(terms.sum::<i32>())
    };
    runs.iter().flat_map(|&(neurons, weights)| neurons.iter().zip(weights)).map(weigh_block).sum()
}

pub fn weigh_products(
    products: &[u8; MAX_WIDTH],
    count: usize,
    weights: &[QuadWeights; QUADS],
) -> [i32; GROUP] {
    let quads = products[..count].as_chunks::<4>().0.iter().zip(weights);
    let mut sums = [0; GROUP];
    for (quad, weights) in quads.filter(|(quad, _)| **quad != [0; 4]) {
        for (sum, weights) in sums.iter_mut().zip(weights.0) {
            *sum += (0..4).map(|at| i32::from(quad[at]) * i32::from(weights[at])).sum::<i32>();
        }
    }
    sums
}

pub fn add_weighed(
    activations: &[i16; SECOND],
    weights: &[PairWeights; SECOND / 2],
    sums: &mut [i32; SECOND],
) {
    for (pair, weights) in activations.as_chunks::<2>().0.iter().zip(weights) {
        for (sum, weights) in sums.iter_mut().zip(weights.0) {
            *sum += (0..2).map(|at| i32::from(pair[at]) * i32::from(weights[at])).sum::<i32>();
        }
    }
}

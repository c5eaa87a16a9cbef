//! Two hidden layers over the squared neurons, which add what a sum of those cannot say. The output
//! weighs both layers, which keeps a short path for the gradient.

use super::kernels::{Kernels, PairWeights, QUADS, QuadWeights};
use super::layout::*;

/// The integer that stands for 1 in a sum of weighed products.
const FIRST_SUM_UNIT: i32 = PRODUCT_UNIT * Scale::FRONT.unit;

/// Room for the products of both accumulators. What lies beyond the width stays zero.
#[derive(Clone)]
#[repr(align(64))]
pub struct Products([u8; 2 * MAX_WIDTH]);

impl Default for Products {
    fn default() -> Self {
        Self([0; 2 * MAX_WIDTH])
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Layers {
    groups: Vec<Group>,
    second_biases: [i32; SECOND],
    output: [[i16; SECOND]; MAX_GROUPS + 1],
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Group {
    /// In parts of as many products as a kernel takes at once.
    first: Vec<[QuadWeights; QUADS]>,
    second: [PairWeights; SECOND / 2],
    biases: [i32; GROUP],
}

impl Layers {
    pub fn new(shape: Shape, front: &[i16], tail: &[i32]) -> Self {
        let places = shape.tail();
        let second = tail[places.second].as_chunks::<SECOND>().0.as_chunks::<SECOND>().0;
        let biases = tail[places.first_biases].as_chunks().0;
        let groups = front.chunks(GROUP * 2 * shape.width).zip(second).zip(biases);
        let mut output = [[0; SECOND]; MAX_GROUPS + 1];
        for (place, &weight) in output.as_flattened_mut().iter_mut().zip(&tail[places.output]) {
            *place = weight as i16;
        }
        Self {
            groups: groups
                .map(|((first, second), biases)| Group::new(first, second, biases))
                .collect(),
            second_biases: std::array::from_fn(|neuron| {
                tail[places.second_biases.start + neuron] * ACTIVATION_UNIT
            }),
            output,
        }
    }

    #[inline(always)]
    pub fn forward<const N: usize>(
        &self,
        kernels: Kernels,
        runs: [&[Block]; N],
        products: &mut Products,
    ) -> Trace {
        let (places, mut count) = (products.0.as_chunks_mut().0, 0);
        for run in runs {
            for (place, block) in places[count..].iter_mut().zip(run) {
                *place = block.products();
            }
            count += run.len();
        }
        let (mut trace, mut second, mut output) = (Trace::BLANK, self.second_biases, [0; GROUP]);
        for (index, group) in self.groups.iter().enumerate().take(MAX_GROUPS) {
            let first = group.levels(kernels, products, count * BLOCK);
            let activations = activate(first);
            kernels.add_weighed(&activations, &group.second, &mut second);
            add_in_pairs(&mut output, activations, self.output[index]);
            (trace.first[index], trace.activations[index]) = (first, activations);
        }
        let (mut last, index) = ([0; SECOND], self.groups.len().min(MAX_GROUPS));
        for neuron in 0..SECOND {
            last[neuron] =
                (second[neuron] >> Scale::LAYER.unit.ilog2()).clamp(0, ACTIVATION_UNIT) as i16;
        }
        add_in_pairs(&mut output, last, self.output[index]);
        trace.activations[index] = last;
        Trace { output: output.iter().sum::<i32>().into(), ..trace }
    }
}

/// A group's neurons clipped, and then squared. One loop for both would not be vectorised.
#[inline(always)]
fn activate(levels: [i32; GROUP]) -> [i16; SECOND] {
    let mut activations = [0; SECOND];
    for neuron in 0..GROUP {
        activations[neuron] = levels[neuron].clamp(0, ACTIVATION_UNIT) as i16;
    }
    for neuron in 0..GROUP {
        let size = levels[neuron].clamp(-ACTIVATION_UNIT, ACTIVATION_UNIT);
        activations[GROUP + neuron] = ((size * size) >> ACTIVATION_UNIT.ilog2()) as i16;
    }
    activations
}

/// Adds two weighed activations to each sum, as one instruction does.
#[inline(always)]
fn add_in_pairs(sums: &mut [i32; GROUP], activations: [i16; SECOND], weights: [i16; SECOND]) {
    let term = |at: usize| i32::from(activations[at]) * i32::from(weights[at]);
    for (pair, sum) in sums.iter_mut().enumerate() {
        *sum += term(2 * pair) + term(2 * pair + 1);
    }
}

impl Group {
    /// Interleaves the weights, as the kernels' multiply-and-add instructions take them.
    fn new(first: &[i16], second: &[[i32; SECOND]; SECOND], biases: &[i32; GROUP]) -> Self {
        let mut group = Self {
            first: vec![
                [QuadWeights([[0; 4]; GROUP]); QUADS];
                first.len().div_ceil(GROUP * MAX_WIDTH)
            ],
            second: std::array::from_fn(|pair| {
                let weights =
                    |neuron: usize| [0, 1].map(|half| second[2 * pair + half][neuron] as i16);
                PairWeights(std::array::from_fn(weights))
            }),
            biases: biases.map(|bias| bias * (FIRST_SUM_UNIT / Scale::LAYER.unit)),
        };
        for (neuron, row) in first.chunks(first.len() / GROUP).enumerate() {
            let quads = group.first.as_flattened_mut();
            for (at, &weight) in row.iter().enumerate() {
                // Where `Block::products` puts it.
                let place = at / BLOCK * BLOCK + 2 * (at % (BLOCK / 2)) + at % BLOCK / (BLOCK / 2);
                quads[place / 4].0[neuron][place % 4] = weight as i8;
            }
        }
        group
    }

    /// Its neurons before their activations.
    #[inline(always)]
    fn levels(&self, kernels: Kernels, products: &Products, count: usize) -> [i32; GROUP] {
        let mut sums = self.biases;
        for (part, (products, weights)) in
            products.0.as_chunks().0.iter().zip(&self.first).enumerate()
        {
            let terms = kernels.weigh_products(
                products,
                (count - part * MAX_WIDTH).min(MAX_WIDTH),
                weights,
            );
            for neuron in 0..GROUP {
                sums[neuron] += terms[neuron];
            }
        }
        for sum in &mut sums {
            *sum >>= (FIRST_SUM_UNIT / ACTIVATION_UNIT).ilog2();
        }
        sums
    }
}

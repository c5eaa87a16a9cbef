//! From the two accumulators to a score. The trainer runs the same code, so the network that it
//! measures is the one that plays.

use super::kernels::{Kernels, PairWeights, QUADS, QuadWeights};
use super::layout::*;

/// The integer that stands for 1 in a sum of weighed products.
const FIRST_SUM_UNIT: i32 = PRODUCT_UNIT * Scale::PRODUCT.unit;
/// The same in the output of each kind of head.
const SQUARES_UNIT: i64 = (NEURON_UNIT * Scale::SQUARES_BIAS.unit) as i64;
const LAYERS_UNIT: i64 = (ACTIVATION_UNIT * Scale::LAYER.unit) as i64;

/// Room for the products of both accumulators. What lies beyond the width stays zero.
#[derive(Clone)]
#[repr(align(64))]
pub struct Products(pub [u8; MAX_WIDTH]);

impl Default for Products {
    fn default() -> Self {
        Self([0; MAX_WIDTH])
    }
}

/// What a head has worked out.
#[derive(Clone, Copy)]
pub struct Trace {
    /// The first hidden layer before its activations, in which `ACTIVATION_UNIT` is 1.
    pub first: [[i32; GROUP]; MAX_GROUPS],
    /// For each group of the first layer its neurons clipped and then squared, and then the
    /// second layer.
    pub activations: [[i16; SECOND]; MAX_GROUPS + 1],
    /// The mover's log-odds, in units of 1 / `unit`.
    output: i64,
    unit: i64,
}

impl Trace {
    /// Nothing worked out yet.
    pub const BLANK: Self = Self {
        first: [[0; GROUP]; MAX_GROUPS],
        activations: [[0; SECOND]; MAX_GROUPS + 1],
        output: 0,
        unit: LAYERS_UNIT,
    };

    /// The mover's score.
    #[inline(always)]
    pub fn centipawns(&self) -> i32 {
        // Dividing by a constant is quicker.
        let scaled = self.output * i64::from(CENTIPAWNS);
        let is_squares = self.unit == SQUARES_UNIT;
        (if is_squares { scaled / SQUARES_UNIT } else { scaled / LAYERS_UNIT }) as i32
    }

    /// The logarithm of the mover's odds.
    #[inline(always)]
    pub fn log_odds(&self) -> f32 {
        self.output as f32 / self.unit as f32
    }
}

/// The weights that follow the accumulators, for boards with some number of pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head(Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    /// Each neuron is clipped, squared and weighed.
    Squares {
        weights: Vec<Block>,
        bias: i32,
    },
    Layers(Box<Layers>),
}

/// The neurons are clipped and multiplied in pairs, and go through two hidden layers. The output
/// weighs both, which keeps a short path for the gradient.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Layers {
    groups: Vec<Group>,
    second_biases: [i32; SECOND],
    output: [[i16; SECOND]; MAX_GROUPS + 1],
    output_bias: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Group {
    first: [QuadWeights; QUADS],
    second: [PairWeights; SECOND / 2],
    biases: [i32; GROUP],
}

impl Head {
    /// The head of each bucket, from the lists of a [`Quantised`] whose numbers are in range.
    pub fn all(shape: Shape, fronts: &[i16], tails: &[i32]) -> Vec<Self> {
        let [(front, _), (tail, _)] = shape.head();
        let kind = |(front, tail): (&[i16], &[i32])| match shape.hidden {
            0 => Kind::Squares {
                weights: front.as_chunks().0.iter().copied().map(Block).collect(),
                bias: tail[0],
            },
            _ => Kind::Layers(Box::new(Layers::new(shape, front, tail))),
        };
        fronts.chunks(front).zip(tails.chunks(tail)).map(kind).map(Self).collect()
    }

    /// `runs`, end to end, are the mover's accumulator and then the opponent's.
    #[inline(always)]
    pub fn forward<const N: usize>(&self, runs: [&[Block]; N], products: &mut Products) -> Trace {
        self.forward_with(Kernels::best(), runs, products)
    }

    #[inline(always)]
    pub(super) fn forward_with<const N: usize>(
        &self,
        kernels: Kernels,
        runs: [&[Block]; N],
        products: &mut Products,
    ) -> Trace {
        match &self.0 {
            Kind::Squares { weights, bias } => {
                let (mut weights, mut output) =
                    (&weights[..], i64::from(*bias) * i64::from(NEURON_UNIT));
                let runs =
                    runs.map(|run| (run, weights.split_off(..run.len()).unwrap_or_default()));
                output += kernels.weigh_squares(&runs);
                Trace { output, unit: SQUARES_UNIT, ..Trace::BLANK }
            }
            Kind::Layers(layers) => {
                let (places, mut count) = (products.0.as_chunks_mut().0, 0);
                for run in runs {
                    for (place, block) in places[count..].iter_mut().zip(run) {
                        *place = block.products();
                    }
                    count += run.len();
                }
                layers.forward(kernels, products, count * BLOCK / 2)
            }
        }
    }
}

impl Layers {
    fn new(shape: Shape, front: &[i16], tail: &[i32]) -> Self {
        let places = shape.tail();
        let second = tail[places.second].as_chunks::<SECOND>().0.as_chunks::<SECOND>().0;
        let biases = tail[places.first_biases].as_chunks().0;
        let groups = front.chunks(GROUP * shape.width).zip(second).zip(biases);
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
            output_bias: tail[places.output_bias] * ACTIVATION_UNIT,
        }
    }

    #[inline(always)]
    fn forward(&self, kernels: Kernels, products: &Products, count: usize) -> Trace {
        let (mut trace, mut second) = (Trace::BLANK, self.second_biases);
        for (index, group) in self.groups.iter().enumerate().take(MAX_GROUPS) {
            let sums = kernels.weigh_products(products, count, &group.first);
            let (first, activations) = (&mut trace.first[index], &mut trace.activations[index]);
            for neuron in 0..GROUP {
                let level = (sums[neuron] + group.biases[neuron])
                    >> (FIRST_SUM_UNIT / ACTIVATION_UNIT).ilog2();
                let size = level.abs().min(ACTIVATION_UNIT);
                first[neuron] = level;
                activations[neuron] = level.clamp(0, ACTIVATION_UNIT) as i16;
                activations[GROUP + neuron] = ((size * size) >> ACTIVATION_UNIT.ilog2()) as i16;
            }
            kernels.add_weighed(activations, &group.second, &mut second);
        }
        let last = &mut trace.activations[self.groups.len().min(MAX_GROUPS)];
        for neuron in 0..SECOND {
            last[neuron] =
                (second[neuron] >> Scale::LAYER.unit.ilog2()).clamp(0, ACTIVATION_UNIT) as i16;
        }
        let mut output = self.output_bias;
        for (&activation, &weight) in
            trace.activations.as_flattened().iter().zip(self.output.as_flattened())
        {
            output += i32::from(activation) * i32::from(weight);
        }
        Trace { output: output.into(), ..trace }
    }
}

impl Group {
    /// Interleaves the weights, as the kernels' multiply-and-add instructions take them.
    fn new(first: &[i16], second: &[[i32; SECOND]; SECOND], biases: &[i32; GROUP]) -> Self {
        let mut group = Self {
            first: [QuadWeights([[0; 4]; GROUP]); QUADS],
            second: std::array::from_fn(|pair| {
                let weights =
                    |neuron: usize| [0, 1].map(|half| second[2 * pair + half][neuron] as i16);
                PairWeights(std::array::from_fn(weights))
            }),
            biases: biases.map(|bias| bias * (FIRST_SUM_UNIT / Scale::LAYER.unit)),
        };
        for (neuron, row) in first.chunks(first.len() / GROUP).enumerate() {
            for (quad, weights) in group.first.iter_mut().zip(row.as_chunks::<4>().0) {
                quad.0[neuron] = weights.map(|weight| weight as i8);
            }
        }
        group
    }
}

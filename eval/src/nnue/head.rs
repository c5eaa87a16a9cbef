//! From the two accumulators to a score. The trainer runs the same code, so the network that it
//! measures is the one that plays.

use super::kernels::Kernels;
use super::layers::Layers;
use super::layout::*;

/// The integer that stands for 1 in the output. The hidden layers' own unit is within 1% of it, so
/// their sum is added as it is.
const OUTPUT_UNIT: i64 = (NEURON_UNIT * Scale::SQUARES_BIAS.unit) as i64;

/// What a head has worked out.
#[derive(Clone, Copy)]
pub struct Trace {
    /// The first hidden layer before its activations, in which `ACTIVATION_UNIT` is 1.
    pub first: [[i32; GROUP]; MAX_GROUPS],
    /// For each group of the first layer its neurons clipped and then squared, and then the
    /// second layer.
    pub activations: [[i16; SECOND]; MAX_GROUPS + 1],
    /// The mover's log-odds.
    pub(super) output: i64,
}

impl Trace {
    /// Nothing worked out yet.
    pub const BLANK: Self = Self {
        first: [[0; GROUP]; MAX_GROUPS],
        activations: [[0; SECOND]; MAX_GROUPS + 1],
        output: 0,
    };

    /// The mover's score.
    #[inline(always)]
    pub fn centipawns(&self) -> i32 {
        (self.output * i64::from(CENTIPAWNS) / OUTPUT_UNIT) as i32
    }

    /// The logarithm of the mover's odds.
    #[inline(always)]
    pub fn log_odds(&self) -> f32 {
        self.output as f32 / OUTPUT_UNIT as f32
    }
}

/// The weights that follow the accumulators, for boards with some number of pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// Each neuron is clipped, squared and weighed.
    weights: Vec<Block>,
    bias: i64,
    layers: Option<Box<Layers>>,
}

impl Head {
    /// The head of each bucket, from the lists of a [`Quantised`] whose numbers are in range.
    pub fn all(shape: Shape, fronts: &[i16], tails: &[i32]) -> Vec<Self> {
        let [(front, _), (tail, _)] = shape.head();
        let bias_unit = if shape.hidden == 0 { NEURON_UNIT } else { ACTIVATION_UNIT };
        let head = |(front, tail): (&[i16], &[i32])| {
            let (weights, first) = front.split_at(2 * shape.width);
            Self {
                weights: weights.as_chunks().0.iter().copied().map(Block).collect(),
                bias: i64::from(tail[tail.len() - 1]) * i64::from(bias_unit),
                layers: (shape.hidden > 0).then(|| Box::new(Layers::new(shape, first, tail))),
            }
        };
        fronts.chunks(front).zip(tails.chunks(tail)).map(head).collect()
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
        let mut trace = match &self.layers {
            Some(layers) => layers.forward(kernels, runs, products),
            None => Trace::BLANK,
        };
        let mut weights = &self.weights[..];
        let runs = runs.map(|run| (run, weights.split_off(..run.len()).unwrap_or_default()));
        trace.output += self.bias + kernels.weigh_squares(&runs);
        trace
    }
}

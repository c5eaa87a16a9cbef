//! The network in training. Steps add up in exact weights, but positions go through rounded ones,
//! so that the network that is trained is the one that plays.

use rand::prelude::*;
use trebuchet_eval::layout::*;
use trebuchet_eval::{Network, NetworkError};

/// A float for each neuron of a block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(super) struct Lane(pub [f32; BLOCK]);

impl Lane {
    pub const ZERO: Self = Self([0.0; BLOCK]);

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for index in 0..BLOCK {
            self.0[index] += other.0[index];
        }
    }

    #[inline(always)]
    pub fn rounded(&self) -> Block {
        let mut rounded = Block::ZERO;
        for index in 0..BLOCK {
            rounded.0[index] = nearest(self.0[index] * NEURON_UNIT as f32) as i16;
        }
        rounded
    }
}

/// The nearest integer to a number below four million. It vectorises, as `round` and `as` do not.
#[inline(always)]
pub(super) fn nearest(number: f32) -> i32 {
    const SHIFTER: f32 = (3 << 22) as f32;
    (number + SHIFTER).to_bits().wrapping_sub(SHIFTER.to_bits()) as i32
}

/// The largest weight that can be rounded on this scale.
#[inline(always)]
pub(super) fn largest(scale: Scale) -> f32 {
    scale.limit.min(1 << 21) as f32 / scale.unit as f32
}

/// A value for each block in the rows of the pieces, which end with the biases, and for each block
/// in the rows of the relations.
pub(super) fn for_rows<T: Clone>(shape: Shape, value: T) -> [Vec<T>; 2] {
    let [pieces, relations, ..] = shape.lengths();
    [pieces, relations].map(|length| vec![value.clone(); length / BLOCK])
}

/// A value for each number of the heads' fronts, and for each of their tails.
pub(super) fn for_heads<T: Clone>(shape: Shape, heads: usize, value: T) -> [Vec<T>; 2] {
    shape.head().map(|(length, _)| vec![value.clone(); heads * length])
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct FloatNetwork {
    pub shape: Shape,
    /// The rows of the pieces, and those of the relations.
    pub exact: [Vec<Lane>; 2],
    pub rounded: [Vec<Block>; 2],
    /// The fronts and the tails.
    pub exact_heads: [Vec<f32>; 2],
    pub heads: Vec<Head>,
}

impl FloatNetwork {
    /// Small random weights, with biases that start every neuron switched on. The king buckets
    /// start alike, and so do the heads, so that a neuron means one thing in all of them.
    pub fn random(shape: Shape, rng: &mut impl Rng) -> Self {
        let spread = if shape.hidden == 0 { 0.02 } else { 0.05 };
        let (mut exact, bucket) = (for_rows(shape, Lane::ZERO), 64 * shape.blocks());
        let (inputs, biases) = exact[0].split_at_mut(shape.inputs() * shape.blocks());
        for kind in inputs.chunks_mut(bucket * shape.king_buckets) {
            kind[..bucket]
                .fill_with(|| Lane(std::array::from_fn(|_| rng.random_range(-spread..spread))));
            (1..shape.king_buckets).for_each(|number| kind.copy_within(..bucket, number * bucket));
        }
        biases.fill(Lane([0.2; BLOCK]));
        let exact_heads = random_head(shape, rng).map(|numbers| numbers.repeat(BUCKETS));
        let mut model =
            Self { shape, exact, rounded: Default::default(), exact_heads, heads: Vec::new() };
        model.round();
        model
    }

    /// Takes over a network that is no larger, with the same hidden layers. The neurons beyond it
    /// keep a small say: with none their inputs would drift on noise until they never fired.
    pub fn adopt(&mut self, network: &Network) {
        const NEWCOMERS_SAY: f32 = 0.2;
        let Quantised { shape, pieces, relations, fronts, tails } = network.to_quantised();
        let exact = |weight: i32, scale: Scale| weight as f32 / scale.unit as f32;
        let lane = |row: &[i16; BLOCK]| Lane(row.map(|weight| exact(weight.into(), Scale::INPUT)));
        // A king bucket that is divided lends its rows to each part.
        let parts = self.shape.king_buckets / shape.king_buckets;
        for (row, exact) in self.exact[0].chunks_mut(self.shape.blocks()).enumerate() {
            let source = &pieces[(row / 64 / parts * 64 + row % 64) * shape.width..][..shape.width];
            exact.iter_mut().zip(source.as_chunks().0).for_each(|(exact, row)| *exact = lane(row));
        }
        for (index, row) in relations.as_chunks().0.iter().enumerate() {
            self.exact[1][relation_place(self.shape, index)] = lane(row);
        }
        let ([(_, front), (_, tail)], grown) = (shape.head(), front_row(self.shape));
        for (row, source) in
            self.exact_heads[0].chunks_mut(grown).zip(fronts.chunks(front_row(shape)))
        {
            row.iter_mut().for_each(|weight| *weight *= NEWCOMERS_SAY);
            row.iter_mut()
                .zip(source)
                .for_each(|(weight, &own)| *weight = exact(own.into(), front));
        }
        self.exact_heads[1] = tails.into_iter().map(|weight| exact(weight, tail)).collect();
        self.round();
    }

    /// Brings all rounded weights up to date.
    pub fn round(&mut self) {
        self.rounded = self.exact.each_ref().map(|rows| rows.iter().map(Lane::rounded).collect());
        self.round_heads();
    }

    #[inline(always)]
    pub fn round_heads(&mut self) {
        let (fronts, tails) = self.rounded_heads();
        self.heads = Head::all(self.shape, &fronts, &tails);
    }

    #[inline(always)]
    fn rounded_heads(&self) -> (Vec<i16>, Vec<i32>) {
        let ([fronts, tails], [(_, front), (_, tail)]) = (&self.exact_heads, self.shape.head());
        (
            fronts.iter().map(|weight| nearest(weight * front.unit as f32) as i16).collect(),
            tails.iter().map(|weight| nearest(weight * tail.unit as f32)).collect(),
        )
    }

    pub fn to_network(&self) -> Result<Network, NetworkError> {
        let (shape, (fronts, tails)) = (self.shape, self.rounded_heads());
        let pieces = self.rounded[0].iter().flat_map(|block| block.0).collect();
        let relations = (0..self.rounded[1].len()).map(|index| relation_place(shape, index));
        let relations = relations.flat_map(|place| self.rounded[1][place].0).collect();
        Network::from_quantised(&Quantised { shape, pieces, relations, fronts, tails })
    }
}

/// Where a block of the relations is, from its number in a file, which has each row's first block first.
pub(super) fn relation_place(shape: Shape, index: usize) -> usize {
    index % RELATION_ROWS * shape.relation_blocks() + index / RELATION_ROWS
}

/// The weights in a front for one accumulator, and for one neuron of the first hidden layer.
#[inline(always)]
pub(super) fn front_row(shape: Shape) -> usize {
    if shape.hidden == 0 { shape.width } else { shape.width / 2 }
}

/// A front and a tail.
fn random_head(shape: Shape, rng: &mut impl Rng) -> [Vec<f32>; 2] {
    let mut random = |count, spread: f32| -> Vec<f32> {
        (0..count).map(|_| rng.random_range(-spread..spread)).collect()
    };
    if shape.hidden == 0 {
        let own = random(shape.width, 0.2);
        return [own.iter().copied().chain(own.iter().map(|weight| -weight)).collect(), vec![0.0]];
    }
    let ([(front, _), (tail, _)], places) = (shape.head(), shape.tail());
    let mut tail = random(tail, 0.3);
    tail[places.first_biases].fill(0.2);
    tail[places.second_biases].fill(0.2);
    tail[places.output_bias] = 0.0;
    [random(front, 2.0 / (shape.width as f32).sqrt()), tail]
}

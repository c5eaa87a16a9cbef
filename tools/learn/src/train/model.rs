//! The network in training. Steps add up in exact weights, but positions go through rounded ones,
//! so that the network that is trained is the one that plays.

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

/// The nearest such weight.
#[inline(always)]
pub(super) fn within(weight: f32, scale: Scale) -> f32 {
    weight.clamp(-largest(scale), largest(scale))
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

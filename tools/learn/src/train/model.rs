//! The network in training, laid out so that the part in use stays in the cache.
//!
//! A row is `BLOCK` weights, and a tile all the rows of `BLOCK` neurons. The tiles of the pieces
//! come first, and then those of the relations.

use rand::prelude::*;
use trebuchet_eval::layout::*;
use trebuchet_eval::{Network, NetworkError};

/// As many neurons as fit the vector registers at once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(super) struct Lane<T = f32>(pub [T; BLOCK]);

impl Lane {
    pub const ZERO: Self = Self([0.0; BLOCK]);

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for index in 0..BLOCK {
            self.0[index] += other.0[index];
        }
    }
}

pub(super) const RELATION_TILE: usize = RELATION_ROWS.next_multiple_of(64 * MAX_KING_BUCKETS);
pub(super) const OUTPUT_BIAS_UNIT: f32 = (NEURON_UNIT * OUTPUT_UNIT) as f32;

/// Where each row of a network of some shape is.
pub(super) trait Tiling: Copy {
    /// The optimiser takes this many rows at a time: those of one kind of piece, or any others.
    fn group(self) -> usize;

    /// In a tile of the pieces, this follows the inputs.
    fn bias_row(self) -> usize;

    /// The row that weighs the mover's accumulator (`side` 0) or the opponent's.
    #[inline(always)]
    fn output_row(self, bucket: usize, side: usize) -> usize {
        self.bias_row() + 1 + 2 * bucket + side
    }

    /// A row for each input, the biases, and the output rows.
    #[inline(always)]
    fn used_rows(self) -> usize {
        self.output_row(BUCKETS, 0)
    }

    /// The rows in a tile of the pieces, which is padded to whole groups.
    #[inline(always)]
    fn tile(self) -> usize {
        self.bias_row() + self.group()
    }
}

impl Tiling for Shape {
    #[inline(always)]
    fn group(self) -> usize {
        64 * self.king_buckets
    }

    #[inline(always)]
    fn bias_row(self) -> usize {
        self.inputs()
    }
}

/// How the weights of a row become integers.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The integer that stands for 1.
    pub unit: f32,
    /// The largest weight that the integers can hold.
    pub limit: f32,
}

impl Scale {
    pub const INPUT: Self = Self::new(NEURON_UNIT, MAX_INPUT_WEIGHT);
    pub const OUTPUT: Self = Self::new(OUTPUT_UNIT, MAX_OUTPUT_WEIGHT);

    const fn new(unit: i32, largest: i16) -> Self {
        Self { unit: unit as f32, limit: largest as f32 / unit as f32 }
    }

    pub fn of(shape: Shape, row: usize) -> Self {
        let is_output = row < first_relation_row(shape) && row % shape.tile() > shape.bias_row();
        if is_output { Self::OUTPUT } else { Self::INPUT }
    }

    #[inline(always)]
    pub fn round(self, weights: &Lane) -> Lane<i16> {
        // Adding this leaves the nearest integer in the low bits, which vectorises as `as` does
        // not.
        const SHIFTER: f32 = (3 << 22) as f32;
        let mut rounded = Lane([0; BLOCK]);
        for index in 0..BLOCK {
            rounded.0[index] = (weights.0[index] * self.unit + SHIFTER).to_bits() as i16;
        }
        rounded
    }
}

#[inline(always)]
pub(super) fn first_relation_row(shape: Shape) -> usize {
    shape.blocks() * shape.tile()
}

pub(super) fn row_count(shape: Shape) -> usize {
    first_relation_row(shape) + shape.relation_blocks() * RELATION_TILE
}

/// The rows of the relations, tile by tile and without the padding.
pub(super) fn relation_rows(shape: Shape) -> impl Iterator<Item = usize> {
    let firsts = (first_relation_row(shape)..row_count(shape)).step_by(RELATION_TILE);
    firsts.flat_map(|first| first..first + RELATION_ROWS)
}

/// The weights twice over. Steps add up in the exact ones, but positions go through the rounded
/// ones, so that the network that is trained is the one that plays.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Model {
    pub shape: Shape,
    pub exact: Vec<Lane>,
    pub rounded: Vec<Lane<i16>>,
    pub output_biases: [f32; BUCKETS],
}

impl Model {
    /// Small random weights, with biases that start every neuron switched on.
    pub fn random(shape: Shape, rng: &mut impl Rng) -> Self {
        let mut exact = vec![Lane::ZERO; row_count(shape)];
        for tile in exact.chunks_mut(shape.tile()).take(shape.blocks()) {
            // The buckets start alike, so that each neuron means one thing in all of them.
            for group in tile[..shape.inputs()].chunks_mut(shape.group()) {
                let mut squares = [Lane::ZERO; 64];
                for lane in &mut squares {
                    lane.0.fill_with(|| rng.random_range(-0.02..0.02));
                }
                group.as_chunks_mut().0.fill(squares);
            }
            tile[shape.bias_row()].0.fill(0.2);
            let own = Lane(std::array::from_fn(|_| rng.random_range(-0.2..0.2)));
            for bucket in 0..BUCKETS {
                tile[shape.output_row(bucket, 0)] = own;
                tile[shape.output_row(bucket, 1)] = Lane(own.0.map(|weight| -weight));
            }
        }
        let mut model = Self { shape, exact, rounded: Vec::new(), output_biases: [0.0; BUCKETS] };
        model.round();
        model
    }

    /// Takes over a network that is no larger. The neurons beyond it start with no say.
    pub fn adopt(&mut self, network: &Network) {
        let Quantised { shape, pieces, relations, output, output_biases } = network.to_quantised();
        let grown = self.shape;
        for tile in self.exact.chunks_mut(grown.tile()).take(grown.blocks()) {
            tile[grown.output_row(0, 0)..].fill(Lane::ZERO);
        }
        // A king bucket that is divided lends its rows to each part.
        let (inputs, biases) = pieces.split_at(shape.inputs() * shape.width);
        let parts = grown.king_buckets / shape.king_buckets;
        let inputs =
            inputs.chunks(64 * shape.width).flat_map(|rows| std::iter::repeat_n(rows, parts));
        let blocks = inputs
            .chain([biases, &output, &relations])
            .flat_map(|rows| rows.as_chunks::<BLOCK>().0);
        let rows =
            file_order(grown, 0..grown.used_rows(), shape.blocks()).chain(relation_rows(grown));
        for (row, block) in rows.zip(blocks) {
            let unit = Scale::of(self.shape, row).unit;
            self.exact[row].0 = block.map(|weight| f32::from(weight) / unit);
        }
        self.output_biases = output_biases.map(|bias| bias as f32 / OUTPUT_BIAS_UNIT);
        self.round();
    }

    /// Brings the rounded weights up to date.
    pub fn round(&mut self) {
        let rows = self.exact.iter().enumerate();
        self.rounded = rows.map(|(row, lane)| Scale::of(self.shape, row).round(lane)).collect();
    }

    pub fn to_network(&self) -> Result<Network, NetworkError> {
        let weights = |row: usize| self.rounded[row].0;
        let (shape, first_output) = (self.shape, self.shape.output_row(0, 0));
        let across = |rows| file_order(shape, rows, shape.blocks()).flat_map(weights).collect();
        Network::from_quantised(&Quantised {
            shape,
            pieces: across(0..first_output),
            relations: relation_rows(shape).flat_map(weights).collect(),
            output: across(first_output..shape.used_rows()),
            output_biases: self.output_biases.map(|bias| (bias * OUTPUT_BIAS_UNIT).round() as i32),
        })
    }
}

/// Some rows of the first `tiles`, as a network has them: each across its whole width.
fn file_order(
    shape: Shape,
    rows: std::ops::Range<usize>,
    tiles: usize,
) -> impl Iterator<Item = usize> {
    rows.flat_map(move |row| (0..tiles).map(move |tile| tile * shape.tile() + row))
}

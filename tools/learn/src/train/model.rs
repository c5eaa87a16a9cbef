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

/// The optimiser takes this many rows at a time: those of one kind of piece, or any others. Tiles
/// are padded to whole groups.
pub(super) const GROUP: usize = 64;
pub(super) const BIAS_ROW: usize = INPUTS;
pub(super) const FIRST_OUTPUT_ROW: usize = INPUTS + 1;
/// A row for each input, the biases, and the output rows.
pub(super) const USED_ROWS: usize = FIRST_OUTPUT_ROW + 2 * BUCKETS;
pub(super) const TILE: usize = USED_ROWS.next_multiple_of(GROUP);
pub(super) const RELATION_TILE: usize = RELATION_ROWS.next_multiple_of(GROUP);

pub(super) const OUTPUT_BIAS_UNIT: f32 = (HIDDEN_UNIT * OUTPUT_UNIT) as f32;

/// The row that weighs the mover's accumulator (`side` 0) or the opponent's.
#[inline(always)]
pub(super) fn output_row(bucket: usize, side: usize) -> usize {
    FIRST_OUTPUT_ROW + 2 * bucket + side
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
    pub const HIDDEN: Self = Self::new(HIDDEN_UNIT, MAX_HIDDEN_WEIGHT);
    pub const OUTPUT: Self = Self::new(OUTPUT_UNIT, MAX_OUTPUT_WEIGHT);

    const fn new(unit: i32, largest: i16) -> Self {
        Self { unit: unit as f32, limit: largest as f32 / unit as f32 }
    }

    pub fn of(shape: Shape, row: usize) -> Self {
        let is_output = row < first_relation_row(shape) && row % TILE >= FIRST_OUTPUT_ROW;
        if is_output { Self::OUTPUT } else { Self::HIDDEN }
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
    shape.blocks() * TILE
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
        for tile in exact.chunks_mut(TILE).take(shape.blocks()) {
            for lane in &mut tile[..INPUTS] {
                lane.0.fill_with(|| rng.random_range(-0.02..0.02));
            }
            tile[BIAS_ROW].0.fill(0.2);
            // The buckets start alike, so that each neuron means one thing in all of them.
            let own = Lane(std::array::from_fn(|_| rng.random_range(-0.2..0.2)));
            for bucket in 0..BUCKETS {
                tile[output_row(bucket, 0)] = own;
                tile[output_row(bucket, 1)] = Lane(own.0.map(|weight| -weight));
            }
        }
        let mut model = Self { shape, exact, rounded: Vec::new(), output_biases: [0.0; BUCKETS] };
        model.round();
        model
    }

    /// Takes over a network that is no larger. The neurons beyond it start with no say.
    pub fn adopt(&mut self, network: &Network) {
        let Quantised { shape, hidden, relations, output, output_biases } = network.to_quantised();
        for tile in self.exact.chunks_mut(TILE).take(self.shape.blocks()) {
            tile[FIRST_OUTPUT_ROW..].fill(Lane::ZERO);
        }
        let rows = file_order(shape, 0..USED_ROWS).chain(relation_rows(self.shape));
        let blocks = [&hidden, &output, &relations].map(|weights| weights.as_chunks::<BLOCK>().0);
        for (row, block) in rows.zip(blocks.into_iter().flatten()) {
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
        let shape = self.shape;
        Network::from_quantised(&Quantised {
            shape,
            hidden: file_order(shape, 0..FIRST_OUTPUT_ROW).flat_map(weights).collect(),
            relations: relation_rows(shape).flat_map(weights).collect(),
            output: file_order(shape, FIRST_OUTPUT_ROW..USED_ROWS).flat_map(weights).collect(),
            output_biases: self.output_biases.map(|bias| (bias * OUTPUT_BIAS_UNIT).round() as i32),
        })
    }
}

/// Some rows of every tile, as a network has them: each across its whole width.
fn file_order(shape: Shape, rows: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
    rows.flat_map(move |row| (0..shape.blocks()).map(move |tile| tile * TILE + row))
}

//! The network in floating point, laid out so that the part in use stays in the cache.

use rand::prelude::*;
use trebuchet_eval::layout::*;
use trebuchet_eval::{Network, NetworkError};

/// As many neurons as fit the vector registers at once.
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
}

/// All the weights of `BLOCK` neurons: a row for each input, the biases, and the output rows.
pub(super) type Tile = [Lane; ROWS];
pub(super) const BIAS_ROW: usize = INPUTS;
pub(super) const FIRST_OUTPUT_ROW: usize = INPUTS + 1;
pub(super) const ROWS: usize = FIRST_OUTPUT_ROW + 2 * BUCKETS;

/// The row that weighs the mover's accumulator (`side` 0) or the opponent's.
#[inline(always)]
pub(super) fn output_row(bucket: usize, side: usize) -> usize {
    FIRST_OUTPUT_ROW + 2 * bucket + side
}

/// The integer that stands for 1 in a row, and the largest integer allowed there.
pub(super) fn quantisation(row: usize) -> (f32, f32) {
    if row < FIRST_OUTPUT_ROW {
        (HIDDEN_UNIT as f32, MAX_HIDDEN_WEIGHT.into())
    } else {
        (OUTPUT_UNIT as f32, MAX_OUTPUT_WEIGHT.into())
    }
}

const OUTPUT_BIAS_UNIT: f32 = (HIDDEN_UNIT * OUTPUT_UNIT) as f32;

/// A number for each weight: the weights themselves, a gradient or an optimiser's moment.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Model {
    pub tiles: Vec<Tile>,
    /// The rows of the relations, which belong to the first tile.
    pub relations: Vec<Lane>,
    pub output_biases: [f32; BUCKETS],
}

impl Model {
    pub fn zero(width: usize) -> Self {
        Self {
            tiles: vec![[Lane::ZERO; ROWS]; width / BLOCK],
            relations: vec![Lane::ZERO; RELATION_ROWS],
            output_biases: [0.0; BUCKETS],
        }
    }

    /// Small random weights, with biases that start every neuron switched on.
    pub fn random(width: usize, rng: &mut impl Rng) -> Self {
        let mut model = Self::zero(width);
        for tile in &mut model.tiles {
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
        model
    }

    /// Takes over a network that is no wider. The neurons beyond it start with no say.
    pub fn adopt(&mut self, network: &Network) {
        let Quantised { width, hidden, relations, output, output_biases } = network.to_quantised();
        for tile in &mut self.tiles {
            tile[FIRST_OUTPUT_ROW..].fill(Lane::ZERO);
        }
        for (row, weights) in hidden.chunks(width).chain(output.chunks(width)).enumerate() {
            for (tile, block) in self.tiles.iter_mut().zip(weights.as_chunks::<BLOCK>().0) {
                tile[row].0 = block.map(|weight| f32::from(weight) / quantisation(row).0);
            }
        }
        for (lane, block) in self.relations.iter_mut().zip(relations.as_chunks::<BLOCK>().0) {
            lane.0 = block.map(|weight| f32::from(weight) / HIDDEN_UNIT as f32);
        }
        self.output_biases = output_biases.map(|bias| bias as f32 / OUTPUT_BIAS_UNIT);
    }

    pub fn quantise(&self) -> Result<Network, NetworkError> {
        let integers = |row: usize| {
            let weights = self.tiles.iter().flat_map(move |tile| tile[row].0);
            weights.map(move |weight| (weight * quantisation(row).0).round() as i16)
        };
        let relations = self.relations.iter().flat_map(|lane| lane.0);
        Network::from_quantised(&Quantised {
            width: self.width(),
            hidden: (0..FIRST_OUTPUT_ROW).flat_map(integers).collect(),
            relations: relations
                .map(|weight| (weight * HIDDEN_UNIT as f32).round() as i16)
                .collect(),
            output: (FIRST_OUTPUT_ROW..ROWS).flat_map(integers).collect(),
            output_biases: self.output_biases.map(|bias| (bias * OUTPUT_BIAS_UNIT).round() as i32),
        })
    }

    pub fn width(&self) -> usize {
        self.tiles.len() * BLOCK
    }

    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let lanes = self.tiles.as_flattened_mut().iter_mut().chain(&mut self.relations);
        lanes.flat_map(|lane| &mut lane.0).chain(&mut self.output_biases)
    }

    #[inline(always)]
    fn lanes_mut(&mut self) -> impl Iterator<Item = &mut Lane> {
        self.tiles.as_flattened_mut().iter_mut().chain(&mut self.relations)
    }

    /// Adds `other` to this and leaves it zero.
    #[inline(always)]
    pub fn absorb(&mut self, other: &mut Self) {
        for (lane, other) in self.lanes_mut().zip(other.lanes_mut()) {
            lane.add(&std::mem::replace(other, Lane::ZERO));
        }
        for (bias, other) in self.output_biases.iter_mut().zip(&mut other.output_biases) {
            *bias += std::mem::take(other);
        }
    }
}

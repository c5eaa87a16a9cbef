//! A network's weights, checked and laid out for the kernels.

use std::fmt;
use std::sync::{Arc, LazyLock};

use trebuchet_movegen::Position;

use super::NetworkError;
use super::kernels::{self, Block};
use super::layout::*;

/// So many rows of the largest weights fit 16 bits. Few positions have more.
const MOST_RELATIONS: usize = 64;

/// A network's integers as the trainer and the file see them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quantised {
    /// Neurons in each accumulator.
    pub width: usize,
    /// A row of `width` for each input, then one of biases.
    pub hidden: Vec<i16>,
    /// A row of `BLOCK` for each relation of each side.
    pub relations: Vec<i16>,
    /// For each bucket, a row for the mover's accumulator and one for the opponent's.
    pub output: Vec<i16>,
    /// In units of `HIDDEN_UNIT × OUTPUT_UNIT`.
    pub output_biases: [i32; BUCKETS],
}

/// The weights of a network. Clones share them.
#[derive(Clone, PartialEq, Eq)]
pub struct Network {
    blocks: usize,
    hidden: Arc<[Block]>,
    relations: Arc<[Block]>,
    output: Arc<[Block]>,
    output_biases: [i32; BUCKETS],
}

impl Network {
    /// The network that is embedded in the program.
    pub fn built_in() -> Self {
        static NETWORK: LazyLock<Network> = LazyLock::new(|| {
            let bytes = include_bytes!(env!("TREBUCHET_NETWORK"));
            Network::from_bytes(bytes).expect("the build checks the embedded network")
        });
        NETWORK.clone()
    }

    /// The neurons in each accumulator.
    pub fn width(&self) -> usize {
        self.blocks * BLOCK
    }

    /// Refuses weights with which the arithmetic could overflow.
    #[doc(hidden)]
    pub fn from_quantised(quantised: &Quantised) -> Result<Self, NetworkError> {
        let Quantised { width, ref hidden, ref relations, ref output, output_biases } = *quantised;
        if !is_valid_width(width)
            || hidden.len() != (INPUTS + 1) * width
            || relations.len() != RELATION_ROWS * BLOCK
            || output.len() != 2 * BUCKETS * width
        {
            return Err(NetworkError::Width(width));
        }
        let pack = |weights: &[i16], limit: i16| {
            let fits = weights.iter().all(|weight| (-limit..=limit).contains(weight));
            let blocks = weights.as_chunks().0.iter().map(|&block| Block(block));
            fits.then(|| blocks.collect()).ok_or(NetworkError::Range)
        };
        let (hidden, output) = (pack(hidden, MAX_HIDDEN_WEIGHT)?, pack(output, MAX_OUTPUT_WEIGHT)?);
        let relations = pack(relations, MAX_HIDDEN_WEIGHT)?;
        Ok(Self { blocks: width / BLOCK, hidden, relations, output, output_biases })
    }

    #[doc(hidden)]
    pub fn to_quantised(&self) -> Quantised {
        let unpack = |blocks: &[Block]| blocks.iter().flat_map(|block| block.0).collect();
        let [hidden, relations, output] =
            [&self.hidden, &self.relations, &self.output].map(|blocks| unpack(blocks));
        Quantised {
            width: self.width(),
            hidden,
            relations,
            output,
            output_biases: self.output_biases,
        }
    }

    /// The blocks in one accumulator.
    #[inline(always)]
    pub(super) fn blocks(&self) -> usize {
        self.blocks
    }

    #[inline(always)]
    pub(super) fn row(&self, input: usize) -> &[Block] {
        &self.hidden[input * self.blocks..][..self.blocks]
    }

    pub(super) fn biases(&self) -> &[Block] {
        self.row(INPUTS)
    }

    /// What the relations of `position` add to the mover's first block. Listing them first lets
    /// the sum stay in registers.
    #[inline(always)]
    fn relate(&self, position: &Position) -> Block {
        let relations = &self.relations[..RELATION_ROWS];
        let (mut rows, mut count) = ([0; MOST_RELATIONS], 0);
        for_each_relation(
            position,
            #[inline(always)]
            |row| {
                rows[count % MOST_RELATIONS] = row as u16;
                count += 1;
                relations[row].prefetch();
            },
        );
        let Some(rows) = rows.get(..count) else { return self.relate_crowd(position) };
        let mut sum = Block::ZERO;
        for &row in rows {
            sum.add(&relations[usize::from(row)]);
        }
        sum
    }

    /// The same in 32 bits. No accumulator can bring a sum that is clamped back below saturation.
    #[cold]
    fn relate_crowd(&self, position: &Position) -> Block {
        let mut sums = [0; BLOCK];
        for_each_relation(position, |row| {
            for (sum, weight) in sums.iter_mut().zip(self.relations[row].0) {
                *sum += i32::from(weight);
            }
        });
        Block(sums.map(|sum: i32| sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16))
    }

    /// The mover's score in centipawns.
    #[inline(always)]
    pub(super) fn score(&self, position: &Position, mover: &[Block], opponent: &[Block]) -> i32 {
        let bucket = bucket(position.occupied().len());
        let weights = &self.output[2 * bucket * mover.len()..][..2 * mover.len()];
        let mut first = self.relate(position);
        first.add_saturating(&mover[0]);
        let sum = kernels::weigh([std::slice::from_ref(&first), &mover[1..], opponent], weights);
        let biased = sum + i64::from(self.output_biases[bucket]) * i64::from(HIDDEN_UNIT);
        (biased * i64::from(CENTIPAWNS) / i64::from(HIDDEN_UNIT * HIDDEN_UNIT * OUTPUT_UNIT)) as i32
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("width", &self.width()).finish_non_exhaustive()
    }
}

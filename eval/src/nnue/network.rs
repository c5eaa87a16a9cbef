//! A network's weights, checked and laid out for the kernels.

use std::fmt;
use std::sync::{Arc, LazyLock};

use trebuchet_movegen::Position;

use super::NetworkError;
use super::kernels::{self, Block};
use super::layout::*;

/// This many rows of the largest weights fit 16 bits. Few positions have more.
const MOST_RELATIONS: usize = 64;

/// The weights of a network. Clones share them.
#[derive(Clone, PartialEq, Eq)]
pub struct Network {
    shape: Shape,
    pieces: Arc<[Block]>,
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
        self.shape.width
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Refuses weights with which the arithmetic could overflow.
    #[doc(hidden)]
    pub fn from_quantised(quantised: &Quantised) -> Result<Self, NetworkError> {
        let Quantised { shape, ref pieces, ref relations, ref output, output_biases } = *quantised;
        if shape.check()?.lengths() != [pieces.len(), relations.len(), output.len()] {
            return Err(NetworkError::Corrupt);
        }
        let pack = |weights: &[i16], limit: i16| {
            let fits = weights.iter().all(|weight| (-limit..=limit).contains(weight));
            let blocks = weights.as_chunks().0.iter().map(|&block| Block(block));
            fits.then(|| blocks.collect()).ok_or(NetworkError::Range)
        };
        let (pieces, output) = (pack(pieces, MAX_INPUT_WEIGHT)?, pack(output, MAX_OUTPUT_WEIGHT)?);
        let relations = pack(relations, MAX_INPUT_WEIGHT)?;
        Ok(Self { shape, pieces, relations, output, output_biases })
    }

    #[doc(hidden)]
    pub fn to_quantised(&self) -> Quantised {
        let unpack = |blocks: &[Block]| blocks.iter().flat_map(|block| block.0).collect();
        let [pieces, relations, output] =
            [&self.pieces, &self.relations, &self.output].map(|blocks| unpack(blocks));
        Quantised {
            shape: self.shape,
            pieces,
            relations,
            output,
            output_biases: self.output_biases,
        }
    }

    #[inline(always)]
    pub(super) fn row(&self, input: usize) -> &[Block] {
        &self.pieces[input * self.shape.blocks()..][..self.shape.blocks()]
    }

    pub(super) fn biases(&self) -> &[Block] {
        self.row(self.shape.inputs())
    }

    /// Sets each block of `sums` to what the relations of `position` add to the mover's. Listing
    /// them first lets a sum stay in registers.
    #[inline(always)]
    fn relate(&self, position: &Position, sums: &mut [Block]) {
        let (tables, mut rows, mut count) = (self.relation_tables(), [0; MOST_RELATIONS], 0);
        let first = &tables[0];
        for_each_relation(
            position,
            #[inline(always)]
            |row| {
                rows[count % MOST_RELATIONS] = row as u16;
                count += 1;
                first[row].prefetch();
            },
        );
        let Some(rows) = rows.get(..count) else { return self.relate_crowd(position, sums) };
        for (target, table) in sums.iter_mut().zip(tables) {
            let mut sum = Block::ZERO;
            for &row in rows {
                sum.add(&table[usize::from(row)]);
            }
            *target = sum;
        }
    }

    /// The same in 32 bits. No accumulator can bring a sum that is clamped back below saturation.
    #[cold]
    fn relate_crowd(&self, position: &Position, sums: &mut [Block]) {
        for (target, table) in sums.iter_mut().zip(self.relation_tables()) {
            let mut sums = [0; BLOCK];
            for_each_relation(position, |row| {
                for (sum, weight) in sums.iter_mut().zip(table[row].0) {
                    *sum += i32::from(weight);
                }
            });
            *target =
                Block(sums.map(|sum: i32| sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16));
        }
    }

    #[inline(always)]
    fn relation_tables(&self) -> &[[Block; RELATION_ROWS]] {
        self.relations.as_chunks().0
    }

    /// The mover's score in centipawns. `related` is room for the blocks that take in relations.
    #[inline(always)]
    pub(super) fn score(
        &self,
        position: &Position,
        [mover, opponent]: [&[Block]; 2],
        related: &mut [Block],
    ) -> i32 {
        let bucket = bucket(position.occupied().len());
        let weights = &self.output[2 * bucket * mover.len()..][..2 * mover.len()];
        self.relate(position, related);
        for (related, block) in related.iter_mut().zip(mover) {
            related.add_saturating(block);
        }
        let sum = kernels::weigh([related, &mover[related.len()..], opponent], weights);
        let biased = sum + i64::from(self.output_biases[bucket]) * i64::from(NEURON_UNIT);
        (biased * i64::from(CENTIPAWNS) / i64::from(NEURON_UNIT * NEURON_UNIT * OUTPUT_UNIT)) as i32
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("shape", &self.shape).finish_non_exhaustive()
    }
}

//! A network's weights, checked and laid out for the kernels.

use std::fmt;
use std::sync::{Arc, LazyLock};

use trebuchet_movegen::Position;

use super::NetworkError;
use super::layout::*;

/// This many rows of the largest weights fit 16 bits. Few positions have more.
const MOST_RELATIONS: usize = 64;

/// The weights of a network. Clones share them.
#[derive(Clone, PartialEq, Eq)]
pub struct Network {
    shape: Shape,
    pieces: Arc<[Block]>,
    relations: Arc<[Block]>,
    heads: Arc<[Head]>,
    /// The numbers of the heads in the order of the file.
    fronts_and_tails: Arc<(Vec<i16>, Vec<i32>)>,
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

    /// The sizes of its layers.
    #[inline(always)]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Refuses weights with which the arithmetic could overflow.
    pub fn from_quantised(quantised: &Quantised) -> Result<Self, NetworkError> {
        let Quantised { shape, pieces, relations, fronts, tails } = quantised;
        if shape.check()?.lengths() != [pieces.len(), relations.len(), fronts.len(), tails.len()] {
            return Err(NetworkError::Corrupt);
        }
        let [(_, front), (_, tail)] = shape.head();
        let inputs_fit = fits(pieces, Scale::INPUT) && fits(relations, Scale::INPUT);
        if !(inputs_fit && fits(fronts, front) && fits(tails, tail)) {
            return Err(NetworkError::Range);
        }
        let pack = |weights: &[i16]| weights.as_chunks().0.iter().copied().map(Block).collect();
        Ok(Self {
            shape: *shape,
            pieces: pack(pieces),
            relations: pack(relations),
            heads: Head::all(*shape, fronts, tails).into(),
            fronts_and_tails: Arc::new((fronts.clone(), tails.clone())),
        })
    }

    /// Its weights, as a trainer takes them.
    pub fn to_quantised(&self) -> Quantised {
        let unpack = |blocks: &[Block]| blocks.iter().flat_map(|block| block.0).collect();
        let (pieces, relations) = (unpack(&self.pieces), unpack(&self.relations));
        let (fronts, tails) = (*self.fronts_and_tails).clone();
        Quantised { shape: self.shape, pieces, relations, fronts, tails }
    }

    #[inline(always)]
    pub(super) fn row(&self, input: usize) -> &[Block] {
        &self.pieces[input * self.shape.blocks()..][..self.shape.blocks()]
    }

    pub(super) fn biases(&self) -> &[Block] {
        self.row(self.shape.inputs())
    }

    /// Sets each block of `sums` to what the relations of `position` add to the mover's.
    #[inline(always)]
    fn relate(&self, position: &Position, sums: &mut [Block]) {
        let (pairs, odd) = sums.as_chunks_mut::<2>();
        let (table_pairs, odd_table) = self.relation_tables().as_chunks();
        let mut count = 0;
        for (pair, tables) in pairs.iter_mut().zip(table_pairs) {
            (*pair, count) = sum_relations(position, tables);
        }
        if let ([sum], [table]) = (odd, odd_table) {
            ([*sum], count) = sum_relations(position, std::array::from_ref(table));
        }
        if count > MOST_RELATIONS {
            self.relate_crowd(position, sums);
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
        products: &mut Products,
    ) -> i32 {
        self.relate(position, related);
        // A sum that saturates is clipped to the same neuron as the true one.
        for (related, block) in related.iter_mut().zip(mover) {
            related.add_saturating(block);
        }
        let head = &self.heads[bucket(position.occupied().len())];
        head.forward([related, &mover[related.len()..], opponent], products).centipawns()
    }
}

/// The sums for as many blocks as stay in registers, and the number of relations.
#[inline(always)]
fn sum_relations<const N: usize>(
    position: &Position,
    tables: &[[Block; RELATION_ROWS]; N],
) -> ([Block; N], usize) {
    let (mut sums, mut count) = ([Block::ZERO; N], 0);
    for_each_relation(
        position,
        #[inline(always)]
        |row| {
            for block in 0..N {
                sums[block].add(&tables[block][row]);
            }
            count += 1;
        },
    );
    (sums, count)
}

fn fits<T: Copy + Into<i64>>(weights: &[T], scale: Scale) -> bool {
    weights.iter().fold(0, |most, &weight| weight.into().abs().max(most)) <= scale.limit.into()
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("shape", &self.shape).finish_non_exhaustive()
    }
}

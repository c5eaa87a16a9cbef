//! The shuffle buffer: the positions of many games, as the rows that they switch on.

use rand::prelude::*;
use rayon::prelude::*;
use trebuchet_eval::layout::{self, Perspective, Shape};
use trebuchet_movegen::{Position, cpu};

use super::dataset::{Stretch, is_held_out};
use super::{Dataset, Settings};
use crate::data::{DataError, GameRecord};

/// The target, the numbers of pieces and of relations, and the bits in which the two views differ.
const HEADER: usize = 4;

/// A position to learn from.
#[derive(Clone, Copy)]
pub(super) struct Example<'a> {
    /// The points that the mover should expect.
    pub target: f32,
    /// The mover's inputs.
    pub inputs: &'a [u16],
    pub relations: &'a [u16],
    flipped_bits: u16,
}

impl Example<'_> {
    /// What one of the mover's inputs is to the opponent.
    #[inline(always)]
    pub fn opposed(&self, input: u16, shape: Shape) -> u16 {
        let half = shape.inputs() as u16 / 2;
        (if input < half { input + half } else { input - half }) ^ self.flipped_bits
    }

    /// The same for examples whose kings are in the same buckets.
    #[inline(always)]
    pub fn king_buckets(&self, shape: Shape) -> (u16, u16) {
        ((self.inputs[0] / 64) & (shape.king_buckets as u16 - 1), self.flipped_bits / 64)
    }
}

/// Examples end to end, since their lengths differ.
#[derive(Default)]
struct Packed {
    numbers: Vec<u16>,
    starts: Vec<u32>,
}

impl Packed {
    fn of<'a>(games: impl Iterator<Item = &'a GameRecord>, settings: &Settings) -> Self {
        let mut packed = Self::default();
        for game in games {
            for ((position, ply), target) in game.replay().zip(settings.target.of(game)) {
                if ply.is_usable_in(&position) {
                    cpu::dispatch(
                        #[inline(always)]
                        || packed.push(&position, target, settings.shape),
                    );
                }
            }
        }
        packed.numbers.shrink_to_fit();
        packed
    }

    #[inline(always)]
    fn push(&mut self, position: &Position, target: f32, shape: Shape) {
        let (start, mover) = (self.numbers.len(), position.side_to_move());
        let [own, other] = [mover, !mover]
            .map(|side| Perspective::new(side, position.king(side), shape.king_buckets));
        let (target, pieces) = ((target * f32::from(u16::MAX)).round(), position.occupied().len());
        let flipped_bits = own.flipped_bits() ^ other.flipped_bits();
        self.numbers.extend([target as u16, pieces as u16, 0, flipped_bits as u16]);
        for square in position.occupied() {
            self.numbers
                .extend(position.piece_at(square).map(|piece| own.input(piece, square) as u16));
        }
        layout::for_each_relation(
            position,
            #[inline(always)]
            |row| self.numbers.push(row as u16),
        );
        self.numbers[start + 2] = (self.numbers.len() - start - HEADER - pieces as usize) as u16;
        self.starts.push(start as u32);
    }
}

/// Which part of a buffer an example is in, and where.
pub(super) type Place = (u32, u32);

#[derive(Default)]
pub(super) struct Buffer {
    parts: Vec<Vec<u16>>,
    pub order: Vec<Place>,
}

impl Buffer {
    /// The positions of `games`, in their order.
    pub fn of(games: &[GameRecord], settings: &Settings) -> Self {
        Self::join(vec![Packed::of(games.iter(), settings)])
    }

    /// The positions to train on in `window`, shuffled.
    pub fn load(
        dataset: &Dataset,
        window: &[&Stretch],
        settings: &Settings,
        rng: &mut impl Rng,
    ) -> Result<Self, DataError> {
        let parts = window.par_iter().map(|&stretch| {
            let games = dataset.read(stretch)?;
            let packed = Packed::of(games.iter().filter(|game| !is_held_out(game)), settings);
            let is_same = packed.starts.len() as u64 == stretch.positions;
            is_same
                .then_some(packed)
                .ok_or_else(|| DataError::Changed(dataset.path_of(stretch).into()))
        });
        let mut buffer = Self::join(parts.collect::<Result<_, _>>()?);
        buffer.order.shuffle(rng);
        Ok(buffer)
    }

    fn join(parts: Vec<Packed>) -> Self {
        let mut buffer = Self::default();
        for (Packed { numbers, starts }, part) in parts.into_iter().zip(0..) {
            buffer.order.extend(starts.into_iter().map(|start| (part, start)));
            buffer.parts.push(numbers);
        }
        buffer
    }

    /// Starts to fetch an example, which after shuffling is never in the cache.
    #[inline(always)]
    pub fn prefetch(&self, (part, start): Place) {
        let numbers = &self.parts[part as usize][start as usize..];
        numbers.iter().step_by(32).take(3).for_each(cpu::prefetch);
    }

    #[inline(always)]
    pub fn get(&self, (part, start): Place) -> Example<'_> {
        let (header, rows) = self.parts[part as usize][start as usize..].split_at(HEADER);
        let (inputs, rest) = rows.split_at(header[1].into());
        let target = f32::from(header[0]) / f32::from(u16::MAX);
        Example { target, inputs, relations: &rest[..header[2].into()], flipped_bits: header[3] }
    }
}

//! The shuffle buffer: the positions of many games, as the rows that they switch on.

use rand::prelude::*;
use rayon::prelude::*;
use trebuchet_eval::layout::{self, INPUTS, Perspective};
use trebuchet_movegen::{Position, cpu};

use super::dataset::{Stretch, is_held_out};
use super::{Dataset, Target};
use crate::data::{DataError, GameRecord};

/// The target, the numbers of pieces and of relations, and the reflection between the two views.
const HEADER: usize = 4;

/// A position to learn from.
#[derive(Clone, Copy)]
pub(super) struct Example<'a> {
    /// The points that the mover should expect.
    pub target: f32,
    /// The mover's inputs.
    pub inputs: &'a [u16],
    pub relations: &'a [u16],
    reflection: u16,
}

impl Example<'_> {
    /// What one of the mover's inputs is to the opponent.
    #[inline(always)]
    pub fn opposed(&self, input: u16) -> u16 {
        const HALF: u16 = INPUTS as u16 / 2;
        (if input < HALF { input + HALF } else { input - HALF }) ^ self.reflection
    }
}

/// Examples end to end, since their lengths differ.
#[derive(Default)]
struct Packed {
    numbers: Vec<u16>,
    starts: Vec<u32>,
}

impl Packed {
    fn of<'a>(games: impl Iterator<Item = &'a GameRecord>, target: Target) -> Self {
        let mut packed = Self::default();
        for game in games {
            for ((position, ply), target) in game.replay().zip(target.of(game)) {
                if ply.is_usable_in(&position) {
                    cpu::dispatch(
                        #[inline(always)]
                        || packed.push(&position, target),
                    );
                }
            }
        }
        packed.numbers.shrink_to_fit();
        packed
    }

    #[inline(always)]
    fn push(&mut self, position: &Position, target: f32) {
        let (start, mover) = (self.numbers.len(), position.side_to_move());
        let [own, other] = [mover, !mover].map(|side| Perspective::new(side, position.king(side)));
        let (target, pieces) = ((target * f32::from(u16::MAX)).round(), position.occupied().len());
        let reflection = own.reflection() ^ other.reflection();
        self.numbers.extend([target as u16, pieces as u16, 0, reflection as u16]);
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
    pub fn of(games: &[GameRecord], target: Target) -> Self {
        Self::join(vec![Packed::of(games.iter(), target)])
    }

    /// The positions to train on in `window`, shuffled.
    pub fn load(
        dataset: &Dataset,
        window: &[&Stretch],
        target: Target,
        rng: &mut impl Rng,
    ) -> Result<Self, DataError> {
        let parts = window.par_iter().map(|&stretch| {
            let games = dataset.read(stretch)?;
            let packed = Packed::of(games.iter().filter(|game| !is_held_out(game)), target);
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
        Example { target, inputs, relations: &rest[..header[2].into()], reflection: header[3] }
    }
}

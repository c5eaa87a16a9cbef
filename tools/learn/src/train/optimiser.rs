//! AdamW, with a factoriser: extra steps that related inputs take together.
//!
//! A knight on a square that the games seldom show can still learn from all other knights, and
//! from those on its rank and file, and from those on that square in other king buckets.

use rayon::prelude::*;
use trebuchet_eval::layout::{BLOCK, BUCKETS, Shape};
use trebuchet_movegen::cpu;

use super::backprop::Gradient;
use super::model::*;
use crate::adam::{self, flush};

const EPSILON: f32 = 1e-6;
/// The size of a factor's step, as a share of a row's own.
const FACTOR_SHARE: f32 = 0.5;
/// A kind of piece has a factor for the whole board, one for each rank and one for each file.
const PIECE_FACTORS: usize = 17;
/// With king buckets, it also has one for each square.
const BUCKETED_PIECE_FACTORS: usize = PIECE_FACTORS + 64;
/// The output rows have one for each side.
const OUTPUT_FACTORS: usize = 2;

/// Running means of a gradient and of its square.
type Moments = [Lane; 2];

/// What the rows of a group are.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Piece,
    BucketedPiece,
    BiasesAndOutput,
    /// With the number of the first.
    Relations(usize),
}

impl Kind {
    fn of(shape: Shape, first_row: usize) -> Self {
        match first_row.checked_sub(first_relation_row(shape)) {
            Some(relation) => Self::Relations(relation % RELATION_TILE),
            None if first_row % shape.tile() >= shape.bias_row() => Self::BiasesAndOutput,
            None if shape.king_buckets > 1 => Self::BucketedPiece,
            None => Self::Piece,
        }
    }

    fn factor_count(self) -> usize {
        match self {
            Self::Piece => PIECE_FACTORS,
            Self::BucketedPiece => BUCKETED_PIECE_FACTORS,
            Self::BiasesAndOutput => OUTPUT_FACTORS,
            Self::Relations(_) => 0,
        }
    }

    /// The factors that a row of the group shares in.
    #[inline(always)]
    fn factors(self, row: usize) -> impl Iterator<Item = usize> {
        let of_piece = [0, 1 + row / 8 % 8, 9 + row % 8, PIECE_FACTORS + row % 64];
        let (factors, count) = match self {
            Self::Piece => (of_piece, 3),
            Self::BucketedPiece => (of_piece, 4),
            Self::BiasesAndOutput if row > 0 => ([(row - 1) % 2; 4], 1),
            _ => ([0; 4], 0),
        };
        factors.into_iter().take(count)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Optimiser {
    pub rows: Vec<Moments>,
    /// By group.
    pub factors: Vec<Vec<Moments>>,
    pub output_biases: [[f32; 2]; BUCKETS],
}

/// The settings of one step.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Counted from 1.
    pub number: u64,
    pub rate: f32,
    pub decay: f32,
}

impl Optimiser {
    pub fn new(shape: Shape) -> Self {
        let factors = |first_row| vec![[Lane::ZERO; 2]; Kind::of(shape, first_row).factor_count()];
        Self {
            rows: vec![[Lane::ZERO; 2]; row_count(shape)],
            factors: (0..row_count(shape)).step_by(shape.group()).map(factors).collect(),
            output_biases: [[0.0; 2]; BUCKETS],
        }
    }

    /// Moves `model` against the sum of `gradients`, with every thread of the pool.
    pub fn step(&mut self, model: &mut Model, gradients: &[&Gradient], step: Step) {
        let rate = step.rate * adam::bias_correction(step.number);
        let (shape, shrink) = (model.shape, 1.0 - step.rate * step.decay);
        let groups = (
            model.exact.par_chunks_mut(shape.group()),
            model.rounded.par_chunks_mut(shape.group()),
            self.rows.par_chunks_mut(shape.group()),
            &mut self.factors,
        );
        groups.into_par_iter().enumerate().for_each(
            |(index, (exact, rounded, moments, factors))| {
                let mut group =
                    Group { first_row: index * shape.group(), exact, rounded, moments, factors };
                cpu::dispatch_wide(
                    #[inline(always)]
                    || group.step(shape, gradients, rate, shrink),
                );
            },
        );
        for (bucket, [mean, square]) in self.output_biases.iter_mut().enumerate() {
            let slope = gradients.iter().map(|gradient| gradient.output_biases[bucket]).sum();
            model.output_biases[bucket] -= rate * adam::direction(slope, mean, square, EPSILON);
        }
    }
}

struct Group<'a> {
    first_row: usize,
    exact: &'a mut [Lane],
    rounded: &'a mut [Lane<i16>],
    moments: &'a mut [Moments],
    factors: &'a mut [Moments],
}

impl Group<'_> {
    #[inline(always)]
    fn step(&mut self, shape: Shape, gradients: &[&Gradient], rate: f32, shrink: f32) {
        let kind = Kind::of(shape, self.first_row);
        // A relation that did not occur is left as it is, which saves most of the work.
        let is_live = |gradient: &Gradient, row: usize| match kind {
            Kind::Piece | Kind::BucketedPiece => true,
            Kind::BiasesAndOutput => row < shape.used_rows() - shape.bias_row(),
            Kind::Relations(first) => gradient.has_relation[first + row],
        };
        let live_rows = || {
            (0..shape.group())
                .filter(|&row| gradients.iter().any(|gradient| is_live(gradient, row)))
        };

        let (mut slopes, mut shared) =
            (Vec::with_capacity(shape.group()), vec![Lane::ZERO; kind.factor_count()]);
        for row in live_rows() {
            let mut slope = Lane::ZERO;
            for gradient in gradients.iter().filter(|gradient| is_live(gradient, row)) {
                slope.add(&gradient.rows[self.first_row + row]);
            }
            for factor in kind.factors(row) {
                shared[factor].add(&slope);
            }
            slopes.push(slope);
        }
        for (slope, moments) in shared.iter_mut().zip(&mut *self.factors) {
            *slope = direction(slope, moments, FACTOR_SHARE * rate);
        }
        // The square's factor takes part of the step, which keeps a rare bucket near the others.
        let own_rate = if kind == Kind::BucketedPiece { (1.0 - FACTOR_SHARE) * rate } else { rate };
        for (row, slope) in live_rows().zip(&slopes) {
            let mut change = direction(slope, &mut self.moments[row], own_rate);
            for factor in kind.factors(row) {
                change.add(&shared[factor]);
            }
            let scale = Scale::of(shape, self.first_row + row);
            for (weight, change) in self.exact[row].0.iter_mut().zip(change.0) {
                *weight = flush(*weight * shrink - change).clamp(-scale.limit, scale.limit);
            }
            self.rounded[row] = scale.round(&self.exact[row]);
        }
    }
}

#[inline(always)]
fn direction(slope: &Lane, [means, squares]: &mut Moments, rate: f32) -> Lane {
    let mut direction = Lane::ZERO;
    for index in 0..BLOCK {
        direction.0[index] = rate
            * adam::direction(slope.0[index], &mut means.0[index], &mut squares.0[index], EPSILON);
    }
    direction
}

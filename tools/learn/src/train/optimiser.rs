//! AdamW, with a factoriser: extra steps that related inputs take together.
//!
//! A knight on a square that the games seldom show can still learn from all other knights, and
//! from those on its rank and file. That matters most when games are few.

use rayon::prelude::*;
use trebuchet_eval::layout::{BLOCK, BUCKETS, INPUTS, Shape};
use trebuchet_movegen::cpu;

use super::backprop::Gradient;
use super::model::*;
use crate::adam::{self, flush};

const EPSILON: f32 = 1e-6;
/// The size of a factor's step, as a share of a row's own.
const FACTOR_SHARE: f32 = 0.5;
/// A kind of piece has a factor for the whole board, one for each rank and one for each file.
const PIECE_FACTORS: usize = 17;
/// The output rows have one for each side.
const OUTPUT_FACTORS: usize = 2;

/// Running means of a gradient and of its square.
type Moments = [Lane; 2];

/// What the rows of a group are.
#[derive(Clone, Copy)]
enum Kind {
    Piece,
    BiasesAndOutput,
    /// With the number of the first.
    Relations(usize),
}

impl Kind {
    fn of(shape: Shape, first_row: usize) -> Self {
        match first_row.checked_sub(first_relation_row(shape)) {
            Some(relation) => Self::Relations(relation % RELATION_TILE),
            None if first_row % TILE < INPUTS => Self::Piece,
            None => Self::BiasesAndOutput,
        }
    }

    fn factor_count(self) -> usize {
        match self {
            Self::Piece => PIECE_FACTORS,
            Self::BiasesAndOutput => OUTPUT_FACTORS,
            Self::Relations(_) => 0,
        }
    }

    /// The factors that a row of the group shares in.
    #[inline(always)]
    fn factors(self, row: usize) -> impl Iterator<Item = usize> {
        let (factors, count) = match self {
            Self::Piece => ([0, 1 + row / 8, 9 + row % 8], 3),
            Self::BiasesAndOutput if row > 0 => ([(row - 1) % 2; 3], 1),
            _ => ([0; 3], 0),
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
            factors: (0..row_count(shape)).step_by(GROUP).map(factors).collect(),
            output_biases: [[0.0; 2]; BUCKETS],
        }
    }

    /// Moves `model` against the sum of `gradients`, with every thread of the pool.
    pub fn step(&mut self, model: &mut Model, gradients: &[&Gradient], step: Step) {
        let rate = step.rate * adam::bias_correction(step.number);
        let (shape, shrink) = (model.shape, 1.0 - step.rate * step.decay);
        let groups = (
            model.exact.par_chunks_mut(GROUP),
            model.rounded.par_chunks_mut(GROUP),
            self.rows.par_chunks_mut(GROUP),
            &mut self.factors,
        );
        groups.into_par_iter().enumerate().for_each(
            |(index, (exact, rounded, moments, factors))| {
                let mut group =
                    Group { first_row: index * GROUP, exact, rounded, moments, factors };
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
            Kind::Piece => true,
            Kind::BiasesAndOutput => row < USED_ROWS % GROUP,
            Kind::Relations(first) => gradient.has_relation[first + row],
        };
        let live_rows =
            || (0..GROUP).filter(|&row| gradients.iter().any(|gradient| is_live(gradient, row)));

        let (mut slopes, mut shared) = ([Lane::ZERO; GROUP], [Lane::ZERO; PIECE_FACTORS]);
        for row in live_rows() {
            for gradient in gradients.iter().filter(|gradient| is_live(gradient, row)) {
                slopes[row].add(&gradient.rows[self.first_row + row]);
            }
            for factor in kind.factors(row) {
                shared[factor].add(&slopes[row]);
            }
        }
        for (slope, moments) in shared.iter_mut().zip(&mut *self.factors) {
            *slope = direction(slope, moments, FACTOR_SHARE * rate);
        }
        for row in live_rows() {
            let mut change = direction(&slopes[row], &mut self.moments[row], rate);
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

//! AdamW, with extra steps that related inputs take together.
//!
//! A knight on a square that the games seldom show can still learn from all other knights, and
//! from those on its rank and file. That matters most when games are few.

use trebuchet_eval::layout::{BLOCK, BUCKETS, INPUTS, RELATION_ROWS};
use trebuchet_movegen::cpu;

use super::model::{Lane, Model, ROWS, Tile, output_row, quantisation};

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.999;
const EPSILON: f32 = 1e-6;
/// The size of a family's step, as a share of a row's own.
const FAMILY_SHARE: f32 = 0.5;
/// For each kind of piece one, one a rank and one a file; and one for each side's output rows.
const FAMILIES: usize = 12 * 17 + 2;

/// The families that a row belongs to.
#[inline(always)]
fn families(row: usize) -> impl Iterator<Item = usize> {
    let (first, rank, file) = (17 * (row / 64), row / 8 % 8, row % 8);
    let (families, count) = match row.checked_sub(output_row(0, 0)) {
        _ if row < INPUTS => ([first, first + 1 + rank, first + 9 + file], 3),
        Some(output) => ([12 * 17 + output % 2; 3], 1),
        None => ([0; 3], 0),
    };
    families.into_iter().take(count)
}

/// Running means of a gradient and of its square.
type Moments = [f32; 2];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Optimiser {
    /// By tile, for each row and then each family.
    moments: Vec<[[Lane; 2]; ROWS + FAMILIES]>,
    relation_moments: Vec<[Lane; 2]>,
    bias_moments: [Moments; BUCKETS],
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
    pub fn new(width: usize) -> Self {
        let moments = vec![[[Lane::ZERO; 2]; ROWS + FAMILIES]; width / BLOCK];
        let relation_moments = vec![[Lane::ZERO; 2]; RELATION_ROWS];
        Self { moments, relation_moments, bias_moments: [[0.0; 2]; BUCKETS] }
    }

    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let lanes =
            self.moments.as_flattened_mut().iter_mut().chain(&mut self.relation_moments).flatten();
        lanes.flat_map(|lane| &mut lane.0).chain(self.bias_moments.as_flattened_mut())
    }

    /// Moves `model` against `gradient`, and leaves that zero.
    pub fn step(&mut self, model: &mut Model, gradient: &mut Model, step: Step) {
        let warmth = |keep: f32| 1.0 - keep.powf(step.number as f32);
        let rate = step.rate * warmth(MEMORY).sqrt() / warmth(MOMENTUM);
        let shrink = 1.0 - step.rate * step.decay;
        for ((tile, gradient), moments) in
            model.tiles.iter_mut().zip(&mut gradient.tiles).zip(&mut self.moments)
        {
            cpu::dispatch(
                #[inline(always)]
                || step_tile(tile, gradient, moments, rate, shrink),
            );
        }
        let relations = model.relations.iter_mut().zip(&mut gradient.relations);
        cpu::dispatch(
            #[inline(always)]
            || {
                for ((weights, slope), moments) in relations.zip(&mut self.relation_moments) {
                    let slope = std::mem::replace(slope, Lane::ZERO);
                    let change = direction(&slope, moments, rate);
                    descend(weights, &change, shrink, quantisation(0));
                }
            },
        );
        let slopes = std::mem::take(&mut gradient.output_biases);
        for ((bias, slope), [mean, square]) in
            model.output_biases.iter_mut().zip(slopes).zip(&mut self.bias_moments)
        {
            *bias -= rate * adam(slope, mean, square);
        }
    }
}

#[inline(always)]
fn step_tile(
    tile: &mut Tile,
    gradient: &mut Tile,
    moments: &mut [[Lane; 2]],
    rate: f32,
    shrink: f32,
) {
    let (row_moments, family_moments) = moments.split_at_mut(ROWS);
    let mut shared = [Lane::ZERO; FAMILIES];
    for (row, slope) in gradient.iter().enumerate() {
        for family in families(row) {
            shared[family].add(slope);
        }
    }
    for (slope, moments) in shared.iter_mut().zip(family_moments) {
        *slope = direction(slope, moments, FAMILY_SHARE * rate);
    }
    for (row, moments) in row_moments.iter_mut().enumerate() {
        let mut change =
            direction(&std::mem::replace(&mut gradient[row], Lane::ZERO), moments, rate);
        for family in families(row) {
            change.add(&shared[family]);
        }
        descend(&mut tile[row], &change, shrink, quantisation(row));
    }
}

/// Weights stay within what the integers can hold.
#[inline(always)]
fn descend(weights: &mut Lane, change: &Lane, shrink: f32, (unit, largest): (f32, f32)) {
    for (weight, change) in weights.0.iter_mut().zip(change.0) {
        *weight = flush(*weight * shrink - change).clamp(-largest / unit, largest / unit);
    }
}

#[inline(always)]
fn direction(slope: &Lane, [means, squares]: &mut [Lane; 2], rate: f32) -> Lane {
    let mut direction = Lane::ZERO;
    for index in 0..BLOCK {
        direction.0[index] =
            rate * adam(slope.0[index], &mut means.0[index], &mut squares.0[index]);
    }
    direction
}

#[inline(always)]
fn adam(slope: f32, mean: &mut f32, square: &mut f32) -> f32 {
    *mean = flush(MOMENTUM * *mean + (1.0 - MOMENTUM) * slope);
    *square = flush(MEMORY * *square + (1.0 - MEMORY) * slope * slope);
    *mean / (square.sqrt() + EPSILON)
}

/// Numbers that decay for ever would become subnormal, which many processors are slow at.
#[inline(always)]
fn flush(number: f32) -> f32 {
    if number.abs() < 1e-25 { 0.0 } else { number }
}

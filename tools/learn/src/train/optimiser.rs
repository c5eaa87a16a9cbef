//! AdamW, with a factoriser: extra steps that related weights take together.
//!
//! A knight on a square that the games seldom show can still learn from all other knights, and
//! from those on its rank and file, and from those on that square in other king buckets. Likewise
//! each head learns from the others.

use itertools::izip;
use rayon::prelude::*;
use trebuchet_eval::layout::{BLOCK, BUCKETS, Block, Scale, Shape};
use trebuchet_movegen::cpu;

use super::backprop::Gradient;
use super::model::*;
use crate::adam::{self, flush};

const HEAD_EPSILON: f32 = 1e-6;
/// About the slope from one position. With less, the first position that reaches an unused weight
/// throws it far, which also kills a neuron that has just been revived.
const ROW_EPSILON: f32 = 0.003;
/// The size of a factor's step, as a share of a row's own.
const FACTOR_SHARE: f32 = 0.5;
/// Every position reaches the hidden layers, so their slopes are steadier and bear longer steps.
const LAYERS_PACE: f32 = 2.5;
/// A kind of piece has a factor for the whole board, one for each rank and one for each file. With
/// king buckets, it also has one for each square.
const PIECE_FACTORS: usize = 17;
const KINDS_OF_PIECE: usize = 12;
/// A neuron's gain is steered so that its steepest row comes to this, well within 16 bits.
const STEEPEST_ROW: f32 = 6000.0;
const FIRST_GAIN: f32 = 256.0;
pub(super) const GREATEST_GAIN: f32 = 65536.0;

/// Running means of a gradient and of its square.
pub(super) type Moments = [Lane; 2];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Optimiser {
    /// For the pieces and the relations.
    pub rows: [Vec<Moments>; 2],
    /// By kind of piece, a row for each factor.
    pub factors: Vec<Moments>,
    /// By block, what the slopes of each neuron are multiplied by before they are rounded.
    pub gains: Vec<Lane>,
    /// For the fronts and the tails: each head's own, and last those that all share.
    pub heads: [Vec<[f32; 2]>; 2],
}

/// The settings of one step.
#[derive(Clone, Copy)]
pub(super) struct Step {
    rate: f32,
    /// What the decay leaves of a weight.
    shrink: f32,
}

impl Step {
    /// Steps are numbered from 1.
    pub fn new(number: u64, rate: f32, decay: f32) -> Self {
        Self { rate: rate * adam::bias_correction(number), shrink: 1.0 - rate * decay }
    }

    #[inline(always)]
    fn take(self, weight: &mut f32, direction: f32, scale: Scale) {
        *weight = within(flush(*weight * self.shrink - self.rate * direction), scale);
    }
}

/// The factors of all kinds of piece.
pub(super) fn factor_count(shape: Shape) -> usize {
    KINDS_OF_PIECE * (PIECE_FACTORS + if shape.king_buckets > 1 { 64 } else { 0 })
}

impl Optimiser {
    pub fn new(shape: Shape) -> Self {
        Self {
            rows: for_rows(shape, [Lane::ZERO; 2]),
            factors: vec![[Lane::ZERO; 2]; factor_count(shape) * shape.blocks()],
            gains: vec![Lane([FIRST_GAIN; BLOCK]); shape.blocks()],
            heads: for_heads(shape, BUCKETS + 1, [0.0; 2]),
        }
    }

    /// Moves `model` against the sum of `gradients`, with every thread of the pool.
    pub fn step(&mut self, model: &mut FloatNetwork, gradients: &[&Gradient], step: Step) {
        let (shape, kind) = (model.shape, 64 * model.shape.king_buckets);
        let units: Vec<_> = self.gains.iter().map(|gains| Lane(gains.0.map(f32::recip))).collect();
        let mut factors =
            self.factors.chunks_mut(factor_count(shape) / KINDS_OF_PIECE * shape.blocks());
        let mut groups = Vec::new();
        let tables = izip!(
            &mut model.exact,
            &mut model.rounded,
            &mut self.rows,
            [shape.blocks(), shape.relation_blocks()]
        );
        for (table, (exact, rounded, moments, blocks)) in tables.enumerate() {
            let length = kind * blocks;
            let chunks = izip!(
                exact.chunks_mut(length),
                rounded.chunks_mut(length),
                moments.chunks_mut(length)
            );
            groups.extend(chunks.enumerate().map(|(number, (exact, rounded, moments))| {
                Rows {
                    slopes: gradients
                        .iter()
                        .map(|gradient| &gradient.rows[table][number * length..])
                        .collect(),
                    units: &units[..blocks],
                    steepest: vec![Block::ZERO; blocks],
                    exact,
                    rounded,
                    moments,
                    factors: factors.next(),
                }
            }));
        }
        groups.par_iter_mut().for_each(|rows| {
            cpu::dispatch_wide(
                #[inline(always)]
                || rows.step(step),
            );
        });
        for (block, gains) in self.gains.iter_mut().enumerate() {
            let steepest = groups
                .iter()
                .filter_map(|rows| rows.steepest.get(block))
                .fold(Block::ZERO, steeper);
            for (gain, steepest) in gains.0.iter_mut().zip(steepest.0) {
                let change = (STEEPEST_ROW / f32::from(steepest)).sqrt().min(1.1);
                *gain = (*gain * change).clamp(1.0, GREATEST_GAIN);
            }
        }
        cpu::dispatch_wide(
            #[inline(always)]
            || self.step_heads(model, gradients, step),
        );
    }

    #[inline(always)]
    fn step_heads(&mut self, model: &mut FloatNetwork, gradients: &[&Gradient], step: Step) {
        let shape = model.shape;
        for (part, (length, scale)) in shape.head().into_iter().enumerate() {
            let (own, shared) = self.heads[part].split_at_mut(BUCKETS * length);
            let (mut slopes, mut common) = (vec![0.0; BUCKETS * length], vec![0.0; length]);
            let add = |sums: &mut [f32], terms: &[f32]| {
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term)
            };
            gradients.iter().for_each(|gradient| add(&mut slopes, &gradient.heads[part]));
            slopes.chunks(length).for_each(|slopes| add(&mut common, slopes));
            for (slope, [mean, square]) in
                common.iter_mut().chain(&mut slopes).zip(shared.iter_mut().chain(own))
            {
                *slope = adam::direction(*slope, mean, square, HEAD_EPSILON);
            }
            for (weights, own) in
                model.exact_heads[part].chunks_mut(length).zip(slopes.chunks(length))
            {
                for (at, (weight, own, common)) in izip!(weights, own, &common).enumerate() {
                    let is_of_layers = shape.hidden > 0 && (part == 1 || at >= 2 * shape.width);
                    let pace = if is_of_layers { LAYERS_PACE } else { 1.0 };
                    step.take(weight, pace * (own + FACTOR_SHARE * common), scale);
                }
            }
        }
        model.round_heads();
    }
}

/// Some rows: those of one kind of piece, which have factors, or any others.
struct Rows<'a> {
    /// By thread.
    slopes: Vec<&'a [Block]>,
    /// For each block of a row, what 1 stands for in those.
    units: &'a [Lane],
    /// For each block of a row, each neuron's steepest slope in any thread.
    steepest: Vec<Block>,
    exact: &'a mut [Lane],
    rounded: &'a mut [Block],
    moments: &'a mut [Moments],
    factors: Option<&'a mut [Moments]>,
}

impl Rows<'_> {
    #[inline(always)]
    fn step(&mut self, step: Step) {
        let (blocks, count) = (self.units.len(), self.exact.len());
        let Some(factors) = self.factors.take() else {
            // A relation that did not occur is left as it is, which saves most of the work.
            for (at, block) in (0..count).zip((0..blocks).cycle()) {
                if self
                    .slopes
                    .iter()
                    .any(|slopes| slopes[at].0.iter().fold(0, |bits, slope| bits | slope) != 0)
                {
                    let change = direction(&self.slope(at, block), &mut self.moments[at], 1.0);
                    self.change(at, &change, step);
                }
            }
            return;
        };
        let mut shared = vec![Lane::ZERO; (PIECE_FACTORS + 64) * blocks];
        let (lines, squares) = shared.split_at_mut(PIECE_FACTORS * blocks);
        let places = || (0..count).zip((0..64 * blocks).cycle()).zip((0..blocks).cycle());
        for ((at, square), block) in places() {
            squares[square].add(&self.slope(at, block));
        }
        let lines_of = |at: usize| {
            [0, 1 + at / blocks / 8, 9 + at / blocks % 8].map(|line| line * blocks + at % blocks)
        };
        for (at, slope) in squares.iter().enumerate() {
            lines_of(at).into_iter().for_each(|line| lines[line].add(slope));
        }
        let has_buckets = factors.len() > lines.len();
        for (slope, moments) in shared.iter_mut().zip(factors) {
            *slope = direction(slope, moments, FACTOR_SHARE);
        }
        let (lines, squares) = shared.split_at_mut(PIECE_FACTORS * blocks);
        for (at, change) in squares.iter_mut().enumerate() {
            *change = if has_buckets { *change } else { Lane::ZERO };
            lines_of(at).into_iter().for_each(|line| change.add(&lines[line]));
        }
        // The square's factor takes part of the step, which keeps a rare bucket near the others.
        let own_share = if has_buckets { 1.0 - FACTOR_SHARE } else { 1.0 };
        for ((at, square), block) in places() {
            let mut change = direction(&self.slope(at, block), &mut self.moments[at], own_share);
            change.add(&squares[square]);
            self.change(at, &change, step);
        }
    }

    #[inline(always)]
    fn slope(&mut self, at: usize, block: usize) -> Lane {
        let (mut slope, units) = (Lane::ZERO, self.units[block]);
        for slopes in &self.slopes {
            let slopes = slopes[at];
            self.steepest[block] = steeper(self.steepest[block], &slopes);
            for lane in 0..BLOCK {
                slope.0[lane] += f32::from(slopes.0[lane]) * units.0[lane];
            }
        }
        slope
    }

    #[inline(always)]
    fn change(&mut self, at: usize, direction: &Lane, step: Step) {
        let mut weights = self.exact[at];
        for lane in 0..BLOCK {
            step.take(&mut weights.0[lane], direction.0[lane], Scale::INPUT);
        }
        (self.exact[at], self.rounded[at]) = (weights, weights.rounded());
    }
}

#[inline(always)]
fn steeper(steepest: Block, slopes: &Block) -> Block {
    steepest.zip(*slopes, |steepest, slope| steepest.max(slope.saturating_abs()))
}

#[inline(always)]
fn direction(slope: &Lane, [means, squares]: &mut Moments, share: f32) -> Lane {
    let mut direction = Lane::ZERO;
    for lane in 0..BLOCK {
        direction.0[lane] = share
            * adam::direction(slope.0[lane], &mut means.0[lane], &mut squares.0[lane], ROW_EPSILON);
    }
    direction
}

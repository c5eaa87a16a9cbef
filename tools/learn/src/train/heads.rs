//! Taking the loss's slope back through a head, to the accumulators.

use fearless_simd::{f32x16, i16x32, i32x16, prelude::*};
use fearless_simd_macros::simd;
use trebuchet_eval::layout::*;

use super::backprop::{Passage, stride};
use super::model::{FloatNetwork, Lane};

/// The floats of a row: half a block, or the activations of a layer.
const ROW: usize = 32;

#[derive(Clone, Copy)]
struct Row<S: Simd>([f32x16<S>; 2]);

impl<S: Simd> Row<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        Self([f32x16::splat(simd, 0.0); 2])
    }

    /// Row number `index` of `floats`.
    #[inline(always)]
    fn load(simd: S, floats: &[f32], index: usize) -> Self {
        let (low, high) = floats[index * ROW..][..ROW].split_at(ROW / 2);
        Self([f32x16::from_slice(simd, low), f32x16::from_slice(simd, high)])
    }

    #[inline(always)]
    fn of(integers: i16x32<S>) -> Self {
        let (low, high) = integers.widen();
        Self([low.to_float(), high.to_float()])
    }

    #[inline(always)]
    fn times(self, Self([low, high]): Self) -> Self {
        Self([self.0[0] * low, self.0[1] * high])
    }

    #[inline(always)]
    fn scaled(self, factor: f32) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor])
    }

    #[inline(always)]
    fn add(&mut self, Self([low, high]): Self, factor: f32) {
        self.0 = [low.mul_add(factor, self.0[0]), high.mul_add(factor, self.0[1])];
    }

    /// Adds itself times `factor` to row number `index` of `floats`.
    #[inline(always)]
    fn add_to(self, floats: &mut [f32], index: usize, factor: f32) {
        let mut sum = Self::load(self.0[0].simd, floats, index);
        sum.add(self, factor);
        let (low, high) = floats[index * ROW..][..ROW].split_at_mut(ROW / 2);
        sum.0[0].store_slice(low);
        sum.0[1].store_slice(high);
    }

    /// These slopes as integers, and none for the `neurons` that are clipped.
    #[inline(always)]
    fn rounded(self, neurons: i16x32<S>, dither: f32) -> [i16; ROW] {
        let low: i32x16<S> = (self.0[0] + dither).floor().to_int();
        let slopes = low.saturating_narrow((self.0[1] + dither).floor().to_int());
        let is_sloped = neurons.simd_gt(0) & neurons.simd_lt(NEURON_UNIT as i16);
        is_sloped.select(slopes, i16x32::splat(neurons.simd, 0)).to_array()
    }
}

/// The sum of each row times its factor.
#[inline(always)]
fn weighed_sum<S: Simd>(simd: S, rows: &[Row<S>], factors: &[f32; GROUP]) -> Row<S> {
    // Two sums hide the latency of adding.
    let (mut sums, rows) = ([Row::zero(simd); 2], &rows[..GROUP]);
    for index in 0..GROUP {
        sums[index % 2].add(rows[index], factors[index]);
    }
    let [mut even, odd] = sums;
    even.add(odd, 1.0);
    even
}

#[inline(always)]
fn clipped<S: Simd>(simd: S, neurons: &[i16; ROW]) -> i16x32<S> {
    i16x32::load_array_ref(simd, neurons).max(0).min(NEURON_UNIT as i16)
}

#[inline(always)]
fn if_unclipped<S: Simd>(level: f32x16<S>, slope: f32x16<S>) -> f32x16<S> {
    (level.simd_gt(0.0) & level.simd_lt(1.0)).select(slope, f32x16::splat(slope.simd, 0.0))
}

/// One head's exact weights, arranged for the way back.
pub(super) struct Backward<S: Simd> {
    simd: S,
    shape: Shape,
    bucket: usize,
    /// For each row of the accumulators, its weights in the output and in each first hidden neuron.
    front: Vec<Row<S>>,
    /// By group, the weights that each neuron of the second layer gives to its activations.
    second: Vec<Row<S>>,
    output: Vec<Row<S>>,
}

impl<S: Simd> Backward<S> {
    pub fn new(simd: S, model: &FloatNetwork, bucket: usize) -> Self {
        let (shape, places) = (model.shape, model.shape.tail());
        let [front, tail] = [0, 1].map(|part| {
            let length = shape.head()[part].0;
            &model.exact_heads[part][bucket * length..][..length]
        });
        let rows = |floats: &[f32]| {
            (0..floats.len() / ROW).map(|index| Row::load(simd, floats, index)).collect()
        };
        let by_row = (0..2 * shape.width / ROW).flat_map(|index| {
            front.chunks(2 * shape.width).map(move |weights| Row::load(simd, weights, index))
        });
        let [second, output] =
            [places.second, places.output].map(|range| tail.get(range).unwrap_or_default());
        let transposed = second.chunks(ROW * ROW).flat_map(|weights| {
            (0..ROW).flat_map(|neuron| weights[neuron..].iter().step_by(ROW).copied())
        });
        let (second, output) = (rows(&transposed.collect::<Vec<_>>()), rows(output));
        Self { simd, shape, bucket, front: by_row.collect(), second, output }
    }

    /// Adds to the gradient of the heads, and replaces each neuron in `sums` by the slope in it,
    /// times its gain.
    pub fn run(
        &self,
        passages: &mut [Passage],
        sums: &mut [Block],
        gains: &[Lane],
        gradient: &mut [Vec<f32>; 2],
    ) {
        let ([fronts, tails], [(front, _), (tail, _)]) = (gradient, self.shape.head());
        let (front, tail) =
            (&mut fronts[self.bucket * front..], &mut tails[self.bucket * tail..][..tail]);
        tail[tail.len() - 1] += passages.iter().map(|passage| passage.slope).sum::<f32>();
        if self.shape.hidden > 0 {
            through_tail(self.simd, self, passages, tail);
        }
        let rows = gains.iter().chain(gains).flat_map(|gains| gains.0.chunks(ROW));
        for (index, (gains, weights)) in
            rows.zip(self.front.chunks(1 + self.shape.hidden)).enumerate()
        {
            let blocks = sums[index / 2..].iter().step_by(stride(self.shape));
            let neurons = blocks.map(|block| &block.0.as_chunks().0[index % 2]);
            weigh_products(self.simd, self.shape, passages, neurons, &mut front[index * ROW..]);
            let blocks = sums[index / 2..].iter_mut().step_by(stride(self.shape));
            let neurons = blocks.map(|block| &mut block.0.as_chunks_mut().0[index % 2]);
            through_front(self.simd, weights, passages, neurons, gains, &mut front[index * ROW..]);
        }
    }
}

/// Replaces a row of neurons in each passage by their slopes, and adds to the gradient of their
/// weights in the output.
#[simd]
fn through_front<'a, S: Simd>(
    simd: S,
    weights: &[Row<S>],
    passages: &[Passage],
    places: impl Iterator<Item = &'a mut [i16; ROW]>,
    gains: &[f32],
    gradient: &mut [f32],
) {
    let (gains, mut sum) =
        (Row::load(simd, gains, 0).scaled(1.0 / NEURON_UNIT as f32), Row::zero(simd));
    for (passage, place) in passages.iter().zip(places) {
        let neurons = clipped(simd, place);
        let levels = Row::of(neurons);
        sum.add(levels.times(levels), passage.slope);
        // The output weighs a neuron's square, and the hidden layer half of that.
        let mut slopes = weights[0].scaled(2.0 * passage.slope);
        for (weights, first) in weights[1..].chunks(GROUP).zip(&passage.first) {
            slopes.add(weighed_sum(simd, weights, first), 1.0);
        }
        *place = slopes.times(levels).times(gains).rounded(neurons, passage.dither);
    }
    sum.add_to(gradient, 0, 1.0 / NEURON_UNIT.pow(2) as f32);
}

/// Finds each passage's slopes in the first hidden layer.
#[simd]
fn through_tail<S: Simd>(
    simd: S,
    head: &Backward<S>,
    passages: &mut [Passage],
    gradient: &mut [f32],
) {
    const UNIT: f32 = 1.0 / ACTIVATION_UNIT as f32;
    let (places, groups) = (head.shape.tail(), head.shape.hidden / GROUP);
    for (group, columns) in head.second.as_chunks::<ROW>().0.iter().enumerate() {
        let ([mut own_output, mut last_output, mut second_biases], mut rows) =
            ([Row::zero(simd); 3], [Row::zero(simd); ROW]);
        let mut first_biases = f32x16::splat(simd, 0.0);
        for Passage { trace, slope, first, .. } in &mut *passages {
            let own = Row::of(i16x32::load_array_ref(simd, &trace.activations[group])).scaled(UNIT);
            let last =
                Row::of(i16x32::load_array_ref(simd, &trace.activations[groups])).scaled(UNIT);
            let Row([low, high]) = head.output[groups].scaled(*slope);
            let second = Row([if_unclipped(last.0[0], low), if_unclipped(last.0[1], high)]);
            own_output.add(own, *slope);
            last_output.add(last, *slope);
            second_biases.add(second, 1.0);

            let mut slopes = head.output[group].scaled(*slope);
            for half in 0..2 {
                slopes.add(
                    weighed_sum(simd, &columns[half * GROUP..], second.0[half].as_array()),
                    1.0,
                );
                for (row, &activation) in
                    rows[half * GROUP..].iter_mut().zip(own.0[half].as_array())
                {
                    row.add(second, activation);
                }
            }
            let level =
                i32x16::load_array_ref(simd, &trace.first[group]).to_float::<f32x16<S>>() * UNIT;
            let slopes = if_unclipped(level, slopes.0[0])
                + if_unclipped(level.abs(), level * slopes.0[1] * 2.0);
            first_biases += slopes;
            first[group] = slopes.to_array();
        }
        for (sum, slope) in gradient[group * GROUP..].iter_mut().zip(first_biases.as_array()) {
            *sum += slope;
        }
        for (index, row) in (group * ROW..).zip(rows) {
            row.add_to(&mut gradient[places.second.start..], index, 1.0);
        }
        own_output.add_to(&mut gradient[places.output.start..], group, 1.0);
        if group == 0 {
            last_output.add_to(&mut gradient[places.output.start..], groups, 1.0);
            second_biases.add_to(&mut gradient[places.second_biases.start..], 0, 1.0);
        }
    }
}

/// Adds to the gradient of the weights that the first hidden layer gives to a row of neurons.
#[simd]
fn weigh_products<'a, S: Simd>(
    simd: S,
    shape: Shape,
    passages: &[Passage],
    places: impl Iterator<Item = &'a [i16; ROW]> + Clone,
    gradient: &mut [f32],
) {
    // The sums of this many neurons fit the registers.
    let at_once = if S::f32s::LEN == 16 { 8 } else { 2 };
    for first in (0..shape.hidden).step_by(at_once) {
        let mut sums = [Row::zero(simd); 8];
        for (passage, place) in passages.iter().zip(places.clone()) {
            let levels = Row::of(clipped(simd, place));
            for (sum, &slope) in
                sums.iter_mut().zip(&passage.first.as_flattened()[first..][..at_once])
            {
                sum.add(levels.times(levels), slope);
            }
        }
        for (neuron, sums) in (first..first + at_once).zip(sums) {
            sums.add_to(
                &mut gradient[(1 + neuron) * 2 * shape.width..],
                0,
                0.5 / NEURON_UNIT.pow(2) as f32,
            );
        }
    }
}

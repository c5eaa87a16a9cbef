//! The loss and its gradient. Only the rows that a position switches on are touched.

use trebuchet_eval::layout::{self, BLOCK, BUCKETS, NEURON_UNIT, OUTPUT_UNIT, Shape};
use trebuchet_movegen::cpu;

use super::buffer::{Buffer, Example, Place};
use super::model::*;
use super::target::sigmoid;

/// This many examples go through one tile before the next, to reuse it while it is cached.
const CHUNK: usize = 512;
const PREFETCH_DISTANCE: usize = 8;
const ONE: i16 = NEURON_UNIT as i16;

/// An example on its way through the network.
struct Passage<'a> {
    example: Example<'a>,
    /// The opponent's inputs.
    opposed: [u16; 64],
    bucket: usize,
    /// The network's output, and after `judge` the loss's slope in it.
    signal: f32,
}

impl Passage<'_> {
    #[inline(always)]
    fn inputs(&self, side: usize) -> &[u16] {
        if side == 0 { self.example.inputs } else { &self.opposed[..self.example.inputs.len()] }
    }
}

/// The slope of the summed loss in each weight.
pub(super) struct Gradient {
    pub rows: Vec<Lane>,
    /// Which relations occurred. Most do not, and their rows are zero.
    pub has_relation: Box<[bool; RELATION_TILE]>,
    pub output_biases: [f32; BUCKETS],
}

/// One thread's working memory.
pub(super) struct Workspace {
    pub gradient: Gradient,
    /// By tile, example and side, the neurons after clipping.
    activations: Vec<[Lane<i16>; 2]>,
}

impl Workspace {
    pub fn new(shape: Shape) -> Self {
        let gradient = Gradient {
            rows: vec![Lane::ZERO; row_count(shape)],
            has_relation: Box::new([false; RELATION_TILE]),
            output_biases: [0.0; BUCKETS],
        };
        Self { gradient, activations: vec![[Lane([0; BLOCK]); 2]; shape.blocks() * CHUNK] }
    }

    /// The summed loss of some examples. With `learn`, `self.gradient` becomes its gradient.
    pub fn run(&mut self, model: &Model, buffer: &Buffer, places: &[Place], learn: bool) -> f64 {
        self.clear(model.shape);
        let (mut loss, mut passages) = (0.0, Vec::with_capacity(CHUNK));
        let mut places = places.to_vec();
        // The rows of two king buckets fit the cache, and those of all do not.
        if model.shape.king_buckets > 1 {
            places.sort_by_cached_key(|&place| buffer.get(place).king_buckets(model.shape));
        }
        for chunk in places.chunks(CHUNK) {
            loss += cpu::dispatch_wide(
                #[inline(always)]
                || {
                    gather(buffer, chunk, model, &mut passages);
                    self.forward(model, &mut passages);
                    let loss = judge(&mut passages);
                    if learn {
                        self.backward(model, &passages);
                    }
                    f64::from(loss)
                },
            );
        }
        loss
    }

    fn clear(&mut self, shape: Shape) {
        let Gradient { rows, has_relation, output_biases } = &mut self.gradient;
        let (tiles, relations) = rows.split_at_mut(first_relation_row(shape));
        tiles.fill(Lane::ZERO);
        for (row, _) in relations.iter_mut().zip(has_relation.iter().cycle()).filter(|row| *row.1) {
            *row = Lane::ZERO;
        }
        has_relation.fill(false);
        output_biases.fill(0.0);
    }

    #[inline(always)]
    fn forward(&mut self, model: &Model, passages: &mut [Passage]) {
        let shape = model.shape;
        let (tiles, relations) = model.rounded.split_at(first_relation_row(shape));
        let tiles = tiles.chunks(shape.tile()).zip(self.activations.chunks_mut(CHUNK));
        for (index, (tile, activations)) in tiles.enumerate() {
            let relations = relations.as_chunks::<RELATION_TILE>().0.get(index);
            for (passage, activations) in passages.iter_mut().zip(activations) {
                let mut sums = [tile[shape.bias_row()]; 2];
                for (&own, &opposed) in passage.inputs(0).iter().zip(&passage.opposed) {
                    add(&mut sums[0], &tile[usize::from(own)]);
                    add(&mut sums[1], &tile[usize::from(opposed)]);
                }
                if let Some(relations) = relations {
                    for &row in passage.example.relations {
                        add(&mut sums[0], &relations[usize::from(row)]);
                    }
                }
                *activations = sums;
                for (side, activation) in activations.iter_mut().enumerate() {
                    passage.signal +=
                        activate(activation, &tile[shape.output_row(passage.bucket, side)]);
                }
            }
        }
    }

    #[inline(always)]
    fn backward(&mut self, model: &Model, passages: &[Passage]) {
        let Gradient { rows, has_relation, output_biases } = &mut self.gradient;
        for passage in passages {
            output_biases[passage.bucket] += passage.signal;
            for &row in passage.example.relations {
                has_relation[usize::from(row)] = true;
            }
        }
        let shape = model.shape;
        let (tiles, relations) = rows.split_at_mut(first_relation_row(shape));
        let tiles = tiles.chunks_mut(shape.tile()).zip(self.activations.chunks(CHUNK));
        for (index, (tile, activations)) in tiles.enumerate() {
            let weights = &model.rounded[index * shape.tile()..];
            let mut relations = relations.as_chunks_mut::<RELATION_TILE>().0.get_mut(index);
            for (passage, activations) in passages.iter().zip(activations) {
                for (side, activation) in activations.iter().enumerate() {
                    let row = shape.output_row(passage.bucket, side);
                    let slope =
                        through_output(activation, &weights[row], &mut tile[row], passage.signal);
                    tile[shape.bias_row()].add(&slope);
                    for &input in passage.inputs(side) {
                        tile[usize::from(input)].add(&slope);
                    }
                    if let (0, Some(relations)) = (side, &mut relations) {
                        for &row in passage.example.relations {
                            relations[usize::from(row)].add(&slope);
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn gather<'a>(buffer: &'a Buffer, places: &[Place], model: &Model, into: &mut Vec<Passage<'a>>) {
    into.clear();
    for (index, &place) in places.iter().enumerate() {
        if let Some(&later) = places.get(index + PREFETCH_DISTANCE) {
            buffer.prefetch(later);
        }
        let (example, mut opposed) = (buffer.get(place), [0; 64]);
        for (opposed, &input) in opposed.iter_mut().zip(example.inputs) {
            *opposed = example.opposed(input, model.shape);
        }
        let bucket = layout::bucket(example.inputs.len() as u32);
        into.push(Passage { example, opposed, bucket, signal: model.output_biases[bucket] });
    }
}

/// The squared error in expected points, so that won positions hardly count as different.
#[inline(always)]
fn judge(passages: &mut [Passage]) -> f32 {
    let mut loss = 0.0;
    for passage in passages {
        let predicted = sigmoid(passage.signal);
        let error = predicted - passage.example.target;
        passage.signal = 2.0 * error * predicted * (1.0 - predicted);
        loss += error * error;
    }
    loss
}

#[inline(always)]
fn add(sum: &mut Lane<i16>, row: &Lane<i16>) {
    for index in 0..BLOCK {
        sum.0[index] = sum.0[index].wrapping_add(row.0[index]);
    }
}

/// Clips the neurons, and returns what their squares add to the output.
#[inline(always)]
fn activate(neurons: &mut Lane<i16>, weights: &Lane<i16>) -> f32 {
    let mut sum = 0;
    for index in 0..BLOCK {
        let neuron = neurons.0[index].clamp(0, ONE);
        neurons.0[index] = neuron;
        sum += i32::from(neuron * weights.0[index]) * i32::from(neuron);
    }
    sum as f32 * (1.0 / (NEURON_UNIT * NEURON_UNIT * OUTPUT_UNIT) as f32)
}

/// Adds to the output row's gradient, and returns the loss's slope in each neuron's sum.
#[inline(always)]
fn through_output(
    neurons: &Lane<i16>,
    weights: &Lane<i16>,
    gradient: &mut Lane,
    signal: f32,
) -> Lane {
    let to_weight = signal * (1.0 / (NEURON_UNIT * NEURON_UNIT) as f32);
    let to_sum = signal * (2.0 / OUTPUT_BIAS_UNIT);
    let mut slope = Lane::ZERO;
    for index in 0..BLOCK {
        let neuron = neurons.0[index];
        gradient.0[index] += to_weight * f32::from(neuron) * f32::from(neuron);
        let weighted = if neuron < ONE { neuron * weights.0[index] } else { 0 };
        slope.0[index] = to_sum * f32::from(weighted);
    }
    slope
}

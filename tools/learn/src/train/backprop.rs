//! The loss and its gradient. Only the rows of the pieces on the board are touched.

use trebuchet_eval::layout::{BLOCK, BUCKETS};
use trebuchet_movegen::cpu;

use super::dataset::{expectation, sigmoid};
use super::example::{Example, MOST_MEN};
use super::model::{BIAS_ROW, Lane, Model, Tile, output_row};

/// So many examples go through one tile before the next, to reuse it while it is cached.
const CHUNK: usize = 256;

/// An example on its way through the network.
#[derive(Clone, Default)]
struct Passage {
    inputs: [[u16; MOST_MEN]; 2],
    men: usize,
    relations: Vec<usize>,
    bucket: usize,
    /// The network's output, and after `judge` the loss's slope in it.
    signal: f32,
}

impl Passage {
    /// The rows of the relations that feed this side's neurons in this tile.
    #[inline(always)]
    fn relation_rows(&self, tile: usize, side: usize) -> &[usize] {
        if (tile, side) == (0, 0) { &self.relations } else { &[] }
    }
}

/// One thread's working memory.
pub(super) struct Workspace {
    pub gradient: Model,
    passages: Vec<Passage>,
    /// By tile, example and side, the neurons after clipping.
    activations: Vec<[[Lane; 2]; CHUNK]>,
}

impl Workspace {
    pub fn new(width: usize) -> Self {
        let activations = vec![[[Lane::ZERO; 2]; CHUNK]; width / BLOCK];
        Self { gradient: Model::zero(width), passages: Vec::new(), activations }
    }

    /// The summed loss of `examples`. With `learn`, its gradient is added to `self.gradient`.
    pub fn run(&mut self, model: &Model, examples: &[Example], learn: bool) -> f64 {
        let mut loss = 0.0;
        for chunk in examples.chunks(CHUNK) {
            loss += cpu::dispatch(
                #[inline(always)]
                || {
                    self.forward(model, chunk);
                    let loss = self.judge(chunk);
                    if learn {
                        self.backward(model);
                    }
                    f64::from(loss)
                },
            );
        }
        loss
    }

    #[cfg(test)]
    pub fn output(&mut self, model: &Model, example: Example) -> f32 {
        self.forward(model, &[example]);
        self.passages[0].signal
    }

    #[inline(always)]
    fn forward(&mut self, model: &Model, examples: &[Example]) {
        self.passages.resize(examples.len(), Passage::default());
        for (passage, example) in self.passages.iter_mut().zip(examples) {
            passage.men = example.inputs(&mut passage.inputs);
            passage.relations.clear();
            example.for_each_relation(|row| passage.relations.push(row));
            passage.bucket = example.bucket() % BUCKETS;
            passage.signal = model.output_biases[passage.bucket];
        }
        for (index, (tile, activations)) in
            model.tiles.iter().zip(&mut self.activations).enumerate()
        {
            for (passage, activations) in self.passages.iter_mut().zip(activations) {
                for (side, activation) in activations.iter_mut().enumerate() {
                    let relations =
                        passage.relation_rows(index, side).iter().map(|&row| &model.relations[row]);
                    *activation = activate(tile, &passage.inputs[side][..passage.men], relations);
                    passage.signal += weigh(activation, &tile[output_row(passage.bucket, side)]);
                }
            }
        }
    }

    /// The squared error in expected points, so that won positions hardly count as different.
    #[inline(always)]
    fn judge(&mut self, examples: &[Example]) -> f32 {
        let mut loss = 0.0;
        for (passage, example) in self.passages.iter_mut().zip(examples) {
            let predicted = sigmoid(passage.signal);
            let error = predicted - expectation(example.score);
            passage.signal = 2.0 * error * predicted * (1.0 - predicted);
            loss += error * error;
        }
        loss
    }

    #[inline(always)]
    fn backward(&mut self, model: &Model) {
        for passage in &self.passages {
            self.gradient.output_biases[passage.bucket] += passage.signal;
        }
        let tiles = model.tiles.iter().zip(&mut self.gradient.tiles);
        for (index, ((tile, gradient), activations)) in tiles.zip(&self.activations).enumerate() {
            for (passage, activations) in self.passages.iter().zip(activations) {
                for (side, activation) in activations.iter().enumerate() {
                    let row = output_row(passage.bucket, side);
                    let slope =
                        through_output(activation, &tile[row], &mut gradient[row], passage.signal);
                    gradient[BIAS_ROW].add(&slope);
                    for &input in &passage.inputs[side][..passage.men] {
                        gradient[usize::from(input)].add(&slope);
                    }
                    for &row in passage.relation_rows(index, side) {
                        self.gradient.relations[row].add(&slope);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn activate<'a>(tile: &Tile, inputs: &[u16], relations: impl Iterator<Item = &'a Lane>) -> Lane {
    let mut sum = tile[BIAS_ROW];
    for &input in inputs {
        sum.add(&tile[usize::from(input)]);
    }
    for row in relations {
        sum.add(row);
    }
    for neuron in &mut sum.0 {
        *neuron = neuron.clamp(0.0, 1.0);
    }
    sum
}

/// Eight running sums, since the compiler may not reorder the additions of one.
#[inline(always)]
fn weigh(activation: &Lane, weights: &Lane) -> f32 {
    let mut sums = [0.0; 8];
    for (neurons, weights) in
        activation.0.as_chunks::<8>().0.iter().zip(weights.0.as_chunks::<8>().0)
    {
        for index in 0..8 {
            sums[index] += neurons[index] * neurons[index] * weights[index];
        }
    }
    sums.iter().sum()
}

/// Adds to the output row's gradient, and returns the loss's slope in each neuron's sum.
#[inline(always)]
fn through_output(activation: &Lane, weights: &Lane, gradient: &mut Lane, signal: f32) -> Lane {
    let mut slope = Lane::ZERO;
    for index in 0..BLOCK {
        let neuron = activation.0[index];
        gradient.0[index] += signal * neuron * neuron;
        slope.0[index] = if neuron < 1.0 { 2.0 * signal * neuron * weights.0[index] } else { 0.0 };
    }
    slope
}

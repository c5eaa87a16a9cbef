//! The weights that training starts from: random ones, or those of a network that is no larger.

use rand::prelude::*;
use trebuchet_eval::Network;
use trebuchet_eval::layout::*;

use super::model::*;

/// The share of its random weights that a neuron keeps when it joins a trained network.
const NEWCOMERS_SAY: f32 = 0.2;

impl FloatNetwork {
    /// Small random weights, with biases that start every neuron switched on. The king buckets
    /// start alike, and so do the heads, so that a neuron means one thing in all of them.
    pub fn random(shape: Shape, rng: &mut impl Rng) -> Self {
        const SPREAD: f32 = 0.02;
        let (mut exact, bucket) = (for_rows(shape, Lane::ZERO), 64 * shape.blocks());
        let (inputs, biases) = exact[0].split_at_mut(shape.inputs() * shape.blocks());
        for kind in inputs.chunks_mut(bucket * shape.king_buckets) {
            kind[..bucket]
                .fill_with(|| Lane(std::array::from_fn(|_| rng.random_range(-SPREAD..SPREAD))));
            (1..shape.king_buckets).for_each(|number| kind.copy_within(..bucket, number * bucket));
        }
        biases.fill(Lane([0.2; BLOCK]));
        let exact_heads = random_head(shape, rng).map(|numbers| numbers.repeat(BUCKETS));
        let mut model =
            Self { shape, exact, rounded: Default::default(), exact_heads, heads: Vec::new() };
        model.round();
        model
    }

    /// Takes over a network that is no larger, with the same hidden layers or none. The neurons beyond
    /// it keep a small say: with none their inputs would drift on noise until they never fired.
    pub fn adopt(&mut self, network: &Network) {
        let Quantised { shape, pieces, relations, fronts, tails } = network.to_quantised();
        let exact = |weight: i32, scale: Scale| weight as f32 / scale.unit as f32;
        let lane = |row: &[i16; BLOCK]| Lane(row.map(|weight| exact(weight.into(), Scale::INPUT)));
        // A king bucket that is divided lends its rows to each part.
        let parts = self.shape.king_buckets / shape.king_buckets;
        for (row, exact) in self.exact[0].chunks_mut(self.shape.blocks()).enumerate() {
            let source = &pieces[(row / 64 / parts * 64 + row % 64) * shape.width..][..shape.width];
            exact.iter_mut().zip(source.as_chunks().0).for_each(|(exact, row)| *exact = lane(row));
        }
        for (index, row) in relations.as_chunks().0.iter().enumerate() {
            self.exact[1][relation_place(self.shape, index)] = lane(row);
        }
        let [(front_length, _), (tail_length, _)] = self.shape.head();
        let [(own_front, front), (own_tail, tail)] = shape.head();
        let [all_fronts, all_tails] = &mut self.exact_heads;
        let heads = all_fronts.chunks_mut(front_length).zip(all_tails.chunks_mut(tail_length));
        for ((rows, numbers), (own_rows, own_numbers)) in
            heads.zip(fronts.chunks(own_front).zip(tails.chunks(own_tail)))
        {
            for (row, source) in rows.chunks_mut(self.shape.width).zip(own_rows.chunks(shape.width))
            {
                row.iter_mut().for_each(|weight| *weight *= NEWCOMERS_SAY);
                row.iter_mut()
                    .zip(source)
                    .for_each(|(weight, &own)| *weight = exact(own.into(), front));
            }
            // Every tail ends with the output's bias.
            let copies = numbers[tail_length - own_tail..].iter_mut().zip(own_numbers);
            copies.for_each(|(number, &own)| *number = exact(own, tail));
            if shape.hidden < self.shape.hidden {
                graft_layers(self.shape, rows, numbers);
            }
        }
        self.round();
    }
}

/// Fits random hidden layers to a head that has been trained without any. Each neuron starts as the
/// head's own score, for one side or the other, from which it learns sooner than from noise.
fn graft_layers(shape: Shape, front: &mut [f32], tail: &mut [f32]) {
    const LIKENESS: f32 = 0.8;
    let (output, hidden) = front.split_at_mut(2 * shape.width);
    for (neuron, row) in hidden.chunks_mut(2 * shape.width).enumerate() {
        let likeness = [LIKENESS, -LIKENESS][neuron % 2];
        for (weight, own) in row.iter_mut().zip(&*output) {
            *weight = within(*weight / 2.0 + likeness * own, Scale::FRONT);
        }
        // They switch on at different scores.
        tail[neuron] = 0.4 - 0.06 * (neuron / 2 % 8) as f32;
    }
    let places = shape.tail();
    tail[places.output].iter_mut().for_each(|weight| *weight *= NEWCOMERS_SAY);
    tail[places.output_bias] = within(tail[places.output_bias], Scale::LAYER);
}

/// A front and a tail.
fn random_head(shape: Shape, rng: &mut impl Rng) -> [Vec<f32>; 2] {
    let mut random = |count, spread: f32| -> Vec<f32> {
        (0..count).map(|_| rng.random_range(-spread..spread)).collect()
    };
    let own = random(shape.width, 0.2);
    let mut front = Vec::from_iter(own.iter().copied().chain(own.iter().map(|weight| -weight)));
    if shape.hidden == 0 {
        return [front, vec![0.0]];
    }
    front.extend(random(shape.hidden * 2 * shape.width, 4.0 / (shape.width as f32).sqrt()));
    let (mut tail, places) = (random(shape.head()[1].0, 0.3), shape.tail());
    tail[places.first_biases].fill(0.2);
    tail[places.second_biases].fill(0.2);
    tail[places.output_bias] = 0.0;
    [front, tail]
}

//! The loss and its gradient. Only the rows that a position changes are touched.

use fearless_simd::{Level, Simd, dispatch};
use trebuchet_eval::layout::{BUCKETS, Block, GROUP, MAX_GROUPS, Products, Shape, Trace};
use trebuchet_movegen::cpu;

use super::examples::{Example, Examples, Run};
use super::firing::Tally;
use super::heads::Backward;
use super::model::*;
use super::target::sigmoid;

/// The examples whose accumulators stay in the cache between the way forward and the way back.
const CHUNK: usize = 64;
/// How many runs ahead their numbers are fetched.
const PREFETCH_DISTANCE: usize = 4;

/// What the way back needs to know of an example.
#[derive(Clone)]
pub(super) struct Passage {
    pub trace: Trace,
    /// The loss's slope in the output.
    pub slope: f32,
    /// Its slope in each neuron of the first hidden layer.
    pub first: [[f32; GROUP]; MAX_GROUPS],
    /// Between 0 and 1, and added to a slope before rounding down, so that small ones count on average.
    pub dither: f32,
}

/// The slope of the summed loss in each weight.
pub(super) struct Gradient {
    /// For the pieces and the relations. Adding to these is twice as fast in 16 bits as in floats,
    /// so each neuron's slopes are multiplied by a gain that makes them fit.
    pub rows: [Vec<Block>; 2],
    pub heads: [Vec<f32>; 2],
}

/// One thread's working memory.
pub(super) struct Workspace {
    pub gradient: Gradient,
    /// For each example of a chunk, the mover's accumulator and the opponent's, and on the way back
    /// the slopes in them. A spare block after them spreads like blocks over the cache's sets.
    sums: Vec<Block>,
    passages: Vec<Passage>,
    products: Box<Products>,
    /// What White's accumulator and Black's hand on from one example to the next.
    carried: [Vec<Block>; 2],
}

#[inline(always)]
pub(super) fn stride(shape: Shape) -> usize {
    2 * shape.blocks() + 1
}

impl Workspace {
    pub fn new(shape: Shape) -> Self {
        Self {
            gradient: Gradient {
                rows: for_rows(shape, Block::ZERO),
                heads: for_heads(shape, BUCKETS, 0.0),
            },
            sums: vec![Block::ZERO; CHUNK * stride(shape)],
            passages: vec![
                Passage {
                    trace: Trace::BLANK,
                    slope: 0.0,
                    first: Default::default(),
                    dither: 0.0
                };
                CHUNK
            ],
            products: Box::default(),
            carried: [(); 2].map(|()| vec![Block::ZERO; shape.blocks()]),
        }
    }

    /// The summed loss. `tally` counts the neurons that fire.
    pub fn measure(&mut self, model: &FloatNetwork, examples: &Examples, tally: &mut Tally) -> f64 {
        self.by_chunks(examples, |workspace, bucket, chunk| {
            workspace.forward(model, bucket, chunk);
            let sums = workspace.sums.chunks(stride(model.shape)).take(chunk.len());
            sums.for_each(|sums| {
                sums[..sums.len() - 1]
                    .chunks(model.shape.blocks())
                    .for_each(|sums| tally.count(sums))
            });
            workspace.judge(chunk)
        })
    }

    /// The summed loss, of which `self.gradient` becomes the gradient, with these gains by block.
    pub fn learn(&mut self, model: &FloatNetwork, examples: &Examples, gains: &[Lane]) -> f64 {
        dispatch!(Level::new(), simd => self.learn_with(simd, model, examples, gains))
    }

    fn learn_with(
        &mut self,
        simd: impl Simd,
        model: &FloatNetwork,
        examples: &Examples,
        gains: &[Lane],
    ) -> f64 {
        self.gradient.rows.iter_mut().for_each(|rows| rows.fill(Block::ZERO));
        self.gradient.heads.iter_mut().for_each(|part| part.fill(0.0));
        let heads: Vec<_> = (0..BUCKETS).map(|bucket| Backward::new(simd, model, bucket)).collect();
        self.by_chunks(examples, |workspace, bucket, chunk| {
            workspace.forward(model, bucket, chunk);
            let loss = workspace.judge(chunk);
            let Self { gradient, sums, passages, .. } = workspace;
            heads[bucket].run(&mut passages[..chunk.len()], sums, gains, &mut gradient.heads);
            workspace.distribute(model.shape, chunk);
            loss
        })
    }

    /// Adds up what `work` makes of each chunk, which is some whole runs with one head.
    fn by_chunks(
        &mut self,
        examples: &Examples,
        mut work: impl FnMut(&mut Self, usize, &[Example]) -> f32,
    ) -> f64 {
        let (runs, mut chunk, mut loss) = (examples.sorted_runs(), Vec::new(), 0.0);
        for (index, &run) in runs.iter().enumerate() {
            runs.get(index + PREFETCH_DISTANCE).inspect(|&&later| examples.prefetch(later));
            chunk.extend(examples.get(run));
            let fits = |next: &Run| {
                next.bucket == run.bucket && chunk.len() + usize::from(next.length) <= CHUNK
            };
            if !runs.get(index + 1).is_some_and(fits) {
                loss += f64::from(work(self, run.bucket.into(), &chunk));
                chunk.clear();
            }
        }
        loss
    }

    /// Sums each example's accumulators, and takes them through the head.
    fn forward(&mut self, model: &FloatNetwork, bucket: usize, chunk: &[Example]) {
        let (shape, [pieces, relations]) = (model.shape, &model.rounded);
        let (blocks, related) = (shape.blocks(), shape.relation_blocks());
        cpu::dispatch_wide(
            #[inline(always)]
            || {
                let places = self.sums.chunks_mut(stride(shape)).zip(&mut self.passages);
                for (example, (sums, passage)) in chunk.iter().zip(places) {
                    for (color, carried) in self.carried.iter_mut().enumerate() {
                        if example.starts_afresh(color, shape) {
                            carried.fill(Block::ZERO);
                        }
                        for (row, sign) in example.changes(color) {
                            for (sum, weights) in carried.iter_mut().zip(&pieces[row * blocks..]) {
                                sum.add(&weights.times(sign));
                            }
                        }
                        sums[(color ^ example.mover) * blocks..][..blocks].copy_from_slice(carried);
                    }
                    for (index, place) in sums[..related].iter_mut().enumerate() {
                        let mut sum = *place;
                        for &row in example.relations {
                            sum.add(&relations[usize::from(row) * related + index]);
                        }
                        *place = sum;
                    }
                    passage.trace =
                        model.heads[bucket].forward([&sums[..2 * blocks]], &mut self.products);
                }
            },
        );
    }

    /// The squared error in expected points, so that won positions hardly count as different.
    fn judge(&mut self, chunk: &[Example]) -> f32 {
        chunk.iter().zip(&mut self.passages).fold(0.0, |loss: f32, (example, passage)| {
            let predicted = sigmoid(passage.trace.log_odds());
            let error = predicted - example.target;
            passage.slope = 2.0 * error * predicted * (1.0 - predicted);
            // The last digits of a float are as good as random.
            passage.dither = (f32::from(passage.slope.to_bits() as u8) + 0.5) / 256.0;
            loss + error * error
        })
    }

    /// Hands the slopes in the accumulators to their rows. A change counts for all that follows it.
    fn distribute(&mut self, shape: Shape, chunk: &[Example]) {
        let [pieces, relations] = &mut self.gradient.rows;
        let (blocks, related) = (shape.blocks(), shape.relation_blocks());
        self.carried.iter_mut().for_each(|carried| carried.fill(Block::ZERO));
        cpu::dispatch_wide(
            #[inline(always)]
            || {
                for (example, slopes) in chunk.iter().zip(self.sums.chunks(stride(shape))).rev() {
                    for (index, &slopes) in slopes[..related].iter().enumerate() {
                        for &row in example.relations {
                            relations[usize::from(row) * related + index].add_saturating(&slopes);
                        }
                    }
                    for (color, carried) in self.carried.iter_mut().enumerate() {
                        for (sum, slopes) in
                            carried.iter_mut().zip(&slopes[(color ^ example.mover) * blocks..])
                        {
                            sum.add_saturating(slopes);
                        }
                        for (row, sign) in example.changes(color) {
                            for (sum, slopes) in pieces[row * blocks..].iter_mut().zip(&*carried) {
                                sum.add_saturating(&slopes.times(sign));
                            }
                        }
                        if example.starts_afresh(color, shape) {
                            carried.fill(Block::ZERO);
                        }
                    }
                }
            },
        );
    }
}

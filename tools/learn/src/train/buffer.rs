//! The positions of many games, dealt out into batches.

use rand::prelude::*;
use rayon::prelude::*;

use super::dataset::{Stretch, is_held_out};
use super::examples::{Examples, deal};
use super::{Dataset, Settings};
use crate::data::DataError;

/// The positions of one window.
#[derive(Default)]
pub(super) struct Buffer {
    /// By thread, its share of each batch.
    pub shares: Vec<Vec<Examples>>,
    /// For each batch, the positions of the epoch that are done after it.
    pub ends: Vec<u64>,
}

impl Buffer {
    /// Deals the runs of `window` out like cards, into batches that are then taken in a random
    /// order. So a batch seldom has two from one game, and nothing else needs shuffling.
    /// `done` positions come before the window.
    pub fn fill(
        &mut self,
        dataset: &Dataset,
        (window, mut done): (&[&Stretch], u64),
        settings: &Settings,
        rng: &mut impl Rng,
    ) -> Result<(), DataError> {
        let positions: u64 = window.iter().map(|stretch| stretch.positions).sum();
        let mut order: Vec<_> = (0..positions.div_ceil(settings.batch) as usize).collect();
        order.shuffle(rng);
        // Each stretch has its own first turn, so the batches do not depend on the threads.
        let first_turns: Vec<_> = window.iter().map(|_| rng.random_range(0..order.len())).collect();
        let threads = rayon::current_num_threads();
        self.ends.clear();
        self.shares.resize(threads, Vec::new());
        self.shares.par_iter_mut().enumerate().try_for_each(|(thread, batches)| {
            batches.resize(order.len(), Examples::default());
            batches.iter_mut().for_each(Examples::clear);
            for (stretch, &first) in window.iter().zip(&first_turns).skip(thread).step_by(threads) {
                let mut turns = order[first..].iter().chain(order.iter().cycle());
                for game in dataset.read(stretch)?.iter().filter(|game| !is_held_out(game)) {
                    deal(game, settings, batches, || turns.next().copied().unwrap_or_default());
                }
            }
            Ok::<_, DataError>(())
        })?;
        for batch in 0..order.len() {
            done += self.shares.iter().map(|share| share[batch].len()).sum::<u64>();
            self.ends.push(done);
        }
        Ok(())
    }
}

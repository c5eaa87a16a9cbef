//! The two models that guide the tree search: which moves look good, and how long the game
//! will last. They are public only for the search and the trainer.

mod features;
mod file;
mod moves_left;
mod priors;
mod summary;
#[cfg(test)]
mod tests;

pub use file::StoredModel;
pub use moves_left::MovesLeft;
pub use priors::{Candidate, Policy, PolicyOutput, Row};

/// Builds `N` indices into one table of weights. Each feature takes the next stretch of the
/// table, with a weight for every combination of its parts.
struct Features<const N: usize> {
    indices: [u16; N],
    count: usize,
    start: usize,
}

impl<const N: usize> Features<N> {
    #[inline(always)]
    fn new() -> Self {
        Self { indices: [0; N], count: 0, start: 0 }
    }

    /// Each part is a value, and the number of values that it can have.
    #[inline(always)]
    fn add<const PARTS: usize>(&mut self, parts: [(usize, usize); PARTS]) {
        let (mut index, mut size) = (0, 1);
        for (value, values) in parts {
            debug_assert!(value < values);
            (index, size) = (index * values + value, size * values);
        }
        self.indices[self.count] = (self.start + index) as u16;
        (self.count, self.start) = (self.count + 1, self.start + size);
    }

    #[inline(always)]
    fn finish(self, table_length: usize) -> [u16; N] {
        debug_assert!(self.count == N && self.start <= table_length, "{} weights", self.start);
        self.indices
    }
}

/// A part of a feature that is true or false.
#[inline(always)]
fn flag(is_set: bool) -> (usize, usize) {
    (usize::from(is_set), 2)
}

/// A part of a feature in which this many values are told apart: greater ones count as the last.
#[inline(always)]
fn capped(value: impl Into<u32>, values: usize) -> (usize, usize) {
    ((value.into() as usize).min(values - 1), values)
}

/// e to the power `x`, within 0.02%. Unlike the system's, it is the same on every machine.
#[inline(always)]
fn exp(x: f32) -> f32 {
    let biased = (x * std::f32::consts::LOG2_E).clamp(-60.0, 60.0) + 127.0;
    let whole = biased as u32;
    let part = biased - whole as f32;
    f32::from_bits(whole << 23) * (1.0 + part * (0.6955 + part * (0.2262 + part * 0.0782)))
}

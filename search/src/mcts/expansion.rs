//! The policy's moves in the order in which the tree takes them up.

use arrayvec::ArrayVec;
use trebuchet_eval::policy::{Candidate, Policy, PolicyOutput};
use trebuchet_movegen::{MAX_MOVES, Move, Position};

use super::node::Prior;

/// The most by which a seed changes a probability, as a share of it.
const JITTER: f32 = 0.1;

/// Yields every legal move, the likeliest first. The same position and seed always give the same
/// order, so a node's later moves need not be stored until they are wanted.
pub(super) struct PolicyOrder {
    /// A prior above a move's bits.
    keys: ArrayVec<u32, MAX_MOVES>,
    last: u32,
}

impl PolicyOrder {
    #[inline(always)]
    pub fn new(position: &Position, seed: u64, policy_output: &mut PolicyOutput) -> Self {
        Policy::built_in().read(position, policy_output);
        let mut keys = ArrayVec::new();
        for &Candidate { mv, probability, .. } in &policy_output.candidates {
            let factor = if seed == 0 { 1.0 } else { jitter(seed ^ position.key(), mv) };
            keys.push(u32::from(Prior::new(probability * factor).0) << 16 | u32::from(mv.bits()));
        }
        Self { keys, last: u32::MAX }
    }
}

impl Iterator for PolicyOrder {
    type Item = (Prior, Move);

    /// Only the first few are usually wanted, so a scan for each is quicker than sorting.
    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let mut greatest = 0;
        for &key in &self.keys {
            greatest = greatest.max(if key < self.last { key } else { 0 });
        }
        self.last = greatest;
        Some((Prior((greatest >> 16) as u16), Move::from_bits(greatest as u16)?))
    }
}

fn jitter(key: u64, mv: Move) -> f32 {
    let hash = (key.wrapping_mul(crate::SCATTER) >> 16 ^ u64::from(mv.bits()))
        .wrapping_mul(crate::SCATTER);
    1.0 + JITTER * f32::from((hash >> 48) as i16) / f32::from(i16::MAX)
}

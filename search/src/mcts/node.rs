//! A move in the tree, and what the playouts through it have found. Threads share it without locks.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicI16, AtomicU16, AtomicU32, AtomicU64};

use trebuchet_movegen::Move;

use crate::Score;

/// Small scores are this many centipawns to a value of 1.
const CENTIPAWNS: f32 = 500.0;
/// Margins stop shrinking at a lead of some thirty pawns.
const LEAST_DOUBT: f32 = 0.025;
/// A node's mean weighs its nth playout as n to this power, since later ones are better informed.
const RECENCY: f32 = 1.0;
/// Earlier playouts count as at most this many, or rounding would freeze the mean.
const LONGEST_MEMORY: u32 = 1 << 18;
/// The count stops here, far enough from overflow for any number of threads.
const MOST_VISITS: u32 = 1 << 31;
const UNPROVEN: i16 = i16::MIN;

/// What one side may expect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Estimate {
    /// From -1 for a loss to 1 for a win.
    pub value: f32,
    /// How long the game will last.
    pub plies: f32,
}

impl Estimate {
    /// The curve flattens slowly, so that there is still something to gain in a won position.
    #[inline(always)]
    pub fn estimated(centipawns: i32, plies: f32) -> Self {
        let lead = centipawns as f32 / CENTIPAWNS;
        Self { value: lead / (1.0 + lead * lead).sqrt(), plies }
    }

    /// What a centipawn is worth here, as a share of its worth in a level position. Values crowd
    /// together near a win or a loss, so every margin shrinks by this.
    #[inline(always)]
    pub fn scale(self) -> f32 {
        let doubt = (1.0 - self.value * self.value).max(LEAST_DOUBT);
        doubt * doubt.sqrt()
    }

    /// The estimate of the other side, one ply earlier.
    #[inline(always)]
    pub fn backed_up(self) -> Self {
        Self { value: -self.value, plies: self.plies + 1.0 }
    }

    /// The inverse of [`estimated`](Self::estimated).
    pub fn score(self) -> Score {
        let lead = self.value / (1.0 - self.value * self.value).max(1e-6).sqrt();
        Score::from_centipawns((lead * CENTIPAWNS).round() as i32)
    }

    /// So far along the way to `other`.
    #[inline(always)]
    pub fn toward(self, other: Self, share: f32) -> Self {
        Self {
            value: self.value + share * (other.value - self.value),
            plies: self.plies + share * (other.plies - self.plies),
        }
    }

    #[inline(always)]
    fn pack(self) -> u64 {
        u64::from(self.value.to_bits()) | u64::from(self.plies.to_bits()) << 32
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Self {
        Self { value: f32::from_bits(bits as u32), plies: f32::from_bits((bits >> 32) as u32) }
    }
}

/// A move's probability in 65,535ths. It is never zero, so every move is tried in the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Prior(pub u16);

impl Prior {
    #[inline(always)]
    pub fn new(probability: f32) -> Self {
        Self(((probability * f32::from(u16::MAX)) as u16).max(1))
    }

    #[inline(always)]
    pub fn probability(self) -> f32 {
        f32::from(self.0) * (1.0 / f32::from(u16::MAX))
    }
}

/// The number of a block, or 0 for none.
#[derive(Default)]
pub(super) struct Link(pub AtomicU32);

impl Link {
    #[inline(always)]
    pub fn cut(&self) {
        self.0.store(0, Relaxed);
    }

    pub fn copy(&self, other: &Self) {
        self.0.store(other.0.load(Relaxed), Relaxed);
    }
}

/// Its estimate and its proof are those of the side that plays the move, before it is played.
#[derive(Default)]
pub(super) struct Node {
    estimate: AtomicU64,
    visits: AtomicU32,
    pub children: Link,
    mv: AtomicU16,
    prior: AtomicU16,
    proof: AtomicI16,
    /// The threads that are passing through it now.
    pending: AtomicU16,
}

impl Node {
    /// Makes it an unvisited move, or with `None` an empty place.
    #[inline(always)]
    pub fn reset(&self, choice: Option<(Prior, Move)>) {
        self.estimate.store(0, Relaxed);
        self.visits.store(0, Relaxed);
        self.children.cut();
        self.mv.store(choice.map_or(0, |(_, mv)| mv.bits()), Relaxed);
        self.prior.store(choice.map_or(0, |(prior, _)| prior.0), Relaxed);
        self.proof.store(UNPROVEN, Relaxed);
        self.pending.store(0, Relaxed);
    }

    /// Takes over all that was found about the same move in an earlier search.
    pub fn inherit(&self, earlier: &Self) {
        self.estimate.store(earlier.estimate.load(Relaxed), Relaxed);
        self.visits.store(earlier.visits(), Relaxed);
        self.children.copy(&earlier.children);
        self.proof.store(earlier.proof.load(Relaxed), Relaxed);
    }

    #[inline(always)]
    pub fn mv(&self) -> Option<Move> {
        Move::from_bits(self.mv.load(Relaxed))
    }

    #[inline(always)]
    pub fn prior(&self) -> Prior {
        Prior(self.prior.load(Relaxed))
    }

    #[inline(always)]
    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    #[inline(always)]
    pub fn pending(&self) -> u16 {
        self.pending.load(Relaxed)
    }

    #[inline(always)]
    pub fn estimate(&self) -> Estimate {
        Estimate::unpack(self.estimate.load(Relaxed))
    }

    /// The proven result, if there is one. It never changes.
    #[inline(always)]
    pub fn proof(&self) -> Option<Score> {
        let stored = self.proof.load(Acquire);
        (stored != UNPROVEN).then(|| Score::DRAW + i32::from(stored))
    }

    /// Whether the move is proven to lose.
    #[inline(always)]
    pub fn is_refuted(&self) -> bool {
        (UNPROVEN + 1..0).contains(&self.proof.load(Relaxed))
    }

    /// Records that the position after the move is worth `result` to the side to move there, and
    /// returns that side's estimate.
    pub fn prove(&self, result: Score, plies: f32) -> Estimate {
        let estimate = Estimate { value: result.centipawns().signum() as f32, plies };
        let proof = result.backed_up().centipawns() as i16;
        if self.proof.compare_exchange(UNPROVEN, proof, AcqRel, Acquire).is_ok() {
            self.estimate.store(estimate.backed_up().pack(), Relaxed);
        }
        estimate
    }

    /// A thread starts to pass through. Until it records its result, other threads are put off.
    #[inline(always)]
    pub fn enter(&self) {
        self.pending.fetch_add(1, Relaxed);
    }

    /// Takes in the mean result of this many playouts.
    #[inline(always)]
    pub fn record(&self, result: Estimate, playouts: u32) {
        let (earlier, weight) = (self.visits(), (1.0 + RECENCY) * playouts as f32);
        let share = weight / (weight + earlier.min(LONGEST_MEMORY) as f32);
        // Two threads may lose one of their results here, which costs less than a lock.
        self.estimate.store(self.estimate().toward(result, share).pack(), Relaxed);
        self.visits.fetch_add(if earlier < MOST_VISITS { playouts } else { 0 }, Relaxed);
        self.pending.fetch_sub(1, Relaxed);
    }
}

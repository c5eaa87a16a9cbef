//! Scores, bounds and depths. All arithmetic on the distance to mate is here.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use trebuchet_movegen::Position;

/// A search depth in plies.
pub type Depth = i32;

/// The deepest iteration.
pub const MAX_DEPTH: Depth = 240;

/// The longest line, extensions and captures included.
pub(crate) const MAX_PLY: usize = 246;

/// The worth of a position to the side to move: centipawns, or a forced mate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i32);

impl Score {
    /// A draw.
    pub const DRAW: Self = Self(0);
    pub(crate) const INFINITY: Self = Self(Self::MATE + 1);
    pub(crate) const LEAST_WIN: Self = Self(Self::LARGEST_ESTIMATE + 1);
    const MATE: i32 = 32_000;
    const SLOWEST_MATE: i32 = Self::MATE - MAX_PLY as i32;
    const TABLEBASE_WIN: i32 = 20_000;
    const LARGEST_ESTIMATE: i32 = 15_000;

    /// An estimate, clamped so that it is never taken for a proven result.
    #[inline(always)]
    pub fn from_centipawns(centipawns: i32) -> Self {
        Self(centipawns.clamp(-Self::LARGEST_ESTIMATE, Self::LARGEST_ESTIMATE))
    }

    /// The score of a side that mates in this many plies.
    #[inline(always)]
    pub const fn mating_in(plies: usize) -> Self {
        Self(Self::MATE - plies as i32)
    }

    /// The score of a side that is mated in this many plies.
    #[inline(always)]
    pub const fn mated_in(plies: usize) -> Self {
        Self(plies as i32 - Self::MATE)
    }

    /// For a result of 1, 0 or -1 that the endgame tables give this many plies from the root.
    pub(crate) const fn from_tablebase(result: i32, plies: usize) -> Self {
        Self(result * (Self::TABLEBASE_WIN - plies as i32))
    }

    /// Plies to the endgame tables, if it is their win or loss.
    #[inline(always)]
    pub(crate) fn plies_to_tablebase(self) -> Option<i32> {
        Some(Self::TABLEBASE_WIN - self.0.abs()).filter(|&plies| plies >= 0 && self.is_decisive())
    }

    /// The score as a number. Mates lie near ±32,000, and tablebase wins near ±20,000.
    #[inline(always)]
    pub const fn centipawns(self) -> i32 {
        self.0
    }

    /// Moves to mate as UCI counts them: negative or zero for the side that is mated.
    pub fn mate_in(self) -> Option<i32> {
        self.plies_to_mate().map(|plies| if self.0 > 0 { (plies + 1) / 2 } else { -plies / 2 })
    }

    /// Plies to mate, whoever gives it.
    #[inline(always)]
    pub fn plies_to_mate(self) -> Option<i32> {
        (self.0.abs() >= Self::SLOWEST_MATE).then_some(Self::MATE - self.0.abs())
    }

    /// Whether it is a proven win.
    #[inline(always)]
    pub const fn is_win(self) -> bool {
        self.0 > Self::LARGEST_ESTIMATE
    }

    /// Whether it is a proven loss.
    #[inline(always)]
    pub const fn is_loss(self) -> bool {
        self.0 < -Self::LARGEST_ESTIMATE
    }

    /// Whether it is a proven win or loss.
    #[inline(always)]
    pub const fn is_decisive(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The score of the other side, one ply earlier.
    pub(crate) fn backed_up(self) -> Self {
        -self + if self.is_decisive() { self.0.signum() } else { 0 }
    }

    /// In centipawns. An advantage that makes no progress fades as the fifty-move limit nears.
    #[inline(always)]
    pub(crate) fn faded(self, halfmove_clock: u8) -> i32 {
        self.0 * (256 - i32::from(halfmove_clock.min(Position::FIFTY_MOVES))) / 256
    }

    /// Halfway to `other`, unless either is proven and must stay exact.
    #[inline(always)]
    pub(crate) fn softened_toward(self, other: Self) -> Self {
        if self.is_decisive() || other.is_decisive() { self } else { Self((self.0 + other.0) / 2) }
    }

    /// For the table, which counts a mate from its own position and not from the root.
    #[inline(always)]
    pub(crate) fn to_stored(self, ply: usize) -> i16 {
        (self.0 + if self.is_decisive() { self.0.signum() * ply as i32 } else { 0 }) as i16
    }

    /// The inverse of `to_stored`, or `None` for a mate that the fifty-move rule or the longest
    /// line could forestall from here.
    #[inline(always)]
    pub(crate) fn from_stored(stored: i16, ply: usize, halfmove_clock: u8) -> Option<Self> {
        let score = Self(stored.into());
        if !score.is_decisive() {
            return Some(score);
        }
        let reach = (i32::from(Position::FIFTY_MOVES) - i32::from(halfmove_clock))
            .min((MAX_PLY - ply) as i32);
        let plies = score.plies_to_mate().or(score.plies_to_tablebase());
        plies.is_none_or(|plies| plies <= reach).then(|| score - score.0.signum() * ply as i32)
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, centipawns: i32) -> Self {
        Self(self.0 + centipawns)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, centipawns: i32) -> Self {
        Self(self.0 - centipawns)
    }
}

impl Sub for Score {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

impl fmt::Display for Score {
    /// In pawns, as `+0.35`, or in moves to mate, as `#3` and `#-2`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.mate_in() {
            Some(moves) => format!("#{moves}"),
            None => format!("{:+.2}", f64::from(self.0) / 100.0),
        })
    }
}

/// How a score relates to the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true value is at least the score.
    Lower = 1,
    /// The true value is at most the score.
    Upper = 2,
    /// The score is the true value.
    Exact = 3,
}

impl Bound {
    /// Whether `score`, so bounded, settles on which side of `threshold` the true value lies.
    #[inline(always)]
    pub(crate) fn settles(self, score: Score, threshold: Score) -> bool {
        self != if score >= threshold { Self::Upper } else { Self::Lower }
    }
}

/// The open interval of scores that would change a decision.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-Score::INFINITY.0), beta: Score::INFINITY };

    /// From `width` centipawns below `score` to as many above it, as far as scores go.
    pub fn around(score: Score, width: i32) -> Self {
        Self {
            alpha: (score - width).max(Self::FULL.alpha),
            beta: (score + width).min(Self::FULL.beta),
        }
    }

    /// Asks only whether the value exceeds `alpha`.
    #[inline(always)]
    pub fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// Asks only whether the value reaches `beta`.
    #[inline(always)]
    pub fn reaching(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// What a search in this window has shown by returning `score`.
    #[inline(always)]
    pub fn bound_of(self, score: Score) -> Bound {
        if score >= self.beta {
            Bound::Lower
        } else if score <= self.alpha {
            Bound::Upper
        } else {
            Bound::Exact
        }
    }
}

impl Neg for Window {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_are_counted_in_moves() {
        assert_eq!(Score::mating_in(1).mate_in(), Some(1));
        assert_eq!(Score::mating_in(5).mate_in(), Some(3));
        assert_eq!(Score::mated_in(0).mate_in(), Some(0));
        assert_eq!(Score::mated_in(4).mate_in(), Some(-2));
        assert_eq!(Score::from_centipawns(i32::MAX).mate_in(), None);
    }

    #[test]
    fn a_stored_mate_keeps_its_distance_from_its_own_position() {
        assert_eq!(
            Score::from_stored(Score::mating_in(9).to_stored(4), 2, 0),
            Some(Score::mating_in(7))
        );
        assert_eq!(
            Score::from_stored(Score::mated_in(8).to_stored(4), 6, 0),
            Some(Score::mated_in(10))
        );
    }

    #[test]
    fn a_stored_mate_beyond_the_fifty_move_rule_is_not_proven() {
        let stored = Score::mating_in(5).to_stored(0);
        assert_eq!(Score::from_stored(stored, 0, 95), Some(Score::mating_in(5)));
        assert_eq!(Score::from_stored(stored, 0, 96), None);
    }
}

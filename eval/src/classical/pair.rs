//! A middlegame and an endgame value in one word, and their blend.

use std::ops::{Add, AddAssign, Mul, Sub};

use trebuchet_movegen::{Position, Role};

/// Values count tenths of a centipawn, since a weight such as mobility's is used many times over.
pub(super) const CENTIPAWN: i32 = 10;

/// The phase of a full board.
pub const MIDDLEGAME: i32 = 24;

/// How much is left of the non-pawn pieces, from [`MIDDLEGAME`] down to 0.
#[inline(always)]
pub(super) fn phase(position: &Position) -> i32 {
    let minors = position.by_role(Role::Knight) | position.by_role(Role::Bishop);
    let (rooks, queens) = (position.by_role(Role::Rook), position.by_role(Role::Queen));
    MIDDLEGAME.min((minors.len() + 2 * rooks.len() + 4 * queens.len()) as i32)
}

/// Two values that one addition or multiplication serves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pair(i64);

impl Pair {
    #[inline(always)]
    pub(super) const fn new(middlegame: i32, endgame: i32) -> Self {
        Self(((endgame as i64) << 32) + middlegame as i64)
    }

    #[inline(always)]
    pub(super) const fn middlegame(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub(super) const fn endgame(self) -> i32 {
        // A negative middlegame value has borrowed one from the upper half.
        ((self.0 + (1 << 31)) >> 32) as i32
    }

    /// The value at this `phase`.
    #[inline(always)]
    pub(super) fn blend(self, phase: i32) -> i64 {
        let middlegame = i64::from(self.middlegame()) * i64::from(phase);
        let endgame = i64::from(self.endgame()) * i64::from(MIDDLEGAME - phase);
        (middlegame + endgame) / i64::from(MIDDLEGAME)
    }
}

impl Add for Pair {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Pair {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Pair {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<i32> for Pair {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: i32) -> Self {
        Self(self.0 * i64::from(factor))
    }
}

//! The numbers among the games: fractions whose denominator is a power of two.

use std::fmt;
use std::ops::{Add, Neg};

use trebuchet_movegen::Color;

/// Each binary place takes a move of its own, and no group of pawns has this many.
const PLACES: u32 = 96;
const ONE: i128 = 1 << PLACES;

/// A number of spare moves for White, in fixed point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Number(i128);

impl Number {
    pub(crate) const ZERO: Self = Self(0);
    /// Stands for a new queen: more than any count of spare moves.
    pub(crate) const QUEEN: Self = Self(ONE << 20);

    /// The number born first among those strictly between the bounds, which must be in order.
    pub(super) fn simplest_between(low: Option<Self>, high: Option<Self>) -> Self {
        match (low, high) {
            (Some(Self(low)), _) if low >= 0 => (0..=PLACES)
                .map(|places| ONE >> places)
                .map(|unit| Self((low / unit + 1) * unit))
                .find(|&number| high.is_none_or(|high| number < high))
                .unwrap_or(Self(low)),
            (_, Some(high)) if high <= Self::ZERO => {
                -Self::simplest_between(Some(-high), low.map(Neg::neg))
            }
            _ => Self::ZERO,
        }
    }

    /// Where `mover` can move it, in its canonical form.
    pub(super) fn option(self, mover: Color) -> Option<Self> {
        let sign = i128::from(mover.sign());
        let step = 1 << self.0.trailing_zeros().min(PLACES);
        (!self.is_integer() || self.0 * sign > 0).then_some(Self(self.0 - sign * step))
    }

    pub(super) fn is_integer(self) -> bool {
        self.0 % ONE == 0
    }

    /// Whether a new queen is part of it.
    pub(super) fn is_huge(self) -> bool {
        self.0.abs() > Self::QUEEN.0 / 2
    }
}

impl Add for Number {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "−" } else { "" };
        let shift = self.0.trailing_zeros().min(PLACES);
        let (numerator, denominator) = (self.0.abs() >> shift, ONE >> shift);
        match denominator {
            _ if self.is_huge() => write!(f, "{sign}∞"),
            1 => write!(f, "{sign}{numerator}"),
            _ => write!(f, "{sign}{numerator}/{denominator}"),
        }
    }
}

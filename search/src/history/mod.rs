//! What a thread learns as it searches: which moves tend to work, and where the evaluator errs.

mod correction;
mod moves;

use bytemuck::Zeroable;
use trebuchet_movegen::{Move, Piece};

pub(crate) use correction::Corrections;
pub(crate) use moves::{MoveHistory, QuietContext, QuietKey};

/// How much of a capture's record outweighs a centipawn of what it seems to lose.
pub(crate) const HISTORY_PER_CENTIPAWN: i32 = 64;

/// A running record of success, between −`LIMIT` and `LIMIT`.
#[derive(Clone, Copy, Default, Zeroable)]
struct Stat(i16);

impl Stat {
    const LIMIT: i32 = 16_384;

    #[inline(always)]
    fn get(self) -> i32 {
        self.0.into()
    }

    /// The nearer the limit, the less a bonus adds, so old news fades and nothing overflows.
    #[inline(always)]
    fn add(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-Self::LIMIT / 4, Self::LIMIT / 4);
        self.0 += (bonus - self.get() * bonus.abs() / Self::LIMIT) as i16;
    }
}

/// A piece and the square that it went to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct PieceTo(u16);

impl PieceTo {
    /// Stands for a pass, and for the moves before the root. No pawn arrives on its first rank.
    pub const NONE: Self = Self(0);
    const COUNT: usize = 12 * 64;

    #[inline(always)]
    pub fn new(piece: Piece, mv: Move) -> Self {
        Self((64 * piece.index() + mv.to().index()) as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stat_approaches_its_limit_and_never_passes_it() {
        for sign in [1, -1] {
            let mut stat = Stat::default();
            (0..1000).for_each(|_| stat.add(sign * 1_000_000));
            assert_eq!(stat.get(), sign * Stat::LIMIT);
        }
    }
}

//! The shape and the units of a network, on which the evaluator and the trainer must agree.

use trebuchet_movegen::{Color, Piece, Square};

pub use super::network::Quantised;
pub use super::relations::{RELATION_ROWS, for_each_relation};

/// One input for each piece on each square.
pub const INPUTS: usize = 12 * 64;
/// Output rows, of which the number of men chooses one.
pub const BUCKETS: usize = 8;
/// Widths are multiples of this.
pub const BLOCK: usize = 64;
/// Beyond this width the output's 32-bit lanes could overflow.
pub const MAX_WIDTH: usize = 1024;

/// The integer that stands for 1 in an accumulator, and at which a neuron saturates.
pub const HIDDEN_UNIT: i32 = 255;
/// The integer that stands for 1 in an output weight.
pub const OUTPUT_UNIT: i32 = 64;
/// A bias and 64 men at this weight still fit 16 bits.
pub const MAX_HIDDEN_WEIGHT: i16 = 500;
/// A saturated neuron times this weight still fits 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// The centipawns in an output of 1, which is odds of e to 1.
pub const CENTIPAWNS: i32 = 250;

/// How one side sees the board: from its own back rank, with its king on the queen's wing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    side: Color,
    is_mirrored: bool,
}

impl View {
    /// The view of `side`, whose king is on `king`.
    #[inline(always)]
    pub fn new(side: Color, king: Square) -> Self {
        Self { side, is_mirrored: king.file() >= 4 }
    }

    /// The input that `piece` on `square` switches on: own pieces first, by role, then by square.
    #[inline(always)]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        let reflection = 56 * self.side.index() + 7 * usize::from(self.is_mirrored);
        let kind = 6 * usize::from(piece.color() != self.side) + piece.role().index();
        64 * kind + (square.index() ^ reflection)
    }

    /// A number below 4.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        2 * self.side.index() + usize::from(self.is_mirrored)
    }
}

/// The output row for a board with so many men.
#[inline(always)]
pub fn bucket(men: u32) -> usize {
    (men.saturating_sub(1) as usize / 4).min(BUCKETS - 1)
}

/// Whether a network can have so many neurons in an accumulator.
pub fn is_valid_width(width: usize) -> bool {
    (BLOCK..=MAX_WIDTH).contains(&width) && width.is_multiple_of(BLOCK)
}

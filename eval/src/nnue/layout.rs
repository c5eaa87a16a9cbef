//! The shape and the units of a network, on which the evaluator and the trainer must agree.

use trebuchet_movegen::{Color, Piece, Square};

use super::NetworkError;
pub use super::relations::{RELATION_ROWS, for_each_relation};
pub use super::{BLOCK, MAX_KING_BUCKETS, MAX_WIDTH};

/// A king bucket has one input for each piece on each square.
pub const INPUTS: usize = 12 * 64;
/// Output rows, of which the number of pieces chooses one.
pub const BUCKETS: usize = 8;

/// The integer that stands for 1 in an accumulator, and at which a neuron saturates.
pub const NEURON_UNIT: i32 = 255;
/// The integer that stands for 1 in an output weight.
pub const OUTPUT_UNIT: i32 = 64;
/// A bias and 64 pieces at this weight still fit 16 bits.
pub const MAX_INPUT_WEIGHT: i16 = 500;
/// A saturated neuron times this weight still fits 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// The centipawns in an output of 1, which is odds of e to 1.
pub const CENTIPAWNS: i32 = 250;

/// The king bucket of each square on the queen's wing, if there are eight. Neighbours share one if
/// there are fewer. A king mostly stays at home until the ending, so that is divided most finely.
const KING_BUCKETS: [[u8; 4]; 8] =
    [[0, 0, 2, 3], [1, 1, 4, 4], [5, 5, 5, 5], [6; 4], [7; 4], [7; 4], [7; 4], [7; 4]];

/// How one side sees the board: from its own back rank, with its king on the queen's wing, and
/// through the inputs of that king's bucket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Perspective {
    side: Color,
    is_mirrored: bool,
    king_bucket: usize,
    king_buckets: usize,
}

impl Perspective {
    /// The perspective of `side`, whose king is on `king`, in a network of so many king buckets.
    #[inline(always)]
    pub fn new(side: Color, king: Square, king_buckets: usize) -> Self {
        let (file, rank) = (king.file().min(7 - king.file()), king.relative_to(side).rank());
        let finest = usize::from(KING_BUCKETS[usize::from(rank)][usize::from(file)]);
        let king_bucket = finest * king_buckets / MAX_KING_BUCKETS;
        Self { side, is_mirrored: king.file() >= 4, king_bucket, king_buckets }
    }

    /// The input that `piece` on `square` switches on: own pieces first, by role, then by king
    /// bucket, then by square.
    #[inline(always)]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        let kind = 6 * usize::from(piece.color() != self.side) + piece.role().index();
        64 * self.king_buckets * kind + (square.index() ^ self.flipped_bits())
    }

    /// The bits that turn a square's number into its place among the inputs of one kind of piece.
    #[inline(always)]
    pub fn flipped_bits(self) -> usize {
        64 * self.king_bucket + 56 * self.side.index() + 7 * usize::from(self.is_mirrored)
    }

    /// A number below four times the king buckets.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        4 * self.king_bucket + 2 * self.side.index() + usize::from(self.is_mirrored)
    }
}

/// The output row for a board with this many pieces.
#[inline(always)]
pub fn bucket(pieces: u32) -> usize {
    (pieces.saturating_sub(1) as usize / 4).min(BUCKETS - 1)
}

/// The sizes in which networks differ. A network's file begins with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The neurons in each accumulator.
    pub width: usize,
    /// How many of the mover's neurons also take in the relations.
    pub relation_width: usize,
    /// The sets of inputs, of which the square of a side's own king chooses one.
    pub king_buckets: usize,
}

impl Shape {
    /// Whether a network can have this shape.
    pub fn check(self) -> Result<Self, NetworkError> {
        let fits =
            |width: usize, most| (BLOCK..=most).contains(&width) && width.is_multiple_of(BLOCK);
        if !fits(self.width, MAX_WIDTH) {
            return Err(NetworkError::Width(self.width));
        }
        if !fits(self.relation_width, self.width) {
            return Err(NetworkError::RelationWidth(self.relation_width));
        }
        if !self.king_buckets.is_power_of_two() || self.king_buckets > MAX_KING_BUCKETS {
            return Err(NetworkError::KingBuckets(self.king_buckets));
        }
        Ok(self)
    }

    /// The inputs of all king buckets.
    #[inline(always)]
    pub const fn inputs(self) -> usize {
        self.king_buckets * INPUTS
    }

    /// The blocks in one accumulator.
    #[inline(always)]
    pub const fn blocks(self) -> usize {
        self.width / BLOCK
    }

    /// How many of the mover's blocks take in the relations.
    #[inline(always)]
    pub const fn relation_blocks(self) -> usize {
        self.relation_width / BLOCK
    }

    /// The number of piece weights and biases, of relation weights, and of output weights.
    pub const fn lengths(self) -> [usize; 3] {
        [
            (self.inputs() + 1) * self.width,
            RELATION_ROWS * self.relation_width,
            2 * BUCKETS * self.width,
        ]
    }
}

/// A network's integers as the trainer and the file see them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quantised {
    /// The sizes of the rest.
    pub shape: Shape,
    /// A row of `width` for each input, then one of biases.
    pub pieces: Vec<i16>,
    /// For each block that takes in relations, a row of `BLOCK` for each relation of each side.
    pub relations: Vec<i16>,
    /// For each bucket, a row for the mover's accumulator and one for the opponent's.
    pub output: Vec<i16>,
    /// In units of `NEURON_UNIT × OUTPUT_UNIT`.
    pub output_biases: [i32; BUCKETS],
}

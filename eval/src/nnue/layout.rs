//! The shape and the units of a network, on which the evaluator and the trainer must agree.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use trebuchet_movegen::{Color, Piece, Square};

use super::NetworkError;
pub use super::block::Block;
pub use super::head::{Head, Trace};
pub use super::layers::Products;
pub use super::relations::{RELATION_ROWS, for_each_relation};
pub use super::{BLOCK, MAX_KING_BUCKETS, MAX_WIDTH};

/// A king bucket has one input for each piece on each square.
pub const INPUTS: usize = 12 * 64;
/// Heads, of which the number of pieces chooses one.
pub const BUCKETS: usize = 8;

/// The integer that stands for 1 in an accumulator, and at which a neuron saturates.
pub const NEURON_UNIT: i32 = 255;
/// A bias and 64 pieces at this weight still fit 16 bits.
pub const MAX_INPUT_WEIGHT: i16 = 500;
/// The integer that stands for 1 in a product: a neuron times half of itself, which fits 7 bits.
pub(super) const PRODUCT_UNIT: i32 = 256;
/// The integer that stands for 1 in the hidden layers, and at which their neurons saturate.
pub const ACTIVATION_UNIT: i32 = 4096;

/// The first hidden layer comes in groups of this many neurons.
pub const GROUP: usize = 16;
/// With more groups the sums of the layers could overflow.
pub const MAX_GROUPS: usize = 2;
/// The neurons of the second hidden layer, and the activations of a group of the first.
pub const SECOND: usize = 2 * GROUP;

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
        let flipped = 56 * self.side.index() + 7 * usize::from(self.is_mirrored);
        64 * (self.king_buckets * kind + self.king_bucket) + (square.index() ^ flipped)
    }

    /// The set of inputs that the king's square has chosen.
    #[inline(always)]
    pub fn king_bucket(self) -> usize {
        self.king_bucket
    }

    /// A number below four times the king buckets.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        4 * self.king_bucket + 2 * self.side.index() + usize::from(self.is_mirrored)
    }
}

/// The head for a board with this many pieces.
#[inline(always)]
pub fn bucket(pieces: u32) -> usize {
    (pieces.saturating_sub(1) as usize / 4).min(BUCKETS - 1)
}

/// How weights of one kind become integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    /// The integer that stands for 1.
    pub unit: i32,
    /// The largest integer with which the arithmetic cannot overflow.
    pub limit: i32,
}

impl Scale {
    /// The rows of the pieces and the relations, and the accumulator's biases.
    pub const INPUT: Self = Self { unit: NEURON_UNIT, limit: MAX_INPUT_WEIGHT as i32 };
    /// The weights that a head gives to the accumulators' neurons.
    pub const FRONT: Self = Self { unit: 64, limit: 127 };
    /// The output's bias, in a network without hidden layers.
    pub const SQUARES_BIAS: Self = Self { unit: NEURON_UNIT * Self::FRONT.unit, limit: i32::MAX };
    /// The tail of a network with hidden layers.
    pub const LAYER: Self = Self { unit: 1024, limit: 4000 };
}

/// Where the numbers of the hidden layers lie in a head's tail.
pub struct Tail {
    /// One for each neuron of the first layer.
    pub first_biases: Range<usize>,
    /// A row of `SECOND` for each activation of the first layer.
    pub second: Range<usize>,
    /// One for each neuron of the second layer.
    pub second_biases: Range<usize>,
    /// One for each activation of the first layer, and then for each of the second.
    pub output: Range<usize>,
    /// The last number.
    pub output_bias: usize,
}

/// The sizes in which networks differ. A network's file begins with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// The neurons in each accumulator.
    pub width: usize,
    /// How many of the mover's neurons also take in the relations.
    pub relation_width: usize,
    /// The sets of inputs, of which the square of a side's own king chooses one.
    pub king_buckets: usize,
    /// The neurons of the first hidden layer, or 0 if there are no hidden layers.
    pub hidden: usize,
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
        if self.hidden > MAX_GROUPS * GROUP || !self.hidden.is_multiple_of(GROUP) {
            return Err(NetworkError::Hidden(self.hidden));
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

    /// The layout of a head's tail, if it has hidden layers.
    #[inline(always)]
    pub const fn tail(self) -> Tail {
        let second_biases = self.hidden + 2 * self.hidden * SECOND;
        let output = second_biases + SECOND;
        let output_bias = output + 2 * self.hidden + SECOND;
        Tail {
            first_biases: 0..self.hidden,
            second: self.hidden..second_biases,
            second_biases: second_biases..output,
            output: output..output_bias,
            output_bias,
        }
    }

    /// The length and the scale of one head's front, which weighs the accumulators, and of its tail.
    pub const fn head(self) -> [(usize, Scale); 2] {
        let front = ((1 + self.hidden) * 2 * self.width, Scale::FRONT);
        if self.hidden == 0 {
            [front, (1, Scale::SQUARES_BIAS)]
        } else {
            [front, (self.tail().output_bias + 1, Scale::LAYER)]
        }
    }

    /// The lengths of the four lists of [`Quantised`].
    pub const fn lengths(self) -> [usize; 4] {
        let [(front, _), (tail, _)] = self.head();
        let relations = RELATION_ROWS * self.relation_width;
        [(self.inputs() + 1) * self.width, relations, BUCKETS * front, BUCKETS * tail]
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
    /// For each head, a row for its output and one for each neuron of its first hidden layer. A row
    /// weighs the mover's accumulator and then the opponent's.
    pub fronts: Vec<i16>,
    /// For each head, its [`Tail`], or without hidden layers its bias.
    pub tails: Vec<i32>,
}

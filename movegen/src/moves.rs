//! A move in two bytes.

use std::fmt;
use std::num::NonZeroU16;

use arrayvec::ArrayVec;

use crate::{Role, Square};

/// Room for the moves of any board. Games reach 218, and boards full of queens stay below 290.
pub const MAX_MOVES: usize = 320;

/// The moves of one position, on the stack.
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// A move. Castling is the king taking its own rook, so Chess960 is no special case.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

/// The top four bits of a move. None is zero, which leaves zero free for `None`.
pub(crate) mod kind {
    pub const QUIET: u16 = 1;
    pub const CASTLE: u16 = 2;
    pub const CAPTURE: u16 = 4;
    pub const EN_PASSANT: u16 = CAPTURE | 1;
    /// The two low bits name the new piece, and `CAPTURE` may be added.
    pub const PROMOTION: u16 = 8;
    pub const QUEEN_PROMOTION: u16 = PROMOTION | 3;
}

impl Move {
    #[inline(always)]
    pub(crate) const fn new(from: Square, to: Square, kind: u16) -> Self {
        match Self::from_bits(from.index() as u16 | (to.index() as u16) << 6 | kind << 12) {
            Some(mv) => mv,
            None => panic!("no kind of move is zero"),
        }
    }

    /// The inverse of [`bits`](Self::bits). Other numbers give nonsense, which
    /// [`Position::is_legal`](crate::Position::is_legal) refuses.
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Option<Self> {
        match NonZeroU16::new(bits) {
            Some(bits) => Some(Self(bits)),
            None => None,
        }
    }

    /// The move as a number other than zero. Training data stores it, so it never changes.
    #[inline(always)]
    pub const fn bits(self) -> u16 {
        self.0.get()
    }

    /// Where the piece starts.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.bits() as usize)
    }

    /// Where the piece lands, or for castling where the rook starts.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.bits() as usize >> 6)
    }

    #[inline(always)]
    pub(crate) const fn kind(self) -> u16 {
        self.bits() >> 12
    }

    /// Whether it takes a piece, en passant included.
    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.kind() & kind::CAPTURE != 0
    }

    /// Whether it captures or makes a queen. Every other move is quiet.
    #[inline(always)]
    pub const fn is_noisy(self) -> bool {
        self.is_capture() | (self.kind() == kind::QUEEN_PROMOTION)
    }

    /// Whether it castles.
    #[inline(always)]
    pub const fn is_castle(self) -> bool {
        self.kind() == kind::CASTLE
    }

    /// Whether it captures en passant.
    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.kind() == kind::EN_PASSANT
    }

    /// What the pawn becomes.
    #[inline(always)]
    pub const fn promotion(self) -> Option<Role> {
        if self.kind() & kind::PROMOTION == 0 {
            return None;
        }
        Some([Role::Knight, Role::Bishop, Role::Rook, Role::Queen][self.kind() as usize & 3])
    }

    /// Where the king and the rook land, if this move castles.
    #[inline(always)]
    pub const fn castling_targets(self) -> (Square, Square) {
        let rank = self.from().rank();
        if self.to().file() > self.from().file() {
            (Square::new(6, rank), Square::new(5, rank))
        } else {
            (Square::new(2, rank), Square::new(3, rank))
        }
    }

    /// Where the piece that moves ends up, which for castling is the king.
    #[inline(always)]
    pub const fn landing_square(self) -> Square {
        if self.is_castle() { self.castling_targets().0 } else { self.to() }
    }

    /// Where the captured piece stands, if this move captures.
    #[inline(always)]
    pub const fn victim_square(self) -> Square {
        if self.is_en_passant() {
            Square::new(self.to().file(), self.from().rank())
        } else {
            self.to()
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_uci(true))
    }
}

const _: () = assert!(size_of::<Option<Move>>() == 2);

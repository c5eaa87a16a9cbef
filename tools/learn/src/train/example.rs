//! A training position in 32 bytes, laid out as the bullet trainer's `ChessBoard`.

use trebuchet_eval::layout::{self, View};
use trebuchet_movegen::{Bitboard, Color, Piece, Position, Role, Setup, Square};

use crate::data::Sample;

pub(super) const MOST_MEN: usize = 32;

/// A position turned so that the mover plays White.
#[derive(Clone, Copy, Debug)]
pub(super) struct Example {
    occupied: Bitboard,
    /// Four bits a piece, in the order of the squares: the role, plus 8 for the opponent's.
    pieces: [u8; MOST_MEN / 2],
    /// The mover's score in centipawns.
    pub score: i16,
    /// The mover's result in half points.
    pub half_points: u8,
    kings: [Square; 2],
}

const _: () = assert!(size_of::<Example>() == 32);

impl Example {
    /// `None` if the board has too many men, as no game's has.
    pub fn new(sample: &Sample) -> Option<Self> {
        let (position, mover) = (&sample.position, sample.position.side_to_move());
        let occupied: Bitboard =
            position.occupied().map(|square| square.relative_to(mover)).collect();
        let mut pieces = [0; MOST_MEN / 2];
        for (index, square) in occupied.enumerate() {
            let piece = position.piece_at(square.relative_to(mover))?;
            let code = piece.role() as u8 | u8::from(piece.color() != mover) << 3;
            *pieces.get_mut(index / 2)? |= code << (4 * (index % 2));
        }
        let kings = [mover, !mover].map(|side| position.king(side).relative_to(mover));
        let half_points = (2.0 * sample.points_of(mover)) as u8;
        Some(Self { occupied, pieces, score: sample.score, half_points, kings })
    }

    #[inline(always)]
    pub fn bucket(&self) -> usize {
        layout::bucket(self.occupied.len())
    }

    /// Fills in the inputs of the mover's view and the opponent's, and returns how many each has.
    #[inline(always)]
    pub fn inputs(&self, inputs: &mut [[u16; MOST_MEN]; 2]) -> usize {
        let views =
            [View::new(Color::White, self.kings[0]), View::new(Color::Black, self.kings[1])];
        for (index, (square, piece)) in (0..MOST_MEN).zip(self.men()) {
            inputs[0][index] = views[0].input(piece, square) as u16;
            inputs[1][index] = views[1].input(piece, square) as u16;
        }
        self.occupied.len() as usize
    }

    #[inline(always)]
    pub fn for_each_relation(&self, visit: impl FnMut(usize)) {
        let mut setup = Setup::EMPTY;
        for (square, piece) in self.men() {
            setup.board[square.index()] = Some(piece);
        }
        if let Ok(position) = &Position::try_from(&setup) {
            layout::for_each_relation(position, visit);
        }
    }

    #[inline(always)]
    fn men(&self) -> impl Iterator<Item = (Square, Piece)> {
        let mut codes = u128::from_le_bytes(self.pieces);
        self.occupied.map(move |square| {
            let code = codes as usize;
            codes >>= 4;
            (square, Piece::new(Color::ALL[code >> 3 & 1], Role::ALL[code & 7]))
        })
    }

    /// In bulletformat, where each king's square is given from its own side.
    pub fn to_bytes(self) -> [u8; 32] {
        let mut bytes = [0; 32];
        bytes[..8].copy_from_slice(&self.occupied.0.to_le_bytes());
        bytes[8..24].copy_from_slice(&self.pieces);
        bytes[24..26].copy_from_slice(&self.score.to_le_bytes());
        bytes[26] = self.half_points;
        bytes[27] = self.kings[0].index() as u8;
        bytes[28] = self.kings[1].relative_to(Color::Black).index() as u8;
        bytes
    }
}

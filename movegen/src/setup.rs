//! A board as someone set it up, before anyone checked it.

use crate::{Bitboard, Color, Piece, Role, Square};

/// Any arrangement of pieces. `Position::try_from` checks it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The piece on each square, by [`Square::index`].
    pub board: [Option<Piece>; 64],
    /// Who moves next.
    pub side_to_move: Color,
    /// The rooks that may still castle. Impossible rights are dropped.
    pub castling_rooks: Bitboard,
    /// The square behind a pawn's double step. It is dropped unless the capture is legal.
    pub en_passant: Option<Square>,
    /// Plies since the last capture or pawn move.
    pub halfmove_clock: u8,
    /// The number of the move, from 1.
    pub fullmove_number: u32,
}

/// Why a set-up cannot be searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A side has no king.
    #[error("{0} has no king")]
    NoKing(Color),
    /// A side has several kings.
    #[error("{0} has more than one king")]
    ManyKings(Color),
    /// A pawn stands on the first or last rank.
    #[error("a pawn stands on {0}, on the first or last rank")]
    PawnOnBackRank(Square),
    /// The side to move could take the king.
    #[error("{0} is in check but is not to move")]
    WaitingSideInCheck(Color),
}

impl Setup {
    /// An empty board with White to move.
    pub const EMPTY: Self = Self {
        board: [None; 64],
        side_to_move: Color::White,
        castling_rooks: Bitboard::EMPTY,
        en_passant: None,
        halfmove_clock: 0,
        fullmove_number: 1,
    };

    /// A Chess960 start, by the customary number of each side's back rank, modulo 960.
    /// Number 518 is standard chess.
    pub fn chess960(white: u32, black: u32) -> Self {
        let mut setup = Self::EMPTY;
        for (color, number) in [(Color::White, white), (Color::Black, black)] {
            for (file, role) in (0..).zip(back_rank(number as usize % 960)) {
                let square = Square::new(file, 0).relative_to(color);
                setup.board[square.index()] = Some(Piece::new(color, role));
                setup.board[square.forward(color).index()] = Some(Piece::new(color, Role::Pawn));
                if role == Role::Rook {
                    setup.castling_rooks |= square.bit();
                }
            }
        }
        setup
    }

    /// The squares on which `piece` stands.
    pub fn squares_of(&self, piece: Piece) -> Bitboard {
        Bitboard::FULL.filter(|square| self.board[square.index()] == Some(piece)).collect()
    }

    /// The same game with the colours swapped and the board upside down.
    pub fn with_colors_swapped(&self) -> Self {
        let mut setup = self.with_squares_moved(|square| square.relative_to(Color::Black));
        for piece in setup.board.iter_mut().flatten() {
            *piece = Piece::new(!piece.color(), piece.role());
        }
        Self { side_to_move: !self.side_to_move, ..setup }
    }

    /// The board with the wings swapped. Castling is not symmetric, so its rights are dropped.
    pub fn mirrored(&self) -> Self {
        Self { castling_rooks: Bitboard::EMPTY, ..self.with_squares_moved(Square::mirrored) }
    }

    /// `reflect` must be its own inverse.
    fn with_squares_moved(&self, reflect: fn(Square) -> Square) -> Self {
        Self {
            board: std::array::from_fn(|to| self.board[reflect(Square::from_index(to)).index()]),
            castling_rooks: self.castling_rooks.map(reflect).collect(),
            en_passant: self.en_passant.map(reflect),
            ..*self
        }
    }
}

/// Scharnagl's numbering: two bishops, the queen, two knights, then the king between the rooks.
fn back_rank(number: usize) -> [Role; 8] {
    const KNIGHTS: [(usize, usize); 10] =
        [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)];
    let mut rank = [Role::Rook; 8];
    rank[number % 4 * 2 + 1] = Role::Bishop;
    rank[number / 4 % 4 * 2] = Role::Bishop;
    let (left_knight, right_knight) = KNIGHTS[number / 96];
    let placements = [
        (Role::Queen, number / 16 % 6),
        (Role::Knight, right_knight),
        (Role::Knight, left_knight),
        (Role::King, 1),
    ];
    for (role, vacancy) in placements {
        if let Some(slot) = rank.iter_mut().filter(|slot| **slot == Role::Rook).nth(vacancy) {
            *slot = role;
        }
    }
    rank
}

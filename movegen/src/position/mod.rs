//! A legal position and what can be read off it.

mod checks;
mod exchange;
mod generate;
mod legality;
mod play;
mod threats;
mod validate;

use std::fmt;

use crate::{Bitboard, Color, Move, Piece, Role, Setup, Square};

pub use play::Change;
pub use threats::Destinations;

/// A position that can be searched: one king a side, and the side that waits is not in check.
///
/// Playing a move makes a new position. `Display` and `FromStr` speak FEN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    by_role: [Bitboard; 6],
    by_color: [Bitboard; 2],
    board: [Option<Piece>; 64],
    key: u64,
    /// Keys of White's non-pawn pieces, of Black's, and of all pawns.
    part_keys: [u64; 3],
    checkers: Bitboard,
    /// The mover's pieces that shield its king from a slider.
    pinned: Bitboard,
    castling_rooks: Bitboard,
    /// Set only when the capture is legal, or repetitions would be missed.
    en_passant: Option<Square>,
    side_to_move: Color,
    halfmove_clock: u8,
    fullmove_number: u32,
}

const PAWN_PART: usize = 2;
const _: () = assert!(size_of::<Position>() == 192);

impl Position {
    /// The [`halfmove_clock`](Self::halfmove_clock) at which the fifty-move rule draws.
    pub const FIFTY_MOVES: u8 = 100;

    /// The start of standard chess.
    pub fn start() -> Self {
        Self::chess960(518, 518)
    }

    /// A Chess960 start, numbered as in [`Setup::chess960`].
    pub fn chess960(white: u32, black: u32) -> Self {
        Self::try_from(&Setup::chess960(white, black)).expect("every start is legal")
    }

    /// The position as a set-up that can be edited.
    pub fn to_setup(&self) -> Setup {
        Setup {
            board: self.board,
            side_to_move: self.side_to_move,
            castling_rooks: self.castling_rooks,
            en_passant: self.en_passant,
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number,
        }
    }

    /// Who moves next.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// The piece on `square`.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board[square.index()]
    }

    /// The piece that a legal move moves.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Piece {
        self.piece_at(mv.from()).unwrap_or(Piece::WhitePawn)
    }

    /// What a legal move captures.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Role> {
        mv.is_capture().then(|| self.piece_at(mv.to()).map_or(Role::Pawn, Piece::role))
    }

    /// Every square with a piece on it.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// The squares of one side's pieces.
    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.by_color[color.index()]
    }

    /// The squares of both sides' pieces of one role.
    #[inline(always)]
    pub fn by_role(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    /// The squares of one side's pieces of one role.
    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.by_color(color) & self.by_role(role)
    }

    /// The squares of one side's knights, bishops, rooks and queens.
    #[doc(alias = "non-pawn pieces")]
    #[inline(always)]
    pub fn officers(&self, color: Color) -> Bitboard {
        self.by_color(color) & !(self.by_role(Role::Pawn) | self.by_role(Role::King))
    }

    /// The textbook value of one side's knights, bishops, rooks and queens, in centipawns.
    #[inline(always)]
    pub fn non_pawn_material(&self, color: Color) -> i32 {
        let value = |role: Role| self.pieces(color, role).len() as i32 * role.value();
        value(Role::Knight) + value(Role::Bishop) + value(Role::Rook) + value(Role::Queen)
    }

    /// By how much one side leads in the textbook values of all pieces, in centipawns.
    pub fn material_lead(&self, color: Color) -> i32 {
        let pawns = |side| self.pieces(side, Role::Pawn).len() as i32 * Role::Pawn.value();
        let material = |side| self.non_pawn_material(side) + pawns(side);
        material(color) - material(!color)
    }

    /// Where a king stands.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::from_index(self.pieces(color, Role::King).0.trailing_zeros() as usize)
    }

    /// The pieces that give check.
    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// The rooks, of both sides, that may still castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The square on which a pawn can legally capture en passant.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// Plies since the last capture or pawn move, up to 255.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u8 {
        self.halfmove_clock
    }

    /// The number of the move, from 1.
    pub fn fullmove_number(&self) -> u32 {
        self.fullmove_number
    }

    /// A hash that is equal for positions that count as repetitions of each other.
    #[doc(alias("Zobrist", "hash"))]
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// A hash of the pawns alone.
    #[inline(always)]
    pub fn pawn_key(&self) -> u64 {
        self.part_keys[PAWN_PART]
    }

    /// A hash of one side's non-pawn pieces, with its king.
    #[inline(always)]
    pub fn non_pawn_key(&self, color: Color) -> u64 {
        self.part_keys[color.index()]
    }

    /// The same position, as if a capture had just been made.
    #[must_use]
    pub fn with_fresh_clock(&self) -> Self {
        Self { halfmove_clock: 0, ..*self }
    }

    /// Whether the side to move is mated.
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.count_moves() == 0
    }

    /// Whether the side to move is stalemated.
    pub fn is_stalemate(&self) -> bool {
        !self.in_check() && self.count_moves() == 0
    }

    /// Whether no series of moves can mate: at most one knight, or only bishops of one colour.
    #[inline(always)]
    pub fn has_insufficient_material(&self) -> bool {
        let (knights, bishops) = (self.by_role(Role::Knight), self.by_role(Role::Bishop));
        let pieces = self.occupied() ^ self.by_role(Role::King);
        pieces == knights && !knights.has_many()
            || pieces == bishops & Bitboard::DARK
            || pieces == bishops & !Bitboard::DARK
    }

    /// Whether the material rules out any mate by `color`, even with the opponent's help. A player
    /// who runs out of time against such a side draws.
    pub fn cannot_mate(&self, color: Color) -> bool {
        let [pawns, knights, bishops, queens, kings] =
            [Role::Pawn, Role::Knight, Role::Bishop, Role::Queen, Role::King]
                .map(|role| self.by_role(role));
        let own = self.by_color(color) & !kings;
        // A lone minor piece needs a defender that blocks its own king in and cannot parry.
        if (own & knights).any() {
            !own.has_many() && (self.by_color(!color) & !kings & !queens).is_empty()
        } else if (own & bishops).any() {
            let is_one_colour =
                (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty();
            (own & !bishops).is_empty() && is_one_colour && (pawns | knights).is_empty()
        } else {
            own.is_empty()
        }
    }

    #[inline(always)]
    fn diagonal_sliders(&self) -> Bitboard {
        self.by_role(Role::Bishop) | self.by_role(Role::Queen)
    }

    #[inline(always)]
    fn straight_sliders(&self) -> Bitboard {
        self.by_role(Role::Rook) | self.by_role(Role::Queen)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

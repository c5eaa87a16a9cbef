//! Forsyth–Edwards notation, with both ways of writing Chess960's castling rights.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::text;
use crate::{Bitboard, Color, Piece, Position, Role, Setup, SetupError, Square};

/// Why a text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// There is no text.
    #[error("the FEN is empty")]
    Empty,
    /// The board does not have eight ranks.
    #[error("the board needs 8 ranks, not {0}")]
    RankCount(usize),
    /// A rank, counted from 1, does not have eight squares.
    #[error("rank {0} does not have 8 squares")]
    RankLength(u8),
    /// A field holds something else than it should.
    #[error("`{found}` is not {expected}")]
    Field {
        /// What stands there.
        found: String,
        /// What should.
        expected: &'static str,
    },
    /// The text is well formed, but the position cannot be searched.
    #[error(transparent)]
    Illegal(#[from] SetupError),
}

fn unexpected(found: impl Into<String>, expected: &'static str) -> FenError {
    FenError::Field { found: found.into(), expected }
}

impl FromStr for Setup {
    type Err = FenError;

    /// Fields missing at the end default to `w - - 0 1`.
    fn from_str(text: &str) -> Result<Self, FenError> {
        let mut fields = text.split_whitespace();
        let board = parse_board(fields.next().ok_or(FenError::Empty)?)?;
        let mut setup = Self { board, ..Self::EMPTY };
        setup.side_to_move = match fields.next() {
            None | Some("w" | "W") => Color::White,
            Some("b" | "B") => Color::Black,
            Some(other) => return Err(unexpected(other, "a side to move (w or b)")),
        };
        for flag in fields.next().filter(|field| !is_dash(field)).unwrap_or_default().chars() {
            setup.castling_rooks |= castling_rook(&setup, flag)?.into_iter().collect();
        }
        if let Some(field) = fields.next().filter(|field| !is_dash(field)) {
            let square = Square::from_name(field);
            setup.en_passant =
                Some(square.ok_or_else(|| unexpected(field, "an en-passant square"))?);
        }
        let clock = parse_counter(fields.next(), "a halfmove clock")?;
        setup.halfmove_clock = clock.try_into().unwrap_or(u8::MAX);
        setup.fullmove_number = parse_counter(fields.next(), "a move number")?.max(1);
        fields.next().map_or(Ok(setup), |extra| Err(unexpected(extra, "part of a FEN")))
    }
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        Ok(Self::try_from(&text.parse::<Setup>()?)?)
    }
}

fn is_dash(field: &str) -> bool {
    field.chars().all(text::is_dash)
}

fn parse_board(field: &str) -> Result<[Option<Piece>; 64], FenError> {
    let rows = field.trim_end_matches('/').split('/');
    if rows.clone().count() != 8 {
        return Err(FenError::RankCount(rows.count()));
    }
    let mut board = [None; 64];
    for (rank, row) in (0..8).rev().zip(rows) {
        let mut file = 0;
        for sign in row.chars() {
            if let '1'..='8' = sign {
                file += sign as u8 - b'0';
            } else {
                board[Square::new(file, rank).index()] = Some(parse_piece(sign)?);
                file += 1;
            }
            if file > 8 {
                break;
            }
        }
        if file != 8 {
            return Err(FenError::RankLength(rank + 1));
        }
    }
    Ok(board)
}

/// Problemists write the knight as `S`.
fn parse_piece(sign: char) -> Result<Piece, FenError> {
    let letter = match sign {
        'S' => 'N',
        's' => 'n',
        _ => sign,
    };
    Piece::from_letter(letter).ok_or_else(|| unexpected(sign, "a piece in English (KQRBNP)"))
}

/// A file's letter names the rook on it; `K` and `Q` name the outermost rook of a wing.
fn castling_rook(setup: &Setup, flag: char) -> Result<Option<Square>, FenError> {
    let color = if flag.is_ascii_uppercase() { Color::White } else { Color::Black };
    let rooks = setup.squares_of(Piece::new(color, Role::Rook)) & Bitboard::relative_rank(color, 0);
    let king = setup.squares_of(Piece::new(color, Role::King)).first();
    match flag.to_ascii_lowercase() {
        'k' => Ok(rooks.last().filter(|&rook| Some(rook) > king)),
        'q' => Ok(rooks.first().filter(|&rook| Some(rook) < king)),
        file @ 'a'..='h' => Ok(Some(Square::new(file as u8 - b'a', 0).relative_to(color))),
        dash if text::is_dash(dash) => Ok(None),
        _ => Err(unexpected(flag, "a castling right")),
    }
}

fn parse_counter(field: Option<&str>, expected: &'static str) -> Result<u32, FenError> {
    match field {
        Some(digits) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            Ok(digits.parse().unwrap_or(u32::MAX))
        }
        Some(other) if !is_dash(other) => Err(unexpected(other, expected)),
        _ => Ok(0),
    }
}

impl fmt::Display for Position {
    /// FEN, with a castling rook named by its file only where `K` or `Q` would mean another.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_fen(f, false)
    }
}

impl Position {
    /// FEN with every castling rook named by its file, as in `HAha`.
    pub fn to_shredder_fen(&self) -> String {
        fmt::from_fn(|f| self.write_fen(f, true)).to_string()
    }

    fn write_fen(&self, f: &mut fmt::Formatter<'_>, rooks_by_file: bool) -> fmt::Result {
        for rank in (0..8).rev() {
            let row: [_; 8] =
                std::array::from_fn(|file| self.piece_at(Square::new(file as u8, rank)));
            for run in row.chunk_by(|left, right| left.is_none() && right.is_none()) {
                f.write_char(run[0].map_or(char::from(b'0' + run.len() as u8), Piece::letter))?;
            }
            f.write_char(if rank > 0 { '/' } else { ' ' })?;
        }
        let side = ['w', 'b'][self.side_to_move().index()];
        let castling = self.castling_flags(rooks_by_file);
        let en_passant = self.en_passant().map_or("-".into(), |square| square.to_string());
        let (clock, number) = (self.halfmove_clock(), self.fullmove_number());
        write!(f, "{side} {castling} {en_passant} {clock} {number}")
    }

    fn castling_flags(&self, rooks_by_file: bool) -> String {
        let mut flags = String::new();
        for color in Color::ALL {
            let rooks = self.pieces(color, Role::Rook) & Bitboard::relative_rank(color, 0);
            let (rights, king) = (self.castling_rooks() & rooks, self.king(color));
            let east = rights.last().filter(|&rook| rook > king);
            let west = rights.first().filter(|&rook| rook < king);
            for (right, outermost, wing) in [(east, rooks.last(), 'k'), (west, rooks.first(), 'q')]
            {
                let Some(rook) = right else { continue };
                let flag =
                    if rooks_by_file || right != outermost { rook.file_letter() } else { wing };
                flags.push(if color == Color::White { flag.to_ascii_uppercase() } else { flag });
            }
        }
        if flags.is_empty() { "-".into() } else { flags }
    }
}

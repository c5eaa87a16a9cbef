//! Standard algebraic notation: written strictly, read as people type it.

use super::text::is_dash;
use super::{MoveError, annotation};
use crate::{Color, Move, Position, Role, Square};

impl Position {
    /// The legal move `mv` in standard algebraic notation, with `+` or `#`.
    pub fn san(&self, mv: Move) -> String {
        let mut text = if mv.is_castle() {
            (if mv.to() > mv.from() { "O-O" } else { "O-O-O" }).to_owned()
        } else {
            let capture = if mv.is_capture() { "x" } else { "" };
            format!("{}{capture}{}", self.name_mover(mv), mv.to())
        };
        if let Some(role) = mv.promotion() {
            text.extend(['=', role.letter()]);
        }
        let next = self.play(mv);
        if next.in_check() {
            text.push(if next.is_checkmate() { '#' } else { '+' });
        }
        text
    }

    /// A line of legal moves with their numbers, such as `1...e5 2.Nf3`.
    pub fn san_line(&self, moves: &[Move]) -> String {
        let mut position = *self;
        let mut words = Vec::new();
        for &mv in moves {
            let (number, san) = (position.fullmove_number(), position.san(mv));
            words.push(match position.side_to_move() {
                Color::White => format!("{number}.{san}"),
                Color::Black if words.is_empty() => format!("{number}...{san}"),
                Color::Black => san,
            });
            position = position.play(mv);
        }
        words.join(" ")
    }

    /// The legal move with this algebraic notation, short or long. Figurines, `0-0`, `e8Q`,
    /// annotations, missing or needless signs of capture and check, and the problemists' `S` for
    /// the knight are all accepted.
    pub fn parse_san(&self, text: &str) -> Result<Move, MoveError> {
        let plain = plain_letters(text);
        let foreign = || MoveError::ForeignLetter(text.into());
        let pattern = Pattern::parse(&plain).ok_or_else(|| {
            if has_foreign_letter(text) { foreign() } else { MoveError::Unreadable(text.into()) }
        })?;
        // `P` is the Dutch knight.
        let as_knight =
            text.strip_prefix('P').and_then(|_| Pattern::parse(&plain.replace('P', "N")));
        if as_knight.is_some_and(|other| self.legal_moves().iter().any(|&mv| other.fits(self, mv)))
        {
            return Err(foreign());
        }
        let mut matches = self.legal_moves().into_iter().filter(|&mv| pattern.fits(self, mv));
        match (matches.next(), matches.next()) {
            (Some(mv), None) => Ok(mv),
            (Some(_), Some(_)) => Err(MoveError::Ambiguous(text.into())),
            (None, _) => self.parse_uci(&plain).map_err(|_| MoveError::Illegal(text.into())),
        }
    }

    /// The piece's letter, and as much of its square as tells it from its rivals.
    fn name_mover(&self, mv: Move) -> String {
        let (from, mover) = (mv.from(), self.mover(mv));
        if mover.role() == Role::Pawn {
            return mv.is_capture().then_some(from.file_letter()).into_iter().collect();
        }
        let mut rivals = self.legal_moves();
        rivals.retain(|other| other.to() == mv.to() && self.mover(*other) == mover && *other != mv);
        let letter = mover.role().letter();
        if rivals.is_empty() {
            letter.into()
        } else if rivals.iter().all(|other| other.from().file() != from.file()) {
            format!("{letter}{}", from.file_letter())
        } else if rivals.iter().all(|other| other.from().rank() != from.rank()) {
            format!("{letter}{}", from.rank() + 1)
        } else {
            format!("{letter}{from}")
        }
    }
}

/// What a text says about a move.
enum Pattern {
    Castle { short: bool },
    Step { role: Role, file: Option<u8>, rank: Option<u8>, to: Square, promotion: Option<Role> },
}

impl Pattern {
    fn parse(plain: &str) -> Option<Self> {
        match plain {
            "OO" => Some(Self::Castle { short: true }),
            "OOO" => Some(Self::Castle { short: false }),
            _ if plain.is_ascii() => Self::parse_step(plain),
            _ => None,
        }
    }

    fn parse_step(mut text: &str) -> Option<Self> {
        let mut role = Role::Pawn;
        // A small `b` is a file, but the other initials can mean nothing else.
        let is_initial = |letter: &char| letter.is_ascii_uppercase() || "nrqks".contains(*letter);
        if let Some(letter) = text.chars().next().filter(is_initial) {
            (role, text) = (role_of(letter)?, &text[1..]);
        }
        let mut promotion = None;
        if let Some(letter) = text.chars().next_back().filter(char::is_ascii_alphabetic) {
            (promotion, text) = (Some(role_of(letter)?), &text[..text.len() - 1]);
        }
        let (origin, to) = text.split_at(text.len().checked_sub(2)?);
        let to = Square::from_name(to)?;
        let (file, rank) = match *origin.as_bytes() {
            [] if role == Role::Pawn => (Some(to.file()), None),
            [] => (None, None),
            [file @ b'a'..=b'h'] => (Some(file - b'a'), None),
            [rank @ b'1'..=b'8'] => (None, Some(rank - b'1')),
            _ => Square::from_name(origin).map(|from| (Some(from.file()), Some(from.rank())))?,
        };
        Some(Self::Step { role, file, rank, to, promotion })
    }

    fn fits(&self, position: &Position, mv: Move) -> bool {
        match *self {
            Self::Castle { short } => mv.is_castle() && short == (mv.to() > mv.from()),
            Self::Step { role, file, rank, to, promotion } => {
                !mv.is_castle()
                    && position.mover(mv).role() == role
                    && (mv.to(), mv.promotion()) == (to, promotion)
                    && file.is_none_or(|file| file == mv.from().file())
                    && rank.is_none_or(|rank| rank == mv.from().rank())
            }
        }
    }
}

fn role_of(letter: char) -> Option<Role> {
    if letter.eq_ignore_ascii_case(&'S') { Some(Role::Knight) } else { Role::from_letter(letter) }
}

/// Whether it is written like a move, in any language and with or without its number.
pub(super) fn looks_like_a_move(text: &str) -> bool {
    let after_digits = text.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let text = after_digits.strip_prefix('.').unwrap_or(text).trim_start_matches('.');
    Pattern::parse(&plain_letters(text)).is_some() || has_foreign_letter(text)
}

/// Whether it is no move, but would be one with an English letter for its piece.
pub(super) fn has_foreign_letter(text: &str) -> bool {
    let plain = plain_letters(text);
    let is_letter = |sign: char| sign.is_alphabetic() && !sign.is_ascii_lowercase();
    // The Russian king has two letters, also when it is written as `Kp` or `Kr`.
    let square = plain.strip_prefix(is_letter).map(|rest| rest.trim_start_matches(['р', 'p', 'r']));
    let as_mover = square.map(|square| format!("N{square}"));
    let as_promotion = plain.strip_suffix(is_letter).map(|square| format!("{square}N"));
    let is_move = |plain: &String| Pattern::parse(plain).is_some();
    !is_move(&plain) && as_mover.iter().chain(&as_promotion).any(is_move)
}

/// The letters and digits that name the move, without its punctuation.
fn plain_letters(text: &str) -> String {
    let text = text.trim_start();
    let (text, _) = annotation::split(&text[annotation::prefix_length(text)..]);
    let is_filler = |sign: char| "xх×:=/()\u{fe0e}\u{fe0f}".contains(sign) || is_dash(sign);
    text.chars().filter(|&sign| !is_filler(sign)).map(plain_letter).collect()
}

fn plain_letter(sign: char) -> char {
    match sign {
        '♔' | '♚' => 'K',
        '♕' | '♛' => 'Q',
        '♖' | '♜' => 'R',
        '♗' | '♝' => 'B',
        '♘' | '♞' => 'N',
        '♙' | '♟' => 'P',
        '0' | 'o' => 'O',
        // Cyrillic letters that look the same.
        'О' => 'O',
        'а' => 'a',
        'с' => 'c',
        'е' => 'e',
        _ => sign,
    }
}

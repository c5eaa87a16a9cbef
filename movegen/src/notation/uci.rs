//! Moves as UCI writes them: two squares and a promotion.

use super::MoveError;
use crate::{Move, Position, Role, Square};

impl Move {
    /// The move in UCI notation. Castling is `e1g1`, or king takes rook with `chess960` and
    /// wherever the king or the rook starts on another square than in standard chess.
    pub fn to_uci(self, chess960: bool) -> String {
        let to = if chess960 { self.to() } else { self.standard_target() };
        let mut text = format!("{}{to}", self.from());
        text.extend(self.promotion().map(|role| role.letter().to_ascii_lowercase()));
        text
    }

    fn standard_target(self) -> Square {
        let is_standard_castle =
            self.is_castle() && self.from().file() == 4 && matches!(self.to().file(), 0 | 7);
        if is_standard_castle { self.castling_targets().0 } else { self.to() }
    }
}

impl Position {
    /// The legal move with this UCI notation. Castling may be written either way.
    pub fn parse_uci(&self, text: &str) -> Result<Move, MoveError> {
        let (from, to, promotion) =
            split(&text.to_ascii_lowercase()).ok_or_else(|| MoveError::Unreadable(text.into()))?;
        let fits = |mv: &Move| {
            mv.from() == from
                && (mv.to() == to || mv.standard_target() == to)
                && mv.promotion() == promotion
        };
        self.legal_moves().into_iter().find(fits).ok_or_else(|| MoveError::Illegal(text.into()))
    }
}

fn split(text: &str) -> Option<(Square, Square, Option<Role>)> {
    let (from, to) = (Square::from_name(text.get(..2)?)?, Square::from_name(text.get(2..4)?)?);
    match *text.get(4..)?.as_bytes() {
        [] => Some((from, to, None)),
        [letter] => Some((from, to, Some(Role::from_letter(letter.into())?))),
        _ => None,
    }
}

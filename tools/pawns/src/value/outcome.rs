//! Who wins a game, and by which moves.

use std::fmt;

use serde::Serialize;
use trebuchet_movegen::Color;

use super::{Game, Games, Number};

/// Who wins with best play. In JSON it is the customary letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Outcome {
    /// L: White wins, whoever moves first.
    #[serde(rename = "L")]
    White,
    /// R: Black wins, whoever moves first.
    #[serde(rename = "R")]
    Black,
    /// N: whoever moves first wins.
    #[serde(rename = "N")]
    Mover,
    /// P: whoever moves first loses.
    #[serde(rename = "P")]
    Zugzwang,
}

impl Outcome {
    /// The outcome, given whether each side wins when it has the move.
    pub(crate) fn from_wins(wins_with_the_move: impl FnMut(Color) -> bool) -> Self {
        match Color::ALL.map(wins_with_the_move) {
            [true, false] => Self::White,
            [false, true] => Self::Black,
            [true, true] => Self::Mover,
            [false, false] => Self::Zugzwang,
        }
    }

    /// Who wins if `mover` moves first.
    pub fn winner(self, mover: Color) -> Color {
        match self {
            Self::White => Color::White,
            Self::Black => Color::Black,
            Self::Mover => mover,
            Self::Zugzwang => !mover,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::White => "White wins, whoever moves",
            Self::Black => "Black wins, whoever moves",
            Self::Mover => "whoever moves wins",
            Self::Zugzwang => "whoever moves loses: mutual zugzwang",
        })
    }
}

impl Games {
    pub(crate) fn outcome(&mut self, game: Game) -> Outcome {
        let zero = self.number(Number::ZERO);
        Outcome::from_wins(|mover| !self.is_as_good(!mover, game, zero))
    }

    /// Whether `mover` wins the sum of `parts` by moving the one at `index` to `option`.
    pub(crate) fn move_wins(
        &mut self,
        mover: Color,
        parts: &[Game],
        index: usize,
        option: Game,
    ) -> bool {
        let rest = self.sum(parts[..index].iter().chain(&parts[index + 1..]).copied());
        let balance = self.negate(rest);
        self.is_as_good(mover, option, balance)
    }
}

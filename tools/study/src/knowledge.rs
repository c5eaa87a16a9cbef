//! What is known of a position: proved bounds on its result, and an estimate between them.

use std::ops::Neg;

use serde::Serialize;
use trebuchet_movegen::{Game, Position};
use trebuchet_search::{ClosedSet, Line};

use crate::score::ResultClass::{self, Draw, Loss, Win};

/// From one side's view. Only evidence narrows the bounds, and "proved" is their meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Knowledge {
    lower: ResultClass,
    upper: ResultClass,
    #[serde(skip)]
    estimate: ResultClass,
}

impl Knowledge {
    pub const NOTHING: Self = Self::between(Loss, Win);
    pub const DRAWN: Self = Self::between(Draw, Draw);
    pub const LOST: Self = Self::between(Loss, Loss);

    const fn between(lower: ResultClass, upper: ResultClass) -> Self {
        Self { lower, upper, estimate: ResultClass::Unclear }
    }

    /// What the board alone shows, for the side to move.
    pub fn of_position(position: &Position) -> Self {
        let mover = position.side_to_move();
        let unless_harmless = |side, result| if position.cannot_mate(side) { Draw } else { result };
        match position.count_moves() {
            0 if position.in_check() => Self::LOST,
            0 => Self::DRAWN,
            _ => Self::between(unless_harmless(!mover, Loss), unless_harmless(mover, Win)),
        }
    }

    /// The same, with a draw that can be claimed taken as claimed.
    pub fn of_game(game: &Game) -> Self {
        match game.outcome().map(|outcome| outcome.winner()) {
            Some(None) => Self::DRAWN,
            _ => Self::of_position(game.position()),
        }
    }

    /// For the side that plays its first move. A search proves mates and results of the tables.
    pub fn of_line(line: &Line) -> Self {
        let result = ResultClass::of(line.score);
        let is_exact = line.score.is_decisive() || line.is_proved_draw;
        if is_exact { Self::between(result, result) } else { Self::NOTHING }.estimated(result)
    }

    /// For the attacker, who is to move. It cannot win, but the set does not keep it from losing.
    pub fn of_set(set: ClosedSet) -> Self {
        Self::between(Loss, if set.is_proved { Draw } else { Win })
    }

    pub fn estimated(self, estimate: ResultClass) -> Self {
        Self { estimate, ..self }
    }

    /// The bounds, if both are true of one position.
    pub fn and(self, other: Self) -> Self {
        Self::between(self.lower.max(other.lower), self.upper.min(other.upper))
    }

    /// The bounds, if the side may choose between the two.
    pub fn or(self, other: Self) -> Self {
        Self::between(self.lower.max(other.lower), self.upper.max(other.upper))
    }

    pub fn is_proved(self) -> bool {
        self.lower == self.upper
    }

    pub fn is_at_least(self, result: ResultClass) -> bool {
        self.lower >= result
    }

    pub fn is_below(self, result: ResultClass) -> bool {
        self.upper < result
    }

    /// The proved result, or else the estimate within the bounds.
    pub fn result(self) -> ResultClass {
        self.estimate.max(self.lower).min(self.upper)
    }
}

/// The other side's view.
impl Neg for Knowledge {
    type Output = Self;

    fn neg(self) -> Self {
        Self::between(-self.upper, -self.lower).estimated(-self.estimate)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draw_is_proved_only_when_neither_side_can_win() {
        let cannot_win = Knowledge::between(Loss, Draw);
        let cannot_lose = -cannot_win;
        assert!(!cannot_lose.estimated(Draw).is_proved());
        assert_eq!(cannot_lose.estimated(Loss).result(), Draw);
        assert_eq!(cannot_lose.estimated(Win).result(), Win);
        let draw = cannot_lose.and(cannot_win);
        assert!(draw.is_proved() && draw.result() == Draw);
        // One move that draws says nothing of what the others may achieve.
        assert_eq!(draw.or(Knowledge::NOTHING), cannot_lose);
        assert_eq!(draw.or(cannot_win), draw);
    }
}

//! The reasons for a draw, in words and as JSON.

use std::fmt;

use indicatif::HumanCount;
use serde::{Serialize, Serializer};
use trebuchet_movegen::Position;
use trebuchet_search::ClosedSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DrawReason {
    Tables,
    InsufficientMaterial,
    Stalemate,
    PerpetualCheck,
    Repetition,
    ClosedSet(ClosedSet),
}

impl DrawReason {
    /// The draw in which the positions of a line end.
    pub fn at_the_end_of(line: &[Position]) -> Option<Self> {
        let (last, earlier) = line.split_last()?;
        if last.is_stalemate() {
            return Some(Self::Stalemate);
        } else if last.has_insufficient_material() {
            return Some(Self::InsufficientMaterial);
        }
        let cycle =
            &earlier[earlier.iter().rposition(|position| position.key() == last.key())?..];
        let is_checked = |first| cycle.iter().skip(first).step_by(2).all(Position::in_check);
        Some(if is_checked(0) || is_checked(1) { Self::PerpetualCheck } else { Self::Repetition })
    }

    pub fn closed_set(self) -> Option<ClosedSet> {
        if let Self::ClosedSet(set) = self { Some(set) } else { None }
    }

    pub fn is_fortress(self) -> bool {
        self.closed_set().is_some_and(|set| !set.is_perpetual_check)
    }

    /// Its name in JSON, and in a sentence.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Tables => ("tables", "a draw of the endgame tables"),
            Self::InsufficientMaterial => ("insufficient_material", "too little material to mate"),
            Self::Stalemate => ("stalemate", "stalemate"),
            Self::Repetition => ("repetition", "a repetition"),
            _ if self.is_fortress() => ("fortress", "a fortress"),
            _ => ("perpetual_check", "perpetual check"),
        }
    }
}

impl fmt::Display for DrawReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.names().1)?;
        let Some(set) = self.closed_set() else { return Ok(()) };
        let exits = if set.is_proved { "proved" } else { "evaluated" };
        let (count, plural) =
            (HumanCount(set.positions.into()), if set.positions == 1 { "" } else { "s" });
        write!(f, ", a closed set of {count} position{plural} with {exits} exits")
    }
}

#[derive(Serialize)]
struct Json {
    reason: &'static str,
    positions: Option<u32>,
    exits_proved: Option<bool>,
    squares: Vec<String>,
}

impl Serialize for DrawReason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let set = self.closed_set();
        let squares = set.into_iter().flat_map(|set| set.squares);
        let fields = Json {
            reason: self.names().0,
            positions: set.map(|set| set.positions),
            exits_proved: set.map(|set| set.is_proved),
            squares: squares.map(|square| square.to_string()).collect(),
        };
        fields.serialize(serializer)
    }
}

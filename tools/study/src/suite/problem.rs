//! One problem of a suite.

use trebuchet_movegen::notation::text::ReadError;
use trebuchet_movegen::{Move, Position};

use super::goal::Goal;

/// A position with what is asked of it, or a puzzle with a question at each of the solver's turns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// Its line in the file, from 1.
    pub line: u64,
    /// Its name in the file, if it has one.
    pub id: Option<String>,
    /// The themes of a puzzle, such as `mateIn2`.
    pub themes: Vec<String>,
    /// What was dropped to make the record usable.
    pub warnings: Vec<ReadError>,
    pub(super) start: Position,
    pub(super) chess960: bool,
    /// There is at least one.
    pub(super) questions: Vec<Question>,
}

#[derive(Clone, Debug)]
pub(super) struct Question {
    /// The moves from the last question, or from the start, to this one.
    pub lead_in: Vec<Move>,
    pub goal: Goal,
}

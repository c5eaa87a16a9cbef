//! The result of trying one problem.

use std::fmt;

use serde::Serialize;

use crate::Effort;

/// How a problem went. It displays as a row under [`HEADING`](Self::HEADING).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Attempt {
    /// The problem's line in its file.
    pub line: u64,
    /// Its name there, if it has one.
    pub id: Option<String>,
    /// The position of the first question.
    pub fen: String,
    /// What was wanted, in words. In a puzzle, at the last move that was tried.
    pub expected: String,
    /// The answers in algebraic notation: one, or one for each of a puzzle's moves that was tried.
    pub played: Vec<String>,
    /// The last exact score for the side to move, in centipawns, unless it is a mate.
    pub cp: Option<i32>,
    /// The last exact score in moves to mate, negative for the side that is mated.
    pub mate_in: Option<i32>,
    /// Whether every answer was right.
    pub solved: bool,
    /// If so, the work after which the answer stayed right.
    pub held_from: Option<Effort>,
    /// All the work.
    pub effort: Effort,
    /// The partial credit, in a suite that gives it.
    pub points: Option<Points>,
    /// For a mate problem, how the claims compare with what is known.
    pub mate: Option<Mate>,
    /// How the program failed, if it crashed, hung or gave no legal move.
    pub fault: Option<String>,
}

/// Partial credit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Points {
    /// For the moves played.
    pub earned: u64,
    /// For the best moves.
    pub possible: u64,
}

/// The claims made about a known mate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mate {
    /// The shortest known mate, in moves.
    pub known: i32,
    /// What was wrong with the first false claim, at whatever depth it was made.
    pub false_claim: Option<String>,
}

impl Attempt {
    /// The names of the columns.
    pub const HEADING: &str = " line  id                        result  held from: depth      nodes  seconds  answer, and the mover's score";

    /// The moves by which the mate found is longer than the best known, if one was found.
    pub(super) fn mate_excess(&self) -> Option<i64> {
        let (found, known) = (i64::from(self.mate_in?), i64::from(self.mate.as_ref()?.known));
        ((found > 0) == (known > 0)).then(|| found.abs() - known.abs())
    }

    fn remarks(&self) -> impl Iterator<Item = String> {
        let score = match (self.mate_in, self.cp) {
            (Some(moves), _) => Some(format!(" #{moves}")),
            (None, cp) => cp.map(|cp| format!(" {:+.2}", f64::from(cp) / 100.0)),
        };
        let comparison = self.mate.as_ref().zip(self.mate_excess()).and_then(|(mate, excess)| {
            let word = if excess < 0 { "shorter" } else { "longer" };
            (excess != 0).then(|| format!("{word} than the known #{}", mate.known))
        });
        let false_claim = self.mate.as_ref().and_then(|mate| mate.false_claim.as_ref());
        let remarks = [
            (!self.solved).then(|| format!("expected {}", self.expected)),
            self.points.map(|points| format!("{} of {} points", points.earned, points.possible)),
            comparison,
            false_claim.map(|claim| format!("false mate: {claim}")),
            self.fault.as_ref().map(|fault| format!("the program {fault}")),
        ];
        score.into_iter().chain(remarks.into_iter().flatten().map(|remark| format!("; {remark}")))
    }
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The end of a long name is what tells it from its neighbours.
        let id: Vec<char> =
            self.id.iter().flat_map(|id| id.chars()).filter(|sign| !sign.is_control()).collect();
        let id: String = id[id.len().saturating_sub(24)..].iter().collect();
        write!(f, "{:>5}  {id:<24}  ", self.line)?;
        match self.held_from {
            Some(Effort { depth, nodes, seconds }) => {
                write!(f, "solved {depth:>17} {nodes:>10} {seconds:>8.3}")?;
            }
            None => write!(f, "{:<44}", "missed")?,
        }
        let answer = if self.played.is_empty() { "none".into() } else { self.played.join(" ") };
        write!(f, "  {answer}{}", self.remarks().collect::<String>())
    }
}

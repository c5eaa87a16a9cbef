//! The line by which other commands point to this analysis.

use std::fmt::{self, Display};

use serde::Serialize;
use trebuchet_movegen::Position;

/// A report on a position, followed by a line on its pawn ending if that is a sum.
#[derive(Serialize)]
pub(in crate::cli) struct WithMention<R> {
    #[serde(flatten)]
    pub(in crate::cli) report: R,
    #[serde(skip_serializing_if = "Option::is_none")]
    pawns: Option<String>,
}

impl<R> WithMention<R> {
    pub(in crate::cli) fn new(report: R, position: &Position) -> Self {
        Self { report, pawns: trebuchet_pawns::mention(position) }
    }
}

impl<R: Display> Display for WithMention<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.report.to_string().trim_end())?;
        self.pawns.iter().try_for_each(|mention| writeln!(f, "\n{mention}"))
    }
}

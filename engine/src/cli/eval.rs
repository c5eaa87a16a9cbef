//! `trebuchet eval`: a position's static score, term by term.

use std::fmt;
use std::io::Cursor;

use anyhow::Context;
use serde::Serialize;
use trebuchet_eval::Explanation;
use trebuchet_movegen::Position;
use trebuchet_movegen::notation::epd;
use trebuchet_movegen::notation::text::Lines;

use super::evaluator_args::EvaluatorArgs;
use super::terminal::{Format, warn};

/// Explain a position's score, term by term
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  trebuchet eval \"8/5pk1/8/3P4/8/8/5PK1/8 w\" --evaluator shannon"
)]
pub(super) struct Arguments {
    /// The position [default: the start]
    fen: Vec<String>,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let position = match &arguments.fen[..] {
        [] => Position::start(),
        fields => read_fen(fields.join(" ")).context("cannot read the FEN")?,
    };
    let explanation = arguments.evaluator.load()?.explain(&position);
    arguments.format.print(&Report { explanation, pawns: trebuchet_pawns::mention(&position) })
}

/// As EPD, so that a `KQkq` left standing after a king has moved is no right to castle.
fn read_fen(text: String) -> anyhow::Result<Position> {
    let mut records = epd::Reader::new(Lines::new("FEN", Cursor::new(text))?);
    let record = records.next().context("the FEN is empty")??;
    record.warnings.iter().for_each(warn);
    Ok(record.position)
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    explanation: Explanation,
    /// A line on the pawn ending, if that is a sum of games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pawns: Option<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.explanation.to_string().trim_end())?;
        self.pawns.iter().try_for_each(|mention| writeln!(f, "\n{mention}"))
    }
}

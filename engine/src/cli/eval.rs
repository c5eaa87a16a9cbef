//! `trebuchet eval`: a position's static score, term by term.

use anyhow::Context;
use trebuchet_movegen::Position;

use super::evaluator_args::EvaluatorArgs;
use super::pawns::WithMention;
use super::terminal::Format;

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
        fields => fields.join(" ").parse().context("cannot read the FEN")?,
    };
    let explanation = arguments.evaluator.load()?.explain(&position);
    arguments.format.print(&WithMention::new(explanation, &position))
}

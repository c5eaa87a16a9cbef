//! `trebuchet wdl`: the model behind `UCI_ShowWDL`, fitted to self-play games.

use std::path::PathBuf;

use anyhow::Context;

use super::learning::read_results;
use super::terminal::Format;
use crate::wdl::fit::Samples;

/// Fit the chances of a win, a draw and a loss to the scores and results of games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trebuchet wdl games.tbg --json > model.json")]
pub(super) struct Arguments {
    /// Games that `trebuchet datagen` wrote
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut samples = Samples::default();
    read_results(&arguments.files, |game| samples.add(game))?;
    arguments.format.print(&samples.fit().context("there are too few games to fit")?)
}

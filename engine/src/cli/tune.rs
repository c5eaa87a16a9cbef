//! `trebuchet tune`: the classical evaluator's weights, fitted to self-play games.

use std::path::PathBuf;

use trebuchet_learn::tune::{self, Corpus, Settings};
use trebuchet_output::{Kind, Output};

use super::learning::{between, read_results};
use super::terminal::{Format, Threads, progress_bar};

/// Fit the classical evaluator's weights to the results of games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trebuchet tune first.tbg second.tbg --output weights.txt")]
pub(super) struct Arguments {
    /// Games that `trebuchet datagen` wrote
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Where to write the weights
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Passes over all positions
    #[arg(long, value_name = "N", default_value_t = Settings::default().epochs)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// Multiplies the pull toward Shannon's values and smooth tables
    #[arg(long, value_name = "FACTOR", default_value_t = Settings::default().regularisation)]
    #[arg(value_parser = between(0.0, 1000.0))]
    regularisation: f32,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let output = Output::claim(&arguments.output, Kind::Weights)?;
    let mut corpus = Corpus::default();
    read_results(&arguments.files, |game| {
        corpus.add_game(game.samples().map(|sample| sample.position), game.result);
    })?;

    let mut settings = Settings::default();
    settings.epochs = arguments.epochs;
    settings.regularisation = arguments.regularisation;
    settings.threads = arguments.threads.count();
    let bar = progress_bar(settings.epochs.into()).with_message("passes");
    let fitted = tune::fit(&corpus, settings, || bar.inc(1));
    bar.finish_and_clear();

    let (weights, report) = fitted?;
    output.replace(|file| write!(file, "{weights}"))?;
    arguments.format.print(&report)
}

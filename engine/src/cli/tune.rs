//! `trebuchet tune`: the classical evaluator's weights, fitted to self-play games.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use trebuchet_eval::Weights;
use trebuchet_learn::data::{DataError, GameReader};
use trebuchet_learn::tune::{self, Corpus, Settings};

use super::terminal::{Format, Threads, progress_bar, warn};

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
    #[arg(value_parser = factor)]
    regularisation: f32,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let output = &arguments.output;
    let unwritable = || format!("cannot write {}", output.display());
    check_output(output).with_context(unwritable)?;
    let corpus = read_games(&arguments.files)?;

    let mut settings = Settings::default();
    settings.epochs = arguments.epochs;
    settings.regularisation = arguments.regularisation;
    settings.threads = arguments.threads.count();
    let bar = progress_bar(settings.epochs.into()).with_message("passes");
    let fitted = tune::fit(&corpus, settings, || bar.inc(1));
    bar.finish_and_clear();

    let (weights, report) = fitted?;
    save(&weights, output).with_context(unwritable)?;
    arguments.format.print(&report)
}

fn read_games(files: &[PathBuf]) -> anyhow::Result<Corpus> {
    let mut corpus = Corpus::default();
    let bar = progress_bar(files.len() as u64).with_message("files");
    for path in files {
        for game in GameReader::open(path)? {
            match game {
                Ok(game) => {
                    corpus.add_game(game.samples().map(|sample| sample.position), game.winner)
                }
                Err(error @ DataError::Record { .. }) => bar.suspend(|| warn(error)),
                Err(error) => return Err(error.into()),
            }
        }
        bar.inc(1);
    }
    bar.finish_and_clear();
    Ok(corpus)
}

/// Fails before the work rather than after it, and never lets weights replace games.
fn check_output(output: &Path) -> anyhow::Result<()> {
    if let Ok(metadata) = fs::metadata(output) {
        ensure!(metadata.is_file(), "it is not a file");
        let is_replaceable = metadata.len() == 0 || Weights::load(output).is_ok();
        ensure!(is_replaceable, "it holds something other than weights");
    }
    File::create(draft_of(output))?;
    Ok(fs::remove_file(draft_of(output))?)
}

fn save(weights: &Weights, output: &Path) -> io::Result<()> {
    let mut draft = File::create(draft_of(output))?;
    draft.write_all(weights.to_string().as_bytes())?;
    draft.sync_all()?;
    fs::rename(draft_of(output), output)
}

fn draft_of(output: &Path) -> OsString {
    let mut name = output.as_os_str().to_owned();
    name.push(format!(".{}.tmp", std::process::id()));
    name
}

fn factor(text: &str) -> Result<f32, String> {
    let factor = text.parse().ok().filter(|factor| (0.0..=1000.0).contains(factor));
    factor.ok_or_else(|| "expected a number from 0 to 1000".to_owned())
}

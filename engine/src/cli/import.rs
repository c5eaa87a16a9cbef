//! `trebuchet import`: scored PGN into a file of training games.

use std::fmt;
use std::path::PathBuf;

use anyhow::ensure;
use serde::Serialize;
use trebuchet_learn::import::{Collection, training_game};
use trebuchet_output::{Kind, Output};

use super::pgn_files::{PgnFiles, Rejection};
use super::terminal::{Format, warn};

const EXAMPLES: &str = "\
Examples:
  trebuchet import match.pgn --output games.tbg
  tar -xOf 7.pgn.tar | bunzip2 | trebuchet import - --output games.tbg";

/// Turn the scored PGN of OpenBench, fastchess or `match` into games to train on
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    files: PgnFiles,
    /// The file to create or add to
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    format: Format,
}

#[derive(Default, Serialize)]
struct ImportCounts {
    games: u64,
    positions: u64,
    duplicates: u64,
    unusable: u64,
}

impl fmt::Display for ImportCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, positions, duplicates, unusable } = self;
        writeln!(f, "Games added: {games}\nUsable positions: {positions}")?;
        write!(f, "Games that the file held already: {duplicates}\nGames left out: {unusable}")
    }
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    Output::claim(&arguments.output, Kind::Games)?;
    let mut collection = Collection::open(&arguments.output, warn)?;
    let mut report = ImportCounts::default();
    report.unusable = arguments.files.read(|game| {
        let game = training_game(game).map_err(Rejection::of_game)?;
        if collection.add(&game).map_err(|error| Rejection::Fatal(error.into()))? {
            report.games += 1;
            report.positions += game.samples().count() as u64;
        } else {
            report.duplicates += 1;
        }
        Ok(())
    })?;
    ensure!(report.games + report.duplicates > 0, "there is no finished game with scores");
    arguments.format.print(&report)
}

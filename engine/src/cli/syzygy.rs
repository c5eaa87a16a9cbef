//! `trebuchet syzygy`: checking folders of endgame tables.

use std::fmt;
use std::path::PathBuf;

use anyhow::ensure;
use serde::Serialize;
use trebuchet_search::Tablebases;

use super::syzygy_args::show_checks;
use super::terminal::{self, Format};

const EXAMPLES: &str = "\
The results are remembered, so that no proof waits for these files and no game uses a damaged one.
After Ctrl-C the next run goes on with the files that are left.

Example:
  trebuchet syzygy tables/3-4-5 tables/6";

/// Check the Syzygy endgame tables in folders against their checksums
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Folders of `.rtbw` and `.rtbz` files
    #[arg(required = true, value_name = "FOLDER")]
    folders: Vec<PathBuf>,
    /// Also read the files that have not changed since their last check
    #[arg(long)]
    again: bool,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Checked {
    sound: usize,
    problems: Vec<String>,
    complete: bool,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut tables = Tablebases::default();
    tables.open(&arguments.folders);
    let checks = tables.check_files(arguments.again);
    let bar = terminal::progress_bar(checks.len() as u64);
    show_checks(&tables, bar.clone());
    let sound = bar.wrap_iter(checks).filter(|&is_sound| is_sound).count();
    bar.finish_and_clear();
    let complete = !terminal::is_interrupted();
    let checked = Checked { sound, problems: tables.take_problems(), complete };
    ensure!(sound > 0 || !checked.problems.is_empty() || !complete, "no endgame table was found");
    arguments.format.print(&checked)?;
    ensure!(checked.problems.is_empty(), "the check found problems");
    Ok(())
}

impl fmt::Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problems.iter().try_for_each(|problem| writeln!(f, "{problem}"))?;
        let rest = if self.complete { "" } else { " Interrupted: the rest are not checked." };
        write!(f, "Sound files: {}.{rest}", self.sound)
    }
}

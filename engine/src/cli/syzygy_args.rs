//! The flag that names the endgame tables.

use std::path::PathBuf;
use std::sync::OnceLock;

use indicatif::{HumanBytes, ProgressBar};
use trebuchet_search::Tablebases;

use super::terminal;

#[derive(clap::Args)]
pub(super) struct SyzygyArgs {
    /// A folder of Syzygy endgame tables; may be repeated
    #[arg(long, value_name = "FOLDER")]
    syzygy: Vec<PathBuf>,
    /// All searchers share them, so that each file is checked once.
    #[arg(skip)]
    tables: OnceLock<Tablebases>,
}

impl SyzygyArgs {
    /// The tables, or none if no folder was named.
    pub(super) fn open(&self) -> anyhow::Result<Tablebases> {
        if self.syzygy.is_empty() {
            return Ok(Tablebases::default());
        }
        let tables = self.tables.get_or_init(|| {
            let mut tables = Tablebases::default();
            tables.open(&self.syzygy);
            show_checks(&tables, ProgressBar::new_spinner());
            tables
        });
        tables.take_problems().iter().for_each(terminal::warn);
        anyhow::ensure!(tables.largest() > 0, "--syzygy: no endgame table was found");
        Ok(tables.clone())
    }
}

/// Makes the check of a large file the message of `bar`, and lets Ctrl-C end it.
pub(super) fn show_checks(tables: &Tablebases, bar: ProgressBar) {
    tables.watch_checks(move |path, read, size| {
        let (name, [done, all]) = (path.display(), [read, size].map(HumanBytes));
        let message = (read < size).then(|| format!("Checking {done} of {all} in {name}"));
        bar.set_message(message.unwrap_or_default());
        !terminal::is_interrupted()
    });
}

//! The flag that names the endgame tables.

use std::path::PathBuf;

use trebuchet_search::Tablebases;

use super::terminal;

#[derive(clap::Args)]
pub(super) struct SyzygyArgs {
    /// A folder of Syzygy endgame tables; may be repeated
    #[arg(long, value_name = "FOLDER")]
    syzygy: Vec<PathBuf>,
}

impl SyzygyArgs {
    /// The tables, or none if no folder was named.
    pub(super) fn open(&self) -> anyhow::Result<Tablebases> {
        let mut tables = Tablebases::default();
        if !self.syzygy.is_empty() {
            tables.open(&self.syzygy);
            tables.take_problems().iter().for_each(terminal::warn);
            anyhow::ensure!(tables.largest() > 0, "--syzygy: no endgame table was found");
        }
        Ok(tables)
    }
}

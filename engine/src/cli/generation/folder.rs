//! The files of one generation, written in an order that a kill at any moment cannot spoil.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use trebuchet_eval::Network;
use trebuchet_output::{Kind, Output};

use super::super::train_network::TrainingFiles;
use super::Summary;

const FORMAT: &str = "trebuchet generation 1";

/// What a finished generation reported. It is kept, and printed again in place of a replay.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedSummary {
    format: String,
    #[serde(flatten)]
    fields: serde_json::Value,
    text: String,
}

impl fmt::Display for SavedSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub(super) struct Folder {
    path: PathBuf,
    pub seed: u64,
    pub games: PathBuf,
    pub candidate: PathBuf,
    pub training: TrainingFiles,
    best: Output,
    /// The incumbent that this generation's candidate replaced.
    former_best: Output,
    report: Output,
}

impl Folder {
    /// Makes the folder, with the built-in network as the incumbent if it has none.
    pub fn claim(path: &Path, seed: u64) -> anyhow::Result<Self> {
        fs::create_dir_all(path).with_context(|| path.display().to_string())?;
        let file = |name: &str, extension: &str| path.join(format!("{name}-{seed}.{extension}"));
        let folder = Self {
            path: path.into(),
            seed,
            games: file("games", "tbg"),
            candidate: file("network", "nnue"),
            training: TrainingFiles::claim(&file("network", "nnue"))?,
            best: Output::claim(path.join("best.nnue"), Kind::Network)?,
            former_best: Output::claim(file("best-before", "nnue"), Kind::Network)?,
            report: Output::claim(file("report", "json"), Kind::GenerationReport)?,
        };
        if !folder.best().exists() {
            folder.best.replace(|file| file.write_all(&Network::built_in().to_bytes()))?;
        }
        Ok(folder)
    }

    pub fn best(&self) -> &Path {
        self.best.path()
    }

    /// Those of every generation, but not the yardstick.
    pub fn all_games(&self, yardstick: Option<&Path>) -> io::Result<Vec<PathBuf>> {
        let paths = fs::read_dir(&self.path)?.map(|entry| Ok(entry?.path()));
        let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "tbg"));
        let yardstick = yardstick.map(fs::canonicalize).transpose()?;
        paths.retain(|path| yardstick.is_none() || fs::canonicalize(path).ok() != yardstick);
        paths.sort();
        Ok(paths)
    }

    pub fn needs_training(&self) -> bool {
        let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        modified(&self.candidate) <= modified(&self.games)
    }

    /// The report of an earlier run, if that finished this generation.
    pub fn finished(&self) -> anyhow::Result<Option<SavedSummary>> {
        let path = self.report.path();
        if !path.exists() {
            return Ok(None);
        }
        let read = || anyhow::Ok(serde_json::from_slice::<SavedSummary>(&fs::read(path)?)?);
        let report = read().with_context(|| path.display().to_string())?;
        // A kill may have come between the report and the promotion.
        if report.fields["promoted"] == true
            && fs::read(self.former_best.path()).ok() == Some(fs::read(self.best())?)
        {
            copy(&self.candidate, &self.best)?;
        }
        Ok(Some(report))
    }

    /// Records the result, and promotes the candidate if it has earned that.
    pub fn finish(&self, summary: &Summary) -> anyhow::Result<SavedSummary> {
        let (fields, text) = (serde_json::to_value(summary)?, summary.to_string());
        let report = SavedSummary { format: FORMAT.into(), fields, text };
        if summary.promoted {
            copy(self.best(), &self.former_best)?;
        }
        self.report.replace(|file| Ok(serde_json::to_writer_pretty(file, &report)?))?;
        if summary.promoted {
            copy(&self.candidate, &self.best)?;
        }
        Ok(report)
    }
}

fn copy(source: &Path, target: &Output) -> anyhow::Result<()> {
    let bytes = fs::read(source).with_context(|| source.display().to_string())?;
    Ok(target.replace(|file| file.write_all(&bytes))?)
}

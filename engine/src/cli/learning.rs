//! What the commands that learn from self-play share: reading games, and guarding the output.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use trebuchet_learn::data::{DataError, GameReader, GameRecord};

use super::terminal::{progress_bar, warn};

/// Shows `visit` every game, and warns of each record that is unusable.
pub(super) fn read_games(
    files: &[PathBuf],
    mut visit: impl FnMut(&GameRecord),
) -> anyhow::Result<()> {
    let bar = progress_bar(files.len() as u64).with_message("files");
    for path in files {
        for game in GameReader::open(path)? {
            match game {
                Ok(game) => visit(&game),
                Err(error @ DataError::Record { .. }) => bar.suspend(|| warn(error)),
                Err(error) => return Err(error.into()),
            }
        }
        bar.inc(1);
    }
    bar.finish_and_clear();
    Ok(())
}

/// Fails before the work rather than after it, and never lets the result replace another kind
/// of file, such as the games.
pub(super) fn check_output(
    output: &Path,
    holds_same_kind: impl FnOnce(&Path) -> bool,
) -> anyhow::Result<()> {
    let check = || {
        if let Ok(metadata) = fs::metadata(output) {
            ensure!(metadata.is_file(), "it is not a file");
            ensure!(metadata.len() == 0 || holds_same_kind(output), "it holds something else");
        }
        let probe = output.with_added_extension(format!("{}.tmp", std::process::id()));
        fs::File::create(&probe)?;
        Ok(fs::remove_file(probe)?)
    };
    check().with_context(|| format!("cannot write {}", output.display()))
}

/// A parser for a flag whose value lies between two numbers.
pub(super) fn between(least: f32, most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

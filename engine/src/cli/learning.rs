//! What the commands that learn from self-play share.

use std::path::PathBuf;

use trebuchet_learn::data::{DataError, GameReader, GameRecord};
use trebuchet_learn::train::Dataset;
use trebuchet_movegen::notation::pgn::GameResult;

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

/// The same for a fit to results, which warns of the games that have none.
pub(super) fn read_results(
    files: &[PathBuf],
    mut visit: impl FnMut(&GameRecord),
) -> anyhow::Result<()> {
    let mut unfinished = 0;
    read_games(files, |game| {
        unfinished += u64::from(game.result == GameResult::Unknown);
        visit(game);
    })?;
    if unfinished > 0 {
        warn(format_args!("{unfinished} unfinished games have no result, and are left out"));
    }
    Ok(())
}

/// Finds where the games are in their files, and warns of each record that is unusable.
pub(super) fn index_games(files: &[PathBuf]) -> anyhow::Result<Dataset> {
    let (mut dataset, bar) =
        (Dataset::default(), progress_bar(files.len() as u64).with_message("files"));
    for path in bar.wrap_iter(files.iter()) {
        dataset.add_file(path, |error| bar.suspend(|| warn(error)))?;
    }
    bar.finish_and_clear();
    Ok(dataset)
}

/// A parser for a flag whose value lies between two numbers.
pub(super) fn between(least: f32, most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

//! Streaming the games of the PGN files that a command names.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use indicatif::ProgressBar;
use trebuchet_movegen::notation::pgn::{Game, Reader};
use trebuchet_movegen::notation::text::ReadError;

use super::terminal::{interrupt_flag, warn};
use super::text_args::TextArgs;

#[derive(clap::Args)]
pub(super) struct PgnFiles {
    /// PGN files, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    text: TextArgs,
}

/// Why a command did not take a game.
pub(super) enum Rejection {
    /// The game is left out for this reason, and reading goes on.
    Game(String),
    Fatal(anyhow::Error),
}

impl Rejection {
    pub(super) fn of_game(cause: impl Display) -> Self {
        Self::Game(cause.to_string())
    }
}

impl PgnFiles {
    /// Offers each game to `take`, until Ctrl-C. Names those that are left out, and counts them.
    pub(super) fn read(
        &self,
        mut take: impl FnMut(&Game) -> Result<(), Rejection>,
    ) -> anyhow::Result<u64> {
        let is_interrupted = || interrupt_flag().load(Ordering::Relaxed);
        let (progress, mut left_out) = (ProgressBar::new_spinner(), 0);
        for path in &self.files {
            let lines = self.text.open(path)?;
            let name = lines.name().to_owned();
            progress.set_message(name.clone());
            for record in Reader::new(lines).take_while(|_| !is_interrupted()) {
                progress.inc(1);
                let mut offer = |game: &Game| check_length(game).and_then(|()| take(game));
                let problem = match record.map(|record| (record.line, offer(&record.game))) {
                    Ok((_, Ok(()))) => continue,
                    Ok((line, Err(Rejection::Game(cause)))) => ReadError::new(&name, line, cause),
                    Ok((_, Err(Rejection::Fatal(error)))) => return Err(error),
                    Err(error) if error.is_fatal() => return Err(error.into()),
                    Err(error) => error,
                };
                left_out += 1;
                progress.suspend(|| warn(problem));
            }
        }
        progress.finish_and_clear();
        if is_interrupted() {
            warn("interrupted; only the games read so far are used");
        }
        Ok(left_out)
    }
}

/// A match that resumes plays such a game again, so it must not count twice. Files that keep only
/// the results have no moves at all.
fn check_length(game: &Game) -> Result<(), Rejection> {
    let plies = game.main_line.plies.len();
    match game.tag("PlyCount").and_then(|count| count.parse().ok()) {
        Some(count) if (1..count).contains(&plies) => {
            Err(Rejection::Game(format!("the game is cut off after {plies} of {count} plies")))
        }
        _ => Ok(()),
    }
}

//! Streaming the games of the PGN files that a command names.

use std::fmt::Display;
use std::path::PathBuf;

use indicatif::ProgressBar;
use trebuchet_movegen::notation::pgn::{Game, GameResult, Reader, Record};
use trebuchet_movegen::notation::text::ReadError;

use super::terminal::{is_interrupted, warn};
use super::text_args::TextArgs;

/// What files say of a game that was not played.
const UNPLAYED: [&str; 9] = [
    "unplayed",
    "not played",
    "walkover",
    "w/o",
    "no show",
    "not show",
    "not arrive",
    "not appear",
    "kampflos",
];
/// These mean the same only if not both players have moved.
const FORFEITED: [&str; 5] = ["bye", "forfeit", "default", "abandoned", "absent"];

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
        let (progress, mut left_out) = (ProgressBar::new_spinner(), 0);
        for path in &self.files {
            let lines = self.text.open(path)?;
            let name = lines.name().to_owned();
            progress.set_message(name.clone());
            for record in Reader::new(lines).take_while(|_| !is_interrupted()) {
                progress.inc(1);
                let mut offer = |mut record: Record| {
                    record.warnings.extend(
                        overrule(&mut record.game).map(|it| ReadError::new(&name, record.line, it)),
                    );
                    progress.suspend(|| record.warnings.iter().for_each(warn));
                    check_play(&record.game).and_then(|()| take(&record.game))
                };
                let problem = match record.map(|record| (record.line, offer(record))) {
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

/// Lets mate or stalemate on the board overrule the result that is written, and says so.
fn overrule(game: &mut Game) -> Option<String> {
    let written = Some(game.result).filter(|&result| result != GameResult::Unknown)?;
    game.result = game.result_on_the_board().filter(|&result| result != written)?;
    Some(format!("the result is written as {written}, but is {} on the board", game.result))
}

/// Refuses a game that was not played, or not to its end. A match that resumes plays such a game
/// again, so it must not count twice. Files that keep only the results have no moves at all.
fn check_play(game: &Game) -> Result<(), Rejection> {
    let (line, tag) = (&game.main_line, |name| game.tag(name).unwrap_or_default());
    let says = |text: &str, words: &[&str]| {
        let text = text.to_lowercase().replace('-', " ").replace("time forfeit", "");
        words.iter().any(|word| text.contains(word))
    };
    let is_forfeit = |text: &str| says(text, &FORFEITED) && !says(text, &["on time"]);
    let comments = [&line.comment, &line.closing_comment].into_iter();
    let comments = comments.chain(line.plies.last().map(|ply| &ply.comment));
    let mut remarks = comments.map(String::as_str).chain([tag("Termination")]);
    let plies = line.plies.len();
    let is_unplayed = says(tag("Termination"), &UNPLAYED)
        || plies < 2 && remarks.any(|it| says(it, &UNPLAYED) || is_forfeit(it))
        || plies == 0
            && ["White", "Black"].iter().any(|side| tag(side).eq_ignore_ascii_case("bye"));
    match tag("PlyCount").parse() {
        _ if is_unplayed => Err(Rejection::of_game("the game was not played")),
        Ok(count) if (1..count).contains(&plies) => {
            Err(Rejection::Game(format!("the game is cut off after {plies} of {count} plies")))
        }
        _ => Ok(()),
    }
}

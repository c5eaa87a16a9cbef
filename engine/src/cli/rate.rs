//! `trebuchet rate`: ratings for the players of any PGN.

use std::fmt;

use anyhow::ensure;
use serde::Serialize;
use trebuchet_arena::rating::{Crosstable, Ratings};
use trebuchet_movegen::Color;
use trebuchet_movegen::notation::pgn::{Game, GameResult};

use super::pgn_files::{PgnFiles, Rejection};
use super::terminal::Format;

const EXAMPLES: &str = "\
Examples:
  trebuchet rate games.pgn
  trebuchet rate monday.pgn tuesday.pgn --anchor 'Stockfish 15.1=2000'";

/// Fit ratings to the games of PGN files, with error bars and a crosstable
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    files: PgnFiles,
    /// Give this player this rating, or 0 [default: the ratings have a mean of 0]
    #[arg(long, value_name = "NAME[=RATING]")]
    anchor: Option<String>,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct RatingList {
    #[serde(flatten)]
    ratings: Ratings,
    unusable: u64,
}

impl fmt::Display for RatingList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ratings.fmt(f)?;
        if self.unusable > 0 {
            writeln!(f, "\nGames left out: {}", self.unusable)?;
        }
        Ok(())
    }
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut crosstable = Crosstable::default();
    let unusable =
        arguments.files.read(|game| add(&mut crosstable, game).map_err(Rejection::of_game))?;
    ensure!(!crosstable.is_empty(), "there is no finished game between two named players");
    let ratings = match arguments.anchor.as_deref().map(name_and_rating) {
        Some((name, rating)) => crosstable.anchored_ratings(name, rating)?,
        None => crosstable.ratings(),
    };
    arguments.format.print(&RatingList { ratings, unusable })
}

fn add(crosstable: &mut Crosstable, game: &Game) -> Result<(), &'static str> {
    let name = |tag| game.tag(tag).map(str::trim).filter(|name| !["", "?"].contains(name));
    let (white, black) = name("White").zip(name("Black")).ok_or("a player has no name")?;
    if white == black {
        return Err("both players have the same name");
    }
    let result = match game.result {
        GameResult::Win(Color::White) => [1, 0, 0],
        GameResult::Draw => [0, 1, 0],
        GameResult::Win(Color::Black) => [0, 0, 1],
        GameResult::Unknown => return Err("the game has no result"),
    };
    crosstable.add([white, black], result);
    Ok(())
}

/// A name may itself hold `=`, as in `Trebuchet (Hash=16)`.
fn name_and_rating(anchor: &str) -> (&str, f64) {
    let split = anchor.rsplit_once('=').and_then(|(name, rating)| {
        Some((name.trim(), rating.trim().parse().ok().filter(|rating: &f64| rating.is_finite())?))
    });
    split.unwrap_or((anchor, 0.0))
}

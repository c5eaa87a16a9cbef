//! `trebuchet annotate`: the review of games.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use parking_lot::Mutex;
use trebuchet_movegen::Game;
use trebuchet_search::{Algorithm, Limits};
use trebuchet_study::{Annotation, SolveOptions};

use super::reports::{ReportArgs, Sharing, by_record};
use super::search_args::algorithms;
use super::terminal::warn;
use crate::engine::book::Book;

const DEFAULT_NODES: u64 = 150_000;

const EXAMPLES: &str =
    "Each position gets 150,000 nodes unless a limit is given, and four times as many before a move
is marked. Scores are from White's side.

Examples:
  trebuchet annotate games.pgn --pgn annotated.pgn --html games.html
  trebuchet annotate games.pgn --book openings.bin";

/// Review the games in a PGN: each error with its punishment and a better line, and accuracy
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args(by_record))]
pub(super) struct Arguments {
    /// How to search
    #[arg(long, default_value_t, ignore_case = true, value_parser = algorithms())]
    search: Algorithm,
    /// A Polyglot opening book, whose moves are not marked
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    #[command(flatten)]
    common: ReportArgs,
}

pub(super) fn run(Arguments { search, book, common }: Arguments) -> anyhow::Result<()> {
    let mut options = SolveOptions::new(common.search.limits_or(Limits::nodes(DEFAULT_NODES)));
    (options.algorithm, options.seed) = (search, common.seed);
    let open =
        |path: PathBuf| Book::open(&path).with_context(|| format!("--book {}", path.display()));
    // The threads would move each other's place in the file.
    let book = book.map(open).transpose()?.map(Mutex::new);
    let is_book = |game: &Game, played| {
        let moves = book.as_ref().map_or(Ok(Vec::new()), |book| book.lock().moves(game));
        let moves = moves.inspect_err(|error| warn(format!("the book cannot be read: {error}")));
        moves.is_ok_and(|moves| moves.iter().any(|&(mv, weight)| mv == played && weight > 0))
    };
    common.report(Sharing::ByRecord, |session, root| {
        let position = *root.position();
        Annotation::new(session, root, &options, is_book)
            .ok_or_else(|| anyhow!("there is no move to annotate: {position}"))
    })
}

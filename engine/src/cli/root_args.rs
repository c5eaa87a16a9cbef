//! The positions to analyse: a FEN, a name or a file.

use std::fs::File;
use std::io::{BufWriter, Cursor};
use std::path::Path;

use trebuchet_movegen::Position;
use trebuchet_movegen::notation::starts::Reader;
use trebuchet_movegen::notation::text::{Lines, ReadError};
use trebuchet_study::AnalysisRoot;

use super::listing::Listing;
use super::records::{Record, Records};
use super::terminal::warn;
use super::text_args::TextArgs;

/// A name stands for its record, and for nothing more.
const NAMED: [(&str, &str); 3] = [
    ("plaskett", "7n/3P3k/n2K3p/2p5/1b4N1/2p1p1P1/8/3B4 w - - id \"Plaskett's study, corrected\";"),
    (
        "plaskett-original",
        "8/3P3k/n2K3p/2p3n1/1b4N1/2p1p1P1/8/3B4 w - - id \"Plaskett's study, original\";",
    ),
    ("startpos", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"),
];

#[derive(clap::Args)]
pub(super) struct RootArgs {
    /// A FEN; moves such as "1. e4 e5"; an EPD or PGN file, or - for standard input; or plaskett, plaskett-original or startpos
    #[arg(required = true, value_name = "POSITION")]
    position: Vec<String>,
    /// Take each game after this many plies [default: its start if that is set up, else its end]
    #[arg(long)]
    ply: Option<usize>,
    /// Stop after this many positions
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) count: Option<u64>,
    /// Read KQkq as Chess960's outermost rooks in every position
    #[arg(long)]
    chess960: bool,
    #[command(flatten)]
    encoding: TextArgs,
}

impl RootArgs {
    pub(super) fn text(&self) -> String {
        self.position.join(" ")
    }

    /// Whether the text is meant as a file, which need not exist.
    pub(super) fn is_file(&self) -> bool {
        let text = self.text();
        let is_typed = is_board(&text) || is_game(&text);
        named(&text).is_none() && (!is_typed || Path::new(&text).exists())
    }

    /// The text that is read also goes to `copy`.
    pub(super) fn open(&self, copy: Option<File>) -> Result<Records, ReadError> {
        let text = self.text();
        let lines = if self.is_file() {
            self.encoding.open(text)?
        } else if is_game(&text) {
            // A move number is what tells the reader that this is PGN.
            let number = if text.trim_start().starts_with(['1', '[']) { "" } else { "1. " };
            Lines::new("moves", Cursor::new(format!("{number}{text}")))?
        } else {
            Lines::new("FEN", Cursor::new(named(&text).map_or(text.clone(), str::to_owned)))?
        };
        Ok(Records::new(lines, copy.map(BufWriter::new), self.chess960))
    }

    /// A second reading of a regular file, which warns of nothing.
    pub(super) fn reopen(&self) -> Option<Reader> {
        let path = Some(self.text()).filter(|path| Path::new(path).is_file())?;
        self.encoding.open_quietly(path).ok().map(Reader::new)
    }

    /// Names the file and the line in an error about a record.
    pub(super) fn locate(&self, line: u64, cause: anyhow::Error) -> anyhow::Error {
        if self.is_file() { ReadError::new(&self.text(), line, cause).into() } else { cause }
    }

    /// A bad record of a file is listed, and any other error is handed back.
    pub(super) fn pass_over(
        &self,
        error: anyhow::Error,
        listing: &mut Listing,
    ) -> anyhow::Result<()> {
        if !self.is_file() || error.downcast_ref().is_some_and(ReadError::is_fatal) {
            return Err(error);
        }
        listing.add_unusable(&error);
        Ok(())
    }

    /// Warns of what is amiss with a record that can be used.
    pub(super) fn warn_of(&self, (start, _): &Record) {
        start.warnings.iter().for_each(warn);
        if let Some(plies) = self.ply.filter(|&plies| plies > start.plies()) {
            let cause = format!(
                "--ply {plies} is past the end: taking the last position, after {} plies",
                start.plies()
            );
            warn(ReadError::new(&self.text(), start.line, cause));
        }
    }

    /// The moves of a game that is set up are taken to be its solution.
    pub(super) fn root(&self, (mut start, epd): Record) -> AnalysisRoot {
        let is_set_up = start.position.key() != Position::start().key() && !start.chess960;
        let plies = self.ply.unwrap_or(if is_set_up { 0 } else { start.plies() });
        if self.is_file() {
            start.title.get_or_insert_with(|| format!("Line {}", start.line));
        } else {
            // Typed moves are written as a whole game, with its tags and result.
            start.source = None;
        }
        match epd {
            Some(record) => AnalysisRoot::from_epd(start, record),
            None => AnalysisRoot::from_start(start, plies),
        }
    }
}

fn is_board(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    let has_only_pieces = word.chars().all(|sign| "/12345678pnbrqkPNBRQK".contains(sign));
    !word.contains('.') && word.matches('/').count() >= if has_only_pieces { 1 } else { 3 }
}

/// Whether the text begins with a tag, or with a first move that may have its number.
fn is_game(text: &str) -> bool {
    let text = text.trim_start();
    let first = text.strip_prefix("1.").or(text.strip_prefix("1 ")).unwrap_or(text);
    let first = first.split_whitespace().next().unwrap_or_default();
    Position::start().parse_san(first).is_ok()
        || text.starts_with("1.") && text.contains(' ')
        || text.starts_with('[') && text.contains('"')
}

fn named(text: &str) -> Option<&'static str> {
    NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, record)| record)
}

//! The positions to analyse: a FEN, a name or a file.

use std::io::Cursor;
use std::path::Path;

use trebuchet_movegen::Position;
use trebuchet_movegen::notation::starts::{Reader, Start};
use trebuchet_movegen::notation::text::{Lines, ReadError};
use trebuchet_study::AnalysisRoot;

use super::terminal::warn;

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
    pub(super) ply: Option<usize>,
    /// Stop after this many positions
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) count: Option<u64>,
    /// Read KQkq as Chess960's outermost rooks in every position
    #[arg(long)]
    chess960: bool,
}

impl RootArgs {
    pub(super) fn text(&self) -> String {
        self.position.join(" ")
    }

    /// Whether the text is meant as a file, which need not exist.
    pub(super) fn is_file(&self) -> bool {
        let text = self.text();
        let first_word = text.split_whitespace().next().unwrap_or_default();
        let is_board = first_word.matches('/').count() >= 3 && !first_word.contains('.');
        let is_typed = is_board || text.starts_with("1.") && text.contains(' ');
        named(&text).is_none() && (!is_typed || Path::new(&text).exists())
    }

    pub(super) fn open(&self) -> Result<Reader, ReadError> {
        let text = self.text();
        let lines = if self.is_file() {
            Lines::open(text)?
        } else {
            Lines::new("FEN", Cursor::new(named(&text).map_or(text.clone(), str::to_owned)))?
        };
        Ok(Reader::new(lines).chess960(self.chess960))
    }

    /// The moves of a game that is set up are taken to be its solution.
    pub(super) fn root(&self, mut start: Start) -> AnalysisRoot {
        let is_set_up = start.position.key() != Position::start().key() && !start.chess960;
        let plies = self.ply.unwrap_or(if is_set_up { 0 } else { start.plies() });
        if plies > start.plies() {
            let cause = format!(
                "--ply {plies} is past the end: taking the last position, after {} plies",
                start.plies()
            );
            warn(ReadError::new(&self.text(), start.line, cause));
        }
        if self.is_file() {
            start.title.get_or_insert_with(|| format!("Line {}", start.line));
        }
        AnalysisRoot::from_start(start, plies)
    }
}

fn named(text: &str) -> Option<&'static str> {
    NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, record)| record)
}

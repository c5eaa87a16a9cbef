//! Start positions from a file of either kind: EPD or FEN lines, or PGN games.

use std::path::Path;

use super::text::{Lines, ReadError};
use super::{epd, pgn};
use crate::{Game, Move, Position};

/// Where a game or an analysis starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Start {
    /// The line on which its record begins, from 1.
    pub line: u64,
    /// The `id` of a position, or the players and event of a game.
    pub title: Option<String>,
    /// The position before `moves`.
    pub position: Position,
    /// The legal moves of a game's main line, up to any null move.
    pub moves: Vec<Move>,
    /// Whether it must be played as Chess960, or the file or the caller says so.
    pub chess960: bool,
    /// What was dropped to make the record usable.
    pub warnings: Vec<ReadError>,
}

impl Start {
    /// The game after all the moves.
    pub fn game(&self) -> Game {
        let mut game = Game::new(self.position);
        self.moves.iter().for_each(|&mv| game.play(mv));
        game
    }
}

/// Streams starts. It goes on after an error that is not [fatal](ReadError::is_fatal).
pub struct Reader {
    name: String,
    source: Source,
}

enum Source {
    Epd(epd::Reader),
    Pgn(Box<pgn::Reader>),
}

impl Reader {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Lines::open(path).map(Self::new)
    }

    /// Reads `lines`, as PGN if they begin like it, or are named `.pgn` and begin with no board.
    pub fn new(mut lines: Lines) -> Self {
        let name = lines.name().to_owned();
        let first = lines.peek_content().map_or("", |line| line.text.trim_start());
        let has_board = first.split(' ').next().is_some_and(|word| word.matches('/').count() >= 7);
        let is_pgn = ["[", "{", "1.", "1 "].iter().any(|opening| first.starts_with(opening))
            || name.to_ascii_lowercase().ends_with(".pgn") && !has_board;
        let source = if is_pgn {
            Source::Pgn(Box::new(pgn::Reader::new(lines)))
        } else {
            Source::Epd(epd::Reader::new(lines))
        };
        Self { name, source }
    }

    /// Declares every position Chess960, so that `KQkq` always names the outermost rooks.
    #[must_use]
    pub fn chess960(self, chess960: bool) -> Self {
        let source = match self.source {
            Source::Epd(reader) => Source::Epd(reader.chess960(chess960)),
            Source::Pgn(reader) => Source::Pgn(Box::new(reader.chess960(chess960))),
        };
        Self { source, ..self }
    }
}

impl Iterator for Reader {
    type Item = Result<Start, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match &mut self.source {
            Source::Epd(reader) => reader.next()?.map(from_epd),
            Source::Pgn(reader) => reader.next()?.map(|record| from_pgn(record, &self.name)),
        })
    }
}

fn from_epd(record: epd::Record) -> Start {
    let title = record.text("id");
    let epd::Record { line, position, chess960, warnings, .. } = record;
    Start { line, title, position, moves: Vec::new(), chess960, warnings }
}

fn from_pgn(record: pgn::Record, file: &str) -> Start {
    let pgn::Record { line, game, mut warnings } = record;
    let moves: Vec<Move> = game.moves().collect();
    if moves.len() < game.main_line.plies.len() {
        let cause = format!("the game is cut at a null move, after {} plies", moves.len());
        warnings.push(ReadError::new(file, line, cause));
    }
    Start {
        line,
        title: title(&game),
        position: game.start,
        moves,
        chess960: game.chess960,
        warnings,
    }
}

fn title(game: &pgn::Game) -> Option<String> {
    let known = ["White", "Black", "Event"].into_iter().filter_map(|name| game.tag(name));
    let parts: Vec<&str> = known.filter(|value| !["", "?", "-"].contains(value)).collect();
    (!parts.is_empty()).then(|| parts.join(" – "))
}

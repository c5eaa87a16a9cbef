//! Start positions from a file of either kind: EPD or FEN lines, or PGN games.

use std::path::Path;

use rand::Rng;
use rand::seq::IteratorRandom;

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
    /// The rest of the main line, from its first null move on. `None` is a null move.
    pub from_null_move: Vec<Option<Move>>,
    /// Whether it must be played as Chess960, or the file or the caller says so.
    pub chess960: bool,
    /// False for a FEN that ends before the rights to castle, which `position` then lacks.
    pub has_castling_field: bool,
    /// The whole game with its tags, variations and annotations, if the file is PGN.
    pub pgn: Option<Box<pgn::Game>>,
    /// That game as it was written.
    pub source: Option<pgn::Source>,
    /// The record with its operations, if the file is EPD.
    pub epd: Option<Box<epd::Record>>,
    /// What was dropped to make the record usable.
    pub warnings: Vec<ReadError>,
}

impl Start {
    /// The game after `moves`, which is as far as an opening goes.
    pub fn game(&self) -> Game {
        self.game_after(self.moves.len())
    }

    /// The length of the whole main line.
    pub fn plies(&self) -> usize {
        self.moves.len() + self.from_null_move.len()
    }

    /// The game after this many plies of the whole main line, or after all that it has.
    pub fn game_after(&self, plies: usize) -> Game {
        let mut game = Game::new(self.position);
        let main_line = self.moves.iter().copied().map(Some).chain(self.from_null_move.clone());
        for ply in main_line.take(plies) {
            match ply {
                Some(mv) => game.play(mv),
                None if game.pass() => {}
                None => break,
            }
        }
        game
    }
}

/// Streams starts. It goes on after an error that is not [fatal](ReadError::is_fatal).
pub struct Reader {
    source: Source,
}

enum Source {
    Epd(Box<epd::Reader>),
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
            Source::Epd(Box::new(epd::Reader::new(lines)))
        };
        Self { source }
    }

    /// Declares every position Chess960, so that `KQkq` always names the outermost rooks.
    #[must_use]
    pub fn chess960(self, chess960: bool) -> Self {
        let source = match self.source {
            Source::Epd(reader) => Source::Epd(Box::new(reader.chess960(chess960))),
            Source::Pgn(reader) => Source::Pgn(Box::new(reader.chess960(chess960))),
        };
        Self { source }
    }

    /// The lines that have not been read, if the file is PGN.
    pub fn into_pgn_lines(self) -> Option<Lines> {
        if let Source::Pgn(reader) = self.source { Some(reader.into_lines()) } else { None }
    }

    /// Up to `amount` positions from all over the file, each at the end of its opening. Of EPD,
    /// only the lines that are drawn are parsed. `warn` is told of what is unusable.
    pub fn sample_positions(
        self,
        amount: usize,
        rng: &mut impl Rng,
        mut warn: impl FnMut(ReadError),
    ) -> Vec<Position> {
        let Source::Epd(mut reader) = self.source else {
            let starts = self.filter_map(|start| start.map_err(&mut warn).ok());
            return starts.map(|start| *start.game().position()).sample(rng, amount);
        };
        let lines = std::iter::from_fn(|| reader.lines.next_content()?.map_err(&mut warn).ok());
        let lines = lines.sample(rng, amount);
        let records = lines.iter().filter_map(|line| reader.parse(line).map_err(&mut warn).ok());
        records.map(|record| record.position).collect()
    }
}

impl Iterator for Reader {
    type Item = Result<Start, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match &mut self.source {
            Source::Epd(reader) => reader.next()?.map(from_epd),
            Source::Pgn(reader) => reader.next()?.map(from_pgn),
        })
    }
}

fn from_epd(record: epd::Record) -> Start {
    let epd::Record { line, position, chess960, has_castling_field, .. } = record;
    Start {
        line,
        title: record.text("id"),
        position,
        moves: Vec::new(),
        from_null_move: Vec::new(),
        chess960,
        has_castling_field,
        pgn: None,
        source: None,
        warnings: record.warnings.clone(),
        epd: Some(Box::new(record)),
    }
}

fn from_pgn(record: pgn::Record) -> Start {
    let pgn::Record { line, game, source, warnings } = record;
    let moves: Vec<Move> = game.moves().collect();
    let from_null_move = game.main_line.plies[moves.len()..].iter().map(|ply| ply.mv).collect();
    Start {
        line,
        title: title(&game),
        position: game.start,
        moves,
        from_null_move,
        chess960: game.chess960,
        has_castling_field: game.has_castling_field(),
        epd: None,
        pgn: Some(Box::new(game)),
        source: Some(source),
        warnings,
    }
}

fn title(game: &pgn::Game) -> Option<String> {
    let known = ["White", "Black", "Event"].into_iter().filter_map(|name| game.tag(name));
    let parts: Vec<&str> = known.filter(|value| !["", "?", "-"].contains(value)).collect();
    (!parts.is_empty()).then(|| parts.join(" – "))
}

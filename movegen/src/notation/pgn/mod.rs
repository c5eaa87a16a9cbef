//! Portable game notation: read as people save it, written as the standard asks.
//!
//! ```
//! use trebuchet_movegen::Position;
//! use trebuchet_movegen::notation::pgn::{Game, GameResult, Ply, Reader};
//! use trebuchet_movegen::notation::text::Lines;
//!
//! let mut game = Game::new(Position::start());
//! game.set_tag("White", "Trebuchet");
//! game.main_line.plies.push(Ply::new(game.start.parse_san("e4")?).with_comment("+0.30/12"));
//! game.result = GameResult::Draw;
//! let text = game.to_string();
//! assert!(text.ends_with("1. e4 {+0.30/12} 1/2-1/2\n\n"));
//!
//! for record in Reader::new(Lines::new("game.pgn", std::io::Cursor::new(text))?) {
//!     assert_eq!(record?.game.main_line, game.main_line);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod fault;
pub mod marks;
mod movetext;
mod reader;
mod recovery;
mod source;
mod tokens;
mod variant;
mod writer;

use std::fmt;

use crate::{Color, Move, Position};

pub use super::annotation::sign;
pub use reader::{Reader, Record};
pub use source::{Additions, Source};

/// How deep variations may nest.
pub const MAX_DEPTH: usize = 256;

/// A game with its tags and annotations. `Display` writes it as PGN, ending in a blank line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Game {
    /// Names and values, in order. `Result`, `SetUp`, `FEN` and `Variant` are written from the
    /// other fields, whatever stands here.
    pub tags: Vec<(String, String)>,
    /// The position before the first move.
    pub start: Position,
    /// Whether it is a game of Chess960.
    pub chess960: bool,
    /// The moves, which must be legal.
    pub main_line: Variation,
    /// How it ended.
    pub result: GameResult,
}

impl Game {
    /// False if the `FEN` tag ends before the rights to castle.
    pub(super) fn has_castling_field(&self) -> bool {
        self.tag("FEN").is_none_or(|fen| fen.split_whitespace().count() > 2)
    }

    /// An unfinished game without tags or moves.
    pub fn new(start: Position) -> Self {
        Self {
            tags: Vec::new(),
            start,
            chess960: start.has_chess960_castling(),
            main_line: Variation::default(),
            result: GameResult::Unknown,
        }
    }

    /// The value of a tag, whose name may be in either case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let found = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// Adds a tag, or replaces its value.
    pub fn set_tag(&mut self, name: &str, value: impl fmt::Display) {
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.to_string(),
            None => self.tags.push((name.into(), value.to_string())),
        }
    }

    /// The result, if the main line ends in mate or stalemate.
    pub fn result_on_the_board(&self) -> Option<GameResult> {
        let play = |position: Position, ply: &Ply| Some(position.play(ply.mv?));
        let end = self.main_line.plies.iter().try_fold(self.start, play)?;
        let result =
            if end.in_check() { GameResult::Win(!end.side_to_move()) } else { GameResult::Draw };
        (end.count_moves() == 0).then_some(result)
    }

    /// The moves of the main line, up to any null move.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.main_line.plies.iter().map_while(|ply| ply.mv)
    }
}

/// A series of moves: the main line, or an alternative to one move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variation {
    /// The comment before the first move, or nothing.
    pub comment: String,
    /// The moves.
    pub plies: Vec<Ply>,
    /// The comment after its closing bracket, or after the result.
    pub closing_comment: String,
}

impl FromIterator<Move> for Variation {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self { plies: moves.into_iter().map(Ply::new).collect(), ..Self::default() }
    }
}

/// One move with its annotations. The default is a null move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ply {
    /// The move, or `None` for a null move.
    pub mv: Option<Move>,
    /// Numeric annotation glyphs: 1 is `!`, 2 is `?`, and so on.
    pub nags: Vec<u8>,
    /// The comment after the move, or nothing.
    pub comment: String,
    /// What could have been played instead.
    pub variations: Vec<Variation>,
}

impl Ply {
    /// A move without annotations.
    pub fn new(mv: Move) -> Self {
        Self { mv: Some(mv), ..Self::default() }
    }

    /// The same move with a comment, which may hold any text.
    #[must_use]
    pub fn with_comment(self, comment: impl Into<String>) -> Self {
        Self { comment: comment.into(), ..self }
    }
}

/// The result of a game. It displays as in PGN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    /// `1-0` or `0-1`.
    Win(Color),
    /// `1/2-1/2`.
    Draw,
    /// `*`.
    Unknown,
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Win(Color::White) => "1-0",
            Self::Win(Color::Black) => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        })
    }
}

//! A line of play with its score, and how both are written.

use std::fmt;

use serde::Serialize;
use trebuchet_movegen::{Game, Move, Position};
use trebuchet_search::{Line, Score};

use crate::score::describe;

/// Beyond this many plies a search's line is mostly guesswork, unless it is a mate.
const LONGEST_GUESS: usize = 24;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Variation {
    /// How many plies of the main line come before it.
    pub ply: usize,
    pub san: String,
    uci: Vec<String>,
    cp: Option<i32>,
    mate_in: Option<i32>,
    /// The other moves that would do in place of its second.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub duals: Vec<String>,
    /// Every defence that defeats its first move, if that is a problem's try.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refutations: Vec<String>,
    /// For the side to move at the root, with a mate counted from there.
    #[serde(skip)]
    pub score: Option<Score>,
    #[serde(skip)]
    pub start: Position,
    #[serde(skip)]
    pub moves: Vec<Move>,
}

impl Variation {
    pub fn new(
        start: Position,
        ply: usize,
        moves: Vec<Move>,
        score: Option<Score>,
        chess960: bool,
    ) -> Self {
        Self {
            ply,
            san: start.san_line(&moves),
            uci: moves.iter().map(|mv| mv.to_uci(chess960)).collect(),
            cp: score.filter(|score| score.mate_in().is_none()).map(Score::centipawns),
            mate_in: score.and_then(Score::mate_in),
            duals: Vec::new(),
            refutations: Vec::new(),
            score,
            start,
            moves,
        }
    }

    /// The first move with its number, such as `1...e5`.
    pub fn first_move(&self) -> String {
        self.start.san_line(&self.moves[..self.moves.len().min(1)])
    }
}

/// The moves worth showing of a line that starts this many plies from the root.
pub(crate) fn reliable_moves(line: &Line, ply: usize) -> &[Move] {
    let guess = if ply == 0 { LONGEST_GUESS } else { LONGEST_GUESS / 3 };
    let length = line.score.plies_to_mate().map_or(guess, |plies| plies as usize);
    &line.moves[..length.min(line.moves.len())]
}

/// The position before each of `moves`, with that move.
pub(crate) fn steps(start: Position, moves: &[Move]) -> impl Iterator<Item = (Position, Move)> {
    moves.iter().scan(start, |position, &mv| {
        let after = position.play(mv);
        Some((std::mem::replace(position, after), mv))
    })
}

/// The position after each of `moves`.
pub(crate) fn positions(start: Position, moves: &[Move]) -> impl Iterator<Item = Position> {
    steps(start, moves).map(|(at, mv)| at.play(mv))
}

pub(crate) fn contains(positions: &[Position], position: &Position) -> bool {
    positions.iter().any(|it| it.key() == position.key())
}

/// Whether `moves` lead through one of the positions of a `solution`.
pub(crate) fn joins(game: &Game, moves: &[Move], solution: &[Position]) -> bool {
    positions(*game.position(), moves).any(|at| contains(solution, &at))
}

/// Whether two moves differ at most in the piece that they promote to.
pub(crate) fn same_squares(a: Move, b: Move) -> bool {
    (a.from(), a.landing_square()) == (b.from(), b.landing_square())
}

impl fmt::Display for Variation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.san)?;
        self.score.iter().try_for_each(|&score| write!(f, " ({})", describe(score)))
    }
}

/// `text` after `indent`, broken at spaces, with every line indented alike.
pub(crate) fn wrap(indent: &str, text: &str) -> String {
    let options = textwrap::Options::new(100).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options.initial_indent(indent).subsequent_indent(indent))
}

pub(crate) fn after(game: &Game, mv: Move) -> Game {
    let mut game = game.clone();
    game.play(mv);
    game
}

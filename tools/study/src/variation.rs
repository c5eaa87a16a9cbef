//! A line of play with its score, and how both are written.

use std::fmt;

use serde::Serialize;
use trebuchet_movegen::{Move, Position};
use trebuchet_search::{Line, Score};

use crate::Subject;

/// Beyond this many plies a search's line is mostly guesswork, unless it is a mate.
const LONGEST_GUESS: usize = 24;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Variation {
    /// How many plies of the main line come before it.
    pub ply: usize,
    san: String,
    uci: Vec<String>,
    cp: Option<i32>,
    mate_in: Option<i32>,
    /// For the side to move in the subject, with a mate counted from there.
    #[serde(skip)]
    pub score: Score,
    #[serde(skip)]
    pub start: Position,
    #[serde(skip)]
    pub moves: Vec<Move>,
}

impl Variation {
    /// A line from the subject's own position.
    pub fn new(subject: &Subject, line: &Line) -> Self {
        Self::after(subject, &[], line)
    }

    /// A line that was found in the position after `lead_in`.
    pub fn after(subject: &Subject, lead_in: &[Move], line: &Line) -> Self {
        let ply = lead_in.len();
        let start = lead_in.iter().fold(*subject.position(), |position, &mv| position.play(mv));
        let score = if ply.is_multiple_of(2) { line.score } else { -line.score };
        let (score, length) = match score.plies_to_mate().map(|plies| plies as usize) {
            Some(plies) if score.is_win() => (Score::mating_in(ply + plies), plies),
            Some(plies) => (Score::mated_in(ply + plies), plies),
            None => (score, if ply == 0 { LONGEST_GUESS } else { LONGEST_GUESS / 3 }),
        };
        let moves: Vec<Move> = line.moves.iter().copied().take(length).collect();
        Self {
            ply,
            san: start.san_line(&moves),
            uci: moves.iter().map(|mv| mv.to_uci(subject.chess960)).collect(),
            cp: score.mate_in().is_none().then_some(score.centipawns()),
            mate_in: score.mate_in(),
            score,
            start,
            moves,
        }
    }

    /// The first move with its number, such as `1...e5`.
    pub fn first_move(&self) -> String {
        self.start.san_line(&self.moves[..self.moves.len().min(1)])
    }

    /// The position before each move, with that move.
    pub fn steps(&self) -> impl Iterator<Item = (Position, Move)> {
        self.moves.iter().scan(self.start, |position, &mv| {
            let after = position.play(mv);
            Some((std::mem::replace(position, after), mv))
        })
    }

    pub fn end(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &mv| position.play(mv))
    }
}

impl fmt::Display for Variation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.san, describe(self.score))
    }
}

/// In pawns or moves to mate, or as the endgame tables have it.
pub(crate) fn describe(score: Score) -> String {
    match score.mate_in() {
        None if score.is_win() => "won".into(),
        None if score.is_loss() => "lost".into(),
        _ => score.to_string(),
    }
}

/// `text` after `label`, broken at spaces, with later lines indented as far as the first.
pub(crate) fn hanging(label: &str, text: &str) -> String {
    const WIDTH: usize = 100;
    let indent = label.chars().count();
    let (mut paragraph, mut column) = (label.to_owned(), indent);
    for word in text.split(' ') {
        let length = word.chars().count();
        if column > indent && column + 1 + length > WIDTH {
            paragraph += &format!("\n{:indent$}", "");
            column = indent;
        } else if column > indent {
            paragraph.push(' ');
            column += 1;
        }
        paragraph += word;
        column += length;
    }
    paragraph
}

//! A sum of idealised files: its value, its outcome and the moves that win it.

mod draw;
mod parse;
#[cfg(test)]
mod tests;

use serde::{Serialize, Serializer};
use trebuchet_movegen::Color;

use crate::file::File;
use crate::report::{BySide, Total};
use crate::value::{Game, Games};
use crate::{Notation, Outcome};

pub use parse::SumError;

/// The analysis of a sum of files. `Display` draws it for a terminal.
#[derive(Clone, Debug, Serialize)]
pub struct Sum {
    files: Vec<Term>,
    #[serde(flatten)]
    total: Total,
    winning_moves: BySide<Vec<Advance>>,
    #[serde(skip)]
    notation: Notation,
}

#[derive(Clone, Debug, Serialize)]
struct Term {
    #[serde(serialize_with = "as_text")]
    file: File,
    value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
struct Advance {
    /// Counted from 1.
    file: usize,
    squares: u8,
}

impl Sum {
    /// Reads and analyses a sum such as `gap 2 contested + gap 1 black-stuck`.
    pub fn new(text: &str, notation: Notation) -> Result<Self, SumError> {
        let files = parse::files(text)?;
        let games = &mut Games::default();
        let parts: Vec<_> = files.iter().map(|file| file.value(games)).collect();
        let term = |(&file, &part)| Term { file, value: games.name_one(part, notation) };
        Ok(Self {
            files: files.iter().zip(&parts).map(term).collect(),
            total: Total::new(games, &parts, notation),
            winning_moves: BySide::new(|mover| winning_moves(games, mover, &files, &parts)),
            notation,
        })
    }

    /// The name of its value.
    pub fn value(&self) -> &str {
        &self.total.value
    }

    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        self.total.outcome
    }
}

fn winning_moves(games: &mut Games, mover: Color, files: &[File], parts: &[Game]) -> Vec<Advance> {
    let mut advances = Vec::new();
    for (index, file) in files.iter().enumerate() {
        for after in file.moves(mover) {
            let option = after.value(games);
            if games.move_wins(mover, parts, index, option) {
                advances.push(Advance { file: index + 1, squares: file.gap - after.gap });
            }
        }
    }
    advances
}

fn as_text<S: Serializer>(file: &File, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(file)
}

//! A king that can choose between files ties them together, and the sum goes wrong.
//!
//! A pawn advances only on the file where its own king stands. Once in the game a king may, as its
//! move, step to an adjacent file where the other king is not.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::Serialize;
use trebuchet_movegen::Color;

use crate::file::{Clause, File};
use crate::report::{BySide, table};
use crate::value::{Game, Games};
use crate::{LimitError, Notation, Outcome};

const MAX_FILES: usize = 6;
const WIDEST: usize = 3;

/// The joint game against the sum of its parts, over every configuration of gaps and kings.
#[derive(Clone, Debug, Serialize)]
pub struct Kings {
    files: usize,
    configurations: usize,
    wrong_winner: usize,
    wrong_winner_with_immobile_kings: usize,
    differences: Vec<Difference>,
}

#[derive(Clone, Debug, Serialize)]
struct Difference {
    gaps: Vec<u8>,
    /// Counted from 1.
    kings: BySide<usize>,
    value: String,
    sum_outcome: Outcome,
    joint_outcome: Outcome,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Board {
    gaps: [u8; MAX_FILES],
    kings: [usize; 2],
    may_step: [bool; 2],
}

impl Kings {
    /// Plays out every configuration of 1 to 6 files with gaps of 1 to 3.
    pub fn new(files: usize, notation: Notation) -> Result<Self, LimitError> {
        LimitError::check("the number of files", files, MAX_FILES)?;
        let games = &mut Games::default();
        let mut joint = JointGame { files, known: FxHashMap::default() };
        let (mut configurations, mut wrong_winner_with_immobile_kings) = (0, 0);
        let mut differences = Vec::new();
        for board in Board::every(files) {
            let value = board.sum(games);
            let sum_outcome = games.outcome(value);
            let joint_outcome = joint.outcome(Board { may_step: [true; 2], ..board });
            configurations += 1;
            wrong_winner_with_immobile_kings += usize::from(joint.outcome(board) != sum_outcome);
            if joint_outcome != sum_outcome {
                differences.push(Difference {
                    gaps: board.gaps[..files].to_vec(),
                    kings: BySide::new(|side| board.kings[side.index()] + 1),
                    value: games.name_one(value, notation),
                    sum_outcome,
                    joint_outcome,
                });
            }
        }
        let wrong_winner = differences.len();
        Ok(Self {
            files,
            configurations,
            wrong_winner,
            wrong_winner_with_immobile_kings,
            differences,
        })
    }
}

impl Board {
    /// Every configuration, with immobile kings.
    fn every(files: usize) -> impl Iterator<Item = Self> {
        (0..WIDEST.pow(files as u32)).flat_map(move |mut digits| {
            let mut gaps = [0; MAX_FILES];
            for gap in gaps[..files].iter_mut().rev() {
                (*gap, digits) = ((digits % WIDEST) as u8 + 1, digits / WIDEST);
            }
            let kings = (0..files * files).map(move |pair| [pair / files, pair % files]);
            kings.map(move |kings| Self { gaps, kings, may_step: [false; 2] })
        })
    }

    /// The sum of the files, on each of which a pawn without its king is stuck.
    fn sum(self, games: &mut Games) -> Game {
        let parts: [_; MAX_FILES] = std::array::from_fn(|index| {
            let absent = Color::ALL.into_iter().filter(|side| self.kings[side.index()] != index);
            absent.map(Clause::Stuck).fold(File::new(self.gaps[index]), File::with).value(games)
        });
        games.sum(parts)
    }

    fn moves(self, mover: Color, files: usize) -> impl Iterator<Item = Self> {
        let (own, other) = (self.kings[mover.index()], self.kings[(!mover).index()]);
        let advance = self.gaps[own].checked_sub(1).map(|gap| {
            let mut next = self;
            next.gaps[own] = gap;
            next
        });
        let is_open = move |&file: &usize| file.abs_diff(own) == 1 && file != other;
        let steps = (0..files).filter(is_open).filter(move |_| self.may_step[mover.index()]);
        advance.into_iter().chain(steps.map(move |file| {
            let mut next = self;
            (next.kings[mover.index()], next.may_step[mover.index()]) = (file, false);
            next
        }))
    }
}

/// A search of the game as a whole.
struct JointGame {
    files: usize,
    known: FxHashMap<(Board, Color), bool>,
}

impl JointGame {
    fn outcome(&mut self, board: Board) -> Outcome {
        Outcome::from_wins(|mover| self.wins(board, mover))
    }

    fn wins(&mut self, board: Board, mover: Color) -> bool {
        if let Some(&wins) = self.known.get(&(board, mover)) {
            return wins;
        }
        let wins = board.moves(mover, self.files).any(|next| !self.wins(next, !mover));
        *self.known.entry((board, mover)).or_insert(wins)
    }
}

impl fmt::Display for Kings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.differences.is_empty() {
            let heads = ["gaps", "White's king", "Black's king", "sum", "the sum says", "in fact"];
            let mut rows = vec![heads.map(String::from).to_vec()];
            rows.extend(self.differences.iter().map(Difference::cells));
            table(f, &rows)?;
            writeln!(f)?;
        }
        let wrong = [
            ("immobile kings", self.wrong_winner_with_immobile_kings),
            ("one king move each", self.wrong_winner),
        ];
        wrong.into_iter().try_for_each(|(rule, wrong)| {
            let of = self.configurations;
            writeln!(
                f,
                "With {rule} the sum names the wrong winner in {wrong} of {of} configurations."
            )
        })
    }
}

impl Difference {
    fn cells(&self) -> Vec<String> {
        let in_brief =
            |outcome| ["White wins", "Black wins", "mover wins", "mover loses"][outcome as usize];
        vec![
            self.gaps.iter().map(u8::to_string).collect::<Vec<_>>().join(" "),
            format!("file {}", self.kings.white),
            format!("file {}", self.kings.black),
            self.value.clone(),
            in_brief(self.sum_outcome).to_owned(),
            in_brief(self.joint_outcome).to_owned(),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_counts_are_reproduced() {
        for (files, wrong, of) in [(2, 6, 36), (3, 126, 243)] {
            let kings = Kings::new(files, Notation::Unicode).unwrap();
            assert_eq!((kings.wrong_winner, kings.configurations), (wrong, of));
            assert_eq!(kings.wrong_winner_with_immobile_kings, 0);
        }
    }
}

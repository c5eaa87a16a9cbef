//! A real pawn ending as a sum: its groups, their values, and a verdict that is checked by play.

mod group;
mod pawns;
mod premise;
mod proof;
mod race;
mod refusal;
mod split;
mod tempo;
#[cfg(test)]
mod tests;
mod verdict;

use std::fmt;

use serde::Serialize;
use trebuchet_movegen::{Bitboard, Color, Move, Position};

use crate::report::{BySide, Total, prospects, table};
use crate::{Notation, Outcome};
use pawns::Pawns;
use proof::Prover;
use verdict::Verifier;

pub use refusal::{Reason, Refusal};

/// The search that is spent on whether a king's move or a check loses: for a verdict, and for a mere mention.
const NODES_PER_MOVE: usize = 100_000;
const NODES_PER_MOVE_AT_A_GLANCE: usize = 5_000;

/// A pawn ending in which the kings are tied, so that whoever runs out of pawn moves loses.
///
/// ```
/// use trebuchet_pawns::{Ending, Notation, Outcome};
///
/// let trebuchet = "8/8/8/3Kp3/4Pk2/8/8/8".parse()?;
/// assert_eq!(Ending::new(&trebuchet, Notation::Unicode)?.outcome(), Outcome::Zugzwang);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Ending {
    groups: Vec<Part>,
    #[serde(flatten)]
    total: Total,
    winning_moves: BySide<Vec<String>>,
    /// They win the sum, but were not shown to win the game.
    unproved_moves: BySide<Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
struct Part {
    files: String,
    pawns: BySide<Vec<String>>,
    #[serde(flatten)]
    total: Total,
    #[serde(skip)]
    place: String,
}

/// One line on `position`, if its kings are tied and its pawns form a sum.
///
/// It is quick, because it names no winner. That takes the search of [`Ending::new`].
pub fn mention(position: &Position) -> Option<String> {
    let (mut fight, _) =
        premise::check(position, &mut Prover::new(NODES_PER_MOVE_AT_A_GLANCE)).ok()?;
    let values = fight.values(position).ok()?;
    let sum = Total::new(&mut fight.games, &values, Notation::Unicode).short_value;
    Some(format!(
        "The kings are tied and the pawn moves add up to {sum}: see `trebuchet pawns position`."
    ))
}

impl Ending {
    /// Values `position` and checks the verdict with either side to move, which can take seconds.
    pub fn new(position: &Position, notation: Notation) -> Result<Self, Refusal> {
        let mut prover = Prover::new(NODES_PER_MOVE);
        let (mut fight, turns) = premise::check(position, &mut prover)?;
        let values = fight.values(position)?;
        let total = Total::new(&mut fight.games, &values, notation);
        let files: Vec<_> = fight.files().collect();
        let part = |(files, value)| {
            Part::new(position, files, Total::new(&mut fight.games, &[value], notation))
        };
        let groups = files.into_iter().zip(values).map(part).collect();

        let verifier = &mut Verifier::new(fight, prover);
        for turn in &turns {
            let loser = !total.outcome.winner(turn.side_to_move());
            if let Some(line) = verifier.doubt(turn, loser)? {
                return Err(unproved(turn, loser, &line));
            }
        }
        let (white, black) =
            (winning_moves(verifier, &turns[0])?, winning_moves(verifier, &turns[1])?);
        Ok(Self {
            groups,
            total,
            winning_moves: BySide { white: white.0, black: black.0 },
            unproved_moves: BySide { white: white.1, black: black.1 },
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

    /// The moves, in SAN, by which `mover` wins the sum and with it the game.
    pub fn winning_moves(&self, mover: Color) -> &[String] {
        &self.winning_moves[mover]
    }
}

fn unproved(position: &Position, loser: Color, line: &[Move]) -> Refusal {
    let how = match line {
        [] => "there is no legal move".to_owned(),
        _ => format!("no win was found after {}", position.san_line(line)),
    };
    let explanation =
        format!("{loser} runs out of pawn moves first, but may not lose the game: {how}");
    Refusal::new(Reason::Unproved, explanation)
}

/// The moves that win the sum, in SAN: those shown to win the game, and the others.
fn winning_moves(
    verifier: &mut Verifier,
    position: &Position,
) -> Result<(Vec<String>, Vec<String>), Refusal> {
    let (mut proved, mut unproved) = (Vec::new(), Vec::new());
    for mv in verifier.fight.winning_moves(position)? {
        let wins = verifier.doubt(&position.play(mv), !position.side_to_move()) == Ok(None);
        if wins { &mut proved } else { &mut unproved }.push(position.san(mv));
    }
    Ok((proved, unproved))
}

impl Part {
    fn new(position: &Position, files: Bitboard, total: Total) -> Self {
        let pawns = Pawns::within(position, files);
        Self {
            files: (files & Bitboard::rank(0)).map(|square| square.file_letter()).collect(),
            pawns: BySide::new(|side| pawns.of(side).map(|square| square.to_string()).collect()),
            total,
            place: refusal::place(files),
        }
    }

    fn cells(&self) -> Vec<String> {
        let [white, black] = Color::ALL.map(|side| self.pawns[side].join(" "));
        vec![self.place.clone(), white, black, self.total.short_value.clone()]
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "The kings are tied, so whoever runs out of pawn moves loses.\n")?;
        let heads = ["", "White", "Black", "value"].map(String::from).to_vec();
        table(f, &[vec![heads], self.groups.iter().map(Part::cells).collect()].concat())?;
        writeln!(f, "\n{}", self.total)?;
        for mover in Color::ALL {
            write!(f, "{}", prospects(mover, &self.winning_moves[mover]))?;
            match &self.unproved_moves[mover][..] {
                [] => writeln!(f)?,
                moves => writeln!(
                    f,
                    " Enough for the last pawn move, but perhaps not for the game: {}.",
                    moves.join(", ")
                )?,
            }
        }
        writeln!(f, "A search bears this out, but it is no proof.")
    }
}

//! What the reports share.

use std::fmt;
use std::ops::Index;

use serde::Serialize;
use trebuchet_movegen::Color;
use trebuchet_output::columns;

use crate::value::{Game, Games};
use crate::{Notation, Outcome};

/// The longest canonical form that is written out, for programs.
const JSON_ROOM: usize = 4000;

/// The value and outcome of a sum.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Total {
    pub(crate) value: String,
    #[serde(skip)]
    pub(crate) short_value: String,
    pub(crate) outcome: Outcome,
}

impl Total {
    pub(crate) fn new(games: &mut Games, parts: &[Game], notation: Notation) -> Self {
        let sum = games.sum(parts.iter().copied());
        Self {
            value: games.name(parts, notation, JSON_ROOM),
            short_value: games.name(parts, notation, Games::LINE_ROOM),
            outcome: games.outcome(sum),
        }
    }
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The sum is {}, so {}.", self.short_value, self.outcome)
    }
}

/// One of something for each side.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct BySide<T> {
    pub(crate) white: T,
    pub(crate) black: T,
}

impl<T> BySide<T> {
    pub(crate) fn new(each: impl FnMut(Color) -> T) -> Self {
        let [white, black] = Color::ALL.map(each);
        Self { white, black }
    }
}

impl<T> Index<Color> for BySide<T> {
    type Output = T;

    fn index(&self, side: Color) -> &T {
        [&self.white, &self.black][side.index()]
    }
}

/// A size beyond the stated limits.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{what} must be from 1 to {limit}, not {found}")]
pub struct LimitError {
    what: &'static str,
    limit: usize,
    found: usize,
}

impl LimitError {
    pub(crate) fn check(what: &'static str, found: usize, limit: usize) -> Result<(), Self> {
        if (1..=limit).contains(&found) { Ok(()) } else { Err(Self { what, limit, found }) }
    }
}

/// What `mover` can expect, given the moves that win.
pub(crate) fn prospects(mover: Color, winning_moves: &[String]) -> String {
    match winning_moves {
        [] => format!("{mover} to move loses."),
        [only] => format!("{mover} to move wins by {only}."),
        [most @ .., last] => format!("{mover} to move wins by {} or {last}.", most.join(", ")),
    }
}

/// Writes rows as indented columns, each as wide as its widest cell.
pub(crate) fn table(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let lines = columns(rows, usize::MAX).into_iter();
    lines.map(|line| format!("  {line}")).try_for_each(|line| writeln!(f, "{}", line.trim_end()))
}

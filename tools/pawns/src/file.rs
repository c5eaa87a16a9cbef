//! The idealised file: a white and a black pawn that walk toward each other.

use std::fmt;

use rustc_hash::FxHashMap;
use trebuchet_movegen::Color::{self, Black, White};

use crate::value::{Game, Games};

/// What sets a file apart from the plain one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Clause {
    /// The first pawn to move leaves the other stuck.
    Contested,
    /// This pawn's first move may close the gap by two.
    Double(Color),
    /// This pawn cannot move.
    Stuck(Color),
}

impl Clause {
    pub(crate) const NAMED: [(Self, &str); 5] = [
        (Self::Contested, "contested"),
        (Self::Double(White), "white-double"),
        (Self::Double(Black), "black-double"),
        (Self::Stuck(White), "white-stuck"),
        (Self::Stuck(Black), "black-stuck"),
    ];

    fn bit(self) -> u8 {
        match self {
            Self::Contested => 1,
            Self::Double(color) => 2 << color.index(),
            Self::Stuck(color) => 8 << color.index(),
        }
    }
}

/// Two pawns with `gap` empty squares between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct File {
    pub(crate) gap: u8,
    clauses: u8,
}

impl File {
    pub(crate) fn new(gap: u8) -> Self {
        Self { gap, clauses: 0 }
    }

    /// The file of this gap under each combination of clauses.
    pub(crate) fn every(gap: u8) -> impl Iterator<Item = Self> {
        (0..1 << Clause::NAMED.len()).map(move |clauses| Self { gap, clauses })
    }

    pub(crate) fn with(self, clause: Clause) -> Self {
        Self { clauses: self.clauses | clause.bit(), ..self }
    }

    pub(crate) fn has(self, clause: Clause) -> bool {
        self.clauses & clause.bit() != 0
    }

    pub(crate) fn clause_names<'a>(self) -> impl Iterator<Item = &'a str> {
        Clause::NAMED.into_iter().filter_map(move |(clause, name)| self.has(clause).then_some(name))
    }

    /// The files to which `mover` can move it.
    pub(crate) fn moves(self, mover: Color) -> impl Iterator<Item = Self> {
        let double = Clause::Double(mover);
        let longest =
            if self.has(Clause::Stuck(mover)) { 0 } else { 1 + u8::from(self.has(double)) };
        let moved = Self { clauses: self.clauses & !double.bit(), ..self };
        let moved =
            if self.has(Clause::Contested) { moved.with(Clause::Stuck(!mover)) } else { moved };
        (1..=longest.min(self.gap)).map(move |step| Self { gap: self.gap - step, ..moved })
    }

    pub(crate) fn value(self, games: &mut Games) -> Game {
        self.value_given(games, &mut FxHashMap::default())
    }

    fn value_given(self, games: &mut Games, known: &mut FxHashMap<Self, Game>) -> Game {
        if let Some(&value) = known.get(&self) {
            return value;
        }
        let options = Color::ALL
            .map(|mover| self.moves(mover).map(|file| file.value_given(games, known)).collect());
        *known.entry(self).or_insert(games.game(options))
    }
}

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gap {}", self.gap)?;
        self.clause_names().try_for_each(|name| write!(f, " {name}"))
    }
}

//! What a term is: a small table of weights, and what the tuner may expect of them.

use std::ops::Range;

/// The heading under which a term is explained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Topic {
    Material,
    Placement,
    Pawns,
    PassedPawns,
    Mobility,
    Pieces,
    Threats,
    Shelter,
    Tempo,
    /// Summed for each king, then squared.
    Danger,
    /// Percentages of the leader's advantage.
    Drawishness,
}

/// A table of weights, each with a middlegame and an endgame value.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub(super) name: &'static str,
    pub(super) meaning: &'static str,
    /// The number of its first weight among all weights.
    pub(super) first: usize,
    /// What it is about.
    pub topic: Topic,
    /// The height of the table.
    pub rows: usize,
    /// The width of the table.
    pub columns: usize,
    /// How far from Shannon's value a weight may plausibly lie.
    pub spread: f32,
    /// How much a weight may plausibly differ from the next in its row, and in its column.
    /// Infinite where neighbours have nothing to do with each other.
    pub steps: [f32; 2],
}

impl Term {
    /// The numbers of its weights, row by row.
    pub const fn weights(&self) -> Range<usize> {
        self.first..self.first + self.rows * self.columns
    }

    /// The number of one of its weights, counted row by row.
    #[inline(always)]
    pub const fn at(&self, index: usize) -> usize {
        debug_assert!(index < self.rows * self.columns);
        self.first + index
    }

    #[inline(always)]
    pub(super) const fn cell(&self, row: usize, column: usize) -> usize {
        debug_assert!(column < self.columns);
        self.at(row * self.columns + column)
    }

    /// Numbers the weights of all terms consecutively.
    pub(super) const fn lay_out<const N: usize>(mut terms: [Self; N]) -> [Self; N] {
        let mut index = 1;
        while index < N {
            terms[index].first = terms[index - 1].weights().end;
            index += 1;
        }
        terms
    }
}

/// Declares each term as a constant, and `TERMS` as the list of them.
macro_rules! terms {
    ($(
        #[doc = $meaning:literal]
        $name:ident: $topic:ident, $rows:literal x $columns:literal, spread $spread:literal
            $(, step $across:literal $(and $down:literal)?)?;
    )*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Order { $($name),* }

        /// Every term, in the order of its weights.
        pub const TERMS: &[Term] = &Term::lay_out([$(Term {
            name: stringify!($name),
            meaning: $meaning,
            first: 0,
            topic: Topic::$topic,
            rows: $rows,
            columns: $columns,
            spread: $spread as f32,
            steps: [
                [$($across as f32,)? f32::INFINITY][0],
                [$($($down as f32,)?)? f32::INFINITY][0],
            ],
        }),*]);

        $(#[doc = $meaning] pub const $name: Term = TERMS[Order::$name as usize];)*
    };
}

pub(super) use terms;

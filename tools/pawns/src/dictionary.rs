//! Which clause gives which kind of value, read off the value of every file in range.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use trebuchet_movegen::Color;

use crate::Notation;
use crate::file::{Clause, File};
use crate::report::table;
use crate::value::{Games, Kind};

/// The widest gap that a chessboard has room for.
const WIDEST: u8 = 6;

/// The value of each combination of clauses at each gap, and the kinds that each family gives.
#[derive(Clone, Debug, Serialize)]
pub struct Dictionary {
    families: BTreeMap<Family, BTreeMap<Kind, usize>>,
    entries: Vec<Entry>,
}

/// A file goes by its strongest clause: a stuck pawn leaves nothing to contest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Family {
    Free,
    Stuck,
    Contested,
}

#[derive(Clone, Debug, Serialize)]
struct Entry {
    family: Family,
    clauses: Vec<&'static str>,
    /// By gap, from 1.
    values: Vec<String>,
    kinds: Vec<Kind>,
}

impl Dictionary {
    /// Values every combination of clauses at gaps of 1 to 6.
    pub fn new(notation: Notation) -> Self {
        let games = &mut Games::default();
        let mut entries: Vec<_> = File::every(0).map(|file| entry(games, file, notation)).collect();
        entries.sort_by_key(|entry| (entry.family, entry.clauses.len()));
        let mut families = BTreeMap::<_, BTreeMap<_, _>>::new();
        for entry in &entries {
            for &kind in &entry.kinds {
                *families.entry(entry.family).or_default().entry(kind).or_default() += 1;
            }
        }
        Self { families, entries }
    }
}

fn entry(games: &mut Games, mut file: File, notation: Notation) -> Entry {
    let family = if Color::ALL.into_iter().any(|side| file.has(Clause::Stuck(side))) {
        Family::Stuck
    } else if file.has(Clause::Contested) {
        Family::Contested
    } else {
        Family::Free
    };
    let at_gap = |gap| {
        file.gap = gap;
        let value = file.value(games);
        (games.name_one(value, notation), games.kind(value))
    };
    let (values, kinds) = (1..=WIDEST).map(at_gap).unzip();
    Entry { family, clauses: file.clause_names().collect(), values, kinds }
}

impl fmt::Display for Dictionary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (&family, kinds) in &self.families {
            let mut kinds: Vec<_> = kinds.iter().map(|(kind, count)| (count, kind)).collect();
            kinds.sort_unstable_by(|one, other| other.cmp(one));
            let kinds: Vec<_> =
                kinds.iter().map(|(count, kind)| format!("{kind} ({count})")).collect();
            let name = ["Free files", "Stuck pawns", "Contested squares"][family as usize];
            writeln!(f, "{name} give: {}", kinds.join(", "))?;
            let mut rows = vec![(1..=WIDEST).map(|gap| format!("gap {gap}")).collect::<Vec<_>>()];
            for entry in self.entries.iter().filter(|entry| entry.family == family) {
                rows.push([&entry.values[..], &[entry.clauses.join(" ")]].concat());
            }
            table(f, &rows)?;
            writeln!(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_family_has_its_kind_of_value() {
        let dictionary = Dictionary::new(Notation::Unicode);
        let kinds = |family| dictionary.families[&family].keys().copied().collect::<Vec<_>>();
        assert_eq!(kinds(Family::Free), [Kind::Zero, Kind::Infinitesimal]);
        assert_eq!(kinds(Family::Stuck), [Kind::Zero, Kind::Integer]);
        // A single contested square is only a move for whoever takes it.
        for entry in dictionary.entries.iter().filter(|entry| entry.family == Family::Contested) {
            assert_eq!(entry.values[0], "∗");
            assert_eq!(entry.kinds[1..], [Kind::Switch; 5]);
        }
    }
}

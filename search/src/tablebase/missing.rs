//! The endings that a partial set lacks. A search meets them millions of times, so it must learn
//! that there is no table without a lock or an allocation.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use trebuchet_movegen::{Color, Position, Role};

use super::Tablebases;

/// In the order of a table's name.
const ROLES: [(Role, &str); 5] = [
    (Role::Queen, "Q"),
    (Role::Rook, "R"),
    (Role::Bishop, "B"),
    (Role::Knight, "N"),
    (Role::Pawn, "P"),
];

/// How many of each of `ROLES` one side has.
type Side = [u8; 5];

/// For each ending without a table, whether a search has met it.
pub(super) struct MissingTables(HashMap<[Side; 2], AtomicBool>);

/// An ending without a table.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Missing {
    /// Met for the first time, so the user is told its name.
    New(String),
    Known,
}

impl MissingTables {
    /// All endings that are not among the `found` names, and no larger than the largest of them.
    pub fn new(found: &HashSet<&str>) -> Self {
        // A name also has two kings and the `v`.
        let largest = found.iter().map(|name| name.len().saturating_sub(3)).max().unwrap_or(0);
        let largest = largest.min(Tablebases::MAX_MEN as usize - 2) as u8;
        let sides = sides(largest);
        let endings = sides.iter().flat_map(|&one| sides.iter().map(move |&other| [one, other]));
        let missing = endings
            .filter(|&[one, other]| (1..=largest).contains(&(size(one) + size(other))))
            .filter(|&[one, other]| {
                [[one, other], [other, one]].iter().all(|&order| !found.contains(&*name(order)))
            });
        Self(missing.map(|ending| (stronger_first(ending), AtomicBool::new(false))).collect())
    }

    pub fn get(&self, position: &Position) -> Option<Missing> {
        let ending = stronger_first(
            Color::ALL.map(|color| ROLES.map(|(role, _)| position.pieces(color, role).len() as u8)),
        );
        let was_met = self.0.get(&ending)?;
        // Only the first visit writes, so that the threads can share the cache line.
        let is_known = was_met.load(Relaxed) || was_met.swap(true, Relaxed);
        Some(if is_known { Missing::Known } else { Missing::New(name(ending)) })
    }
}

/// Every side with up to this many pieces beside its king.
fn sides(largest: u8) -> Vec<Side> {
    (0..ROLES.len()).fold(vec![Side::default()], |sides, role| {
        let with_role = |side: Side| {
            (0..=largest - size(side)).map(move |count| {
                let mut larger = side;
                larger[role] = count;
                larger
            })
        };
        sides.into_iter().flat_map(with_role).collect()
    })
}

fn size(side: Side) -> u8 {
    side.iter().sum()
}

fn stronger_first([one, other]: [Side; 2]) -> [Side; 2] {
    if (size(one), one) >= (size(other), other) { [one, other] } else { [other, one] }
}

fn name(ending: [Side; 2]) -> String {
    let [first, second] = ending.map(|side| {
        let letters =
            ROLES.iter().zip(side).map(|((_, letter), count)| letter.repeat(count.into()));
        letters.collect::<String>()
    });
    format!("K{first}vK{second}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_lacks_all_tables_but_its_own() {
        // Whole sets have 35, 145, 510 and 1,511 tables.
        for (only, lacking) in
            [("KRvKN", 34), ("KRPvKR", 144), ("KRPvKRP", 509), ("KRPPvKRP", 1510)]
        {
            assert_eq!(MissingTables::new(&[only].into()).0.len(), lacking);
        }
    }

    #[test]
    fn a_missing_table_is_named_once_whichever_side_is_stronger() {
        let tables = MissingTables::new(&["KRvKN"].into());
        let get = |fen: &str| tables.get(&fen.parse().unwrap());
        assert_eq!(get("k7/r7/8/8/8/8/7N/7K w - -"), None);
        assert_eq!(get("k7/8/8/8/8/8/8/7K w - -"), None);
        assert_eq!(get("k7/r7/8/8/8/8/7B/7K w - -"), Some(Missing::New("KRvKB".into())));
        assert_eq!(get("k7/b7/8/8/8/8/7R/7K w - -"), Some(Missing::Known));
    }
}

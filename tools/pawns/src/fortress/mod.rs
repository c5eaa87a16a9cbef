//! A fortress: the defender's king shuffles for ever, so the game has a cycle and no value.
//!
//! Backward induction settles it all the same. A position that it never reaches is a draw.

mod draw;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::LimitError;

const LONGEST: usize = 60;

/// The result for each length of the attacker's preparation and of the drawing counter.
#[derive(Clone, Debug, Serialize)]
pub struct Fortress {
    wins_taken_away: usize,
    /// Row by row, a row for each preparation.
    cells: Vec<Cell>,
    #[serde(skip)]
    columns: usize,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Cell {
    #[serde(flatten)]
    rules: Rules,
    result: CellResult,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum CellResult {
    Win,
    /// A draw that would be a win without the counter.
    TakenAway,
    Draw,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Rules {
    /// The attacker's moves to break through, if there is a breakthrough.
    preparation: Option<usize>,
    /// The attacker's moves after which a draw is declared, if there is such a rule.
    counter: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Node {
    prepared: usize,
    counted: usize,
    defender_to_move: bool,
    /// Which of its two squares the defender's king stands on.
    king_aside: bool,
}

impl Fortress {
    /// Sweeps both lengths from 1 to the given one, at most 60, and the absence of each.
    pub fn new(longest_preparation: usize, longest_counter: usize) -> Result<Self, LimitError> {
        LimitError::check("the preparation", longest_preparation, LONGEST)?;
        LimitError::check("the counter", longest_counter, LONGEST)?;
        let lengths = |longest| (1..=longest).map(Some).chain([None]);
        let mut cells = Vec::new();
        for preparation in lengths(longest_preparation) {
            let wins_in_the_end = Rules { preparation, counter: None }.attacker_wins();
            cells.extend(lengths(longest_counter).map(|counter| {
                let rules = Rules { preparation, counter };
                let result = match (rules.attacker_wins(), wins_in_the_end) {
                    (true, _) => CellResult::Win,
                    (false, true) => CellResult::TakenAway,
                    (false, false) => CellResult::Draw,
                };
                Cell { rules, result }
            }));
        }
        let wins_taken_away =
            cells.iter().filter(|cell| cell.result == CellResult::TakenAway).count();
        Ok(Self { wins_taken_away, cells, columns: longest_counter + 1 })
    }
}

impl Rules {
    fn is_breached(self, node: Node) -> bool {
        Some(node.prepared) == self.preparation
    }

    /// The defender can only shuffle. The attacker waits or prepares.
    fn moves(self, node: Node) -> Vec<Node> {
        if self.is_breached(node) || Some(node.counted) == self.counter {
            return Vec::new();
        }
        if node.defender_to_move {
            return vec![Node { defender_to_move: false, king_aside: !node.king_aside, ..node }];
        }
        let counted = node.counted + usize::from(self.counter.is_some());
        let wait = Node { counted, defender_to_move: true, ..node };
        let prepare = self.preparation.map(|_| Node { prepared: node.prepared + 1, ..wait });
        prepare.into_iter().chain([wait]).collect()
    }

    /// Each position that can arise, with those that lead to it.
    fn predecessors(self) -> FxHashMap<Node, Vec<Node>> {
        let mut graph = FxHashMap::from_iter([(Node::default(), Vec::new())]);
        let mut open = vec![Node::default()];
        while let Some(node) = open.pop() {
            for next in self.moves(node) {
                let unseen = || {
                    open.push(next);
                    Vec::new()
                };
                graph.entry(next).or_insert_with(unseen).push(node);
            }
        }
        graph
    }

    /// Works back from the breakthroughs: the attacker needs one move to a won position, and the
    /// defender must have no other kind.
    fn attacker_wins(self) -> bool {
        let graph = self.predecessors();
        let mut open: Vec<_> =
            graph.keys().copied().filter(|&node| self.is_breached(node)).collect();
        let mut won: FxHashSet<_> = open.iter().copied().collect();
        while let Some(node) = open.pop() {
            for &earlier in &graph[&node] {
                let is_forced = !earlier.defender_to_move
                    || self.moves(earlier).iter().all(|next| won.contains(next));
                if is_forced && won.insert(earlier) {
                    open.push(earlier);
                }
            }
        }
        won.contains(&Node::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_shorter_than_the_preparation_takes_the_win_away() {
        let fortress = Fortress::new(7, 5).unwrap();
        assert_eq!((fortress.cells.len(), fortress.wins_taken_away), (8 * 6, 20));
        for Cell { rules, result } in fortress.cells {
            let expected = match (rules.preparation, rules.counter) {
                (None, _) => CellResult::Draw,
                (Some(preparation), Some(counter)) if counter < preparation => {
                    CellResult::TakenAway
                }
                (Some(_), _) => CellResult::Win,
            };
            assert_eq!(result, expected, "{rules:?}");
        }
    }

    #[test]
    fn without_a_breakthrough_or_a_counter_the_graph_is_one_cycle() {
        let graph = Rules { preparation: None, counter: None }.predecessors();
        assert_eq!(graph.values().map(Vec::len).collect::<Vec<_>>(), [1; 4]);
    }
}

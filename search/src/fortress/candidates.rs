//! The tree of the positions at which a closed set may begin.

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use trebuchet_movegen::{Move, Position};

use crate::Score;
use crate::solver::*;

/// With its share of the index and of the queues.
const BYTES_PER_NODE: usize = size_of::<Candidate>() + 72;

pub(super) type Id = u32;
pub(super) const ROOT: Id = 0;

pub(super) struct Candidate {
    /// The node before it, and the move from there.
    pub origin: Option<(Id, Move)>,
    /// Among how many lines of the tree this is one.
    pub rarity: f32,
    /// What a move of the attacker from here must exceed to join the tree.
    pub least_score: Score,
    /// Whether the defender is known not to lose.
    pub holds: bool,
    /// Whether its moves are queued.
    pub is_expanded: bool,
    /// Whether some line from it ends in a closed set.
    pub is_promising: bool,
}

pub(super) struct Candidates {
    root: Position,
    nodes: Vec<Candidate>,
    index: FxHashMap<u64, Id>,
    /// Other ways to a node than its origin: the node, the one before it, and the move.
    transpositions: Vec<(Id, Id, Move)>,
}

impl Candidates {
    /// Empty until the root is added.
    pub fn new(root: Position) -> Self {
        Self { root, nodes: Vec::new(), index: FxHashMap::default(), transpositions: Vec::new() }
    }

    /// Returns the node, and whether it is new or has turned out far less rare.
    pub fn add(
        &mut self,
        position: &Position,
        origin: Option<(Id, Move)>,
        rarity: f32,
    ) -> (Id, bool) {
        let id = *self.index.entry(position.key()).or_insert(self.nodes.len() as Id);
        let Some(node) = self.nodes.get_mut(id as usize) else {
            let least_score = Score::from_centipawns(DRAWISH);
            let (holds, is_expanded, is_promising) = (false, false, false);
            self.nodes.push(Candidate {
                origin,
                rarity,
                least_score,
                holds,
                is_expanded,
                is_promising,
            });
            return (id, true);
        };
        let other_way = origin.filter(|&origin| Some(origin) != node.origin);
        self.transpositions.extend(other_way.map(|(parent, mv)| (id, parent, mv)));
        let is_nearer = 8.0 * rarity < node.rarity;
        if is_nearer {
            node.rarity = rarity;
        }
        (id, is_nearer)
    }

    pub fn find(&self, position: &Position) -> Option<&Candidate> {
        self.index.get(&position.key()).map(|&id| &self[id])
    }

    /// Each node from which a move leads to `id`, with that move.
    pub fn parents(&self, id: Id) -> Vec<(Id, Move)> {
        let others = self.transpositions.iter().filter(|way| way.0 == id);
        others.map(|&(_, parent, mv)| (parent, mv)).chain(self[id].origin).collect()
    }

    pub fn position(&self, id: Id) -> Position {
        let steps = std::iter::successors(self[id].origin, |step| self[step.0].origin);
        let moves: Vec<Move> = steps.map(|(_, mv)| mv).collect();
        moves.into_iter().rev().fold(self.root, |position, mv| position.play(mv)).with_fresh_clock()
    }

    pub fn bytes(&self) -> usize {
        self.nodes.len() * BYTES_PER_NODE + size_of_val(&self.transpositions[..])
    }
}

impl Index<Id> for Candidates {
    type Output = Candidate;

    fn index(&self, id: Id) -> &Candidate {
        &self.nodes[id as usize]
    }
}

impl IndexMut<Id> for Candidates {
    fn index_mut(&mut self, id: Id) -> &mut Candidate {
        &mut self.nodes[id as usize]
    }
}

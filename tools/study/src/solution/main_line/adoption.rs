//! Putting explored lines into the solution, with their only moves, tries and side lines.

use trebuchet_movegen::{Game, Move, Position};
use trebuchet_search::{Line, Score};

use super::{Branch, Explorer, LONG_SEARCH, PLAIN, TAIL, loses_time, rivals};
use crate::finding::Finding;
use crate::score::{ResultClass, seen_after, seen_from};
use crate::solution::defences::agrees;
use crate::tree::{NodeId, ROOT};
use crate::variation::after;

/// This many other defences are followed through their only moves, if those have this much merit.
const VARIATIONS: usize = 6;
const THEMATIC: f64 = 0.5;
/// The plies shown of a try or a side line, unless it leads to mate.
const SIDE_LINE: usize = 6;

impl Explorer<'_, '_, '_> {
    /// The moves from the diagram to `last`, and on until the result is plain.
    fn moves_through(&self, last: NodeId) -> Vec<Option<Move>> {
        let tail: Vec<_> = self.tree.line(last).skip(1).collect();
        let is_mate = tail.last().is_some_and(|&node| self.tree[node].position.is_checkmate());
        let tail = tail.into_iter().take(if is_mate { usize::MAX } else { TAIL });
        self.tree.path(last).into_iter().chain(tail).map(|node| self.tree[node].mv).collect()
    }

    /// Adds the other defences to the main line that force only moves, each with its best branch.
    pub fn add_variations(&mut self, branches: &[Branch], main: Score) {
        let Some((best, others)) = branches.split_first() else { return };
        let (trunk, mut shown) = (self.tree.path(best.node), Vec::new());
        let mut mates = Vec::new();
        for branch in others {
            let path = self.tree.path(branch.node);
            let Some(ply) = path.iter().zip(&trunk).position(|(a, b)| a != b) else { continue };
            let fork = branches.iter().find(|it| it.node == self.tree[path[ply]].parent);
            let gain = fork.map_or(0.0, |fork| branch.merit + branch.finish - fork.merit);
            if gain < THEMATIC || shown.len() == VARIATIONS || shown.contains(&path[ply]) {
                continue;
            }
            // Defences that are mated by the same moves are one variation.
            if self.tree[branch.node].position.is_checkmate() {
                let play = |path: &[NodeId]| {
                    Vec::from_iter(path.iter().step_by(2).map(|&it| self.tree[it].mv))
                };
                if play(&path) == play(&trunk) || mates.contains(&play(&path)) {
                    continue;
                }
                mates.push(play(&path));
            }
            shown.push(path[ply]);
            self.add_variation(path[ply], branch.node, main);
        }
    }

    /// Shows an explored `defence` with the play through `last`, if it bears out the key's score.
    fn add_variation(&mut self, defence: NodeId, last: NodeId, main: Score) -> Option<()> {
        let (moves, ply) = (self.moves_through(last), self.tree[defence].ply);
        let mut node = self.checker.tree.line(ROOT).nth(ply - 1)?;
        let tree = &self.checker.tree;
        let known = tree[node].children.iter().find(|&&it| tree[it].mv == self.tree[defence].mv);
        let score = known.and_then(|&known| tree[known].score).or_else(|| {
            let game = self.tree.game_at(defence);
            let score = self.search(game, None, 1, LONG_SEARCH * self.nodes).pop()?.score;
            agrees(seen_from(score, ply), main).then(|| seen_from(score, 1))
        })?;
        let tree = &mut self.checker.tree;
        node = tree.add(node, self.tree[defence].mv);
        tree[node].score = Some(score);
        for (index, &mv) in moves[ply..].iter().enumerate() {
            let parent = node;
            node = tree.add(parent, mv);
            tree.promote(node);
            // The solver has one move, and the defender keeps the one that the search expected.
            tree[parent].children.truncate(1 + index % 2);
        }
        tree[node].children.clear();
        Some(())
    }

    /// Makes the line to `last` the solution's main line. `score` is the key's.
    pub fn adopt(&mut self, last: NodeId, score: Score) {
        let moves = self.moves_through(last);
        let (mut parent, mut is_best_play) = (ROOT, true);
        for (ply, mv) in moves.into_iter().enumerate() {
            let tree = &mut self.checker.tree;
            let (old, node) = (tree.next(parent), tree.add(parent, mv));
            tree.promote(node);
            if let Some(old) = old.filter(|&old| old != node) {
                if ply % 2 == 0 {
                    tree[parent].children.truncate(1);
                } else if std::mem::take(&mut is_best_play) {
                    tree[old].score = Some(seen_after(score, ply));
                    if score.mate_in().is_none() {
                        tree.truncate(old, SIDE_LINE);
                    }
                }
                is_best_play = false;
            }
            if (1..self.tree[last].ply).contains(&ply) {
                if ply % 2 == 0 { _ = self.mark(node) } else { self.add_side_lines(node, score) }
            }
            parent = node;
        }
        self.checker.tree[parent].children.clear();
    }

    /// Marks a move of the solution as the only one if a longer search agrees, and adds its try.
    fn mark(&mut self, node: NodeId) -> Option<()> {
        let tree = &self.checker.tree;
        let (game, mv) = (tree.game_at(tree[node].parent), tree[node].mv?);
        let rivals = rivals(&game, mv);
        let others = self.search(game.clone(), Some(rivals), PLAIN - 1, LONG_SEARCH * self.nodes);
        let is_mate = self.checker.tree[node].position.is_checkmate();
        let is_way = |line: &Line| self.is_way(&game, line) && !self.is_checked_back(&game, line);
        let is_only = !others.is_empty() && !is_mate && !others.iter().any(is_way);
        self.checker.tree[node].findings.extend(is_only.then_some(Finding::OnlyMove));
        self.add_try(node)
    }

    /// Whether the defender has a check against a winning line, whose best answer only loses time.
    fn is_checked_back(&mut self, game: &Game, line: &Line) -> bool {
        let Some(&mv) = line.moves.first().filter(|_| self.aim == ResultClass::Win) else {
            return false;
        };
        let (later, position) = (after(game, mv), game.position().play(mv));
        position.legal_moves().into_iter().filter(|&it| position.play(it).in_check()).any(|check| {
            let answer = self.search(after(&later, check), None, 1, self.nodes).pop();
            answer.is_some_and(|it| loses_time(game, &[&[mv, check], &it.moves[..]].concat(), 2))
        })
    }

    /// Adds the move that would win the most material in place of `node`, if it fails.
    pub fn add_try(&mut self, node: NodeId) -> Option<()> {
        let (parent, mv) = (self.checker.tree[node].parent, self.checker.tree[node].mv?);
        let game = self.checker.tree.game_at(parent);
        let greedy = greediest(game.position(), rivals(&game, mv), Some(mv))?;
        let mut line = self.search(game, Some(vec![greedy]), 1, LONG_SEARCH * self.nodes).pop()?;
        line.moves.truncate(SIDE_LINE);
        (!self.meets(&line)).then(|| self.checker.add_finding(parent, &line, Finding::Try))
    }

    /// Adds the best other defence where there is none yet, and the one that takes the most.
    fn add_side_lines(&mut self, node: NodeId, main: Score) {
        let (tree, parent) = (&self.checker.tree, self.checker.tree[node].parent);
        let (position, mv) = (tree[parent].position, tree[node].mv);
        if tree.alternatives(node).is_empty() {
            let others = position.legal_moves().into_iter().filter(|&other| Some(other) != mv);
            self.add_side_line(parent, others.collect(), main);
        }
        let tree = &self.checker.tree;
        let is_new = |&mv: &Move| tree[parent].children.iter().all(|&it| tree[it].mv != Some(mv));
        if let Some(greedy) = greediest(&position, position.legal_moves(), mv).filter(is_new) {
            self.add_side_line(parent, vec![greedy], main);
        }
    }

    /// Adds the best of `defences`, if it bears out the key's score.
    fn add_side_line(
        &mut self,
        parent: NodeId,
        defences: Vec<Move>,
        main: Score,
    ) -> Option<NodeId> {
        let (game, ply) = (self.checker.tree.game_at(parent), self.checker.tree[parent].ply);
        let mut line = self.search(game, Some(defences), 1, self.nodes).pop()?;
        if line.score.mate_in().is_none() {
            line.moves.truncate(SIDE_LINE);
        }
        agrees(seen_from(line.score, ply), main)
            .then(|| self.checker.tree.add_line(parent, &line))?
    }
}

/// The one of `moves` that gains the most material, if that is more than `played` does.
fn greediest(
    position: &Position,
    moves: impl IntoIterator<Item = Move>,
    played: Option<Move>,
) -> Option<Move> {
    let lead = |&mv: &Move| position.play(mv).material_lead(position.side_to_move());
    moves
        .into_iter()
        .max_by_key(lead)
        .filter(|greedy| Some(lead(greedy)) > played.as_ref().map(lead))
}

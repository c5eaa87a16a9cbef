//! Choosing a study's main line as its composer would.
//!
//! A search follows the defence that loses most slowly. A composer follows the one that forces the
//! longest run of only moves. Most defences leave many ways to win, which a tiny search shows, so
//! the tree of the others is small enough to explore best first.

mod exploration;

use trebuchet_search::Line;
use trebuchet_search::solver::*;

use super::side_lines::{add_defences, add_try, bears_out};
use crate::finding::Finding;
use crate::judge::{Choice, Judge};
use crate::score::{ResultClass, seen_after, seen_from};
use crate::session::Interrupted;
use crate::tree::{NodeId, ROOT, Tree};
use exploration::{Branch, Explorer, is_near, rivals};

/// Rearranges the tree of a win or a draw. `failing` is the next best first move, if it fails.
pub(super) fn choose(
    judge: &mut Judge<'_, '_>,
    tree: &mut Tree,
    aim: ResultClass,
    mut failing: Option<Line>,
) -> Result<(), Interrupted> {
    let Some(key) = tree.next(ROOT) else { return Ok(()) };
    let mut explorer = Explorer { judge, tree: tree.clone(), aim };
    let branches = explorer.explore(key)?;
    let last = branches.first().map_or(key, |best| best.node);
    if last != key {
        adopt(tree, ROOT, &explorer.tree, last);
    }
    let plies = explorer.tree[last].ply;
    for node in Vec::from_iter(tree.line(key).take(plies).step_by(2)) {
        let Some(mv) = tree[node].mv else { break };
        let rivals = rivals(tree.game_at(tree[node].parent), mv);
        let is_only = if node == key {
            failing.is_some()
        } else {
            !rivals.moves.is_empty()
                && !tree[node].position.is_checkmate()
                && explorer.all_fail(rivals.clone())?
        };
        tree[node].findings.extend(is_only.then_some(Finding::OnlyMove));
        add_try(explorer.judge, tree, node, rivals, failing.take(), |line| !is_near(line, aim))?;
    }
    add_variations(&mut explorer, tree, &branches)?;
    add_defences(explorer.judge, tree, plies)
}

/// Adds the other defences to the main line that force only moves, each with its best branch.
fn add_variations(
    explorer: &mut Explorer<'_, '_, '_>,
    tree: &mut Tree,
    branches: &[Branch],
) -> Result<(), Interrupted> {
    let Some((best, others)) = branches.split_first() else { return Ok(()) };
    let (explored, mut shown) = (&explorer.tree, Vec::new());
    let trunk = explored.path(best.node);
    let is_mate = |branch: &Branch| explored[branch.node].position.is_checkmate();
    for branch in others {
        let path = explored.path(branch.node);
        let Some(ply) = path.iter().zip(&trunk).position(|(a, b)| a != b) else { continue };
        let (defence, fork) =
            (path[ply], branches.iter().find(|it| it.node == explored[path[ply]].parent));
        let gain = fork.map_or(0.0, |fork| branch.merit + branch.finish - fork.merit);
        // Defences that get the same answer are one variation.
        let answer = |line: &[NodeId]| line.get(ply + 1).and_then(|&it| explored[it].mv);
        let is_known = |&(other, mv)| {
            other == defence || explored[other].ply == ply + 1 && mv == answer(&path)
        };
        if gain < MERIT_PER_MOVE
            || shown.len() == BREADTH
            || shown.iter().any(is_known)
            || is_mate(branch) && answer(&path) == answer(&trunk)
        {
            continue;
        }
        shown.push((defence, answer(&path)));
        let answer =
            explorer.judge.best(&Choice::any(explored.game_at(defence)), MOVE_SHARE / GROWTH)?;
        let parent = tree.line(ROOT).nth(ply);
        let answer = answer.filter(|it| bears_out(tree, seen_from(it.score, ply + 1)));
        if let Some((parent, answer)) = parent.zip(answer) {
            let node = tree.add(parent, explored[defence].mv);
            tree[node].score = Some(seen_from(answer.score, 1));
            tree[node].children.clear();
            let plies = explored[explored.end(branch.node)].ply - explored[defence].ply;
            match answer.score.plies_to_mate() {
                // The explorer's short searches have missed the quickest mate.
                Some(quickest) if plies > quickest as usize => {
                    _ = tree.add_line(node, &answer, None)
                }
                _ => adopt(tree, node, explored, branch.node),
            }
        }
    }
    Ok(())
}

/// Makes the `explored` line to `last` the main one after `parent`, and goes on until the result is
/// plain. Of the line that it replaces, the defence stays.
fn adopt(tree: &mut Tree, mut parent: NodeId, explored: &Tree, last: NodeId) {
    let is_mate = explored.line(last).any(|node| explored[node].position.is_checkmate());
    let tail = explored.line(last).skip(1).take(if is_mate { usize::MAX } else { TAIL });
    for step in explored.path(last).into_iter().chain(tail).skip(tree[parent].ply) {
        let (old, node, ply) =
            (tree.next(parent), tree.add(parent, explored[step].mv), tree[parent].ply);
        tree.promote(node);
        if ply % 2 == 0 {
            tree[parent].children.truncate(1);
        } else if let Some((old, score)) = old.filter(|&old| old != node).zip(tree[ROOT].score) {
            tree[old].score = Some(seen_after(score, ply));
            tree.truncate(old, score.mate_in().map_or(SIDE_LINE, |_| usize::MAX));
        }
        parent = node;
    }
    tree[parent].children.clear();
}

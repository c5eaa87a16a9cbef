//! A mate problem as its solution is printed: set play, tries, the key and its variations apart.

use maud::{Markup, html};

use super::moves::{Moves, Scores, labels};
use crate::finding::Finding;
use crate::tree::{NodeId, ROOT, Tree};

pub(super) fn play(tree: &Tree, key: NodeId) -> Markup {
    let moves = Moves { tree, scores: Scores::None };
    let set_play = Vec::from_iter(tree.after_a_pass(ROOT));
    let cooks = Vec::from_iter(tree.marked(ROOT, Finding::Cook));
    let mut tries = tree.alternatives(key).to_vec();
    tries.retain(|it| tree[*it].mv.is_some() && !cooks.contains(it));
    let (threats, defences): (Vec<_>, Vec<_>) =
        tree[key].children.iter().partition(|&&it| tree[it].mv.is_none());
    let part = |heading, firsts: &[NodeId]| {
        html! { @if !firsts.is_empty() { h2 { (heading) } (rows(moves, firsts)) } }
    };
    html! {
        div.card.problem {
            (part("Set play", &set_play))
            (part("Tries", &tries))
            h2 { "Key" }
            div.key { (moves.button(key, key, true, "!")) (labels(tree, key)) (rows(moves, &threats)) }
            (part("Variations", &defences))
            (part("Second solutions", &cooks))
        }
    }
}

/// A row for the line from each move. Where a line forks, its branches are rows under it, the threat first.
fn rows(moves: Moves<'_>, firsts: &[NodeId]) -> Markup {
    let tree = moves.tree;
    let mut firsts = firsts.to_vec();
    firsts.sort_by_key(|&it| tree[it].mv.is_some());
    html! {
        @for first in firsts {
            @let fork = tree.line(first).find(|&it| tree[it].children.len() != 1).unwrap_or(first);
            div.row {
                @for id in tree.line(first).take_while(|&it| tree[it].ply <= tree[fork].ply) {
                    (moves.button(id, first, id == first, tree[id].glyph())) (labels(tree, id))
                }
                (rows(moves, &tree[fork].children))
            }
        }
    }
}

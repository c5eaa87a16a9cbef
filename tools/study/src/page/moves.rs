//! Moves as buttons. Each carries the board after it, so the script knows nothing of chess.

use std::iter::successors;

use itertools::Itertools;
use maud::{Markup, PreEscaped, html};
use trebuchet_movegen::notation::pgn;
use trebuchet_movegen::{Color, Position};
use trebuchet_search::Score;

use super::board::squares;
use crate::finding::Finding;
use crate::score::describe;
use crate::tree::{NodeId, ROOT, Tree, without_commands};

/// Whose scores the moves show.
#[derive(Clone, Copy)]
pub(super) enum Scores {
    /// Each move its own, from White's side, as in a game.
    OfEachMove,
    /// The last move of a line that of the first.
    OfLines,
    None,
}

/// Draws the moves of a tree. A move's step, by which the script knows it, is its node.
#[derive(Clone, Copy)]
pub(super) struct Moves<'t> {
    pub tree: &'t Tree,
    pub scores: Scores,
}

impl Moves<'_> {
    /// The main line, with each alternative set off after the move that it replaces.
    pub fn all(self) -> Markup {
        let (tree, closing) = (self.tree, &self.tree[ROOT].notes.closing);
        html! { @if let Some(first) = tree.next(ROOT) { div.trunk { (self.branch(first)) (note(closing)) } } }
    }

    /// The main line in one run. Its moves are copies of those of [`Self::all`].
    pub fn main_line(self) -> Markup {
        html! {
            div.trunk {
                @for id in self.tree.line(ROOT) {
                    @if let Some(name) = self.tree.name(id, self.tree[id].ply == 1) {
                        button.move type="button" data-goto=(id) { (name) } " "
                    }
                }
            }
        }
    }

    /// The line from `first`, with its alternatives.
    pub fn branch(self, first: NodeId) -> Markup {
        let (tree, mut markup, mut has_number) = (self.tree, String::new(), true);
        for id in successors(Some(first), |&id| self.next(id)) {
            let node = &tree[id];
            let is_ours =
                |id| tree[id].has(Finding::BetterLine) || tree[id].has(Finding::Punishment);
            let others =
                Vec::from_iter(tree.alternatives(id).iter().copied().filter(|&it| !is_ours(it)));
            let review = self.review(id);
            let piece = html! {
                (note(&node.notes.before))
                (self.button(id, first, has_number, node.glyph()))
                @if review.is_none() { (labels(tree, id)) }
                (note(&node.notes.after))
                @if let Some(review) = &review { (review) }
                @for &other in &others { div.branch { (self.branch(other)) } (note(&tree[other].notes.closing)) }
            };
            markup += &piece.into_string();
            has_number = node.mv.is_none() || !others.is_empty() || review.is_some();
        }
        PreEscaped(markup)
    }

    /// The move after `id` in its line. A game that ends with an error does not go on with its punishment.
    fn next(self, id: NodeId) -> Option<NodeId> {
        self.tree.next(id).filter(|&it| !self.tree[it].has(Finding::Punishment))
    }

    fn better(self, id: NodeId) -> Option<NodeId> {
        self.tree
            .alternatives(id)
            .iter()
            .copied()
            .find(|&it| self.tree[it].has(Finding::BetterLine))
    }

    /// What an error of a game is, what it allows, and what was better.
    fn review(self, id: NodeId) -> Option<Markup> {
        let (tree, better) = (self.tree, self.better(id)?);
        let punishment = tree.marked(id, Finding::Punishment).next();
        Some(html! {
            div.review.(severity(tree, id)?) {
                p { strong { (tree[id].labels().join(", ")) } " " (tree[id].remarks().join(" ")) }
                @for (label, first) in [("Punishment", punishment), ("Better", Some(better))] {
                    @if let Some(first) = first {
                        button.label type="button" data-goto=(first) { (label) }
                        div { (self.branch(first)) }
                    }
                }
            }
        })
    }

    /// A move of the line from `first`. Black's has a number only where a line starts or is resumed.
    pub fn button(self, id: NodeId, first: NodeId, has_number: bool, glyph: &str) -> Markup {
        let (tree, node) = (self.tree, &self.tree[id]);
        let position = tree.before(id);
        let is_white = position.side_to_move() == Color::White;
        // Null moves are no steps.
        let ancestors = successors(Some(node.parent), |&it| Some(tree[it].parent));
        let parent = ancestors.take(node.ply).find(|&it| tree[it].mv.is_some()).unwrap_or(ROOT);
        html! {
            @if let Some(mv) = node.mv {
                @let name = position.san_line(&[mv]);
                button.move.(severity(tree, id).unwrap_or_default()) type="button" aria-label={ (name) (glyph) }
                    data-step=(id) data-parent=(parent) data-next=[self.next_step(id)] data-better=[self.better(id)]
                    data-board=(squares(&node.position)) data-from=(mv.from().index()) data-to=(mv.landing_square().index()) {
                    @if has_number || is_white { (name) } @else { (position.san(mv)) }
                    (glyph)
                    @if let Some(score) = self.score(first, id) { span.score { " " (describe(score)) } }
                } " "
            } @else if !node.has(Finding::Threat) && !node.has(Finding::SetPlay) {
                span.move { (position.fullmove_number()) @if is_white { ".--" } @else { "...--" } (glyph) } " "
            }
            @for sign in node.notes.nags.iter().map(|&nag| pgn::sign(nag)).filter(|sign| sign != glyph) {
                span.sign { (sign) } " "
            }
        }
    }

    pub fn next_step(self, id: NodeId) -> Option<NodeId> {
        successors(self.next(id), |&it| self.next(it)).find(|&it| self.tree[it].mv.is_some())
    }

    fn score(self, first: NodeId, id: NodeId) -> Option<Score> {
        let score = match self.scores {
            Scores::OfEachMove => self.tree.score_for_white(id),
            Scores::OfLines => self.tree.score(first).filter(|_| self.tree[id].children.is_empty()),
            Scores::None => None,
        };
        score.filter(|_| self.tree[id].position.count_moves() > 0)
    }
}

/// The words for a move's findings.
pub(super) fn labels(tree: &Tree, id: NodeId) -> Markup {
    let findings = tree[id].findings.iter().filter(|&&it| it != Finding::BetterLine);
    let stalemate = tree[id].position.is_stalemate().then_some("stalemate");
    let words = findings.filter_map(|it| it.label()).chain(stalemate).join(", ");
    html! { @if !words.is_empty() { span.note.(severity(tree, id).unwrap_or_default()) { (words) } " " } }
}

/// A comment of the user's. Commands such as `[%clk 0:03:00]` are for programs.
fn note(comment: &str) -> Markup {
    let words = without_commands(comment);
    html! { @if !words.trim().is_empty() { span.note { (words.trim()) } " " } }
}

/// The class that colours a move, if it has a finding to be listed.
pub(super) fn severity(tree: &Tree, id: NodeId) -> Option<&'static str> {
    tree[id].findings.iter().find_map(|finding| match finding {
        Finding::Refuted | Finding::Cook | Finding::Blunder | Finding::MissedMate => Some("grave"),
        Finding::Dual | Finding::SuspectedCook | Finding::Mistake => Some("serious"),
        Finding::MinorDual
        | Finding::SuspectedDual
        | Finding::Doubtful
        | Finding::Inaccuracy
        | Finding::Try => Some("slight"),
        _ => None,
    })
}

/// The findings of a tree, each of which leads to its position.
pub(super) fn findings(tree: &Tree) -> Markup {
    let listed =
        tree.moves().filter_map(|id| Some((id, severity(tree, id)?, tree.name(id, true)?)));
    let label = |finding: &Finding| match finding {
        Finding::Try => Some("try"),
        Finding::Proved => Some("proved"),
        _ => finding.label(),
    };
    html! {
        div.findings {
            @for (id, class, name) in listed.sorted_by_key(|it| tree[it.0].ply) {
                button type="button" data-goto=(id) {
                    strong { (name) } " " span.(class) { (tree[id].findings.iter().filter_map(label).join(", ")) }
                }
            }
        }
    }
}

/// The buttons under the board. That of the start is also the step before the `first`.
pub(super) fn controls(start: &Position, first: Option<NodeId>) -> Markup {
    let icon =
        |path: &str| html! { svg viewBox="0 0 24 24" aria-hidden="true" { path d=(path) {} } };
    let button = |label, key, path| html! { button type="button" aria-label=(label) title=(label) data-key=(key) { (icon(path)) } };
    html! {
        div.controls {
            button type="button" aria-label="Start" title="Start" data-step=(ROOT) data-next=[first] data-board=(squares(start)) { (icon("M7 6v12M17 6l-6 6 6 6")) }
            (button("Back", "ArrowLeft", "M15 6l-6 6 6 6"))
            output { "Start" }
            (button("Forward", "ArrowRight", "M9 6l6 6-6 6"))
            (button("End", "End", "M17 6v12M7 6l6 6-6 6"))
            (button("Other move", "Other", "M7 4v16M7 8q0 7 11 7M15 11l4 4-4 4"))
            (button("Flip the board", "f", "M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4"))
        }
        p.hint.quiet { "← → for moves, ↑ ↓ for variations, F to flip" }
    }
}

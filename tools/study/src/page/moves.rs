//! Moves as buttons. Each carries the board after it, so the script knows nothing of chess.

use maud::{Markup, PreEscaped, html};
use trebuchet_movegen::{Color, Move, Position};
use trebuchet_search::Score;

use super::board::squares;
use crate::score::describe;
use crate::tree::{NodeId, ROOT, Tree};
use crate::variation::{Variation, steps};

/// The step of the diagram itself.
const START: usize = 0;

/// Numbers the moves of one section.
#[derive(Default)]
pub(super) struct Steps {
    count: usize,
    /// Whether each move shows its own score, from White's side, as in a game.
    pub scores_each_move: bool,
}

impl Steps {
    /// A line from the diagram.
    pub fn line(&mut self, line: &Variation) -> Markup {
        let first = self.count;
        html! {
            @for (position, mv) in steps(line.start, &line.moves) {
                @let is_first = self.count == first;
                (self.button(if is_first { START } else { self.count }, &position, mv, is_first, ""))
            }
        }
    }

    /// The main line, with each alternative set off after the move that it replaces.
    pub fn tree(&mut self, tree: &Tree) -> Markup {
        html! { @if let Some(first) = tree.next(ROOT) { div.trunk { (self.branch(tree, first, START)) } } }
    }

    fn branch(&mut self, tree: &Tree, first: NodeId, mut parent: usize) -> Markup {
        let (mut markup, mut has_number) = (String::new(), true);
        for id in tree.line(first) {
            let (node, before) = (&tree[id], parent);
            let button = node.mv.map(|mv| {
                self.button(before, &tree[node.parent].position, mv, has_number, node.glyph())
            });
            parent = if button.is_some() { self.count } else { before };
            let piece = html! {
                @if !node.notes.before.is_empty() { span.note { (node.notes.before) } " " }
                @if let Some(button) = button { (button) }
                @for label in node.findings.iter().filter_map(|it| it.label()) { span.note { (label) } " " }
                @if !node.notes.after.is_empty() { span.note { (node.notes.after) } " " }
                @if let Some(score) = self.score(tree, first, id) {
                    span.score { (describe(score)) } " "
                }
                @for &other in tree.alternatives(id) { div.branch { (self.branch(tree, other, before)) } }
            };
            markup += &piece.into_string();
            has_number = node.mv.is_none() || !tree.alternatives(id).is_empty();
        }
        PreEscaped(markup)
    }

    /// The score to show after a move of the line from `first`.
    fn score(&self, tree: &Tree, first: NodeId, node: NodeId) -> Option<Score> {
        if self.scores_each_move {
            return tree.score_for_white(node).filter(|_| !tree[node].position.is_checkmate());
        }
        tree.score(first).filter(|_| tree[node].children.is_empty())
    }

    /// Black's move has a number only where a line starts or is resumed.
    fn button(
        &mut self,
        parent: usize,
        position: &Position,
        mv: Move,
        has_number: bool,
        glyph: &str,
    ) -> Markup {
        self.count += 1;
        let (name, to) = (position.san_line(&[mv]), mv.landing_square());
        html! {
            button.move type="button" aria-label=(name) data-step=(self.count) data-parent=(parent)
                data-board=(squares(&position.play(mv))) data-from=(mv.from().index()) data-to=(to.index()) {
                @if has_number || position.side_to_move() == Color::White { (name) } @else { (position.san(mv)) }
                (glyph)
            }
            " "
        }
    }
}

/// The buttons under the board.
pub(super) fn controls(start: &Position) -> Markup {
    let icon =
        |path: &str| html! { svg viewBox="0 0 24 24" aria-hidden="true" { path d=(path) {} } };
    html! {
        div.controls {
            button type="button" aria-label="Start" data-step=(START) data-board=(squares(start)) { (icon("M7 6v12M17 6l-6 6 6 6")) }
            button type="button" aria-label="Back" data-key="ArrowLeft" { (icon("M15 6l-6 6 6 6")) }
            output { "Start" }
            button type="button" aria-label="Forward" data-key="ArrowRight" { (icon("M9 6l6 6-6 6")) }
            button type="button" aria-label="End" data-key="End" { (icon("M17 6v12M7 6l6 6-6 6")) }
        }
        p.hint.quiet { "← → for moves, ↑ ↓ for variations" }
    }
}

//! Moves as buttons. Each carries the board after it, so the script knows nothing of chess.

use maud::{Markup, PreEscaped, html};
use trebuchet_movegen::notation::pgn;
use trebuchet_movegen::{Color, Move, Position};
use trebuchet_search::Score;

use super::board::squares;
use crate::finding::Finding;
use crate::score::describe;
use crate::tree::{NodeId, ROOT, Tree, without_command};
use crate::variation::{Variation, steps};

/// Numbers the moves of one section. A move of the tree has the number of its node.
#[derive(Default)]
pub(super) struct Steps {
    /// The highest number so far.
    count: usize,
    /// Whether each move shows its own score, from White's side, as in a game.
    scores_each_move: bool,
    /// A button for each finding on the moves so far, with its ply.
    findings: Vec<(usize, Markup)>,
}

impl Steps {
    pub fn scoring_each_move() -> Self {
        Self { scores_each_move: true, ..Self::default() }
    }

    /// A line from the diagram.
    pub fn line(&mut self, line: &Variation) -> Markup {
        let first = self.count + 1;
        self.count += line.moves.len();
        html! {
            @for (step, (position, mv)) in (first..).zip(steps(line.start, &line.moves)) {
                (button(step, if step == first { ROOT } else { step - 1 }, &position, mv, step == first, ""))
            }
        }
    }

    /// The main line, with each alternative set off after the move that it replaces. It must come
    /// before any other line.
    pub fn tree(&mut self, tree: &Tree) -> Markup {
        self.count = tree.moves().count();
        html! { @if let Some(first) = tree.next(ROOT) { div.trunk { (self.branch(tree, first, ROOT)) (note(&tree[ROOT].notes.closing)) } } }
    }

    /// The findings of the tree, each of which leads to its position.
    pub fn findings(&mut self) -> Markup {
        self.findings.sort_by_key(|&(ply, _)| ply);
        html! { @if !self.findings.is_empty() { div.findings { @for (_, button) in &self.findings { (button) } } } }
    }

    fn branch(&mut self, tree: &Tree, first: NodeId, mut parent: usize) -> Markup {
        let (mut markup, mut has_number) = (String::new(), true);
        for id in tree.line(first) {
            let (node, before) = (&tree[id], parent);
            parent = if node.mv.is_some() { id } else { before };
            self.findings.extend(finding(tree, id).map(|button| (node.ply, button)));
            let position = &tree[node.parent].position;
            let glyph = node.glyph();
            let signs =
                node.notes.nags.iter().map(|&nag| pgn::sign(nag)).filter(|sign| sign != glyph);
            let piece = html! {
                (note(&node.notes.before))
                @if let Some(mv) = node.mv {
                    (button(id, before, position, mv, has_number, glyph))
                } @else if !node.has(Finding::Threat) && !node.has(Finding::SetPlay) {
                    span.move {
                        (position.fullmove_number())
                        @if position.side_to_move() == Color::White { ".--" } @else { "...--" } (glyph)
                    } " "
                }
                @for sign in signs { span.sign { (sign) } " " }
                @if let Some(score) = self.score(tree, first, id) { span.score { (describe(score)) } " " }
                @for &finding in &node.findings {
                    @if let Some(label) = finding.label() { span.note.(severity(finding).unwrap_or_default()) { (label) } " " }
                }
                (note(&node.notes.after))
                @for &other in tree.alternatives(id) { div.branch { (self.branch(tree, other, before)) } (note(&tree[other].notes.closing)) }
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
}

/// A comment of the user's. Commands such as `[%clk 0:03:00]` are for programs.
fn note(comment: &str) -> Markup {
    let words = without_command(comment, "[%");
    html! { @if !words.trim().is_empty() { span.note { (words.trim()) } " " } }
}

/// The main line in one run. Its moves lead to those of the tree.
pub(super) fn main_line(tree: &Tree) -> Markup {
    html! {
        div.trunk {
            @for id in tree.line(ROOT) {
                @if let Some(name) = tree.name(id, tree[id].ply == 1) {
                    button.move type="button" data-goto=(id) { (name) } " "
                }
            }
        }
    }
}

/// The class that colours a finding, if it is one to be listed.
pub(super) fn severity(finding: Finding) -> Option<&'static str> {
    Some(match finding {
        Finding::Refuted | Finding::Cook | Finding::Blunder | Finding::MissedMate => "grave",
        Finding::Dual | Finding::SuspectedCook | Finding::Mistake => "serious",
        Finding::MinorDual
        | Finding::SuspectedDual
        | Finding::Doubtful
        | Finding::Inaccuracy
        | Finding::Try => "slight",
        _ => return None,
    })
}

fn finding(tree: &Tree, id: NodeId) -> Option<Markup> {
    let node = &tree[id];
    let class = node.findings.iter().find_map(|&finding| severity(finding))?;
    let labels = node.findings.iter().filter_map(|finding| match finding {
        Finding::Try => Some("try"),
        Finding::Proved => Some("proved"),
        _ => finding.label(),
    });
    let name = tree.name(id, true)?;
    Some(html! {
        button type="button" data-goto=(id) {
            strong { (name) } " " span.(class) { (Vec::from_iter(labels).join(", ")) }
        }
    })
}

/// Black's move has a number only where a line starts or is resumed.
fn button(
    step: usize,
    parent: usize,
    position: &Position,
    mv: Move,
    has_number: bool,
    glyph: &str,
) -> Markup {
    let (name, to) = (position.san_line(&[mv]), mv.landing_square());
    html! {
        button.move type="button" aria-label=(name) data-step=(step) data-parent=(parent)
            data-board=(squares(&position.play(mv))) data-from=(mv.from().index()) data-to=(to.index()) {
            @if has_number || position.side_to_move() == Color::White { (name) } @else { (position.san(mv)) }
            (glyph)
        }
        " "
    }
}

/// The buttons under the board.
pub(super) fn controls(start: &Position) -> Markup {
    let icon =
        |path: &str| html! { svg viewBox="0 0 24 24" aria-hidden="true" { path d=(path) {} } };
    html! {
        div.controls {
            button type="button" aria-label="Start" data-step=(ROOT) data-board=(squares(start)) { (icon("M7 6v12M17 6l-6 6 6 6")) }
            button type="button" aria-label="Back" data-key="ArrowLeft" { (icon("M15 6l-6 6 6 6")) }
            output { "Start" }
            button type="button" aria-label="Forward" data-key="ArrowRight" { (icon("M9 6l6 6-6 6")) }
            button type="button" aria-label="End" data-key="End" { (icon("M17 6v12M7 6l6 6-6 6")) }
            button type="button" aria-label="Flip the board" data-key="f" { (icon("M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4")) }
        }
        p.hint.quiet { "← → for moves, ↑ ↓ for variations, F to flip" }
    }
}

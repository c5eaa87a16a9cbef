//! What every report can be rendered as.

use std::fmt::Display;

use serde::Serialize;
use trebuchet_movegen::notation::pgn;

use crate::finding::Finding;
use crate::page::Section;
use crate::tree::{NodeId, Notes, ROOT, Tree};
use crate::{Analysis, AnalysisRoot, Annotation, Solution, Verification};

/// A report on one position or game. `Display` writes it for people and `Serialize` for programs.
pub trait Report: Display + Serialize {
    /// Its part of a [`Page`](crate::Page).
    fn section(&self) -> Section;

    /// Its tree of moves, under the tags of the record that it is about.
    fn pgn(&self) -> pgn::Game;

    /// The word under which it is counted among others, if there is one.
    fn status(&self) -> Option<&'static str> {
        None
    }
}

impl Report for Solution {
    fn section(&self) -> Section {
        self.into()
    }

    fn pgn(&self) -> pgn::Game {
        game(&self.root, &self.tree, &format!("{}. {}", self.headline(), self.verdict.basis))
    }
}

impl Report for Analysis {
    fn section(&self) -> Section {
        self.into()
    }

    fn pgn(&self) -> pgn::Game {
        let mut tree = Tree::new(self.root.game.clone());
        for line in self.tables.iter().flat_map(|table| &table.moves).map(|row| &row.line) {
            let first = tree.add(ROOT, line.moves.first().copied());
            tree[first].score = tree[first].score.or(line.score);
            line.moves.iter().skip(1).fold(first, |node, &mv| tree.add(node, Some(mv)));
        }
        game(&self.root, &tree, "")
    }
}

impl Report for Verification {
    fn section(&self) -> Section {
        self.into()
    }

    fn pgn(&self) -> pgn::Game {
        game(&self.root, &self.tree, &self.headline())
    }

    fn status(&self) -> Option<&'static str> {
        Some(self.status())
    }
}

impl Report for Annotation {
    fn section(&self) -> Section {
        self.into()
    }

    fn pgn(&self) -> pgn::Game {
        game(&self.root, &self.tree, "")
    }
}

fn game(root: &AnalysisRoot, tree: &Tree, summary: &str) -> pgn::Game {
    let mut game = root.record.clone();
    (game.start, game.chess960) = (*root.position(), root.chess960);
    if let Some(title) = root.title.as_ref().filter(|_| game.tags.is_empty()) {
        game.set_tag("Event", title);
    }
    game.set_tag("AnalysedBy", "Trebuchet");
    game.main_line = tree.next(ROOT).map(|first| variation(tree, first)).unwrap_or_default();
    let comments = [&tree[ROOT].notes.after, summary, &game.main_line.comment];
    game.main_line.comment = join(comments);
    game
}

fn variation(tree: &Tree, first: NodeId) -> pgn::Variation {
    let mut line = pgn::Variation::default();
    line.comment.clone_from(&tree[first].notes.before);
    for id in tree.line(first) {
        let mut ply = pgn::Ply::default();
        (ply.mv, ply.nags, ply.comment) = (tree[id].mv, tree[id].nags(), comment(tree, id));
        ply.variations =
            tree.alternatives(id).iter().map(|&other| variation(tree, other)).collect();
        line.plies.push(ply);
    }
    line
}

/// The score from White's side, which replaces any older one, the user's text, and the findings.
fn comment(tree: &Tree, id: NodeId) -> String {
    let (node, mut text) = (&tree[id], tree[id].notes.after.clone());
    if let Some(score) = tree.score_for_white(id).filter(|_| !node.position.is_checkmate()) {
        let pawns = || format!("{:.2}", f64::from(score.centipawns()) / 100.0);
        let value = score.mate_in().map_or_else(pawns, |moves| format!("#{moves}"));
        text = format!("[%eval {value}] {}", node.notes.text_without("[%eval "));
    }
    let is_overruled = |finding: Finding| finding.nag().is_some() && node.notes.judges_the_move();
    let labels = node.findings.iter().filter_map(|&it| label(it, is_overruled(it)));
    let labels: Vec<_> = labels.collect();
    join([&text].into_iter().chain(&labels).map(String::as_str))
}

/// A finding in a comment. Beside a glyph of the user's it says whose it is.
fn label(finding: Finding, is_overruled: bool) -> Option<String> {
    Some(format!("({}{})", if is_overruled { "engine: " } else { "" }, finding.label()?))
}

/// Takes a finding that an earlier run wrote out of a move's notes, with the glyph that it added.
pub(crate) fn retract(notes: &mut Notes, finding: Finding) {
    for is_overruled in [false, true] {
        if let Some(label) = label(finding, is_overruled).filter(|it| notes.after.contains(it)) {
            notes.after = notes.after.replace(&label, "");
            notes.nags.retain(|&nag| is_overruled || Some(nag) != finding.nag());
        }
    }
}

/// Leaves out what is already said, so that a file can be annotated again.
fn join<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    parts.into_iter().fold(String::new(), |text, part| {
        let part = part.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.contains(&part) { text } else { format!("{text} {part}").trim().into() }
    })
}

//! What every report can be rendered as.

use std::fmt::Display;

use serde::Serialize;

use crate::export::game;
use crate::finding::Finding;
use crate::page::Section;
use crate::tree::{ROOT, Tree};
use crate::{Analysis, Annotation, Player, Solution, Verification};

/// A report on one position or game. `Display` writes it for people and `Serialize` for programs.
pub trait Report: Display + Serialize {
    /// Whether its text is an entry in a list, which needs no rule to set it apart.
    const IS_BRIEF: bool = false;

    /// Its part of a [`Page`](crate::Page).
    fn section(&self) -> Section;

    /// The text of the record that it is about, with its scores, findings and lines added.
    fn pgn(&self) -> String;

    /// The word under which it is counted among others, if there is one.
    fn status(&self) -> Option<&'static str> {
        None
    }

    /// The name of a problem that is not sound, since a long collection's reports would hide it.
    fn faulty_problem(&self) -> Option<&str> {
        None
    }

    /// The figures that go into the [`Totals`](crate::Totals) of a file of games.
    fn players(&self) -> &[Player] {
        &[]
    }
}

impl Report for Solution {
    fn section(&self) -> Section {
        self.into()
    }

    fn pgn(&self) -> String {
        let gap = self.gap().and_then(Finding::remark).unwrap_or_default();
        let status = self.status().map(|it| format!(" Status: {it}.")).unwrap_or_default();
        let verdict = format!("{}. {}{status} {gap}", self.headline(), self.verdict.basis);
        game(&self.root, &self.tree, verdict.trim_end())
    }

    fn status(&self) -> Option<&'static str> {
        self.status()
    }

    fn faulty_problem(&self) -> Option<&str> {
        self.root.title.as_deref().filter(|_| self.status().is_some_and(|it| it != "sound"))
    }
}

impl Report for Analysis {
    fn section(&self) -> Section {
        self.into()
    }

    fn pgn(&self) -> String {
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
    const IS_BRIEF: bool = true;

    fn section(&self) -> Section {
        self.into()
    }

    fn pgn(&self) -> String {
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

    fn pgn(&self) -> String {
        game(&self.root, &self.tree, "")
    }

    fn players(&self) -> &[Player] {
        &self.players
    }
}

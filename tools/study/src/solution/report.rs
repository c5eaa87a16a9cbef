//! A solution as text and as JSON.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Solution;
use super::verdict::Basis;
use crate::draw::DrawReason;
use crate::finding::Finding;
use crate::knowledge::Knowledge;
use crate::score::{ResultClass, describe};
use crate::table::MoveTable;
use crate::tree::{NodeId, ROOT};
use crate::variation::{Variation, wrap};
use crate::{AnalysisRoot, Effort};

impl Solution {
    pub(crate) fn headline(&self) -> String {
        self.verdict.headline(self.root.position(), self.asked.unwrap_or_default())
    }

    /// The key and what it cost, each under a label.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let Some(main_line) = self.main_line() else { return Vec::new() };
        let key = format!("{} ({})", main_line.first_move(), describe(self.verdict.score));
        let facts = [
            (if self.is_solved() { "Key" } else { "Best move" }, Some(key)),
            ("Held from", self.held_from.map(|effort| effort.to_string())),
            ("Searched to", Some(format!("{} by {}", self.effort, self.table.search))),
            ("Second solution", self.soundness().filter(|_| self.is_solved())),
        ];
        facts.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
    }

    pub(crate) fn name_of_the_main_line(&self) -> &'static str {
        match self.tree.next(ROOT) {
            _ if self.is_solved() => "Solution",
            Some(key) if self.tree[key].has(Finding::OnlyMove) => "Main line",
            _ => "Best play",
        }
    }

    pub(crate) fn remarks(&self) -> Vec<String> {
        let (tree, mut remarks) = (&self.tree, Vec::new());
        remarks.extend(tree[ROOT].findings.iter().filter_map(|finding| finding.remark()));
        match (self.verdict.score.mate_in(), self.asked) {
            (Some(moves @ 2..), None) => {
                remarks
                    .push(format!("`--mate {moves}` looks for a shorter mate and for every key."));
            }
            (Some(moves @ 1..), Some(asked)) if moves.unsigned_abs() < asked => {
                remarks.push(format!(
                    "The mate is shorter than the {asked} moves that were asked for."
                ));
            }
            _ => {}
        }
        if let Some(key) = tree.next(ROOT) {
            let threats = self.lines(self.after_a_pass(key));
            let threats: Vec<_> =
                threats.iter().map(|line| line.start.san_line(&line.moves)).collect();
            if !threats.is_empty() {
                remarks.push(format!("The key threatens {}.", threats.join(" and ")));
            } else if tree[key].has(Finding::Zugzwang) {
                remarks.push("The key threatens no mate in time: it is zugzwang.".into());
            }
        }
        [remarks, self.callers_remarks.clone()].concat()
    }

    fn is_solved(&self) -> bool {
        self.verdict.result >= ResultClass::Draw
    }

    /// Whether no second solution can exist beyond those listed.
    fn has_all_keys(&self) -> bool {
        let is_mate = self.verdict.score.is_win() && self.is_solved();
        is_mate && self.asked.is_some_and(|asked| self.verdict.proof.attack >= asked)
    }

    /// What is known of second solutions, beyond their list.
    fn soundness(&self) -> Option<String> {
        let cooks = self.marked(ROOT, Finding::Cook).count();
        if let Some(asked) = self.asked {
            return Some(match (self.has_all_keys(), cooks) {
                (false, _) => {
                    format!("not ruled out beyond mates in {}", self.verdict.proof.attack)
                }
                (true, 0) => format!("none: no other move mates in {asked}"),
                (true, _) => format!("{} keys in all mate within {asked}", cooks + 1),
            });
        }
        let others = self.tree[ROOT].children.iter().filter_map(|&node| {
            let label = self.tree[node].findings.iter().find_map(|it| it.label())?;
            Some(format!("{} ({label})", self.tree.name(node, true)?))
        });
        let others = Vec::from_iter(others).join(", ");
        let is_searched = self.tree[ROOT].has(Finding::OtherMovesSearched);
        is_searched.then(|| if others.is_empty() { "none found".into() } else { others })
    }

    fn marked(&self, parent: NodeId, finding: Finding) -> impl Iterator<Item = NodeId> {
        self.tree[parent].children.iter().copied().filter(move |&node| self.tree[node].has(finding))
    }

    fn lines(&self, firsts: impl IntoIterator<Item = NodeId>) -> Vec<Variation> {
        firsts.into_iter().map(|node| self.tree.variation(node, self.root.chess960)).collect()
    }

    fn main_line(&self) -> Option<Variation> {
        self.lines(self.tree.next(ROOT)).pop()
    }

    /// The threats after the key, or the set play at the root.
    fn after_a_pass(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let passes =
            self.tree[node].children.iter().filter(|&&child| self.tree[child].mv.is_none());
        passes.flat_map(|&pass| &self.tree[pass].children).copied()
    }

    fn tries(&self) -> impl Iterator<Item = NodeId> {
        self.tree.line(ROOT).flat_map(|node| self.marked(node, Finding::Try))
    }

    fn defences(&self) -> impl Iterator<Item = NodeId> {
        let replies = self.tree.line(ROOT).skip(2).step_by(2);
        replies
            .flat_map(|reply| self.tree.alternatives(reply))
            .copied()
            .filter(|&node| self.tree[node].score.is_some())
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}{}\n", self.root, self.root.view())?;
        writeln!(f, "{}. {}\n", self.headline(), self.verdict.basis)?;
        for (label, text) in self.facts() {
            writeln!(f, "{label:<17}{text}")?;
        }
        for (heading, lines) in [
            (self.name_of_the_main_line(), Vec::from_iter(self.tree.next(ROOT))),
            ("Set play", self.after_a_pass(ROOT).collect()),
            ("Tries", self.tries().collect()),
            ("Defences", self.defences().collect()),
            ("Second solutions", self.marked(ROOT, Finding::Cook).collect()),
        ] {
            if !lines.is_empty() {
                writeln!(f, "\n{heading}")?;
            }
            lines
                .iter()
                .try_for_each(|&line| writeln!(f, "{}", wrap("  ", &self.tree.text(line))))?;
        }
        if self.table.moves.len() > 1 {
            writeln!(f, "\n{}", self.table.text_lines().join("\n"))?;
        }
        self.remarks().iter().try_for_each(|remark| writeln!(f, "\n{}", wrap("", remark)))
    }
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    root: &'a AnalysisRoot,
    verdict: String,
    basis: String,
    result: ResultClass,
    cp: Option<i32>,
    mate_in: Option<i32>,
    proved: bool,
    bounds: Knowledge,
    shortest: bool,
    fortress: bool,
    draw: Option<DrawReason>,
    fifty_move_rule: bool,
    key: Option<String>,
    held_from: Option<Effort>,
    effort: Effort,
    main_line: Option<Variation>,
    /// The plies of the main line that are only moves, from 0.
    only_moves: Vec<usize>,
    set_play: Vec<Variation>,
    threats: Vec<Variation>,
    /// In a problem, every real defence, the main one included.
    variations: Vec<Variation>,
    tries: Vec<Variation>,
    defences: Vec<Variation>,
    second_solutions: Vec<Variation>,
    suspected_solutions: Vec<Variation>,
    all_keys_listed: bool,
    remarks: Vec<String>,
    table: &'a MoveTable,
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (verdict, main_line, findings) =
            (&self.verdict, self.main_line(), &self.tree[ROOT].findings);
        let key = main_line.as_ref().filter(|_| verdict.result != ResultClass::NoMate);
        let only_moves =
            self.tree.line(ROOT).filter(|&node| self.tree[node].has(Finding::OnlyMove));
        let replies = self.tree.next(ROOT).into_iter().flat_map(|key| &self.tree[key].children);
        let fields = Json {
            root: &self.root,
            verdict: self.headline(),
            basis: verdict.basis.to_string(),
            result: verdict.result,
            cp: verdict.score.mate_in().is_none().then_some(verdict.score.centipawns()),
            mate_in: verdict.score.mate_in(),
            proved: verdict.is_proved(),
            bounds: verdict.known,
            shortest: verdict.basis == Basis::ShortestMate,
            all_keys_listed: self.has_all_keys(),
            fortress: verdict.draw().is_some_and(DrawReason::is_fortress),
            draw: verdict.draw(),
            fifty_move_rule: findings.iter().any(|it| matches!(it, Finding::FiftyMoveRule(..))),
            key: key.and_then(|line| Some(line.start.san(*line.moves.first()?))),
            held_from: self.held_from,
            effort: self.effort,
            main_line,
            only_moves: only_moves.map(|node| self.tree[node].ply - 1).collect(),
            set_play: self.lines(self.after_a_pass(ROOT)),
            threats: self
                .lines(self.tree.next(ROOT).into_iter().flat_map(|key| self.after_a_pass(key))),
            variations: self.lines(
                replies
                    .copied()
                    .filter(|&node| self.asked.is_some() && self.tree[node].score.is_some()),
            ),
            tries: self.lines(self.tries()),
            defences: self.lines(self.defences()),
            second_solutions: self.lines(self.marked(ROOT, Finding::Cook)),
            suspected_solutions: self.lines(self.marked(ROOT, Finding::SuspectedCook)),
            remarks: self.remarks(),
            table: &self.table,
        };
        fields.serialize(serializer)
    }
}

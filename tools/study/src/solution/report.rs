//! A solution as text and as JSON.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::Solution;
use super::play::{Attack, outline};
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
            ("Author's key", self.refuted_key().map(|key| self.failure(key))),
            ("Status", self.status().map(String::from)),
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
        let tree = &self.tree;
        let mut remarks = Vec::from_iter(tree[ROOT].remarks());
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
            let threats = tree.after_a_pass(key).filter_map(|it| tree.name(it, true)).join(", ");
            if !threats.is_empty() {
                remarks.push(format!("The key threatens {threats}."));
            } else if tree[key].has(Finding::Zugzwang) {
                remarks
                    .push("The key threatens no mate as quick as its own: it is zugzwang.".into());
            }
        }
        [remarks, self.callers_remarks.clone()].concat()
    }

    /// A problem is cooked by any solution but the author's: a second key, or a shorter mate.
    pub(crate) fn status(&self) -> Option<&'static str> {
        let is_short = self.verdict.score.mate_in() != Some(self.asked?.cast_signed());
        Some(match self.keys().len() {
            0 => "unsolved",
            keys if keys > 1 || is_short || self.refuted_key().is_some() => "cooked",
            _ if self.has_all_keys() => "sound",
            _ => "unclear",
        })
    }

    /// Why a problem's tree is not whole.
    pub(crate) fn gap(&self) -> Option<Finding> {
        let mut findings = self.tree[ROOT].findings.iter().copied();
        findings.find(|it| matches!(it, Finding::Cut(_) | Finding::Unfinished))
    }

    /// Of a problem.
    fn keys(&self) -> Vec<NodeId> {
        let is_key = |_: &NodeId| self.asked.is_some() && self.verdict.result == ResultClass::Win;
        let cooks = self.tree.marked(ROOT, Finding::Cook);
        self.tree.next(ROOT).into_iter().chain(cooks).filter(is_key).collect()
    }

    fn play(&self) -> Vec<Attack> {
        self.keys()
            .into_iter()
            .map(|key| Attack::new(&self.tree, key, self.root.chess960))
            .collect()
    }

    fn refuted_key(&self) -> Option<NodeId> {
        self.tree.marked(ROOT, Finding::Refuted).next()
    }

    /// A first move of a problem with all that refutes it.
    fn failure(&self, node: NodeId) -> String {
        let replies = self.tree[node].children.iter().filter_map(|&it| self.tree.name(it, false));
        let replies = Some(replies.format(" or ").to_string()).filter(|it| !it.is_empty());
        let name = self.tree.name(node, true).unwrap_or_default();
        format!("{name} {}", replies.as_deref().unwrap_or("stalemate"))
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
        let cooks = self.tree.marked(ROOT, Finding::Cook).count();
        if let Some(asked) = self.asked {
            return Some(match (self.has_all_keys(), cooks) {
                (false, _) => {
                    format!("not ruled out beyond mates in {}", self.verdict.proof.attack)
                }
                (true, 0) => format!("none: no other move mates in {asked}"),
                (true, _) => format!("found: {} keys mate within {asked}", cooks + 1),
            });
        }
        let others = self.tree[ROOT].children.iter().filter_map(|&node| {
            let label = self.tree[node].labels().next()?;
            Some(format!("{} ({label})", self.tree.name(node, true)?))
        });
        let others = Vec::from_iter(others).join(", ");
        let is_searched = self.tree[ROOT].has(Finding::OtherMovesSearched);
        is_searched.then(|| if others.is_empty() { "none found".into() } else { others })
    }

    fn lines(&self, firsts: impl IntoIterator<Item = NodeId>) -> Vec<Variation> {
        firsts.into_iter().map(|first| self.tree.variation(first, self.root.chess960)).collect()
    }

    fn main_line(&self) -> Option<Variation> {
        self.lines(self.tree.next(ROOT)).pop()
    }

    fn tries(&self) -> impl Iterator<Item = NodeId> {
        self.tree.line(ROOT).flat_map(|node| self.tree.marked(node, Finding::Try))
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
        let (tree, play) = (&self.tree, self.play());
        let list = |nodes: Vec<NodeId>| {
            let is_failure =
                |node| tree.next(node).is_some_and(|it| tree[it].has(Finding::Refutation));
            let text = |node| if is_failure(node) { self.failure(node) } else { tree.text(node) };
            nodes.into_iter().map(|node| wrap("  ", &text(node))).join("\n")
        };
        // A mate that was not followed into its variations is told as a study is.
        let [solution, defences, cooks] = match play.split_at_checked(1) {
            Some((key, cooks))
                if tree.next(ROOT).is_some_and(|it| !tree[it].has(Finding::OneLine)) =>
            {
                [outline(tree, key), String::new(), outline(tree, cooks)]
            }
            _ => [
                list(Vec::from_iter(tree.next(ROOT))),
                list(self.defences().collect()),
                list(tree.marked(ROOT, Finding::Cook).collect()),
            ],
        };
        for (heading, text) in [
            (self.name_of_the_main_line(), solution),
            ("Set play", list(tree.after_a_pass(ROOT).collect())),
            ("Tries", list(self.tries().collect())),
            ("Defences", defences),
            ("Second solutions", cooks),
        ] {
            if !text.is_empty() {
                writeln!(f, "\n{heading}\n{text}")?;
            }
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
    status: Option<&'static str>,
    stipulation: Option<String>,
    tree: Vec<Attack>,
    tree_complete: bool,
    refuted_key: Option<Variation>,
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
        let (tree, verdict, main_line) = (&self.tree, &self.verdict, self.main_line());
        let key = main_line.as_ref().filter(|_| verdict.result != ResultClass::NoMate);
        let only_moves = tree.line(ROOT).filter(|&node| tree[node].has(Finding::OnlyMove));
        let threats = tree.next(ROOT).into_iter().flat_map(|key| tree.after_a_pass(key));
        let replies = tree.next(ROOT).into_iter().flat_map(|key| &tree[key].children).copied();
        let variations = replies.filter(|&it| self.asked.is_some() && tree[it].score.is_some());
        let is_the_rule = |finding: &Finding| matches!(finding, Finding::FiftyMoveRule(..));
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
            fifty_move_rule: tree[ROOT].findings.iter().any(is_the_rule),
            key: key.and_then(|line| Some(line.start.san(*line.moves.first()?))),
            held_from: self.held_from,
            effort: self.effort,
            main_line,
            only_moves: only_moves.map(|node| tree[node].ply - 1).collect(),
            status: self.status(),
            stipulation: self.asked.map(|moves| format!("#{moves}")),
            tree: self.play(),
            tree_complete: self.has_all_keys() && self.gap().is_none(),
            refuted_key: self.lines(self.refuted_key()).pop(),
            set_play: self.lines(tree.after_a_pass(ROOT)),
            threats: self.lines(threats),
            variations: self.lines(variations),
            tries: self.lines(self.tries()),
            defences: self.lines(self.defences()),
            second_solutions: self.lines(tree.marked(ROOT, Finding::Cook)),
            suspected_solutions: self.lines(tree.marked(ROOT, Finding::SuspectedCook)),
            remarks: self.remarks(),
            table: &self.table,
        };
        fields.serialize(serializer)
    }
}

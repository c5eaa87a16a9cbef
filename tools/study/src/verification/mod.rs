//! Checking a study against its composer's solution.

mod checker;

use std::fmt;

use serde::{Serialize, Serializer};
use trebuchet_movegen::Color;

use crate::finding::Finding;
use crate::score::describe;
use crate::tree::{NodeId, ROOT, Tree};
use crate::variation::{Variation, wrap};
use crate::{AnalysisRoot, Session, SolveOptions};
use checker::Verifier;

/// What a study asks of its solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stipulation {
    /// To win.
    Win,
    /// To draw.
    Draw,
}

/// A composer's solution, with the flaws that were found in it.
#[derive(Clone, Debug)]
pub struct Verification {
    pub(crate) root: AnalysisRoot,
    pub(crate) tree: Tree,
    task: Task,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Task {
    #[serde(skip)]
    solver: Color,
    stipulation: Stipulation,
    stipulation_from: &'static str,
}

/// The findings that are listed, under their names in JSON.
const KINDS: [(Finding, &str); 5] = [
    (Finding::Refuted, "refuted"),
    (Finding::Cook, "cook"),
    (Finding::Dual, "dual"),
    (Finding::MinorDual, "minor_dual"),
    (Finding::Doubtful, "doubt"),
];

#[derive(Serialize)]
struct Entry {
    kind: &'static str,
    fen: String,
    #[serde(rename = "move")]
    uci: String,
    line: Variation,
    proved: bool,
    #[serde(skip)]
    finding: Finding,
}

impl Verification {
    /// Checks the moves of the root's record, or returns `None` if it has none. The limits of
    /// `options` apply to each search.
    pub fn new(
        session: &mut Session<'_>,
        mut root: AnalysisRoot,
        stipulation: Option<Stipulation>,
        options: &SolveOptions,
    ) -> Option<Self> {
        let is_castling_assumed = root.assume_castling();
        let mut tree = root.tree();
        let given = tree.moves().count();
        tree.next(ROOT)?;
        tree[ROOT].findings.extend(is_castling_assumed.then_some(Finding::CastlingAssumed));
        session.begin_proof();
        let (task, mut tree) =
            Verifier::verify(session, options, tree, root.record.result, stipulation);
        for node in tree.moves().skip(given) {
            let is_first = tree[node].parent <= given;
            tree[node].findings.extend(is_first.then_some(Finding::EngineLine));
        }
        tree[ROOT].findings.extend(session.is_interrupted().then_some(Finding::Interrupted));
        Some(Self { root, tree, task })
    }

    pub(crate) fn status(&self) -> &'static str {
        let has = |finding| self.tree.moves().any(|node| self.tree[node].has(finding));
        if has(Finding::Refuted) || has(Finding::Cook) || has(Finding::Dual) {
            "flawed"
        } else if has(Finding::Doubtful)
            || self.tree[ROOT].has(Finding::Interrupted)
            || self.tree[ROOT].has(Finding::Unchecked)
        {
            "unclear"
        } else {
            "sound"
        }
    }

    pub(crate) fn stipulation(&self) -> String {
        let Task { solver, stipulation, stipulation_from } = self.task;
        let aim = if stipulation == Stipulation::Win { "wins" } else { "draws" };
        format!("{solver} {aim}, by {stipulation_from}")
    }

    pub(crate) fn headline(&self) -> String {
        format!("{} ({})", self.status(), self.stipulation())
    }

    pub(crate) fn remarks(&self) -> Vec<String> {
        let own = self.tree[ROOT].findings.iter().filter_map(|finding| finding.remark());
        own.chain(self.root.warnings.iter().cloned()).collect()
    }

    fn entries(&self) -> Vec<Entry> {
        let entry =
            |node| KINDS.iter().find_map(|&(finding, kind)| self.entry(node, finding, kind));
        let mut entries: Vec<_> = self.tree.moves().filter_map(entry).collect();
        entries.sort_by_key(|entry| entry.line.ply);
        entries
    }

    /// The line of a refuted move goes on with its refutation, and not with the composer's play.
    fn entry(&self, node: NodeId, finding: Finding, kind: &'static str) -> Option<Entry> {
        let (tree, chess960) = (&self.tree, self.root.chess960);
        let (before, mv) =
            (&tree[tree[node].parent], tree[node].mv.filter(|_| tree[node].has(finding))?);
        let next = |&node: &NodeId| {
            let is_refutation = |&child: &NodeId| tree[child].has(Finding::Refutation);
            tree[node].children.iter().copied().find(is_refutation).or(tree.next(node))
        };
        let moves = std::iter::successors(Some(node), next).map_while(|node| tree[node].mv);
        let line = Variation::new(
            before.position,
            before.ply,
            moves.collect(),
            tree.score(node),
            chess960,
        );
        let (fen, proved) = (before.position.to_string(), tree[node].has(Finding::Proved));
        Some(Entry { kind, fen, uci: mv.to_uci(chess960), line, proved, finding })
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}", self.root.title.as_deref().unwrap_or("The study"), self.headline())?;
        for Entry { finding, line, proved, .. } in self.entries() {
            let (label, basis) =
                (finding.label().unwrap_or_default(), if proved { "proved" } else { "evaluated" });
            let view = self.root.position().side_to_move();
            let score = line.score.map(|score| format!("{} for {view}, ", describe(score)));
            let text = format!("{label}: {} ({}{basis})", line.san, score.unwrap_or_default());
            writeln!(f, "{}", wrap("  ", &text))?;
        }
        self.remarks().iter().try_for_each(|remark| writeln!(f, "{}", wrap("  ", remark)))
    }
}

impl Serialize for Verification {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            root: &'a AnalysisRoot,
            status: &'static str,
            solver: String,
            #[serde(flatten)]
            task: Task,
            findings: Vec<Entry>,
            doubts: Vec<Entry>,
            remarks: Vec<String>,
        }
        let (doubts, findings) =
            self.entries().into_iter().partition(|it| it.finding == Finding::Doubtful);
        let (root, status, task, remarks) = (&self.root, self.status(), self.task, self.remarks());
        let solver = task.solver.to_string().to_lowercase();
        Json { root, status, solver, task, findings, doubts, remarks }.serialize(serializer)
    }
}

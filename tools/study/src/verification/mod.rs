//! Checking a study against its composer's solution.

mod problem;
mod verifier;

use std::fmt;

use serde::{Serialize, Serializer};
use trebuchet_movegen::Color;
use trebuchet_movegen::notation::pgn::GameResult;
use trebuchet_search::Score;
use trebuchet_search::solver::MAIN_LINE_SHARE;

use crate::finding::Finding;
use crate::judge::{Choice, Judge};
use crate::score::{ResultClass, describe, final_score};
use crate::tree::{NodeId, ROOT, Tree};
use crate::variation::{Variation, wrap};
use crate::{AnalysisRoot, Session, SolveOptions};
use verifier::Verifier;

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
    /// The length of a problem.
    #[serde(skip)]
    mate: Option<u32>,
    stipulation: Stipulation,
    stipulation_from: &'static str,
}

/// The findings that are listed, under their names in JSON.
const KINDS: [(Finding, &str); 7] = [
    (Finding::Refuted, "refuted"),
    (Finding::Cook, "cook"),
    (Finding::Dual, "dual"),
    (Finding::MinorDual, "minor_dual"),
    (Finding::Doubtful, "doubt"),
    (Finding::SuspectedCook, "suspected_cook"),
    (Finding::SuspectedDual, "suspected_dual"),
];
const FLAWS: [Finding; 3] = [Finding::Refuted, Finding::Cook, Finding::Dual];
const DOUBTS: [Finding; 3] = [Finding::Doubtful, Finding::SuspectedCook, Finding::SuspectedDual];

impl Task {
    fn new(
        judge: &mut Judge<'_, '_>,
        tree: &Tree,
        result: GameResult,
        asked: Option<Stipulation>,
    ) -> Self {
        let (mover, mate) = (tree[ROOT].position.side_to_move(), judge.options.limits.mate);
        let (winner, stipulation_from) = match (asked, result) {
            _ if mate.is_some() => (Some(mover), "the record"),
            (Some(Stipulation::Draw), _) => (None, "request"),
            (Some(_), GameResult::Win(side)) => (Some(side), "request"),
            (Some(_), _) => (winner_at_the_end(judge, tree).or(Some(mover)), "request"),
            (None, GameResult::Win(side)) => (Some(side), "the result tag"),
            (None, GameResult::Draw) => (None, "the result tag"),
            (None, GameResult::Unknown) => {
                (winner_at_the_end(judge, tree), "the end of the main line")
            }
        };
        let stipulation = if winner.is_some() { Stipulation::Win } else { Stipulation::Draw };
        Self {
            solver: winner.unwrap_or_else(|| defender(tree)),
            mate,
            stipulation,
            stipulation_from,
        }
    }
}

/// Who must draw: White, unless Black begins and has less material. With as much, it is the side
/// that is stalemated at the end, or else has the last word.
fn defender(tree: &Tree) -> Color {
    let (start, end) = (&tree[ROOT].position, &tree[tree.end(ROOT)].position);
    match start.material_lead(Color::White) {
        _ if start.side_to_move() == Color::White => Color::White,
        ..0 => Color::White,
        1.. => Color::Black,
        0 if end.count_moves() == 0 => end.side_to_move(),
        0 => !end.side_to_move(),
    }
}

fn winner_at_the_end(judge: &mut Judge<'_, '_>, tree: &Tree) -> Option<Color> {
    let end = Choice::any(tree.game_at(tree.end(ROOT)));
    let score =
        final_score(&end.game).or_else(|| Some(judge.best(&end, MAIN_LINE_SHARE).ok()??.score))?;
    let mover = end.game.position().side_to_move();
    let leader = if score > Score::DRAW { mover } else { !mover };
    // Black's plus at the end of a study that White begins is a fortress, or an error.
    let may_solve = leader == Color::White || tree[ROOT].position.side_to_move() == leader;
    (ResultClass::of(score).is_decided() && may_solve).then_some(leader)
}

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
    /// `options` are those of the longest searches. With one on mate, the record is a problem,
    /// unless a `stipulation` is given.
    pub fn new(
        session: &mut Session<'_>,
        mut root: AnalysisRoot,
        stipulation: Option<Stipulation>,
        options: &SolveOptions,
    ) -> Option<Self> {
        let is_castling_assumed = root.assume_castling();
        let (given, mut tree) = (&root.tree(), root.tree());
        tree.next(ROOT)?;
        tree[ROOT].findings.extend(is_castling_assumed.then_some(Finding::CastlingAssumed));
        session.begin_proof();
        session.task = "Verifying".into();
        let judge = &mut Judge::new(session, options);
        judge.options.limits.mate.take_if(|_| stipulation.is_some());
        let task = Task::new(judge, given, root.record.result, stipulation);
        let aim =
            if task.stipulation == Stipulation::Win { ResultClass::Win } else { ResultClass::Draw };
        let mut verifier = Verifier {
            judge,
            given,
            tree: &mut tree,
            solver: task.solver,
            aim,
            holding: Vec::new(),
        };
        // After an interruption the report has what was found so far.
        _ = match task.mate {
            Some(moves) => verifier.verify_mate(moves),
            None => verifier.verify(),
        };
        let given = given.moves().count();
        for node in tree.moves().skip(given) {
            let is_first = tree[node].parent <= given;
            tree[node].findings.extend(is_first.then_some(Finding::EngineLine));
        }
        tree[ROOT].findings.extend(session.is_interrupted().then_some(Finding::Interrupted));
        Some(Self { root, tree, task })
    }

    pub(crate) fn status(&self) -> &'static str {
        let has = |finding| self.tree.moves().any(|node| self.tree[node].has(finding));
        if FLAWS.into_iter().any(has) {
            "flawed"
        } else if DOUBTS.into_iter().any(has)
            || self.tree[ROOT].has(Finding::Interrupted)
            || self.tree[ROOT].has(Finding::Unchecked)
        {
            "unclear"
        } else {
            "sound"
        }
    }

    pub(crate) fn stipulation(&self) -> String {
        let Task { solver, mate, stipulation, stipulation_from } = self.task;
        let aim = if stipulation == Stipulation::Win { "wins" } else { "draws" };
        let aim = mate.map_or(aim.into(), |moves| format!("mates in {moves}"));
        format!("{solver} {aim}, by {stipulation_from}")
    }

    pub(crate) fn headline(&self) -> String {
        format!("{} ({})", self.status(), self.stipulation())
    }

    pub(crate) fn remarks(&self) -> Vec<String> {
        self.tree[ROOT].remarks().chain(self.root.warnings.iter().cloned()).collect()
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
            let marked = |finding| tree.marked(node, finding).next();
            marked(Finding::Refutation).or(marked(Finding::Objection)).or(tree.next(node))
        };
        let moves =
            std::iter::successors(Some(node), next).map_while(|node| tree[node].mv).collect();
        let line = Variation::new(before.position, before.ply, moves, tree.score(node), chess960);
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
            self.entries().into_iter().partition(|it| DOUBTS.contains(&it.finding));
        let (root, status, task, remarks) = (&self.root, self.status(), self.task, self.remarks());
        let solver = task.solver.to_string().to_lowercase();
        Json { root, status, solver, task, findings, doubts, remarks }.serialize(serializer)
    }
}

//! The solution of a study or a problem: one long search for the key, and short ones around it.

mod backward_analysis;
mod candidates;
mod checker;
mod confirmation;
mod defences;
mod draws;
mod fifty_moves;
mod main_line;
mod problem;
mod report;
mod study;
mod verdict;

use trebuchet_movegen::Game;
use trebuchet_search::{Algorithm, Event, Limits, Line, Report, Request};

use crate::finding::Finding;
use crate::score::ResultClass;
use crate::session::Run;
use crate::table::MoveTable;
use crate::tree::{ROOT, Tree};
use crate::{AnalysisRoot, Effort, Session};
use candidates::Candidates;
use checker::SolutionChecker;
use verdict::Verdict;

/// What to solve with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The limits of the search for the key. With one on mate, the proof is exhaustive.
    pub limits: Limits,
    /// How to search.
    pub algorithm: Algorithm,
    /// Whether to stop before the limits once a proven score has stopped changing.
    pub stops_when_settled: bool,
    /// Any number but zero varies the order of moves that look alike.
    pub seed: u64,
}

impl SolveOptions {
    /// The search for studies, up to `limits`.
    pub fn new(limits: Limits) -> Self {
        Self { limits, algorithm: Algorithm::Study, stops_when_settled: false, seed: 0 }
    }

    pub(crate) fn request(&self, game: Game) -> Request {
        let mut request = Request::new(game, self.limits);
        (request.algorithm, request.seed) = (self.algorithm, self.seed);
        request
    }
}

/// The verdict on a position, and the play that bears it out.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(crate) root: AnalysisRoot,
    /// The key is the first move at its root.
    pub(crate) tree: Tree,
    pub(crate) verdict: Verdict,
    pub(crate) table: MoveTable,
    /// The length of the mate that was asked for.
    asked: Option<u32>,
    held_from: Option<Effort>,
    effort: Effort,
    callers_remarks: Vec<String>,
}

impl Solution {
    /// Searches from an empty hash table.
    pub fn new(session: &mut Session<'_>, mut root: AnalysisRoot, options: &SolveOptions) -> Self {
        let is_castling_assumed = root.assume_castling();
        let mut request = options.request(root.game.clone());
        request.all_keys = true;
        session.begin_proof();
        let first = session.run_until("The key", &request, |event, history| {
            options.stops_when_settled
                && matches!(event, Event::Iteration(_))
                && is_settled(history)
        });

        let (asked, mut tree, mut all) =
            (options.limits.mate, Tree::new(root.game.clone()), first.clone());
        let candidates = Candidates::new(root.position(), &first);
        if let Some(candidates) = candidates.filter(|it| it.best().mv().is_some()) {
            let (root, run) = (&root, first.clone());
            let mut checker = SolutionChecker { session, root, request, run, candidates, tree };
            match asked {
                Some(moves) => checker.examine_problem(moves),
                None => checker.examine_study(),
            }
            (all, tree) = (checker.candidates.as_run(&first), checker.tree);
        } else {
            tree[ROOT].score = Some(first.result.score());
        }
        let findings = &mut tree[ROOT].findings;
        findings.push(Finding::Exhausted(first.proof));
        findings.splice(..0, is_castling_assumed.then_some(Finding::CastlingAssumed));
        findings.extend(session.is_interrupted().then_some(Finding::Interrupted));

        let verdict = Verdict::new(&tree, asked);
        let has_key = tree.next(ROOT).is_some() && verdict.result != ResultClass::NoMate;
        let key = all.result.lines.first().filter(|_| has_key);
        Self {
            held_from: key.map(|line| held_from(&first, line)),
            effort: first.effort(),
            table: MoveTable::new(&root, options.algorithm, &[all], usize::MAX),
            callers_remarks: Vec::new(),
            root,
            tree,
            verdict,
            asked,
        }
    }

    /// Adds a sentence to the remarks.
    pub fn remark(&mut self, remark: impl Into<String>) {
        self.callers_remarks.push(remark.into());
    }
}

/// The work after which neither the key nor its prospect changed: all of it, if a later search
/// changed them. A move that led early for the wrong reason does not count from then.
fn held_from(run: &Run, key: &Line) -> Effort {
    let agrees = |report: &&Report| {
        report.best_move() == key.moves.first().copied()
            && ResultClass::of(report.score()) == ResultClass::of(key.score)
    };
    let earliest = run.history.iter().rev().take_while(agrees).last().unwrap_or(&run.result);
    Effort::new(earliest.depth, earliest.stats)
}

/// Whether a proven score has stood for twice the nodes that it took to find.
fn is_settled(history: &[Report]) -> bool {
    // The first mate found is often far from the shortest.
    const LEAST_NODES: u64 = 3_000_000;
    let Some(last) = history.last().filter(|last| last.score().is_decisive()) else { return false };
    let first = history.iter().find(|report| report.score() == last.score()).unwrap_or(last);
    last.stats.nodes >= LEAST_NODES.max(3 * first.stats.nodes)
}

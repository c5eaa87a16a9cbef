//! The solution of a study or a problem: one long search for the key, and short ones around it.

mod draws;
mod main_line;
mod play;
mod problem;
mod report;
mod side_lines;
mod study;
mod verdict;

use trebuchet_movegen::Game;
use trebuchet_search::solver::{GROWTH, MOST_EQUAL_NODES};
use trebuchet_search::{Algorithm, Event, Limits, Line, Report, Request};

use crate::finding::Finding;
use crate::judge::Judge;
use crate::score::ResultClass;
use crate::session::Run;
use crate::table::MoveTable;
use crate::tree::{ROOT, Tree};
use crate::{AnalysisRoot, Effort, Session};
use study::Study;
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
        session.task = "The key".into();
        let first = session.run_until(&request, |event, history| {
            options.stops_when_settled
                && matches!(event, Event::Iteration(_))
                && is_settled(history)
        });

        let (asked, mut judge) = (options.limits.mate, Judge::new(session, options));
        let mut study = Study::new(root.game.clone(), first.clone());
        let authors_key = asked.map_or(Ok(None), |_| root.authors_key());
        let fault =
            authors_key.clone().err().map(|it| format!("The record's key is left out: {it}."));
        let authors_key = authors_key.unwrap_or_default();
        // After an interruption the solution is what has been found so far.
        _ = match asked {
            _ if study.tree.next(ROOT).is_none() => Ok(()),
            Some(moves) => {
                problem::examine(&mut judge, &mut study.tree, &first, moves, authors_key)
            }
            None => {
                judge.options.limits = later_limits(options.limits, &first);
                let given = root.tree();
                study.examine(&mut judge, given.next(ROOT).and_then(|key| given[key].mv))
            }
        };
        let Study { run: all, mut tree, result, .. } = study;
        let findings = &mut tree[ROOT].findings;
        findings.splice(..0, is_castling_assumed.then_some(Finding::CastlingAssumed));
        findings.extend(session.is_interrupted().then_some(Finding::Interrupted));

        let tables = session.searcher.tablebases_mut();
        let has_tables = tables.largest().min(tables.probe_limit) > 2;
        let verdict = Verdict::new(&tree, result, asked, first.proof, has_tables);
        let has_key = tree.next(ROOT).is_some() && verdict.result != ResultClass::NoMate;
        let key = all.result.lines.first().filter(|_| has_key);
        Self {
            held_from: key.map(|line| held_from(&first, line)),
            effort: first.effort(),
            table: MoveTable::new(&root, options.algorithm, &[all], usize::MAX),
            callers_remarks: Vec::from_iter(fault),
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

/// The limits of the judge's searches. They are in nodes, so that a solution at a fixed depth repeats.
fn later_limits(limits: Limits, first: &Run) -> Limits {
    let nodes = first.result.stats.nodes;
    // Where nodes are the only limit, a search that ended early must not make `verify` differ.
    let nodes = limits
        .nodes
        .filter(|&it| limits == Limits::nodes(it.min(MOST_EQUAL_NODES)))
        .unwrap_or(nodes);
    let mut later = Limits::nodes(nodes.min(MOST_EQUAL_NODES).max(nodes / u64::from(GROWTH)));
    later.depth = limits.depth;
    later
}

/// The work after which neither the key nor its result changed: all of it, if a later search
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

//! The session in which every command runs its searches.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::HumanCount;
use serde::Serialize;
use trebuchet_movegen::{Game, Position};
use trebuchet_search::{Control, Depth, Event, Line, Proof, Report, Request, Searcher, Stats};

use crate::score::describe;

/// How far a line follows the endgame tables.
const TABLE_PLIES: usize = 8;

/// A searcher that reports its progress and can be interrupted.
pub struct Session<'a> {
    pub(crate) searcher: Searcher,
    /// What the searches are for, as their progress names it.
    pub(crate) task: String,
    interrupt: &'a AtomicBool,
    progress: Box<dyn FnMut(&str) + Send + 'a>,
}

/// The user has ended the work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interrupted;

/// One search.
#[derive(Clone)]
pub(crate) struct Run {
    pub result: Report,
    /// Every iteration, and then the result.
    pub history: Vec<Report>,
    pub proof: Proof,
}

impl Run {
    pub fn effort(&self) -> Effort {
        Effort::new(self.result.depth, self.result.stats)
    }
}

impl<'a> Session<'a> {
    /// Once `interrupt` is raised, a report is made from what is known. `progress` gets a line of
    /// text several times a second.
    pub fn new(
        searcher: Searcher,
        interrupt: &'a AtomicBool,
        progress: impl FnMut(&str) + Send + 'a,
    ) -> Self {
        Self { searcher, task: String::new(), interrupt, progress: Box::new(progress) }
    }

    /// The endgame tables that were found missing or damaged since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.searcher.tablebases_mut().take_problems()
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// Empties the hash table for a report whose proofs may rest only on checked endgame tables.
    pub(crate) fn begin_proof(&mut self) {
        self.searcher.clear();
        self.searcher.tablebases_mut().insist_on_proof();
    }

    /// Where a line is won or lost by the endgame tables, a search has no reason to find their best
    /// play. This replaces it, after the first move, with that play.
    pub(crate) fn follow_tables(&mut self, game: &Game, line: &mut Line) {
        let tables = self.searcher.tablebases_mut();
        let is_by_tables = line.score.is_decisive() && line.score.mate_in().is_none();
        let Some(&first) = line.moves.first().filter(|_| is_by_tables) else {
            return;
        };
        let start = game.position().play(first);
        let step = |at: &Position| tables.best_move(at).map(|mv| (mv, at.play(mv)));
        let play = std::iter::successors(step(&start), |(_, at)| step(at)).take(TABLE_PLIES);
        let moves: Vec<_> = [first].into_iter().chain(play.map(|(mv, _)| mv)).collect();
        if moves.len() > 1 {
            line.moves = moves;
        }
    }

    /// A search that is not interrupted.
    pub(crate) fn run(
        &mut self,
        request: &Request,
        is_done: impl FnMut(Event<'_>, &[Report]) -> bool,
    ) -> Result<Run, Interrupted> {
        let run = (!self.is_interrupted()).then(|| self.run_until(request, is_done));
        run.filter(|_| !self.is_interrupted()).ok_or(Interrupted)
    }

    /// Searches until a limit, an interruption, or `is_done`, which gets each event and the
    /// iterations so far.
    pub(crate) fn run_until(
        &mut self,
        request: &Request,
        mut is_done: impl FnMut(Event<'_>, &[Report]) -> bool,
    ) -> Run {
        let (control, mut history, mut proof) = (Control::new(), Vec::new(), Proof::default());
        let result = self.searcher.search(request, &control, |event| {
            match event {
                Event::Iteration(report) => history.push(report.clone()),
                Event::Proof(newer) => proof = newer,
                Event::Progress(stats) => {
                    let latest = history.last().cloned().unwrap_or_default();
                    let (effort, score) = (Effort::new(latest.depth, stats), latest.score());
                    let (score, position) = (describe(score), request.game.position());
                    let (side, line) =
                        (position.side_to_move(), position.san_line(latest.best_line()));
                    (self.progress)(&format!(
                        "{}: {effort}  {score} for {side}  {line}",
                        self.task
                    ));
                }
                _ => {}
            }
            if is_done(event, &history) || self.interrupt.load(Ordering::Relaxed) {
                control.stop();
            }
        });
        history.push(result.clone());
        Run { result, history, proof }
    }
}

/// An amount of searching. Over a puzzle's moves it is the greatest depth, and the sums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effort {
    /// The depth in plies.
    pub depth: u32,
    /// Positions visited.
    pub nodes: u64,
    /// The time.
    pub seconds: f64,
}

impl Effort {
    pub(crate) fn new(depth: Depth, stats: Stats) -> Self {
        Self {
            depth: depth.unsigned_abs(),
            nodes: stats.nodes,
            seconds: stats.elapsed.as_secs_f64(),
        }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            depth: self.depth.max(other.depth),
            nodes: self.nodes.saturating_add(other.nodes),
            seconds: self.seconds + other.seconds,
        }
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "depth {}, {} nodes, {:.2} s", self.depth, HumanCount(self.nodes), self.seconds)
    }
}

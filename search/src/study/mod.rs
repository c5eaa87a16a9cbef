//! The search for studies: alpha-beta, with four other searches between its iterations.
//!
//! Alpha-beta spends its effort on moves that look good, so it misses a long line of sacrifices.
//! The forcing search follows the lines that leave the defender the fewest answers, whatever they
//! cost, and has alpha-beta search them to their ends. The rival search looks for what a sacrifice
//! at the root is really worth, df-pn for a mate of any length, and the fortress search for a
//! closed set in which the weaker side holds.

mod failure_cache;
mod forcing_search;
mod rivals;
mod scheduler;

use std::borrow::Cow;
use std::cell::Cell;

use parking_lot::Mutex;
use trebuchet_eval::Evaluator;

use crate::alphabeta::{ForcedLines, IterationHook, Search};
use crate::fortress::FortressSearch;
use crate::mate::DfPn;
use crate::monitor::Stopped;
use crate::strategy::{Strategy, Thread};
use crate::{Event, Line, Params, Report, Score};
use failure_cache::FailureCache;
use rivals::RivalSearch;
use scheduler::Scheduler;

const MOST_PIECES_OF_AN_ENDING: u32 = 16;

pub(crate) struct StudySearch {
    failures: FailureCache,
    forced_lines: Mutex<ForcedLines>,
    /// The memory for closed sets.
    graph_bytes: usize,
}

impl StudySearch {
    pub fn new(graph_bytes: usize) -> Self {
        Self { failures: FailureCache::default(), forced_lines: Mutex::default(), graph_bytes }
    }
}

impl<E: Evaluator> Strategy<E> for StudySearch {
    fn search(&self, thread: Thread<'_, E>) -> Report {
        let (job, has_mate) = (thread.job, Cell::new(false));
        // Beside df-pn's mate, alpha-beta's news between iterations would mislead.
        let listener = &mut |event: Event<'_>| {
            if !(has_mate.get() && matches!(event, Event::Surprise { .. })) {
                (thread.listener)(event);
            }
        };
        let params = job.params.for_studies();
        let dfpn = DfPn::new(&job.request, std::mem::take(&mut thread.data.proof));
        let search =
            Search::new(Thread { job, index: thread.index, listener, data: thread.data }, params);
        let mut others = OtherSearches {
            params,
            forced_lines: &self.forced_lines,
            scheduler: Scheduler::new(&self.failures),
            rivals: RivalSearch::new(&search, job.threads()),
            fortresses: (thread.index + 1 == job.threads())
                .then(|| FortressSearch::new(self.graph_bytes)),
            dfpn,
            mate: None,
            has_mate: &has_mate,
            nodes: 0,
        };
        let report = search.deepen(&mut others);
        let report = IterationHook::<E>::present(&others, &report).into_owned();
        thread.data.proof = others.dfpn.kept;
        report
    }
}

/// One thread's searches beside alpha-beta.
struct OtherSearches<'a> {
    params: Params,
    forced_lines: &'a Mutex<ForcedLines>,
    scheduler: Scheduler<'a>,
    rivals: RivalSearch,
    /// The last thread has it, as the first has df-pn.
    fortresses: Option<FortressSearch>,
    dfpn: DfPn<'a>,
    /// What df-pn has proved.
    mate: Option<Line>,
    has_mate: &'a Cell<bool>,
    nodes: u64,
}

impl<E: Evaluator> IterationHook<E> for OtherSearches<'_> {
    fn work(&mut self, search: &mut Search<E>, report: &Report) -> Result<(), Stopped> {
        let (params, alpha_beta_nodes) = (self.params, search.nodes() - self.nodes);
        let share = |nodes: u64, share: i32| nodes * share as u64 / 1024;
        let later_nodes = alpha_beta_nodes.saturating_sub(params.study_head_start as u64);
        let budget = |later_share| {
            share(alpha_beta_nodes, params.study_early_share) + share(later_nodes, later_share)
        };
        if search.thread() == 0 && (!report.score().is_decisive() || self.dfpn.has_mate_ready()) {
            let least = (params.study_dfpn_nodes_per_ply * report.depth) as u64;
            let total = least + budget(params.study_dfpn_share);
            while let Some(mate) = self.dfpn.prove(search.monitor(), total)? {
                let stats = search.monitor().stats();
                let news = led_by(&mate, Report { stats, ..report.clone() });
                self.mate = Some(mate);
                self.has_mate.set(true);
                search.monitor().emit(Event::Iteration(&news));
            }
        }
        if self.mate.is_none() {
            if let Some(fortresses) = &mut self.fortresses {
                // For the side that is behind, a fortress may be the solution itself.
                let factor = if report.score() < Score::DRAW { 3 } else { 1 };
                let total = budget(factor * params.study_fortress_share);
                let lines = fortresses.advance(search, report, total)?;
                self.forced_lines.lock().merge(lines);
            }
            // Endings are solved by depth and by forcing lines, and middlegames seldom are.
            let (rival_nodes, forcing_share) = if search.root().occupied().len()
                > MOST_PIECES_OF_AN_ENDING
            {
                (share(alpha_beta_nodes, params.study_rival_share), params.study_forcing_share / 4)
            } else {
                (share(later_nodes, params.study_rival_share / 2), params.study_forcing_share)
            };
            let lines = self.rivals.advance(search, report, rival_nodes)?;
            self.forced_lines.lock().merge(lines);
            let lines = self.scheduler.advance(search, report, budget(forcing_share))?;
            let mut forced_lines = self.forced_lines.lock();
            forced_lines.merge(lines);
            search.follow(forced_lines.clone());
        }
        self.nodes = search.nodes() - alpha_beta_nodes;
        Ok(())
    }

    fn present<'r>(&self, report: &'r Report) -> Cow<'r, Report> {
        match &self.mate {
            Some(mate) if mate.score > report.score() => Cow::Owned(led_by(mate, report.clone())),
            _ => Cow::Borrowed(report),
        }
    }
}

/// The report with `best` in front, in place of that move's own line or else the last.
fn led_by(best: &Line, mut report: Report) -> Report {
    let lines = report.lines.len();
    report.lines.retain(|line| line.moves.first() != best.moves.first());
    report.lines.insert(0, best.clone());
    report.lines.truncate(lines);
    report
}

//! The search for studies: alpha-beta, with two other searches between its iterations.
//!
//! Alpha-beta spends its effort on moves that look good, so it misses a long line of sacrifices.
//! The forcing search follows the lines that leave the defender the fewest answers, whatever they
//! cost, and has alpha-beta search them to their ends. Df-pn looks for a mate of any length.

mod failure_cache;
mod forcing_search;
mod scheduler;

use std::borrow::Cow;
use std::cell::Cell;

use trebuchet_eval::Evaluator;

use crate::alphabeta::{IterationHook, Search};
use crate::mate::DfPn;
use crate::monitor::Stopped;
use crate::strategy::{Strategy, Thread};
use crate::{Event, Line, Params, Report};
use scheduler::{Scheduler, Shared};

#[derive(Default)]
pub(crate) struct StudySearch(Shared);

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
        let mut others = OtherSearches {
            params,
            scheduler: Scheduler::new(&self.0),
            dfpn: DfPn::new(&job.request),
            mate: None,
            has_mate: &has_mate,
            nodes: 0,
        };
        let thread = Thread { job, index: thread.index, listener, data: thread.data };
        let report = Search::new(thread, params).deepen(&mut others);
        IterationHook::<E>::present(&others, &report).into_owned()
    }
}

/// One thread's searches beside alpha-beta.
struct OtherSearches<'a> {
    params: Params,
    scheduler: Scheduler<'a>,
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
        if !report.score().is_decisive() && search.thread() == 0 {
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
            self.scheduler.advance(search, report, budget(params.study_forcing_share))?;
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

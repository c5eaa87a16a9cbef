//! One thread's watch on the limits, whatever way it searches.

use std::time::Duration;

use crate::clock::{Allotment, Confidence};
use crate::job::Job;
use crate::{Event, MAX_DEPTH, Report, Stats};

/// The search must unwind: nothing that it was computing can be trusted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped;

/// Often enough to stop within a millisecond, seldom enough for the clock to cost nothing.
const NODES_BETWEEN_CHECKS: u64 = 512;
/// The first iteration may take this many nodes whatever the limits, to find a sensible move.
const NODES_OF_GRACE: u64 = 2048;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Monitor<'a> {
    job: &'a Job,
    thread: usize,
    listener: &'a mut dyn FnMut(Event<'_>),
    allotment: Option<Allotment>,
    nodes: u64,
    next_check: u64,
    next_progress: Duration,
    /// Whether only pondering keeps the search going.
    has_move_ready: bool,
}

impl<'a> Monitor<'a> {
    pub fn new(job: &'a Job, thread: usize, listener: &'a mut dyn FnMut(Event<'_>)) -> Self {
        let move_number = job.request.game.position().fullmove_number();
        Self {
            job,
            thread,
            listener,
            allotment: job.request.limits.clock.map(|clock| clock.allot(move_number, &job.params)),
            nodes: 0,
            next_check: if thread == 0 { NODES_OF_GRACE } else { 0 },
            next_progress: PROGRESS_INTERVAL,
            has_move_ready: false,
        }
    }

    pub fn job(&self) -> &'a Job {
        self.job
    }

    /// The main thread reports, and decides when an iteration is the last.
    pub fn is_main(&self) -> bool {
        self.thread == 0
    }

    pub fn thread(&self) -> usize {
        self.thread
    }

    /// The nodes of this thread.
    #[inline(always)]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    #[inline(always)]
    pub fn count_node(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.next_check {
            self.check()?;
        }
        self.nodes += 1;
        Ok(())
    }

    /// How many of the `wanted` nodes may be searched before they are [counted](Self::count_nodes).
    pub fn grant(&mut self, wanted: u32) -> Result<u32, Stopped> {
        if self.nodes >= self.next_check {
            self.check()?;
        }
        Ok((self.next_check - self.nodes).min(wanted.into()) as u32)
    }

    pub fn count_nodes(&mut self, nodes: u32) {
        self.nodes += u64::from(nodes);
    }

    /// Lets the other threads see this one's nodes.
    pub fn publish_nodes(&self) {
        self.job.publish_nodes(self.thread, self.nodes);
    }

    pub fn stats(&self) -> Stats {
        self.publish_nodes();
        self.job.stats()
    }

    pub fn emit(&mut self, event: Event<'_>) {
        (self.listener)(event);
    }

    /// Whether to go on after the iteration that `report` describes.
    pub fn allows_iteration(&mut self, report: &Report, confidence: Confidence) -> bool {
        if self.check().is_err() || report.depth >= MAX_DEPTH {
            return false;
        }
        self.has_move_ready = self.is_main() && self.has_thought_enough(report, confidence);
        let limits = &self.job.request.limits;
        let mate_is_found = (limits.mate.zip(report.score().mate_in()))
            .is_some_and(|(wanted, found)| found.unsigned_abs() <= wanted);
        let is_done = limits.depth.is_some_and(|depth| report.depth >= depth)
            || limits.soft_nodes.is_some_and(|nodes| report.stats.nodes >= nodes)
            || mate_is_found
            || self.may_move_now();
        !(is_done && self.is_main())
    }

    /// The best move has failed low, so a ponder hit must wait for the iteration.
    pub fn doubt_move(&mut self) {
        self.has_move_ready = false;
    }

    fn may_move_now(&self) -> bool {
        self.has_move_ready && !self.job.control.is_pondering()
    }

    /// Time spent pondering counts here, since it went into the same move.
    fn has_thought_enough(&self, report: &Report, confidence: Confidence) -> bool {
        let Some(allotment) = self.allotment else {
            return false;
        };
        let is_forced = self.job.request.game.position().count_moves() == 1 && report.depth >= 4;
        let mate_is_settled =
            report.score().plies_to_mate().is_some_and(|plies| report.depth >= 2 * plies + 8);
        let soft_limit = allotment.soft.mul_f64(confidence.time_factor(&self.job.params));
        let is_late = self.job.params.use_soft_time_limit && report.stats.elapsed >= soft_limit;
        is_forced || mate_is_settled || is_late
    }

    /// Every thread watches the hard limits, in case the main one is kept waiting for a core.
    #[cold]
    pub fn check(&mut self) -> Result<(), Stopped> {
        let (job, limits) = (self.job, &self.job.request.limits);
        job.publish_nodes(self.thread, self.nodes);
        let nodes_left = limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(job.nodes()));
        let deadline = limits.time.into_iter().chain(self.allotment.map(|time| time.hard)).min();
        let is_past = |deadline| job.control.time_on_our_clock() >= Some(deadline);
        let is_late = deadline.is_some_and(|deadline| {
            is_past(deadline) && is_past(deadline.saturating_add(job.tablebases.time_in_checks()))
        });
        if nodes_left == 0 || is_late || self.may_move_now() {
            job.finish();
        }
        if job.control.elapsed() >= self.next_progress {
            let stats = job.stats();
            self.next_progress = stats.elapsed + PROGRESS_INTERVAL;
            self.emit(Event::Progress(stats));
        }
        self.next_check = self.nodes + nodes_left.min(NODES_BETWEEN_CHECKS);
        if job.is_finished() { Err(Stopped) } else { Ok(()) }
    }
}

impl Drop for Monitor<'_> {
    fn drop(&mut self) {
        self.publish_nodes();
    }
}

//! The four side searches for studies.
//!
//! Alpha-beta spends its effort on moves that look good, so it misses a long line of sacrifices.
//! The forcing search follows the lines that leave the defender the fewest answers, whatever they
//! cost, and has alpha-beta search them to their ends. The rival search looks for what a sacrifice
//! at the root is really worth, the mate finder for a long mate, and the fortress search for a
//! closed set in which the weaker side holds.

mod failure_cache;
mod forcing_search;
mod mates;
mod rivals;
mod scheduler;

use crate::alphabeta::{SideSearch, Turn};
use crate::fortress::FortressSearch;
use crate::job::Job;
use crate::mate::Shortening;
use failure_cache::FailureCache;
use rivals::RivalSearch;
use scheduler::Scheduler;

/// What the threads of a study search share.
pub(crate) struct StudySearch {
    failures: FailureCache,
    /// The memory for closed sets.
    graph_bytes: usize,
}

impl StudySearch {
    pub fn new(graph_bytes: usize) -> Self {
        Self { failures: FailureCache::default(), graph_bytes }
    }

    /// Those of one thread. The last has the closed sets. A limit on mate brings its own finder.
    pub fn side_searches<'s>(
        &'s self,
        job: &'s Job,
        thread: usize,
    ) -> Vec<Box<dyn SideSearch + 's>> {
        let mut sides: Vec<Box<dyn SideSearch>> = Vec::new();
        if job.request.limits.mate.is_none() {
            sides.push(Box::new(Shortening::new(&job.request)));
        }
        if thread + 1 == job.threads() {
            sides.push(Box::new(FortressSearch::new(self.graph_bytes)));
        }
        sides.push(Box::new(RivalSearch::new(job, thread)));
        sides.push(Box::new(Scheduler::new(&self.failures)));
        sides
    }
}

/// The nodes that a side search may have used by this turn: a few from the start, and `share` in
/// 1,024 of alpha-beta's after its head start.
pub(crate) fn budget(job: &Job, turn: &Turn, share: i32) -> u64 {
    let later = turn.nodes.saturating_sub(job.params.study_head_start as u64);
    turn.nodes * job.params.study_early_share as u64 / 1024 + later * share as u64 / 1024
}

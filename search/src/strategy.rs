//! The seam between the threads and a way to search.

use bytemuck::Zeroable;

use crate::history::{Corrections, MoveHistory};
use crate::job::Job;
use crate::pages::Paged;
use crate::path::Path;
use crate::{Event, Report};

/// A way to search. One is made for each job, and holds whatever its threads share.
pub(crate) trait Strategy<E>: Send + Sync {
    /// Runs on every thread at once, until the job's limits end it.
    fn search(&self, thread: Thread<'_, E>) -> Report;
}

/// What one thread brings to a search.
pub(crate) struct Thread<'a, E> {
    pub job: &'a Job,
    /// 0 for the main thread.
    pub index: usize,
    /// Only the main thread's events are heard.
    pub listener: &'a mut dyn FnMut(Event<'_>),
    pub data: &'a mut ThreadData<E>,
}

/// What a thread keeps from one search to the next.
pub(crate) struct ThreadData<E> {
    pub evaluator: E,
    pub histories: Box<Paged<Histories>>,
    /// Kept only to save its allocation.
    pub path: Box<Path>,
}

#[derive(Zeroable)]
pub(crate) struct Histories {
    pub moves: MoveHistory,
    pub corrections: Corrections,
}

impl<E> ThreadData<E> {
    pub fn new(evaluator: E) -> Self {
        Self { evaluator, histories: Paged::zeroed(), path: Path::new() }
    }

    pub fn clear(&mut self) {
        bytemuck::write_zeroes(&mut self.histories.0);
    }
}

//! One thread's lasting state, with the evaluator's type erased at the boundary.

use std::sync::Arc;

use trebuchet_eval::Evaluator;

use crate::job::Job;
use crate::monitor::Monitor;
use crate::{Algorithm, Event, Report, alphabeta, mcts, study};

pub(crate) trait Worker: Send {
    fn search(&mut self, job: &Job, thread: usize, listener: &mut dyn FnMut(Event<'_>)) -> Report;

    /// Forgets all that earlier searches taught it.
    fn clear(&mut self);
}

/// Makes workers that each have their own clone of one evaluator.
pub(crate) type Factory = Arc<dyn Fn() -> Box<dyn Worker> + Send + Sync>;

pub(crate) fn factory<E: Evaluator>(evaluator: E) -> Factory {
    Arc::new(move || {
        Box::new(WorkerWith { evaluator: evaluator.clone(), memory: alphabeta::Memory::new() })
    })
}

struct WorkerWith<E> {
    evaluator: E,
    memory: alphabeta::Memory,
}

impl<E: Evaluator> Worker for WorkerWith<E> {
    fn search(&mut self, job: &Job, thread: usize, listener: &mut dyn FnMut(Event<'_>)) -> Report {
        let monitor = Monitor::new(job, thread, listener);
        if let Some(tree) = &job.tree {
            return mcts::Search::new(job, tree, monitor, &mut self.evaluator).run();
        }
        let search = alphabeta::Search::new(job, monitor, &mut self.evaluator, &mut self.memory);
        match job.request.algorithm {
            Algorithm::Study => study::search(search, job),
            // Under a limit on mate, alpha-beta stands in for the tree search.
            Algorithm::AlphaBeta | Algorithm::Mcts => search.deepen(&mut alphabeta::Alone),
        }
    }

    fn clear(&mut self) {
        self.memory.clear();
    }
}

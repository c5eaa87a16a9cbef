//! Selective alpha-beta. Read `deepening`, then `tree`; the other modules hold the rules that
//! those two call by name.

mod appraisal;
mod companion;
mod deepening;
mod extensions;
mod guide;
mod learning;
mod move_pruning;
mod node;
mod node_pruning;
mod path;
mod quiescence;
mod reductions;
mod root;
mod tablebases;
#[cfg(test)]
mod tests;
mod tree;

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Move, Position};

use crate::history::{Corrections, MoveHistory, QuietKey};
use crate::job::Job;
use crate::monitor::{Monitor, Stopped};
use crate::pages::Paged;
use crate::table::Table;
use crate::{Algorithm, Depth, Params, Score};
pub(crate) use companion::{Alone, Companion};
pub(crate) use guide::Guide;
use path::Path;

/// The value of a subtree, unless the search was stopped inside it.
type Searched = Result<Score, Stopped>;

/// What a thread keeps from one search to the next.
pub(crate) struct Memory {
    lessons: Box<Paged<(MoveHistory, Corrections)>>,
    /// Kept only to save its allocation.
    path: Box<Path>,
}

impl Memory {
    pub fn new() -> Self {
        Self { lessons: Paged::zeroed(), path: Path::new() }
    }

    pub fn clear(&mut self) {
        bytemuck::write_zeroes(&mut self.lessons.0);
    }
}

/// One thread's search of one root.
pub(crate) struct Search<'a, E> {
    job: &'a Job,
    params: Params,
    table: &'a Table,
    monitor: Monitor<'a>,
    evaluator: &'a mut E,
    history: &'a mut MoveHistory,
    corrections: &'a mut Corrections,
    path: &'a mut Path,
    /// Whether to verify every pass and never to razor, as studies need.
    is_study: bool,
    guide: Guide,
    /// Whether a companion's verdict is shown in place of this search's.
    is_overruled: bool,
    /// The depth of the current iteration.
    root_depth: Depth,
    longest_line: usize,
    /// No pass is tried nearer the root than this, while a pass is being verified.
    first_ply_for_null_move: usize,
}

impl<'a, E: Evaluator> Search<'a, E> {
    pub fn new(
        job: &'a Job,
        monitor: Monitor<'a>,
        evaluator: &'a mut E,
        memory: &'a mut Memory,
    ) -> Self {
        let ((history, corrections), path) = (&mut memory.lessons.0, &mut memory.path);
        path.begin(&job.request.game);
        evaluator.reset(job.request.game.position());
        history.age(job.params.history_kept_percent);
        if job.request.seed != 0 {
            history.perturb(job.request.seed);
        }
        let is_study = job.request.algorithm == Algorithm::Study;
        Self {
            job,
            params: if is_study { job.params.for_studies() } else { job.params },
            table: &job.table,
            monitor,
            evaluator,
            history,
            corrections,
            path,
            is_study,
            guide: Guide::default(),
            is_overruled: false,
            root_depth: 0,
            longest_line: 0,
            first_ply_for_null_move: 0,
        }
    }

    /// Called as soon as a move is picked, since memory takes longer than playing it does.
    #[inline(always)]
    fn prefetch(&self, position: &Position, mv: Move) {
        self.table.prefetch(position.likely_key_after(mv));
    }

    /// Steps down the tree, and turns a copy of the position into its child. Every call is matched
    /// by `take_back`, unless the search stops.
    #[inline(always)]
    pub fn play(
        &mut self,
        position: &mut Position,
        mv: Move,
        quiet_key: Option<QuietKey>,
    ) -> Result<(), Stopped> {
        self.monitor.count_node()?;
        self.evaluator.push(position.change(mv));
        self.path.push(position, mv, quiet_key);
        position.advance(mv);
        Ok(())
    }

    #[inline(always)]
    pub fn take_back(&mut self) {
        self.path.pop();
        self.evaluator.pop();
    }
}

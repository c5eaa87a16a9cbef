//! Selective alpha-beta. Read `deepening`, then `tree`; the other modules hold the rules that
//! those two call by name.

mod deepening;
mod extensions;
mod forced_lines;
mod history_updates;
mod move_pruning;
mod node;
mod node_pruning;
mod probe;
mod quiescence;
mod reductions;
mod root;
mod static_eval;
mod table_access;
mod tablebases;
#[cfg(test)]
mod tests;
mod tree;
mod turns;

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Move, Position};

use crate::history::{Corrections, MoveHistory, QuietKey};
use crate::job::Job;
use crate::monitor::{Monitor, Stopped};
use crate::path::Path;
use crate::picker::Picker;
use crate::strategy::{Histories, Thread, ThreadData};
use crate::transposition::TranspositionTable;
use crate::{Depth, Params, Score};
pub(crate) use forced_lines::ForcedLines;
use node::Node;
pub(crate) use probe::Probe;
pub(crate) use turns::{SideSearch, Turn};

/// The value of a subtree, unless the search was stopped inside it.
type Searched = Result<Score, Stopped>;

/// One thread's search of one root.
pub(crate) struct Search<'a, E> {
    job: &'a Job,
    params: Params,
    table: &'a TranspositionTable,
    monitor: Monitor<'a>,
    evaluator: &'a mut E,
    history: &'a mut MoveHistory,
    corrections: &'a mut Corrections,
    path: &'a mut Path,
    forced_lines: ForcedLines,
    /// The nodes of the side searches, and whether one has proved a line.
    side_nodes: u64,
    has_proof: bool,
    /// The depth of the current iteration.
    root_depth: Depth,
    longest_line: usize,
    /// The centipawns that White gets on a full board for its score at the root.
    white_optimism: i32,
    /// No pass is tried nearer the root than this, while a pass is being verified.
    first_ply_for_null_move: usize,
}

impl<'a, E: Evaluator> Search<'a, E> {
    pub fn new(Thread { job, index, listener, data }: Thread<'a, E>, params: Params) -> Self {
        let ThreadData { evaluator, histories, path, .. } = data;
        let Histories { moves: history, corrections } = &mut histories.0;
        path.begin(job.request.game.earlier_keys());
        evaluator.reset(job.request.game.position());
        history.age(params.history_kept_percent);
        if job.request.seed != 0 {
            history.perturb(job.request.seed);
        }
        Self {
            job,
            params,
            table: &job.table,
            monitor: Monitor::new(job, index, listener),
            evaluator,
            history,
            corrections,
            path,
            forced_lines: ForcedLines::default(),
            side_nodes: 0,
            has_proof: false,
            root_depth: 0,
            longest_line: 0,
            white_optimism: 0,
            first_ply_for_null_move: 0,
        }
    }

    /// The node's next move. Memory takes longer than playing a move does, so the table's entries
    /// are asked for as soon as their moves are in sight.
    #[inline(always)]
    fn pick(&self, picker: &mut Picker, node: &Node) -> Option<Move> {
        picker.next(
            node.position,
            self.history,
            &node.context,
            #[inline(always)]
            |mv| self.table.prefetch(node.position.likely_key_after(mv)),
        )
    }

    /// Steps down the tree, and turns a copy of the position into its child. Every call is matched
    /// by `take_back`, unless the search stops.
    #[inline(always)]
    fn play(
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
    fn take_back(&mut self) {
        self.path.pop();
        self.evaluator.pop();
    }
}

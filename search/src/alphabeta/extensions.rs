//! Singular extensions: searching more deeply the one move on which a node depends.

use trebuchet_eval::Evaluator;

use super::Search;
use super::node::{Candidate, Node, NodeKind, NonPv, Task};
use crate::monitor::Stopped;
use crate::score::Window;
use crate::transposition::Entry;
use crate::{Bound, Depth, Score};

/// By this many plies the table's search of the move may be shallower than the node.
const SINGULAR_TABLE_SLACK: Depth = 3;

/// What a search without the table's move says about that move.
pub(super) enum Singularity {
    /// Search it this many plies deeper, or less deeply if it has equals.
    Extend(Depth),
    /// Another move reaches beta as well, so surely one of the two will hold.
    MultiCut(Score),
}

impl<E: Evaluator> Search<'_, E> {
    #[inline(always)]
    pub(super) fn singularity<N: NodeKind>(&mut self, node: &Node) -> Result<Singularity, Stopped> {
        let Some(entry) = self.singular_candidate(node) else {
            return Ok(Singularity::Extend(self.seems_singular(node).into()));
        };
        let params = &self.params;
        let per_ply = params.singular_margin
            + params.singular_former_pv_margin * i32::from(node.was_pv && !N::IS_PV);
        // An exact score needs no room for what a bound may overshoot.
        let scale = if entry.bound == Some(Bound::Exact) { 32 } else { 16 };
        let bar = entry.score - per_ply * node.depth / scale;
        let task = Task::new(Window::reaching(bar), (node.depth - 1) / 2, node.cut_node);
        let rival =
            self.search::<NonPv>(node.position, Task { excluded: entry.best_move, ..task })?;

        Ok(if rival < bar {
            Singularity::Extend(self.singular_extension::<N>(&entry, bar - rival))
        } else if rival >= node.beta && !N::IS_PV && !rival.is_decisive() {
            Singularity::MultiCut(rival)
        } else if entry.score >= node.beta || node.cut_node {
            Singularity::Extend(if N::IS_PV { -1 } else { -2 })
        } else {
            Singularity::Extend(0)
        })
    }

    /// A mate that the table remembers is followed to its end, so that its line is whole.
    #[inline(always)]
    pub(super) fn depth_to_follow_a_mate(
        &self,
        node: &Node,
        candidate: &Candidate,
        score: Score,
    ) -> Depth {
        let hint =
            if candidate.number == 1 { node.entry.map(|entry| entry.score) } else { Some(score) };
        Depth::from(self.params.use_extensions && hint.is_some_and(Score::is_decisive))
    }

    /// Lines stop growing at twice the iteration's depth, or the search could explode.
    #[inline(always)]
    pub(super) fn may_extend(&self) -> bool {
        self.params.use_extensions && (self.path.ply() as Depth) < 2 * self.root_depth
    }

    #[inline(always)]
    fn singular_candidate(&self, node: &Node) -> Option<Entry> {
        let entry = node.entry?;
        let may_be_singular = node.depth >= self.params.singular_depth
            && node.excluded.is_none()
            && self.may_extend()
            && entry.best_move.is_some()
            && entry.depth >= node.depth - SINGULAR_TABLE_SLACK
            && matches!(entry.bound, Some(Bound::Lower | Bound::Exact))
            && !entry.score.is_decisive();
        may_be_singular.then_some(entry)
    }

    /// Where a test would cost too much: the table's move reached a bound that the evaluation
    /// falls short of, so the node probably rests on that one move.
    #[inline(always)]
    fn seems_singular(&self, node: &Node) -> bool {
        node.cut_node
            && node.depth < self.params.singular_depth
            && !node.in_check()
            && node.eval + self.params.shallow_singular_margin <= node.alpha
            && node.entry.is_some_and(|entry| entry.bound == Some(Bound::Lower))
            && self.may_extend()
    }

    /// The further the rivals fall short, the longer the extension.
    #[inline(always)]
    fn singular_extension<N: NodeKind>(&self, entry: &Entry, shortfall: i32) -> Depth {
        let params = &self.params;
        if N::IS_PV {
            return 1 + Depth::from(shortfall > params.double_extension_pv_margin);
        }
        let is_quiet = entry.best_move.is_some_and(|mv| !mv.is_noisy());
        let double = is_quiet || shortfall > params.double_extension_margin;
        let triple = is_quiet && shortfall > params.triple_extension_margin;
        1 + Depth::from(double) + Depth::from(triple)
    }
}

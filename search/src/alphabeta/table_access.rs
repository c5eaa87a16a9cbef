//! What a node reads from the transposition table, and what it stores there.

use trebuchet_eval::Evaluator;

use super::Search;
use super::node::{Best, Node, NodeKind};
use crate::transposition::Entry;
use crate::{Bound, Depth, MAX_DEPTH, Score};

/// Up to this depth, a cut-off from the table that nobody expected needs a ply more.
const DOUBTFUL_DEPTH: Depth = 5;
const NEAR_FIFTY_MOVES: u8 = 90;

impl<E: Evaluator> Search<'_, E> {
    #[inline(always)]
    pub(super) fn probe_table(&self, node: &mut Node) {
        self.corrections.prefetch(node.position, self.earlier_moves());
        if self.params.use_table {
            node.entry = self.table.probe(node.position, self.path.ply());
            node.was_pv |= node.entry.is_some_and(|entry| entry.was_pv);
        }
    }

    /// In a closed set the mover cannot win, so the only question left is whether it loses.
    /// A score that the caller has fixed is held too, and is deeper than any search.
    #[inline(always)]
    pub(super) fn fortress_cutoff(node: &mut Node) -> Option<Score> {
        let entry = node.entry.filter(|entry| entry.is_held)?;
        if entry.depth > MAX_DEPTH {
            return Some(entry.score);
        }
        node.beta = node.beta.min(Score::DRAW);
        (node.alpha >= Score::DRAW).then_some(Score::DRAW)
    }

    /// An earlier search, deep enough or with a proof, has answered the question. The principal
    /// variation is searched all the same, so that it is whole, and so is a position near the
    /// fifty-move limit, of which the table knows nothing.
    #[inline(always)]
    pub(super) fn table_cutoff<N: NodeKind>(
        &self,
        node: &Node,
        only_proofs: bool,
    ) -> Option<Score> {
        let entry = node.entry.filter(|_| !N::IS_PV && node.excluded.is_none())?;
        let is_proof =
            if entry.score >= node.beta { entry.score.is_win() } else { entry.score.is_loss() };
        let is_surprise = entry.score >= node.beta
            && !node.cut_node
            && (1..=DOUBTFUL_DEPTH).contains(&node.depth);
        let is_deep = entry.depth >= node.depth + Depth::from(is_surprise) && !only_proofs;
        let is_reliable = is_proof || is_deep && node.position.halfmove_clock() < NEAR_FIFTY_MOVES;
        entry.score_settling(node.beta).filter(|_| is_reliable)
    }

    /// Saves the evaluation in case the node is pruned and met again.
    #[inline(always)]
    pub(super) fn store_evaluation(&self, node: &Node) {
        let entry = Entry { raw_eval: node.raw_eval, was_pv: node.was_pv, ..Entry::BLANK };
        self.table.store(node.position, 0, entry);
    }

    /// Stores what the node's moves came to, and corrects the evaluation of similar positions by
    /// it.
    #[inline(always)]
    pub(super) fn store_result(&mut self, node: &Node, best: Best) {
        if node.excluded.is_none() {
            let bound = best.bound(node.beta);
            self.store(node, best, bound, node.depth);
            self.update_corrections(node, best, bound);
        }
    }

    #[inline(always)]
    pub(super) fn store(&self, node: &Node, best: Best, bound: Bound, depth: Depth) {
        let (raw_eval, was_pv) = (node.raw_eval, node.was_pv);
        let entry = Entry {
            best_move: best.mv,
            score: best.score,
            bound: Some(bound),
            depth,
            raw_eval,
            was_pv,
            is_held: false,
        };
        self.table.store(node.position, self.path.ply(), entry);
    }
}

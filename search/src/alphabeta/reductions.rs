//! Searching less deeply what is less likely to matter.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Move, Position};

use super::Search;
use super::node::{Candidate, Node, NodeKind};
use crate::params::ONE_PLY;
use crate::{Depth, Score};

const INTERNAL_REDUCTION_DEPTH: Depth = 4;
const HEAVY_REDUCTION: Depth = 3;
/// The evaluation's distance from alpha counts up to this many centipawns.
const DEFICIT_RANGE: i32 = 80;
/// In a window of this many centipawns, the score is still quite open.
const WIDE_WINDOW: i32 = 30;
/// When this many of its siblings have been refuted, a move is likely to be too.
const EASY_REFUTATIONS: u32 = 3;

impl<E: Evaluator> Search<'_, E> {
    /// Late-move reductions: the depth at which a move must first prove itself, if it must.
    /// The move has been played, so on the path `ago(0)` is the child and `ago(1)` is this node.
    #[inline(always)]
    pub(super) fn reduced_depth<N: NodeKind>(
        &self,
        node: &Node,
        candidate: &Candidate,
        child: &Position,
        depth: Depth,
    ) -> Option<Depth> {
        let params = &self.params;
        if !params.use_late_move_reductions || node.depth < 2 || candidate.number == 1 {
            return None;
        }
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let entry = node.entry.filter(|entry| entry.bound.is_some());
        let entry_is_low = entry.is_some_and(|entry| entry.score <= node.alpha);
        let entry_is_high = entry.is_some_and(|entry| entry.score > node.alpha);
        let entry_is_deep = entry.is_some_and(|entry| entry.depth >= node.depth);
        let is_quiet = !candidate.mv.is_noisy();
        let deficit = (node.alpha - node.estimate).clamp(-DEFICIT_RANGE, DEFICIT_RANGE);
        let window = (node.beta - node.alpha).min(WIDE_WINDOW);
        let reduction = self.usual_reduction(node, candidate)
            + when(node.cut_node, params.reduction_cut_node)
            + when(
                node.table_move().is_some_and(Move::is_noisy),
                params.reduction_noisy_table_move,
            )
            + when(self.path.ago(0).cutoffs >= EASY_REFUTATIONS, params.reduction_easy_refutations)
            + when(entry_is_low, params.reduction_failed_entry)
            + when(node.has_raised_alpha, params.reduction_raised_alpha)
            + when(is_quiet && !node.in_check(), params.reduction_deficit * deficit)
            - when(entry_is_deep, params.reduction_deep_entry)
            - when(N::IS_PV, params.reduction_pv + params.reduction_window * window)
            - when(node.was_pv, params.reduction_former_pv)
            - when(node.was_pv && entry_is_high, params.reduction_promising_pv)
            - when(child.in_check(), params.reduction_check)
            - when(self.path.ago(1).killer == Some(candidate.mv), params.reduction_killer)
            - (params.reduction_uncertainty * node.uncertainty).min(ONE_PLY);
        // On the principal variation, a move with a fine record is even searched deeper.
        let deepest = depth + Depth::from(N::IS_PV && self.may_extend());
        Some((depth - reduction / ONE_PLY).min(deepest).max(1))
    }

    /// The part of the reduction that depends on the move's place and record.
    #[inline(always)]
    pub(super) fn usual_reduction(&self, node: &Node, candidate: &Candidate) -> i32 {
        let params = &self.params;
        let lateness =
            log2(node.depth) * log2(candidate.number) * params.reduction_growth / (64 * 64);
        params.reduction_base
            + lateness
            + i32::from(!node.improving) * params.reduction_not_improving
            - i32::from(candidate.mv.is_noisy()) * params.reduction_noisy
            - candidate.history * params.reduction_history / 1024
    }

    /// A reduced move that beat alpha is searched again: deeper if it surprised, less so if it
    /// barely passed.
    #[inline(always)]
    pub(super) fn research_adjustment(
        &self,
        node: &Node,
        score: Score,
        best_score: Score,
    ) -> Depth {
        let surprised = score > best_score + self.params.deeper_research_margin + 2 * node.depth;
        let barely_passed = score < best_score + self.params.shallower_research_margin;
        // The move has been played, so ply 1 is a root move.
        let may_shorten = node.depth > 2 && self.path.ply() > 1;
        Depth::from(surprised && self.may_extend()) - Depth::from(barely_passed && may_shorten)
    }

    /// Internal iterative reduction: a PV or cut node without a table move is searched a ply less.
    #[inline(always)]
    pub(super) fn internal_reduction<N: NodeKind>(&self, node: &Node) -> Depth {
        Depth::from(
            self.params.use_internal_reductions
                && (N::IS_PV || node.cut_node)
                && node.depth >= INTERNAL_REDUCTION_DEPTH
                && node.table_move().is_none(),
        )
    }

    /// Corrects the parent's reduction now that the move's effect on the evaluation is known.
    #[inline(always)]
    pub(super) fn hindsight<N: NodeKind>(&self, node: &Node) -> Depth {
        let parent = self.path.ago(1);
        let applies = !N::IS_PV && !node.in_check() && node.excluded.is_none();
        let Some(before) = parent.eval.filter(|_| applies) else { return 0 };
        let our_gain = node.eval - -before;
        let underrated = parent.reduction >= HEAVY_REDUCTION && our_gain < 0;
        let overrated = parent.reduction >= 1 && our_gain > self.params.hindsight_margin;
        Depth::from(underrated) - Depth::from(overrated && node.depth >= 2)
    }
}

/// In 64ths. Integers keep the search the same on every platform.
#[inline(always)]
fn log2(number: i32) -> i32 {
    static LOGARITHMS: [u16; 256] = {
        let mut table = [0; 256];
        let mut number = 1usize;
        while number < 256 {
            // The eighth power has eight times as many bits; then interpolate the last three.
            let power = (number as u128).pow(8);
            table[number] = (8 * power.ilog2() + ((8 * power) >> power.ilog2()) as u32 - 8) as u16;
            number += 1;
        }
        table
    };
    LOGARITHMS[(number as usize).min(255)].into()
}

//! Ways to dismiss a move without playing it.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Move, Role};

use super::Search;
use super::node::{Node, Trial};
use crate::history::HISTORY_PER_CENTIPAWN;
use crate::params::ONE_PLY;
use crate::{Depth, Score};

const HISTORY_PRUNING_DEPTH: Depth = 5;
const CAPTURE_FUTILITY_DEPTH: Depth = 6;

pub(super) enum Verdict {
    Search,
    Skip,
    /// Skip this move and every later quiet one.
    SkipQuiets,
}

impl<E: Evaluator> Search<'_, E> {
    #[inline(always)]
    pub(super) fn prune_move(&self, node: &Node, trial: &Trial, best_score: Score) -> Verdict {
        if !may_prune(node, best_score) || trial.is_guided {
            return Verdict::Search;
        }
        let gives_check = node.surroundings.gives_check(node.position, trial.mv);
        if self.params.spare_checks && gives_check {
            return self.exchange_pruning(
                node,
                trial.mv,
                self.params.check_exchange_margin * node.depth,
            );
        }
        if trial.mv.is_noisy() {
            return self.prune_noisy_move(node, trial);
        }
        if self.late_move_pruning(node, trial.number) {
            return Verdict::SkipQuiets;
        }
        let depth = (node.depth - self.usual_reduction(node, trial) / ONE_PLY).max(0);
        if self.futility_pruning(node, depth) && !gives_check {
            return Verdict::SkipQuiets;
        }
        if self.history_pruning(node, trial) {
            return Verdict::Skip;
        }
        self.exchange_pruning(node, trial.mv, self.params.quiet_exchange_margin * depth * depth)
    }

    /// Far below alpha a capture must win material, and enough of it.
    #[inline(always)]
    fn prune_noisy_move(&self, node: &Node, trial: &Trial) -> Verdict {
        let (params, credit) = (&self.params, trial.history / HISTORY_PER_CENTIPAWN);
        let hope = node.eval + params.capture_futility_margin * node.depth + credit;
        let applies =
            params.use_futility && node.depth <= CAPTURE_FUTILITY_DEPTH && !node.in_check();
        if !applies || hope > node.alpha || trial.mv.promotion().is_some() {
            let margin = params.noisy_exchange_margin * node.depth + credit;
            return self.exchange_pruning(node, trial.mv, margin);
        }
        if hope + params.futility_margin + self.capture_worth(node, trial.mv) <= node.alpha {
            return Verdict::Skip;
        }
        self.exchange_pruning(node, trial.mv, 0)
    }

    /// What the evaluation gains by a capture, which is more than the textbook says.
    #[inline(always)]
    pub(super) fn capture_worth(&self, node: &Node, mv: Move) -> i32 {
        node.position.victim(mv).map_or(0, Role::value) * self.params.capture_worth_percent / 100
    }

    /// Whether the quiet moves from `number` on are too late, or futile even if hardly reduced,
    /// and so need no generating.
    #[inline(always)]
    pub(super) fn remaining_quiets_are_pruned(
        &self,
        node: &Node,
        number: i32,
        best_score: Score,
    ) -> bool {
        (self.late_move_pruning(node, number) || self.futility_pruning(node, node.depth - 1))
            && may_prune(node, best_score)
            && !self.path.ago(0).is_guided
    }

    /// Near the leaves, if the first few quiet moves fail, so will the rest.
    #[inline(always)]
    fn late_move_pruning(&self, node: &Node, number: i32) -> bool {
        let params = &self.params;
        let patience = params.late_move_base + params.late_move_growth * node.depth * node.depth;
        let weight = if node.improving { 100 } else { 200 };
        params.use_late_move_pruning && weight * (number - 1) >= patience
    }

    /// Too far below alpha for a quiet move to make up in `depth` plies.
    #[inline(always)]
    fn futility_pruning(&self, node: &Node, depth: Depth) -> bool {
        let params = &self.params;
        let margin = params.futility_margin + params.futility_margin_per_ply * depth;
        let applies = params.use_futility && depth <= params.futility_depth && !node.in_check();
        applies && node.eval + margin <= node.alpha
    }

    /// The move has failed again and again.
    #[inline(always)]
    fn history_pruning(&self, node: &Node, trial: &Trial) -> bool {
        self.params.use_late_move_pruning
            && node.depth <= HISTORY_PRUNING_DEPTH
            && trial.history < -self.params.history_pruning_margin * node.depth
    }

    /// The move gives away more than `margin`, with too little depth left to win it back.
    #[inline(always)]
    fn exchange_pruning(&self, node: &Node, mv: Move, margin: i32) -> Verdict {
        // An attacker behind the mover would attack it where it stands.
        let is_unopposed = !mv.is_noisy()
            && (node.surroundings.threats & (mv.from().bit() | mv.to().bit())).is_empty();
        let loses = self.params.use_exchange_pruning
            && !is_unopposed
            && !node.position.exchange_gains(mv, -margin);
        if loses { Verdict::Skip } else { Verdict::Search }
    }
}

/// Nothing is pruned until some move escapes mate, so every mate that is reported is proven.
#[inline(always)]
fn may_prune(node: &Node, best_score: Score) -> bool {
    !best_score.is_loss() && node.mover_has_officers()
}

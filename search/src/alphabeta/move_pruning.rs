//! Ways to dismiss a move without playing it.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Move, Position, Role};

use super::Search;
use super::node::{Best, Candidate, Node};
use crate::history::HISTORY_PER_CENTIPAWN;
use crate::params::ONE_PLY;
use crate::picker::Picker;
use crate::{Depth, Score};

const HISTORY_PRUNING_DEPTH: Depth = 5;
const CAPTURE_FUTILITY_DEPTH: Depth = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pruning {
    Search,
    Skip,
    /// Skip this move and every later quiet one.
    SkipQuiets,
    /// The same, since none of them should reach more than this score.
    Futile(Score),
}

impl<E: Evaluator> Search<'_, E> {
    #[inline(always)]
    pub(super) fn prune_move(
        &self,
        node: &Node,
        candidate: &Candidate,
        best_score: Score,
    ) -> Pruning {
        if !may_prune(node, best_score) {
            return Pruning::Search;
        }
        let gives_check = node.context.gives_check(node.position, candidate.mv);
        if gives_check && is_desperado(node.position) {
            return Pruning::Search;
        }
        if self.params.spare_checks && gives_check {
            return self.exchange_pruning(
                node,
                candidate.mv,
                self.params.check_exchange_margin * node.depth,
            );
        }
        if candidate.mv.is_noisy() {
            return self.prune_noisy_move(node, candidate);
        }
        if self.late_move_pruning(node, candidate.number) {
            return Pruning::SkipQuiets;
        }
        let depth = (node.depth - self.usual_reduction(node, candidate) / ONE_PLY).max(0);
        if let Some(ceiling) = self.futility_pruning(node, depth).filter(|_| !gives_check) {
            return Pruning::Futile(ceiling);
        }
        if self.history_pruning(node, candidate) {
            return Pruning::Skip;
        }
        self.exchange_pruning(node, candidate.mv, self.params.quiet_exchange_margin * depth * depth)
    }

    /// Far below alpha a capture must win material, and enough of it.
    #[inline(always)]
    fn prune_noisy_move(&self, node: &Node, candidate: &Candidate) -> Pruning {
        let (params, credit) = (&self.params, candidate.history / HISTORY_PER_CENTIPAWN);
        let hope = node.eval + params.capture_futility_margin * node.depth + credit;
        let applies = params.use_futility && node.depth <= CAPTURE_FUTILITY_DEPTH;
        if !applies || hope > node.alpha || candidate.mv.promotion().is_some() {
            let margin = params.noisy_exchange_margin * node.depth + credit;
            return self.exchange_pruning(node, candidate.mv, margin);
        }
        if hope + params.futility_margin + self.capture_worth(node, candidate.mv) <= node.alpha {
            return Pruning::Skip;
        }
        self.exchange_pruning(node, candidate.mv, 0)
    }

    /// What the evaluation gains by a capture, which is more than the textbook says.
    #[inline(always)]
    pub(super) fn capture_worth(&self, node: &Node, mv: Move) -> i32 {
        node.position.victim(mv).map_or(0, Role::value) * self.params.capture_worth_percent / 100
    }

    /// Whether the quiet moves from `number` on are too late, or futile even if hardly reduced,
    /// and so need no generating.
    #[inline(always)]
    pub(super) fn prune_remaining_quiets(
        &self,
        node: &Node,
        number: i32,
        best_score: Score,
    ) -> Pruning {
        if !may_prune(node, best_score) {
            return Pruning::Search;
        }
        if self.late_move_pruning(node, number) {
            return Pruning::SkipQuiets;
        }
        self.futility_pruning(node, node.depth - 1).map_or(Pruning::Search, Pruning::Futile)
    }

    /// Drops the remaining quiet moves if `pruning` says so. Futile ones count with their ceiling,
    /// or the node's upper bound would be lower than was shown.
    #[inline(always)]
    pub(super) fn skip_quiets(&self, pruning: Pruning, picker: &mut Picker, best: &mut Best) {
        match pruning {
            Pruning::Search | Pruning::Skip => return,
            Pruning::SkipQuiets => {}
            Pruning::Futile(ceiling) => {
                best.score = best.score.max(Score::from_centipawns(ceiling.centipawns()));
            }
        }
        // A forced move may be among them.
        if !self.path.ago(0).is_forced {
            picker.skip_quiets_but_checks(self.params.spare_checks);
        }
    }

    /// Near the leaves, if the first few quiet moves fail, so will the rest.
    #[inline(always)]
    fn late_move_pruning(&self, node: &Node, number: i32) -> bool {
        let params = &self.params;
        let patience = params.late_move_base + params.late_move_growth * node.depth * node.depth;
        let weight = if node.improving { 100 } else { 200 };
        params.use_late_move_pruning && weight * (number - 1) >= patience
    }

    /// The most that a quiet move should reach in `depth` plies, if that is too little.
    #[inline(always)]
    fn futility_pruning(&self, node: &Node, depth: Depth) -> Option<Score> {
        let params = &self.params;
        let margin = params.futility_margin + params.futility_margin_per_ply * depth;
        let applies = params.use_futility && depth <= params.futility_depth;
        let ceiling = node.eval + margin;
        (applies && ceiling <= node.alpha).then_some(ceiling)
    }

    /// The move has failed again and again.
    #[inline(always)]
    fn history_pruning(&self, node: &Node, candidate: &Candidate) -> bool {
        self.params.use_late_move_pruning
            && node.depth <= HISTORY_PRUNING_DEPTH
            && candidate.history < -self.params.history_pruning_margin * node.depth
    }

    /// SEE pruning: the move gives away more than `margin`, with too little depth left to win it
    /// back.
    #[inline(always)]
    fn exchange_pruning(&self, node: &Node, mv: Move, margin: i32) -> Pruning {
        // An attacker behind the mover would attack it where it stands.
        let is_unopposed =
            !mv.is_noisy() && (node.context.threats & (mv.from().bit() | mv.to().bit())).is_empty();
        let loses = self.params.use_exchange_pruning
            && !is_unopposed
            && !node.position.exchange_gains(mv, -margin);
        if loses { Pruning::Skip } else { Pruning::Search }
    }
}

/// Nothing is pruned until some move escapes mate, so every mate that is reported is proven.
/// Evasions are few, and the one that holds often looks worst.
#[inline(always)]
fn may_prune(node: &Node, best_score: Score) -> bool {
    !best_score.is_loss() && node.mover_has_non_pawn_material() && !node.in_check()
}

/// Whether the mover has one piece left and no pawn can advance, so that losing it may stalemate.
#[inline(always)]
fn is_desperado(position: &Position) -> bool {
    let us = position.side_to_move();
    let pushes = position.pieces(us, Role::Pawn).forward(us) & !position.occupied();
    !position.officers(us).has_many() && pushes.is_empty()
}

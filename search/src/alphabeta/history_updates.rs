//! What a finished node teaches the histories.

use arrayvec::ArrayVec;
use trebuchet_eval::Evaluator;
use trebuchet_movegen::Move;

use super::Search;
use super::node::{Best, Candidate, Node};
use crate::{Bound, Depth, Score};

const BONUS_OFFSET: i32 = 50;
const MALUS_OFFSET: i32 = 40;
const EARLY_MOVE: i32 = 2;
const LATE_MOVE: i32 = 9;
const DEEP: Depth = 6;
/// Centipawns by which a search must differ from the evaluation to be a surprise.
const SWING: i32 = 70;

/// The first moves of a node that were searched in vain.
#[derive(Default)]
pub(super) struct TriedMoves(ArrayVec<Move, 32>);

impl TriedMoves {
    #[inline(always)]
    pub fn add(&mut self, mv: Move) {
        let _ = self.0.try_push(mv);
    }
}

impl<E: Evaluator> Search<'_, E> {
    /// Rewards the move that won, and punishes those that were tried in its place.
    #[inline(always)]
    pub(super) fn learn_from_moves(&mut self, node: &Node, best: Best, tried: &TriedMoves) {
        if !self.params.use_history {
            return;
        }
        let Some(winner) = best.mv else { return self.reward_previous_move(node, best.score) };
        let params = &self.params;
        let is_emphatic = best.score - node.beta > params.history_bonus_margin;
        let fading = params.history_malus_fading;
        let mut malus = (params.history_malus_per_ply * node.depth - MALUS_OFFSET)
            .min(params.history_malus_max);
        self.reward(node, winner, self.bonus(node.depth + Depth::from(is_emphatic)));
        // A capture is tried first whatever the quiet moves' record, so it says nothing of them.
        for &failure in &tried.0 {
            if failure.is_noisy() || !winner.is_noisy() {
                self.reward(node, failure, -malus);
                // Less was expected of each later move.
                malus -= malus * fading / 1024;
            }
        }
        if best.score >= node.beta {
            let frame = self.path.here();
            frame.cutoffs = frame.cutoffs.saturating_add(1);
            if !winner.is_noisy() {
                frame.killer = Some(winner);
            }
            self.punish_refuted_move(node);
        }
    }

    /// No answer was found to the opponent's quiet move. It earns more the less that was expected.
    #[inline(always)]
    fn reward_previous_move(&mut self, node: &Node, score: Score) {
        let parent = self.path.ago(1);
        let Some(key) = parent.quiet_key.filter(|_| node.excluded.is_none()) else { return };
        let surprises = [
            node.cut_node || node.was_pv,
            node.depth >= DEEP,
            parent.number >= LATE_MOVE,
            !node.in_check() && score < node.eval - SWING,
            parent.eval.is_some_and(|before| score < -before - SWING),
        ];
        let thirds: i32 = surprises.into_iter().map(i32::from).sum();
        self.history.reward_quiet(key, self.bonus(node.depth) * thirds / 3);
    }

    /// A cut-off from the table teaches what the search would have: that its move works, and
    /// that the opponent's first choice did not.
    #[inline(always)]
    pub(super) fn learn_from_table(&mut self, node: &mut Node, score: Score) {
        if score < node.beta || !self.params.use_history {
            return;
        }
        if let Some(mv) = node.table_move().filter(|mv| !mv.is_noisy()) {
            self.prepare_for_quiets(node);
            self.reward(node, mv, self.bonus(node.depth) * 3 / 4);
        }
        self.punish_refuted_move(node);
    }

    /// The opponent's quiet move was among its first choices, and has been refuted.
    #[inline(always)]
    fn punish_refuted_move(&mut self, node: &Node) {
        let parent = self.path.ago(1);
        let is_early = parent.number <= EARLY_MOVE && node.excluded.is_none();
        if let Some(key) = parent.quiet_key.filter(|_| is_early) {
            self.history.reward_continuations(
                key,
                -self.bonus(node.depth + 1) * self.params.history_refuted_percent / 100,
            );
        }
    }

    /// A quiet move that was reduced has caused a cut-off all the same.
    #[inline(always)]
    pub(super) fn reward_underrated_move(&mut self, candidate: &Candidate, depth: Depth) {
        if let Some(key) = candidate.quiet_key.filter(|_| self.params.use_history) {
            self.history.reward_continuations(key, self.bonus(depth.max(1)));
        }
    }

    /// A quiet move that improved its side's evaluation is worth trying elsewhere.
    #[inline(always)]
    pub(super) fn learn_from_evaluation(&mut self, node: &Node) {
        let parent = self.path.ago(1);
        if let (Some(key), Some(before), true) =
            (parent.quiet_key, parent.eval, self.params.use_history)
        {
            let their_gain = (-node.eval - before).clamp(-100, 100);
            self.history.reward_quiet_alone(key, self.params.history_surprise_weight * their_gain);
        }
    }

    /// Corrects the evaluation of similar positions, if quiet play has shown this one's to be off.
    #[inline(always)]
    pub(super) fn update_corrections(&mut self, node: &Node, best: Best, bound: Bound) {
        let is_positional = !node.in_check() && !best.mv.is_some_and(Move::is_noisy);
        if is_positional && bound.settles(best.score, node.eval) {
            let (last_moves, error) = (self.earlier_moves(), best.score - node.eval);
            self.corrections.learn(node.position, last_moves, error, node.depth, &self.params);
        }
    }

    #[inline(always)]
    fn bonus(&self, depth: Depth) -> i32 {
        (self.params.history_bonus_per_ply * depth - BONUS_OFFSET)
            .min(self.params.history_bonus_max)
    }

    #[inline(always)]
    fn reward(&mut self, node: &Node, mv: Move, bonus: i32) {
        if mv.is_noisy() {
            self.history.reward_noisy(node.position, mv, bonus);
        } else {
            self.history.reward_quiet(node.context.key(node.position, mv), bonus);
        }
    }
}

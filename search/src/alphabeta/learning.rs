//! What a finished node teaches the table and the histories.

use arrayvec::ArrayVec;
use trebuchet_eval::Evaluator;
use trebuchet_movegen::Move;

use super::Search;
use super::node::{Best, Node};
use crate::table::Entry;
use crate::{Bound, Depth};

/// The first moves of a node that were searched in vain.
#[derive(Default)]
pub(super) struct Failures(ArrayVec<Move, 32>);

impl Failures {
    #[inline(always)]
    pub fn add(&mut self, mv: Move) {
        let _ = self.0.try_push(mv);
    }
}

impl<E: Evaluator> Search<'_, E> {
    /// Rewards the move that won, and punishes those that were tried in its place.
    #[inline(always)]
    pub(super) fn learn_from_moves(&mut self, node: &Node, best: Best, failures: &Failures) {
        if !self.params.use_history {
            return;
        }
        let Some(winner) = best.mv else { return self.reward_previous_move(node) };
        let params = &self.params;
        let malus = (params.history_malus_per_ply * node.depth - 40).min(params.history_malus_max);
        self.reward(node, winner, self.bonus(node.depth));
        // A capture is tried first whatever the quiet moves' record, so it says nothing of them.
        for &failure in &failures.0 {
            if failure.is_noisy() || !winner.is_noisy() {
                self.reward(node, failure, -malus);
            }
        }
        if best.score >= node.beta {
            let frame = self.path.here();
            frame.cutoffs = frame.cutoffs.saturating_add(1);
            if !winner.is_noisy() {
                frame.killer = Some(winner);
            }
        }
    }

    /// No answer was found to the opponent's quiet move, where one was expected.
    #[inline(always)]
    fn reward_previous_move(&mut self, node: &Node) {
        let is_news = node.excluded.is_none() && (node.expects_cutoff || node.was_pv);
        if let Some(key) = self.path.ago(1).quiet_key.filter(|_| is_news) {
            self.history.reward_quiet(key, self.bonus(node.depth) / 2);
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

    /// Stores the result, and corrects the evaluation of similar positions by it.
    #[inline(always)]
    pub(super) fn remember(&mut self, node: &Node, best: Best) {
        if node.excluded.is_some() {
            return;
        }
        let bound = best.bound(node.beta);
        self.store(node, best, bound, node.depth);
        let is_positional = !node.in_check() && !best.mv.is_some_and(Move::is_noisy);
        if is_positional && bound.settles(best.score, node.eval) {
            let (last_moves, error) = (self.last_two_moves(), best.score - node.eval);
            self.corrections.learn(node.position, last_moves, error, node.depth, &self.params);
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
        };
        self.table.store(node.position, self.path.ply(), entry);
    }

    #[inline(always)]
    fn bonus(&self, depth: Depth) -> i32 {
        (self.params.history_bonus_per_ply * depth - 50).min(self.params.history_bonus_max)
    }

    #[inline(always)]
    fn reward(&mut self, node: &Node, mv: Move, bonus: i32) {
        if mv.is_noisy() {
            self.history.reward_noisy(node.position, mv, bonus);
        } else {
            self.history.reward_quiet(node.surroundings.key(node.position, mv), bonus);
        }
    }
}

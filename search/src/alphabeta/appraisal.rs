//! What can be known about a node before any move is tried.

use trebuchet_eval::Evaluator;

use super::Search;
use super::node::{Node, NodeKind};
use crate::history::{Arrival, Surroundings};
use crate::score::MAX_PLY;
use crate::table::Entry;
use crate::{Depth, MAX_DEPTH, Score};

/// Up to this depth, a cut-off from the table that nobody expected needs a ply more.
const DOUBTFUL_DEPTH: Depth = 5;
const NEAR_FIFTY_MOVES: u8 = 90;

impl<E: Evaluator> Search<'_, E> {
    /// A draw, the end of the stack, or a window that even an instant mate would miss.
    #[inline(always)]
    pub(super) fn end_of_line<N: NodeKind>(&mut self, node: &mut Node) -> Option<Score> {
        let ply = self.path.ply();
        if N::IS_PV {
            self.path.clear_variation();
            self.longest_line = self.longest_line.max(ply);
        }
        if self.path.is_draw(node.position) || self.upcoming_repetition::<N>(node) {
            return Some(Score::DRAW);
        }
        if ply >= MAX_PLY {
            return Some(Score::from_centipawns(self.evaluator.evaluate(node.position)));
        }
        node.depth = node.depth.min(MAX_DEPTH);
        // Mate-distance pruning: no mate from here beats a nearer one that is known.
        node.alpha = node.alpha.max(Score::mated_in(ply));
        node.beta = node.beta.min(Score::mating_in(ply + 1));
        (node.alpha >= node.beta).then_some(node.alpha)
    }

    /// A draw would do, and the mover can repeat a position at once.
    #[inline(always)]
    fn upcoming_repetition<N: NodeKind>(&self, node: &Node) -> bool {
        self.params.use_upcoming_repetition
            && !N::IS_PV
            && node.beta <= Score::DRAW
            && node.excluded.is_none()
            && self.path.can_repeat(node.position)
    }

    #[inline(always)]
    pub(super) fn consult_table(&self, node: &mut Node) {
        self.corrections.prefetch(node.position, self.last_two_moves());
        if self.params.use_table {
            node.entry = self.table.probe(node.position, self.path.ply());
            node.was_pv |= node.entry.is_some_and(|entry| entry.was_pv);
        }
    }

    /// An earlier search, deep enough or with a proof, has answered the question. The principal
    /// variation is searched all the same, so that it is whole, and so is a position near the
    /// fifty-move limit, of which the table knows nothing.
    #[inline(always)]
    pub(super) fn table_cutoff<N: NodeKind>(&self, node: &Node) -> Option<Score> {
        let entry = node.entry.filter(|_| !N::IS_PV && node.excluded.is_none())?;
        let is_proof =
            if entry.score >= node.beta { entry.score.is_win() } else { entry.score.is_loss() };
        let is_surprise = entry.score >= node.beta
            && !node.expects_cutoff
            && (1..=DOUBTFUL_DEPTH).contains(&node.depth);
        let is_deep =
            entry.depth >= node.depth + Depth::from(is_surprise) && !self.path.ago(0).is_guided;
        let is_reliable = is_proof || is_deep && node.position.halfmove_clock() < NEAR_FIFTY_MOVES;
        entry.score_settling(node.beta).filter(|_| is_reliable)
    }

    /// Fills in the node's static evaluation.
    #[inline(always)]
    pub(super) fn appraise(&mut self, node: &mut Node) {
        if node.in_check() {
            return;
        }
        node.raw_eval = match node.entry {
            Some(entry) => entry.raw_eval,
            None => Score::from_centipawns(self.evaluator.evaluate(node.position)),
        };
        node.eval = self.corrected(node);
        let sharper = node.entry.and_then(|entry| entry.score_settling(node.eval));
        node.estimate = sharper.filter(|score| !score.is_decisive()).unwrap_or(node.eval);
    }

    /// A dead draw is left alone: a correction that reached all its leaves would confirm itself.
    #[inline(always)]
    fn corrected(&self, node: &Node) -> Score {
        if !self.params.use_correction || node.raw_eval == Score::DRAW {
            return node.raw_eval;
        }
        let faded = node.raw_eval.faded(node.position.halfmove_clock());
        let correction = self.corrections.get(node.position, self.last_two_moves(), &self.params);
        Score::from_centipawns(faded + correction)
    }

    #[inline(always)]
    pub(super) fn compare_with_ancestors(&mut self, node: &mut Node) {
        self.path.here().eval = (!node.in_check()).then_some(node.eval);
        if node.in_check() {
            return;
        }
        let earlier = self.path.ago(2).eval.or(self.path.ago(4).eval);
        node.improving = earlier.is_none_or(|earlier| node.eval > earlier)
            || node.eval - node.beta >= self.params.improving_margin;
    }

    /// A position that is met for the first time teaches the history, and enters the table.
    #[inline(always)]
    pub(super) fn record_first_visit(&mut self, node: &Node) {
        if !node.in_check() && node.entry.is_none() {
            self.learn_from_evaluation(node);
            self.remember_evaluation(node);
        }
    }

    /// Finds what quiet moves are judged against, and clears the children's killer and the
    /// grandchildren's count of cut-offs.
    #[inline(always)]
    pub(super) fn survey(&mut self, node: &mut Node) {
        let earlier =
            [self.path.ago(1).arrival, self.path.ago(2).arrival, self.path.ago(4).arrival];
        node.surroundings = Surroundings::new(node.position, earlier);
        self.path.ahead(1).killer = None;
        self.path.ahead(2).cutoffs = 0;
    }

    /// Saves the evaluation in case the node is pruned and met again.
    #[inline(always)]
    pub(super) fn remember_evaluation(&self, node: &Node) {
        let (raw_eval, was_pv) = (node.raw_eval, node.was_pv);
        let entry =
            Entry { best_move: None, score: Score::DRAW, bound: None, depth: 0, raw_eval, was_pv };
        self.table.store(node.position, 0, entry);
    }

    #[inline(always)]
    pub(super) fn last_two_moves(&self) -> [Arrival; 2] {
        [self.path.ago(1).arrival, self.path.ago(2).arrival]
    }
}

//! What can be known about a node before any move is tried: draws, and the static evaluation.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Color, Position};

use super::Search;
use super::node::{Node, NodeKind};
use crate::history::{PieceTo, QuietContext};
use crate::score::MAX_PLY;
use crate::{MAX_DEPTH, Score};

/// With this much material besides pawns on the board, a lead counts as it is evaluated.
const HALF_NON_PAWN_MATERIAL: i32 = 3200;
const LEAD_FOR_HALF_OPTIMISM: i32 = 80;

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
        // Neither standing pat nor pruning looks at the moves, and a sacrifice may have left none.
        if !node.mover_has_non_pawn_material() && node.position.is_stalemate() {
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

    /// Fills in the node's static evaluation.
    #[inline(always)]
    pub(super) fn static_eval(&mut self, node: &mut Node) {
        if node.in_check() {
            return;
        }
        node.raw_eval = match node.entry {
            Some(entry) if !entry.is_held => entry.raw_eval,
            // A closed set takes away the mover's plus, but the defender may yet win.
            _ => node.capped(Score::from_centipawns(self.evaluator.evaluate(node.position))),
        };
        self.correct(node);
        let sharper = node.entry.and_then(|entry| entry.score_settling(node.eval));
        node.estimate = sharper.filter(|score| !score.is_decisive()).unwrap_or(node.eval);
    }

    /// A dead draw is left alone: a correction that reached all its leaves would confirm itself.
    #[inline(always)]
    fn correct(&self, node: &mut Node) {
        node.eval = node.raw_eval;
        if !self.params.use_correction || node.raw_eval == Score::DRAW {
            return;
        }
        let faded = node.raw_eval.faded(node.position.halfmove_clock());
        let correction = self.corrections.get(node.position, self.earlier_moves(), &self.params);
        node.eval =
            Score::from_centipawns(faded + self.prospects(node.position, faded) + correction);
        node.uncertainty = correction.abs();
    }

    /// A lead promises more while there are pieces to press it with, so the leader avoids idle
    /// exchanges, and the defender seeks them.
    #[inline(always)]
    fn prospects(&self, position: &Position, eval: i32) -> i32 {
        let material =
            position.non_pawn_material(Color::White) + position.non_pawn_material(Color::Black);
        let growth =
            eval * (material - HALF_NON_PAWN_MATERIAL) / 64 * self.params.lead_growth / 8192;
        let optimism = self.white_optimism * position.side_to_move().sign();
        growth + optimism * position.occupied().len() as i32 / 32
    }

    /// Optimism goes to the side that leads at the root, and levels off as the lead grows.
    pub(super) fn white_optimism(&self, root_score: Score) -> i32 {
        let lead = root_score.centipawns() * self.job.request.game.position().side_to_move().sign();
        self.params.optimism * lead / (lead.abs() + LEAD_FOR_HALF_OPTIMISM)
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
            self.store_evaluation(node);
        }
    }

    /// Finds what quiet moves are judged against, and clears the children's killer and the
    /// grandchildren's count of cut-offs.
    #[inline(always)]
    pub(super) fn prepare_for_quiets(&mut self, node: &mut Node) {
        let earlier =
            [self.path.ago(1).piece_to, self.path.ago(2).piece_to, self.path.ago(4).piece_to];
        node.context = QuietContext::new(node.position, earlier);
        self.path.ahead(1).killer = None;
        self.path.ahead(2).cutoffs = 0;
    }

    /// The moves one, two and three plies ago.
    #[inline(always)]
    pub(super) fn earlier_moves(&self) -> [PieceTo; 3] {
        [self.path.ago(1).piece_to, self.path.ago(2).piece_to, self.path.ago(3).piece_to]
    }
}

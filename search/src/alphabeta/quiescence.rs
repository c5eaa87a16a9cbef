//! Quiescence: captures are played out, so that only quiet positions are evaluated.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Move, Position, cpu};

use super::node::{Best, Node, NodeKind, Task};
use super::{Search, Searched};
use crate::picker::Picker;
use crate::score::Window;
use crate::{Bound, Score};

/// After this many captures have failed, only recaptures, checks and promotions are tried.
const PATIENCE: u32 = 2;

impl<E: Evaluator> Search<'_, E> {
    #[inline(always)]
    pub(super) fn quiesce<N: NodeKind>(&mut self, position: &Position, window: Window) -> Searched {
        cpu::dispatch(
            #[inline(always)]
            move || {
                let node = &mut Node::new::<N>(position, Task::new(window, 0, false));
                self.quiesce_node::<N>(node).map(|score| node.capped(score))
            },
        )
    }

    #[inline(always)]
    fn quiesce_node<N: NodeKind>(&mut self, node: &mut Node) -> Searched {
        if let Some(score) = self.end_of_line::<N>(node) {
            return Ok(score);
        }
        self.probe_table(node);
        if let Some(score) = Self::fortress_cutoff(node) {
            return Ok(score);
        }
        if let Some(score) = self.table_cutoff::<N>(node, false) {
            return Ok(node.softened(score));
        }
        self.static_eval(node);

        // Out of check, the mover may stand pat instead of capturing.
        let standing =
            if node.in_check() { Score::mated_in(self.path.ply()) } else { node.estimate };
        if standing >= node.beta {
            let score = standing.softened_toward(node.beta);
            if node.entry.is_none() {
                self.store(node, Best { score, mv: None }, Bound::Lower, 0);
            }
            return Ok(score);
        }
        node.alpha = node.alpha.max(standing);

        let mut best = Best { score: standing, mv: None };
        let mut picker = Picker::all(node.table_move(), None);
        if node.in_check() {
            self.prepare_for_quiets(node);
        } else if self.params.use_exchange_pruning {
            picker.keep_to_gains(-self.params.quiescence_exchange_margin);
        } else {
            picker.skip_quiets();
        }

        let mut tried = 0;
        while let Some(mv) = self.pick(&mut picker, node) {
            if let Some(ceiling) = self.futile_capture(node, mv, tried) {
                best.score = best.score.max(ceiling);
                continue;
            }
            tried += 1;
            let mut child = *node.position;
            self.play(&mut child, mv, None)?;
            let score = -self.quiesce::<N>(&child, -node.window())?;
            self.take_back();
            self.update_best::<N>(node, &mut best, mv, score);
            if score >= node.beta {
                break;
            }
            // One escape from check shows that it is not mate; the other quiet ones can wait.
            if self.params.use_late_move_pruning && !best.score.is_loss() {
                picker.skip_quiets();
            }
        }

        best.score = node.softened(best.score);
        let bound = if best.score >= node.beta { Bound::Lower } else { Bound::Upper };
        self.store(node, best, bound, 0);
        Ok(best.score)
    }

    /// The most that a capture can be expected to reach, if that is too little to try it.
    #[inline(always)]
    fn futile_capture(&self, node: &Node, mv: Move, tried: u32) -> Option<Score> {
        let is_recapture = self.path.ago(1).played.is_some_and(|last| last.to() == mv.to());
        if node.in_check() || is_recapture || mv.promotion().is_some() {
            return None;
        }
        let ceiling = self.capture_ceiling(node, mv);
        let is_futile = self.params.use_futility && ceiling <= node.alpha;
        let is_late = self.params.use_late_move_pruning && tried >= PATIENCE;
        ((is_futile || is_late) && !node.position.checks_directly(mv)).then(|| {
            if is_futile { Score::from_centipawns(ceiling.centipawns()) } else { node.estimate }
        })
    }

    /// A capture may gain its victim's worth, unless the exchange falls short of alpha.
    #[inline(always)]
    fn capture_ceiling(&self, node: &Node, mv: Move) -> Score {
        let hope = node.eval + self.params.quiescence_futility_margin;
        let ceiling = hope + self.capture_worth(node, mv);
        let hangs_on_exchange = hope <= node.alpha && ceiling > node.alpha;
        if !(self.params.use_exchange_pruning && hangs_on_exchange) {
            return ceiling;
        }
        let needed = (node.alpha - hope) * 100 / self.params.capture_worth_percent;
        if node.position.exchange_gains(mv, needed + 1) { ceiling } else { node.alpha }
    }
}

//! Nodes that the endgame tables know.

use trebuchet_eval::Evaluator;

use super::Search;
use super::node::{Best, Node};
use crate::{Bound, MAX_DEPTH, Score};

/// How much deeper than its node a result is said to be, so that the table keeps it.
const EXTRA_DEPTH: i32 = 6;

/// The tables' result. A win or a loss is only a bound, since a mate may lie beyond it.
#[derive(Clone, Copy)]
pub(super) struct Known(Score);

impl Known {
    /// The search's result, where that says more than the tables.
    #[inline(always)]
    pub fn bounding(self, best: Best) -> Best {
        let score = if self.0.is_win() { best.score.max(self.0) } else { best.score.min(self.0) };
        Best { score, ..best }
    }
}

impl<E: Evaluator> Search<'_, E> {
    #[inline(always)]
    pub(super) fn probe_tablebases(&self, node: &Node) -> Option<Known> {
        if !self.job.tablebases.is_worth_probing(node.position, node.depth) {
            return None;
        }
        let score = self.job.tablebases.probe(node.position, self.path.ply())?;
        node.excluded.is_none().then_some(Known(score))
    }

    /// The node's value, unless the window asks for a mate.
    #[cold]
    pub(super) fn tablebase_cutoff(&mut self, node: &mut Node, known: Known) -> Option<Score> {
        let Known(score) = known;
        let bound = match score {
            Score::DRAW => Bound::Exact,
            _ if score.is_win() && score >= node.beta => Bound::Lower,
            _ if score.is_loss() && score <= node.alpha => Bound::Upper,
            _ => {
                if score.is_win() {
                    node.alpha = node.alpha.max(score);
                }
                return None;
            }
        };
        self.static_eval(node);
        self.store(
            node,
            Best { score, mv: None },
            bound,
            (node.depth + EXTRA_DEPTH).min(MAX_DEPTH),
        );
        Some(score)
    }
}

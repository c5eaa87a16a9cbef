//! One node of the main search, from top to bottom.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Move, Position, cpu};

use super::extensions::Singularity;
use super::learning::Failures;
use super::move_pruning::Verdict;
use super::node::{Best, Node, NodeKind, Pv, Scout, Task, Trial};
use super::{Guide, Search, Searched};
use crate::monitor::Stopped;
use crate::picker::Picker;
use crate::score::Window;
use crate::{Depth, Score};

impl<E: Evaluator> Search<'_, E> {
    /// The value of `position`, or a bound on it if that lies outside the task's window.
    #[inline(always)]
    pub(super) fn search<N: NodeKind>(&mut self, position: &Position, task: Task) -> Searched {
        if task.depth <= 0 {
            return self.quiesce::<N>(position, task.window);
        }
        self.search_interior::<N>(position, task)
    }

    #[inline]
    fn search_interior<N: NodeKind>(&mut self, position: &Position, task: Task) -> Searched {
        cpu::dispatch(
            #[inline(always)]
            move || self.search_node::<N>(&mut Node::new::<N>(position, task)),
        )
    }

    #[inline(always)]
    fn search_node<N: NodeKind>(&mut self, node: &mut Node) -> Searched {
        if let Some(score) = self.end_of_line::<N>(node) {
            return Ok(score);
        }
        self.consult_table(node);
        if let Some(score) = self.table_cutoff::<N>(node) {
            self.learn_from_table(node, score);
            return Ok(score);
        }
        let known = self.consult_tablebases(node);
        if let Some(score) = known.and_then(|known| self.tablebase_cutoff(node, known)) {
            return Ok(score);
        }

        self.appraise(node);
        self.compare_with_ancestors(node);
        self.record_first_visit(node);
        node.depth += self.hindsight::<N>(node);
        if let Some(score) = self.prune_node::<N>(node)? {
            return Ok(score);
        }
        node.depth -= self.internal_reduction::<N>(node);
        let extension = match self.singularity::<N>(node)? {
            Singularity::MultiCut(score) => return Ok(score),
            Singularity::Extend(plies) => plies,
        };

        let Some(best) = self.search_moves::<N>(node, extension)? else {
            return Ok(self.score_without_moves(node));
        };
        let best = best.tempered(node);
        let best = known.map_or(best, |known| known.bounding(best));
        self.remember(node, best);
        Ok(best.score)
    }

    /// Tries the moves in turn until one reaches beta. `None` if there are none.
    #[inline(always)]
    fn search_moves<N: NodeKind>(
        &mut self,
        node: &mut Node,
        table_move_extension: Depth,
    ) -> Result<Option<Best>, Stopped> {
        self.survey(node);
        self.history.prefetch(&node.surroundings, node.position.side_to_move());
        let mut picker = Picker::all(node.table_move(), self.path.here().killer);
        let (mut best, mut failures, mut number) = (Best::NOTHING, Failures::default(), 0);

        while let Some(mv) = picker.next(node.position, self.history, &node.surroundings) {
            if Some(mv) == node.excluded {
                continue;
            }
            number += 1;
            self.prefetch(node.position, mv);
            let trial = self.trial(node, mv, number);
            match self.prune_move(node, &trial, best.score) {
                Verdict::Search => {}
                Verdict::Skip => continue,
                Verdict::SkipQuiets => {
                    picker.skip_quiets_but_checks(self.params.spare_checks);
                    continue;
                }
            }

            let extension = if Some(mv) == node.table_move() { table_move_extension } else { 0 };
            let score =
                self.search_move::<N>(node, &trial, node.depth - 1 + extension, best.score)?;
            self.credit::<N>(node, &mut best, mv, score);
            if score >= node.beta {
                break;
            }
            if best.mv != Some(mv) {
                failures.add(mv);
            }
            if self.remaining_quiets_are_pruned(node, number + 1, best.score) {
                picker.skip_quiets_but_checks(self.params.spare_checks);
            }
        }

        if number == 0 {
            return Ok(None);
        }
        self.learn_from_moves(node, best, &failures);
        Ok(Some(best))
    }

    /// Principal-variation search: the first move gets the whole window. A later one must first
    /// show, with a null window and at reduced depth, that it may be better.
    #[inline(always)]
    pub(super) fn search_move<N: NodeKind>(
        &mut self,
        node: &Node,
        trial: &Trial,
        mut depth: Depth,
        best_score: Score,
    ) -> Searched {
        self.path.here().number = trial.number;
        let mut child = *node.position;
        self.play(&mut child, trial.mv, trial.quiet_key)?;
        if trial.is_guided {
            // A guided line never runs out of depth.
            self.path.here().is_guided = true;
            depth = depth.max(Guide::least_depth(self.root_depth).min(self.root_depth));
        }
        let null_window = -Window::above(node.alpha);
        // Stands if no scout runs, so that the first move of a PV node gets the whole window.
        let mut score = node.beta;

        let reduced = self.reduced_depth::<N>(node, trial, &child, depth);
        if let Some(reduced) = reduced {
            self.path.set_last_reduction(depth - reduced);
            score = -self.search::<Scout>(&child, Task::new(null_window, reduced, true))?;
            self.path.set_last_reduction(0);
            depth += self.research_adjustment(node, score, best_score);
        }
        let needs_scout = match reduced {
            Some(reduced) => score > node.alpha && depth > reduced,
            None => !N::IS_PV || trial.number > 1,
        };
        if needs_scout {
            let task = Task::new(null_window, depth, !node.expects_cutoff);
            score = -self.search::<Scout>(&child, task)?;
        }
        if reduced.is_some() && score >= node.beta {
            self.reward_underrated_move(trial, depth);
        }
        if N::IS_PV && score > node.alpha {
            depth = depth.max(self.depth_to_follow_a_mate(node, trial, score));
            score = -self.search::<Pv>(&child, Task::new(-node.window(), depth, false))?;
        }

        self.take_back();
        Ok(score)
    }

    #[inline(always)]
    pub(super) fn trial(&self, node: &Node, mv: Move, number: i32) -> Trial {
        let quiet_key = (!mv.is_noisy()).then(|| node.surroundings.key(node.position, mv));
        let history = match quiet_key {
            Some(key) => self.history.quiet(key),
            None => self.history.noisy(node.position, mv),
        };
        let is_guided = self.path.ago(0).is_guided && self.guide.moves(node.position).contains(&mv);
        Trial { mv, number, history, quiet_key, is_guided }
    }

    /// Takes note of a move's score, which may raise alpha.
    #[inline(always)]
    pub(super) fn credit<N: NodeKind>(
        &mut self,
        node: &mut Node,
        best: &mut Best,
        mv: Move,
        score: Score,
    ) {
        best.score = best.score.max(score);
        if score > node.alpha {
            (node.alpha, best.mv) = (score, Some(mv));
            if N::IS_PV {
                self.path.extend_variation(mv);
            }
        }
    }

    #[inline(always)]
    pub(super) fn score_without_moves(&self, node: &Node) -> Score {
        match node.excluded {
            Some(_) => node.alpha,
            None if node.in_check() => Score::mated_in(self.path.ply()),
            None => Score::DRAW,
        }
    }
}

//! One node of the main search, from top to bottom.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Move, Position, cpu};

use super::extensions::Singularity;
use super::history_updates::TriedMoves;
use super::move_pruning::Pruning;
use super::node::{Best, Candidate, Node, NodeKind, NonPv, Pv, Task};
use super::{ForcedLines, Search, Searched};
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

    #[inline(always)]
    fn search_interior<N: NodeKind>(&mut self, position: &Position, task: Task) -> Searched {
        cpu::dispatch(
            #[inline(always)]
            move || {
                let node = &mut Node::new::<N>(position, task);
                self.search_node::<N>(node).map(|score| node.capped(score))
            },
        )
    }

    #[inline(always)]
    fn search_node<N: NodeKind>(&mut self, node: &mut Node) -> Searched {
        if let Some(score) = self.end_of_line::<N>(node) {
            return Ok(score);
        }
        let is_forced = self.path.here().is_forced;
        self.probe_table(node);
        if let Some(score) = Self::fortress_cutoff(node) {
            return Ok(score);
        }
        if let Some(score) = self.table_cutoff::<N>(node, is_forced) {
            self.learn_from_table(node, score);
            return Ok(node.softened(score));
        }
        if let Some(mv) = node.table_move() {
            self.table.prefetch(node.position.likely_key_after(mv));
        }
        let known = self.probe_tablebases(node);
        if let Some(score) = known.and_then(|known| self.tablebase_cutoff(node, known)) {
            return Ok(score);
        }

        self.static_eval(node);
        self.compare_with_ancestors(node);
        self.record_first_visit(node);
        node.depth += self.hindsight::<N>(node);
        if !is_forced && let Some(score) = self.prune_node::<N>(node)? {
            return Ok(score);
        }
        node.depth -= self.internal_reduction::<N>(node);
        let singularity =
            if is_forced { Singularity::Extend(0) } else { self.singularity::<N>(node)? };
        let extension = match singularity {
            Singularity::MultiCut(score) => return Ok(score),
            Singularity::Extend(plies) => plies,
        };

        let Some(best) = self.search_moves::<N>(node, extension)? else {
            return Ok(self.score_without_moves(node));
        };
        let best = Best { score: node.softened(best.score), ..best };
        let best = known.map_or(best, |known| known.bounding(best));
        self.store_result(node, best);
        Ok(best.score)
    }

    /// Tries the moves in turn until one reaches beta. `None` if there are none.
    #[inline(always)]
    fn search_moves<N: NodeKind>(
        &mut self,
        node: &mut Node,
        table_move_extension: Depth,
    ) -> Result<Option<Best>, Stopped> {
        self.prepare_for_quiets(node);
        let mut picker = Picker::all(node.table_move(), self.path.here().killer);
        let (mut best, mut tried, mut number) = (Best::NOTHING, TriedMoves::default(), 0);

        while let Some(mv) = self.pick(&mut picker, node) {
            if Some(mv) == node.excluded {
                continue;
            }
            number += 1;
            let candidate = self.candidate(node, mv, number);
            if !candidate.is_forced {
                let pruning = self.prune_move(node, &candidate, best.score);
                self.skip_quiets(pruning, &mut picker, &mut best);
                if pruning != Pruning::Search {
                    continue;
                }
            }

            let extension = if Some(mv) == node.table_move() { table_move_extension } else { 0 };
            let score =
                self.search_move::<N>(node, &candidate, node.depth - 1 + extension, best.score)?;
            self.update_best::<N>(node, &mut best, mv, score);
            if score >= node.beta {
                break;
            }
            if best.mv != Some(mv) {
                tried.add(mv);
            }
            if !self.path.here().is_forced {
                let pruning = self.prune_remaining_quiets(node, number + 1, best.score);
                self.skip_quiets(pruning, &mut picker, &mut best);
            }
        }

        if number == 0 {
            return Ok(None);
        }
        self.learn_from_moves(node, best, &tried);
        Ok(Some(best))
    }

    /// Principal-variation search: the first move gets the whole window. A later one must first
    /// show, with a null window and at reduced depth, that it may be better.
    #[inline(always)]
    pub(super) fn search_move<N: NodeKind>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        mut depth: Depth,
        best_score: Score,
    ) -> Searched {
        self.path.here().number = candidate.number;
        let mut child = *node.position;
        self.play(&mut child, candidate.mv, candidate.quiet_key)?;
        if candidate.is_forced {
            // A forced line never runs out of depth.
            self.path.here().is_forced = true;
            depth = depth.max(ForcedLines::least_depth(self.root_depth).min(self.root_depth));
        }
        let null_window = -Window::above(node.alpha);
        // Stands if no null-window search runs, so that the first move of a PV node gets the whole
        // window.
        let mut score = node.beta;

        let reduced = self
            .reduced_depth::<N>(node, candidate, &child, depth)
            .filter(|_| !candidate.is_forced);
        if let Some(reduced) = reduced {
            self.path.set_last_reduction(depth - reduced);
            score = -self.search::<NonPv>(&child, Task::new(null_window, reduced, true))?;
            self.path.set_last_reduction(0);
            depth += self.research_adjustment(node, score, best_score);
        }
        let needs_null_window = match reduced {
            Some(reduced) => score > node.alpha && depth > reduced,
            None => !N::IS_PV || candidate.number > 1,
        };
        if needs_null_window {
            let task = Task::new(null_window, depth, !node.cut_node);
            score = -self.search::<NonPv>(&child, task)?;
        }
        if reduced.is_some() && score >= node.beta {
            self.reward_underrated_move(candidate, depth);
        }
        if N::IS_PV && score > node.alpha {
            depth = depth.max(self.depth_to_follow_a_mate(node, candidate, score));
            score = -self.search::<Pv>(&child, Task::new(-node.window(), depth, false))?;
        }

        self.take_back();
        Ok(score)
    }

    #[inline(always)]
    pub(super) fn candidate(&self, node: &Node, mv: Move, number: i32) -> Candidate {
        let quiet_key = (!mv.is_noisy()).then(|| node.context.key(node.position, mv));
        let history = match quiet_key {
            Some(key) => self.history.quiet(key),
            None => self.history.noisy(node.position, mv),
        };
        let is_forced = self.path.ago(0).is_forced && self.forced_lines.contains(node.position, mv);
        Candidate { mv, number, history, quiet_key, is_forced }
    }

    /// Takes note of a move's score, which may raise alpha.
    #[inline(always)]
    pub(super) fn update_best<N: NodeKind>(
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
                node.has_raised_alpha = true;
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

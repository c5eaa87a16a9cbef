//! Tree search guided by a policy (PUCT). Read this file, then `playout` and `selection`.
//!
//! All threads grow one [`Tree`], whose nodes live in a `node_pool` that `pruning` makes room in.

mod alternatives;
mod expansion;
mod leaf;
mod lines;
mod node;
mod node_pool;
mod playout;
mod pruning;
mod selection;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use trebuchet_eval::Evaluator;
use trebuchet_eval::policy::PolicyOutput;

use crate::clock::Confidence;
use crate::job::Job;
use crate::monitor::{Monitor, Stopped};
use crate::strategy::{Strategy, Thread};
use crate::{Depth, Event, Report, Score};
use leaf::{AnyEvaluator, LeafEvaluator};
pub(crate) use tree::Tree;

/// The playouts that make depth 0. They double with every second iteration.
const FIRST_PLAYOUTS: f64 = 64.0;
/// A thread runs this many playouts before it lets another prune, or looks at the depth.
const BATCH: u32 = 32;

/// The tree search. Its threads share the tree.
pub(crate) struct Mcts(Arc<Tree>);

impl Mcts {
    /// Moves the tree's root to the job's position.
    pub fn new(job: &mut Job, tree: &Arc<Tree>) -> Self {
        tree.set_root(&job.request);
        let gauged = Arc::clone(tree);
        job.fullness = Box::new(move || gauged.pool.fullness());
        Self(Arc::clone(tree))
    }
}

impl<E: Evaluator> Strategy<E> for Mcts {
    fn search(&self, Thread { job, index, listener, data }: Thread<'_, E>) -> Report {
        Search::new(job, &self.0, Monitor::new(job, index, listener), &mut data.evaluator).run()
    }
}

/// One thread's share in the search of one root.
struct Search<'a> {
    job: &'a Job,
    tree: &'a Tree,
    monitor: Monitor<'a>,
    leaves: LeafEvaluator<'a>,
    policy_output: PolicyOutput,
    /// The keys of the positions before the one being visited, the game's included.
    keys: Vec<u64>,
    longest_line: usize,
}

impl<'a> Search<'a> {
    fn new(
        job: &'a Job,
        tree: &'a Tree,
        monitor: Monitor<'a>,
        evaluator: &'a mut dyn AnyEvaluator,
    ) -> Self {
        let game = &job.request.game;
        Self {
            job,
            tree,
            monitor,
            leaves: LeafEvaluator::new(evaluator, game.position()),
            policy_output: PolicyOutput::default(),
            keys: game.earlier_keys().to_vec(),
            longest_line: 0,
        }
    }

    /// Runs playouts until a limit is reached. Only the main thread's report says anything.
    fn run(mut self) -> Report {
        if self.tree.root().moves.is_empty() {
            return self.report_without_moves();
        }
        if !self.monitor.is_main() {
            let _ = self.grow_to(u64::MAX);
            return Report::default();
        }
        // The main thread is granted more nodes than a position has moves.
        let _ = self.try_every_move();
        self.iterate()
    }

    fn iterate(&mut self) -> Report {
        let (mut depth, mut stable_iterations) = (0, 0);
        let (mut best_move, mut expected) = (None, None::<Score>);
        while self.grow_to(playouts_at(depth + 1)).is_ok() {
            depth += 1;
            let report = self.report(depth);
            self.monitor.emit(Event::Iteration(&report));

            let is_same_move = best_move == report.best_move();
            stable_iterations = if is_same_move { stable_iterations + 1 } else { 0 };
            let (score, intuition) = (report.score(), report.lines[0].intuition);
            let share = intuition.filter(|_| !score.is_win()).map_or(1.0, |it| it.visit_share);
            let confidence = Confidence {
                node_share: share.into(),
                stable_iterations,
                score_drop: expected.map_or(0, |expected| expected - score),
            };
            if !self.monitor.allows_iteration(&report, confidence) {
                return report;
            }
            best_move = report.best_move();
            expected = Some(score.softened_toward(expected.unwrap_or(score)));
        }
        self.report(depth)
    }

    /// Gives every root move a score, so that any number of lines can be shown.
    fn try_every_move(&mut self) -> Result<(), Stopped> {
        let root = self.tree.root();
        for node in root.moves.iter().filter(|node| node.visits() == 0) {
            self.play_out(node)?;
        }
        Ok(())
    }

    /// Runs playouts until all threads together have run this many, or no more could change
    /// anything.
    fn grow_to(&mut self, playouts: u64) -> Result<(), Stopped> {
        let tree = self.tree;
        while self.job.nodes() < playouts {
            if tree.pool.is_full() {
                tree.prune(&mut || self.monitor.check())?;
            }
            let root = tree.root();
            if root.has_instant_mates(self.job.request.lines) {
                return Ok(());
            }
            let mut done = 0;
            while done < BATCH && !tree.pool.is_full() {
                let Some(node) = selection::at_root(&root.moves) else { return Ok(()) };
                done += self.play_out(node)?;
            }
            self.monitor.publish_nodes();
        }
        Ok(())
    }
}

fn playouts_at(depth: Depth) -> u64 {
    (FIRST_PLAYOUTS * 2_f64.powi(depth).sqrt()) as u64
}

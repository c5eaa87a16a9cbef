//! The root: its moves keep their scores and lines from one iteration to the next.

use std::cmp::Reverse;

use trebuchet_eval::Evaluator;
use trebuchet_movegen::Move;

use super::history_updates::TriedMoves;
use super::node::{Best, Node, Pv, Task};
use super::{Search, Searched};
use crate::picker::Picker;
use crate::score::Window;
use crate::{Bound, Depth, Event, Line, Score};

pub(super) struct RootMove {
    /// The move and the play expected after it.
    pub variation: Vec<Move>,
    /// The result of its latest search, or the lowest score if another move was better.
    pub score: Score,
    pub bound: Bound,
    /// A running average of its exact scores.
    pub average: Option<Score>,
    pub nodes: u64,
}

impl RootMove {
    pub fn mv(&self) -> Move {
        self.variation[0]
    }
}

impl<E: Evaluator> Search<'_, E> {
    /// The moves that the request allows, in the picker's order.
    pub(super) fn root_moves(&mut self) -> Vec<RootMove> {
        let node = self.root_node(Window::FULL, 0);
        let mut picker = Picker::all(node.table_move(), None);
        std::iter::from_fn(|| self.pick(&mut picker, &node))
            .filter(|&mv| self.job.request.allows(mv))
            .map(|mv| RootMove {
                variation: vec![mv],
                score: Best::NOTHING.score,
                bound: Bound::Upper,
                average: None,
                nodes: 0,
            })
            .collect()
    }

    /// Searches the moves after the first `settled`, and brings the best of them to their front,
    /// also if the search is stopped.
    pub(super) fn search_root(
        &mut self,
        moves: &mut [RootMove],
        settled: usize,
        window: Window,
        depth: Depth,
    ) -> Searched {
        let result = self.search_root_moves(&mut moves[settled..], settled, window, depth);
        moves[settled..].sort_by_key(|root_move| Reverse(root_move.score));
        result
    }

    fn search_root_moves(
        &mut self,
        moves: &mut [RootMove],
        settled: usize,
        window: Window,
        depth: Depth,
    ) -> Searched {
        let node = &mut self.root_node(window, depth);
        let (mut best, mut tried) = (Best::NOTHING, TriedMoves::default());
        moves[1..].iter_mut().for_each(|root_move| root_move.score = Best::NOTHING.score);

        for (root_move, number) in moves.iter_mut().zip(1..) {
            let (mv, nodes_before) = (root_move.mv(), self.monitor.nodes());
            self.monitor.emit(Event::RootMove {
                depth: self.root_depth,
                mv,
                number: settled + number,
            });
            let candidate = self.candidate(node, mv, number as i32);
            let score = self.search_move::<Pv>(node, &candidate, depth - 1, best.score)?;

            root_move.nodes += self.monitor.nodes() - nodes_before;
            if number == 1 || score > node.alpha {
                (root_move.score, root_move.bound) = (score, node.window().bound_of(score));
                root_move.variation.truncate(1);
                root_move.variation.extend(self.path.variation(1));
            } else {
                tried.add(mv);
            }
            self.update_best::<Pv>(node, &mut best, mv, score);
            if score >= node.beta {
                break;
            }
        }

        self.learn_from_moves(node, best, &tried);
        // With moves left out, the result is not the value of the position.
        if settled == 0 && self.job.request.root_moves.is_none() {
            self.store_result(node, best);
        }
        Ok(best.score)
    }

    pub(super) fn line_of(&self, root_move: &RootMove, score: Score) -> Line {
        Line::new(&self.job.request.game, score, &root_move.variation)
    }
}

impl<'a, E: Evaluator> Search<'a, E> {
    pub(super) fn root_node(&mut self, window: Window, depth: Depth) -> Node<'a> {
        let mut node =
            Node::new::<Pv>(self.job.request.game.position(), Task::new(window, depth, false));
        self.probe_table(&mut node);
        self.static_eval(&mut node);
        self.compare_with_ancestors(&mut node);
        self.record_first_visit(&node);
        self.prepare_for_quiets(&mut node);
        node
    }
}

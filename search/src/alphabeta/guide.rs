//! Lines that another search wants followed to their ends, and what that search may ask of this.

use std::collections::HashMap;

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Move, MoveList, Position};

use super::node::{Pv, Scout, Task};
use super::{Search, Searched};
use crate::monitor::{Monitor, Stopped};
use crate::score::Window;
use crate::{Depth, MAX_DEPTH, Score};

/// By position, the moves that are neither pruned nor reduced, and never run out of depth.
#[derive(Clone, Default)]
pub(crate) struct Guide(HashMap<u64, Vec<Move>>);

impl Guide {
    /// The depth that is left at the end of a line, however long it is.
    pub fn least_depth(root_depth: Depth) -> Depth {
        2 + root_depth / 2
    }

    /// Adds newer lines, whose moves go first.
    pub fn merge(&mut self, newer: Self) {
        for (key, mut moves) in newer.0 {
            let older = self.0.remove(&key).unwrap_or_default();
            moves.extend(older.into_iter().filter(|mv| !moves.contains(mv)).collect::<Vec<_>>());
            self.0.insert(key, moves);
        }
    }

    #[cold]
    pub(super) fn moves(&self, position: &Position) -> &[Move] {
        self.0.get(&position.key()).map_or(&[], Vec::as_slice)
    }
}

impl FromIterator<(u64, Move)> for Guide {
    fn from_iter<I: IntoIterator<Item = (u64, Move)>>(steps: I) -> Self {
        let mut guide = Self::default();
        for (key, mv) in steps {
            guide.0.entry(key).or_default().push(mv);
        }
        guide
    }
}

impl<'a, E: Evaluator> Search<'a, E> {
    /// Follows `guide` from the next iteration on.
    pub fn follow(&mut self, guide: Guide) {
        self.path.here().is_guided = !guide.0.is_empty();
        self.guide = guide;
    }

    /// A bound that tells whether the mover reaches `goal`.
    pub fn probe(&mut self, position: &Position, goal: Score, depth: Depth) -> Searched {
        self.search::<Scout>(position, Task::new(Window::reaching(goal), depth, false))
    }

    /// The same for the opponent, if the mover passes. `None` in check.
    pub fn probe_after_pass(
        &mut self,
        position: &Position,
        goal: Score,
        depth: Depth,
    ) -> Result<Option<Score>, Stopped> {
        let Some(child) = position.pass() else { return Ok(None) };
        self.monitor.count_node()?;
        self.path.push_pass(position);
        let score = self.probe(&child, goal, depth)?;
        self.path.pop();
        Ok(Some(score))
    }

    /// The score of `position` and its best move, if the game goes on, after about so many nodes.
    pub fn think(
        &mut self,
        position: &Position,
        nodes: u64,
    ) -> Result<(Score, Option<Move>), Stopped> {
        let (last_node, mut depth) = (self.nodes().saturating_add(nodes), 1);
        loop {
            let score = self.search::<Pv>(position, Task::new(Window::FULL, depth, false))?;
            if self.nodes() >= last_node || score.is_decisive() || depth >= MAX_DEPTH / 4 {
                return Ok((score, self.path.variation(0).first().copied()));
            }
            depth += 1;
        }
    }

    /// The legal moves, less those that the request leaves out at the root.
    pub fn moves_to_try(&self, position: &Position) -> MoveList {
        let mut moves = position.legal_moves();
        moves.retain(|mv| self.ply() > 0 || self.job.request.allows(*mv));
        moves
    }

    /// Takes back every move that was played. No pass may be among them.
    pub fn return_to_root(&mut self) {
        while self.ply() > 0 {
            self.take_back();
        }
    }

    pub fn root(&self) -> &Position {
        self.job.request.game.position()
    }

    pub fn is_draw(&self, position: &Position) -> bool {
        self.path.is_draw(position)
    }

    pub fn ply(&self) -> usize {
        self.path.ply()
    }

    pub fn nodes(&self) -> u64 {
        self.monitor.nodes()
    }

    pub fn monitor(&mut self) -> &mut Monitor<'a> {
        &mut self.monitor
    }

    pub fn thread(&self) -> usize {
        self.monitor.thread()
    }
}

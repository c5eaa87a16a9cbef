//! What a side search may ask of alpha-beta.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Move, MoveList, Position};

use super::Search;
use super::node::{NonPv, Pv, Task};
use crate::job::Job;
use crate::monitor::{Monitor, Stopped};
use crate::path::Path;
use crate::score::Window;
use crate::{Depth, Score};

/// Alpha-beta at the end of a path of moves, whatever its evaluator.
pub(crate) trait Probe<'a> {
    fn monitor(&mut self) -> &mut Monitor<'a>;

    fn path(&self) -> &Path;

    /// Steps down the path. Every call is matched by `leave`, or else by a jump.
    fn enter(&mut self, position: &Position, mv: Move) -> Result<Position, Stopped>;

    fn leave(&mut self);

    /// Begins the path anew: at `position` with no history, or else at the root.
    fn jump_to(&mut self, position: Option<&Position>);

    /// A bound that tells whether the mover reaches `goal`.
    fn bound(&mut self, position: &Position, goal: Score, depth: Depth) -> Result<Score, Stopped>;

    /// The same for the opponent, if the mover passes. `None` in check.
    fn bound_after_pass(
        &mut self,
        position: &Position,
        goal: Score,
        depth: Depth,
    ) -> Result<Option<Score>, Stopped>;

    /// The score within `window`, which leaves its line in the path.
    fn score(
        &mut self,
        position: &Position,
        window: Window,
        depth: Depth,
    ) -> Result<Score, Stopped>;
}

impl<'a> dyn Probe<'a> + '_ {
    pub fn job(&mut self) -> &'a Job {
        self.monitor().job()
    }

    pub fn nodes(&mut self) -> u64 {
        self.monitor().nodes()
    }

    /// The legal moves, less those that the request leaves out at the root.
    pub fn moves_to_try(&mut self, position: &Position) -> MoveList {
        let (request, mut moves) = (&self.job().request, position.legal_moves());
        moves.retain(|mv| self.path().ply() > 0 || request.allows(*mv));
        moves
    }
}

impl<'a, E: Evaluator> Probe<'a> for Search<'a, E> {
    fn monitor(&mut self) -> &mut Monitor<'a> {
        &mut self.monitor
    }

    fn path(&self) -> &Path {
        self.path
    }

    fn enter(&mut self, position: &Position, mv: Move) -> Result<Position, Stopped> {
        let mut child = *position;
        self.play(&mut child, mv, None).map(|()| child)
    }

    fn leave(&mut self) {
        self.take_back();
    }

    fn jump_to(&mut self, position: Option<&Position>) {
        let game = &self.job.request.game;
        self.path.begin(position.map_or(game.earlier_keys(), |_| &[]));
        self.evaluator.reset(position.unwrap_or(game.position()));
    }

    fn bound(&mut self, position: &Position, goal: Score, depth: Depth) -> Result<Score, Stopped> {
        self.search::<NonPv>(position, Task::new(Window::reaching(goal), depth, false))
    }

    fn bound_after_pass(
        &mut self,
        position: &Position,
        goal: Score,
        depth: Depth,
    ) -> Result<Option<Score>, Stopped> {
        let Some(child) = position.pass() else { return Ok(None) };
        self.monitor.count_node()?;
        self.path.push_pass(position);
        let score = self.bound(&child, goal, depth)?;
        self.path.pop();
        Ok(Some(score))
    }

    fn score(
        &mut self,
        position: &Position,
        window: Window,
        depth: Depth,
    ) -> Result<Score, Stopped> {
        self.search::<Pv>(position, Task::new(window, depth, false))
    }
}

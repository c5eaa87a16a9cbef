//! The hook by which another search takes turns with alpha-beta, and what it may ask of it.

use std::borrow::Cow;

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Color, Move, MoveList, Position};

use super::node::{NonPv, Pv, Task};
use super::{ForcedLines, Search, Searched};
use crate::monitor::{Monitor, Stopped};
use crate::score::Window;
use crate::{Bound, Depth, Line, MAX_DEPTH, Report, Score};

/// The centipawns on each side of an expected score in which a line is first sought.
const FIRST_WIDTH: i32 = 20;

/// Another search that takes turns with this one.
pub(crate) trait IterationHook<E> {
    /// Its turn, after the iteration that `report` describes.
    fn work(&mut self, _search: &mut Search<E>, _report: &Report) -> Result<(), Stopped> {
        Ok(())
    }

    /// An iteration's report as the caller should see it.
    fn present<'r>(&self, report: &'r Report) -> Cow<'r, Report> {
        Cow::Borrowed(report)
    }
}

impl<E> IterationHook<E> for () {}

impl<'a, E: Evaluator> Search<'a, E> {
    /// Follows `lines` from the next iteration on.
    pub fn follow(&mut self, lines: ForcedLines) {
        self.path.here().is_forced = !lines.is_empty();
        self.forced_lines = lines;
    }

    /// A bound that tells whether the mover reaches `goal`.
    pub fn probe(&mut self, position: &Position, goal: Score, depth: Depth) -> Searched {
        self.search::<NonPv>(position, Task::new(Window::reaching(goal), depth, false))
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

    /// The score of `position` after about this many nodes.
    pub fn think(&mut self, position: &Position, nodes: u64) -> Searched {
        let (last_node, mut depth) = (self.nodes().saturating_add(nodes), 1);
        loop {
            let score = self.search::<Pv>(position, Task::new(Window::FULL, depth, false))?;
            if self.nodes() >= last_node || score.is_decisive() || depth >= MAX_DEPTH / 4 {
                return Ok(score);
            }
            depth += 1;
        }
    }

    /// The line of one of the root's moves, searched in a window around `expected`.
    pub fn line_after(&mut self, mv: Move, expected: Score, depth: Depth) -> Result<Line, Stopped> {
        let (mut child, mut score, mut width) = (*self.root(), expected, FIRST_WIDTH);
        self.play(&mut child, mv, None)?;
        loop {
            let window = Window::around(score, width);
            score = -self.search::<Pv>(&child, Task::new(-window, depth - 1, false))?;
            if window.bound_of(score) == Bound::Exact {
                break;
            }
            width *= 2;
        }
        let moves = [&[mv], self.path.variation(0)].concat();
        self.take_back();
        Ok(Line::new(&self.job.request.game, score, &moves))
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

    /// Makes `position` the start of later probes, with no history.
    pub fn jump_to(&mut self, position: &Position) {
        self.path.begin(&[]);
        self.evaluator.reset(position);
    }

    pub fn jump_to_root(&mut self) {
        self.path.begin(self.job.request.game.earlier_keys());
        self.path.here().is_forced = !self.forced_lines.is_empty();
        self.evaluator.reset(self.job.request.game.position());
    }

    /// Tells all later searches that the mover cannot win.
    pub fn hold(&self, position: &Position) {
        self.table.hold(position);
    }

    pub fn is_held(&self, position: &Position) -> bool {
        self.table.is_held(position)
    }

    /// Whether the material or the endgame tables show that `side` cannot lose, just after a
    /// capture or a pawn move.
    pub fn is_sure_not_to_lose(&self, position: &Position, side: Color) -> bool {
        let for_side = |score: Score| if side == position.side_to_move() { score } else { -score };
        position.cannot_mate(!side)
            || self.job.tablebases.probe(position, 0).is_some_and(|it| for_side(it) >= Score::DRAW)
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

//! Looking for forced lines by which the side to move at the root reaches a goal.
//!
//! A defence is a reply after which a shallow search still sees the goal missed. The fewer
//! defences a move leaves, the larger its share of the effort, so a line of only moves can run
//! very deep while the whole tree stays within the effort given.

use trebuchet_movegen::{Move, MoveList, Position};

use super::failure_cache::FailureCache;
use crate::alphabeta::{ForcedLines, Probe};
use crate::monitor::Stopped;
use crate::score::Window;
use crate::solver::*;
use crate::{Depth, MAX_DEPTH, Score};

pub(super) enum Attempt {
    Lines(ForcedLines),
    Nothing,
    OutOfNodes,
}

enum Halt {
    Stopped,
    OutOfNodes,
}

impl From<Stopped> for Halt {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// One of the attacker's moves, weighed.
struct Try {
    mv: Move,
    weight: f32,
    /// The toughest first. Not all of them, if there are many.
    defences: Vec<Move>,
}

pub(super) struct ForcingSearch<'s, 'a> {
    search: &'s mut dyn Probe<'a>,
    failures: &'s FailureCache,
    goal: Score,
    /// The depth at which a search must agree before the goal counts as reached.
    proof_depth: Depth,
    last_node: u64,
    /// Each position and move of the proof under way.
    steps: Vec<(u64, Move)>,
}

impl<'s, 'a> ForcingSearch<'s, 'a> {
    pub fn new(
        search: &'s mut dyn Probe<'a>,
        failures: &'s FailureCache,
        goal: Score,
        depth: Depth,
        nodes: u64,
    ) -> Self {
        let (proof_depth, last_node) = (ForcedLines::least_depth(depth), search.nodes() + nodes);
        Self { search, failures, goal, proof_depth, last_node, steps: Vec::new() }
    }

    pub fn attempt(&mut self, effort: f32) -> Result<Attempt, Stopped> {
        let root = *self.search.job().request.game.position();
        self.steps.clear();
        match self.try_moves(&root, effort) {
            Ok(true) => Ok(Attempt::Lines(self.steps.iter().copied().collect())),
            Ok(false) => Ok(Attempt::Nothing),
            Err(Halt::Stopped) => Err(Stopped),
            Err(Halt::OutOfNodes) => Ok(Attempt::OutOfNodes),
        }
    }

    /// Whether the attacker, who is to move, reaches the goal.
    fn attack(&mut self, position: &Position, effort: f32) -> Result<bool, Halt> {
        if self.search.path().is_draw(position) {
            return Ok(Score::DRAW >= self.goal);
        }
        if effort < 1.5 * self.failures.wasted_effort(position, self.goal) {
            return Ok(false);
        }
        let is_reached = self.is_plainly_reached(position, effort)?
            || self.finds_mating_net(position, effort)?
            || effort >= LEAST_EFFORT
                && self.search.path().ply() < LONGEST_FORCING_LINE
                && self.try_moves(position, effort)?;
        if !is_reached {
            self.failures.record(position, self.goal, effort);
        }
        Ok(is_reached)
    }

    /// Searches a position in which the defending king has no square, heedless of the goal, since
    /// a search that is far behind its goal prunes the quiet moves that draw the net tight.
    fn finds_mating_net(&mut self, position: &Position, effort: f32) -> Result<bool, Halt> {
        if !position.is_cornered(!position.side_to_move()) || position.in_check() {
            return Ok(false);
        }
        let before = self.search.nodes();
        if before >= self.last_node {
            return Err(Halt::OutOfNodes);
        }
        let (nodes, mut score) = ((effort * MATING_NET_FACTOR) as u64, Score::DRAW);
        for depth in 1..=MAX_DEPTH / 4 {
            score = self.search.score(position, Window::FULL, depth)?;
            if self.search.nodes() - before >= nodes || score.is_decisive() {
                break;
            }
        }
        Ok(score.is_win()
            || score >= self.goal
                && self.search.bound(position, self.goal, self.proof_depth)? >= self.goal)
    }

    /// Re-searches a fail-high deeper, to rule out horizon effects.
    fn is_plainly_reached(&mut self, position: &Position, effort: f32) -> Result<bool, Halt> {
        let mut depth = (effort / 50.0).max(2.0).log2() as Depth;
        loop {
            let score = self.search.bound(position, self.goal, depth)?;
            if score < self.goal || score.is_win() || depth >= self.proof_depth {
                return Ok(score >= self.goal);
            }
            depth = (depth + 3).min(self.proof_depth);
        }
    }

    fn try_moves(&mut self, position: &Position, effort: f32) -> Result<bool, Halt> {
        if self.search.nodes() >= self.last_node {
            return Err(Halt::OutOfNodes);
        }
        let depth = (effort.log2() as Depth / 3 - 1).max(1);
        let mut tries = Vec::new();
        for mv in self.search.moves_to_try(position) {
            let child = self.search.enter(position, mv)?;
            tries.push(self.weigh(mv, &child, depth)?);
            self.search.leave();
        }
        tries.sort_by(|one, other| other.weight.total_cmp(&one.weight));
        let total = RESIGNATION + tries.iter().map(|attempt| attempt.weight).sum::<f32>();
        // Each thread starts elsewhere, and the failure cache tells it what the others have
        // finished.
        let first = self.search.monitor().thread() % tries.len().clamp(1, 4);
        tries.rotate_left(first);

        for Try { mv, weight, defences } in tries {
            let share = effort * weight / total;
            if share < LEAST_EFFORT && !defences.is_empty() {
                continue;
            }
            let proven_steps = self.steps.len();
            self.steps.push((position.key(), mv));
            let child = self.search.enter(position, mv)?;
            let succeeds = self.overcomes_every_reply(&child, &defences, share)?;
            self.search.leave();
            if succeeds {
                return Ok(true);
            }
            self.steps.truncate(proven_steps);
        }
        Ok(false)
    }

    fn overcomes_every_reply(
        &mut self,
        position: &Position,
        defences: &[Move],
        effort: f32,
    ) -> Result<bool, Halt> {
        let mut others = position.legal_moves();
        if self.search.path().is_draw(position) || others.is_empty() {
            return Ok(position.is_checkmate() || Score::DRAW >= self.goal);
        }
        others.retain(|mv| !defences.contains(mv));
        for (index, &reply) in defences.iter().chain(&others).enumerate() {
            let proven_steps = self.steps.len();
            let child = self.search.enter(position, reply)?;
            let succeeds = self.attack(&child, effort)?;
            self.search.leave();
            if !succeeds {
                return Ok(false);
            }
            if self.steps.len() > proven_steps || index < defences.len() {
                self.steps.push((position.key(), reply));
            }
        }
        Ok(true)
    }

    /// Finds the defences in `position`, which `mv` has just brought about.
    fn weigh(&mut self, mv: Move, position: &Position, depth: Depth) -> Result<Try, Stopped> {
        let replies = position.legal_moves();
        let is_idle = replies.len() > FEW_MOVES && !self.has_threat(position, depth)?;
        let defences =
            if is_idle { replies[..1].to_vec() } else { self.defences(position, &replies, depth)? };
        let count =
            if is_idle || defences.len() >= MANY_DEFENCES { replies.len() } else { defences.len() };
        Ok(Try { mv, weight: 1.0 / count.max(1).pow(2) as f32, defences })
    }

    /// Whether the attacker gives check, or would reach the goal with another move at once.
    fn has_threat(&mut self, position: &Position, depth: Depth) -> Result<bool, Stopped> {
        Ok(self
            .search
            .bound_after_pass(position, self.goal, depth)?
            .is_none_or(|score| score >= self.goal))
    }

    fn defences(
        &mut self,
        position: &Position,
        replies: &MoveList,
        depth: Depth,
    ) -> Result<Vec<Move>, Stopped> {
        let mut defences = Vec::new();
        for &reply in replies {
            let child = self.search.enter(position, reply)?;
            let score = self.search.bound(&child, self.goal, depth)?;
            self.search.leave();
            if score < self.goal {
                defences.push((score, reply));
            }
            if defences.len() >= MANY_DEFENCES {
                break;
            }
        }
        defences.sort_by_key(|&(score, _)| score);
        Ok(defences.into_iter().map(|(_, reply)| reply).collect())
    }
}

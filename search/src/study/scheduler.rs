//! Restarts the forcing search with a doubled node budget.

use super::budget;
use super::failure_cache::FailureCache;
use super::forcing_search::{Attempt, ForcingSearch};
use crate::Score;
use crate::alphabeta::{ForcedLines, Probe, SideSearch, Turn};
use crate::monitor::Stopped;
use crate::solver::*;

/// One thread's attempts to beat alpha-beta's score.
pub(super) struct Scheduler<'a> {
    failures: &'a FailureCache,
    goal: Option<Score>,
    effort: f32,
    /// The cost of all attempts.
    nodes: u64,
}

impl<'a> Scheduler<'a> {
    pub fn new(failures: &'a FailureCache) -> Self {
        Self { failures, goal: None, effort: FIRST_EFFORT, nodes: 0 }
    }
}

impl SideSearch for Scheduler<'_> {
    fn take_turn(&mut self, probe: &mut dyn Probe<'_>, turn: &Turn) -> Result<bool, Stopped> {
        let (job, depth) = (probe.job(), turn.report.depth);
        let Some(goal) = next_goal(turn.report.score()).filter(|_| depth >= FIRST_DEPTH) else {
            return Ok(false);
        };
        if self.goal.replace(goal) != Some(goal) {
            self.effort = FIRST_EFFORT;
        }
        // Endings are solved by depth and by forcing lines, and middlegames seldom are.
        let share = job.params.study_forcing_share
            / if is_middlegame(job.request.game.position()) { 4 } else { 1 };
        let (start, allowance) =
            (probe.nodes(), budget(job, turn, share).saturating_sub(self.nodes));
        let mut forcing = ForcingSearch::new(probe, self.failures, goal, depth, allowance);
        let lines = loop {
            match forcing.attempt(self.effort)? {
                Attempt::Nothing if self.effort < 1e15 => self.effort *= 2.0,
                Attempt::Lines(lines) => break lines,
                Attempt::Nothing | Attempt::OutOfNodes => break ForcedLines::default(),
            }
        };
        self.nodes += probe.nodes() - start;
        job.forced_lines.lock().merge(lines);
        Ok(false)
    }
}

/// The next result that a study could ask for: a draw, a win, or at last a mate.
fn next_goal(score: Score) -> Option<Score> {
    if score.is_decisive() {
        return None;
    }
    let beyond = GOALS.into_iter().find(|goal| goal - score.centipawns() >= LEAST_GAIN);
    Some(beyond.map_or(Score::LEAST_WIN, Score::from_centipawns))
}

//! The mate finder's turns in the study search.

use super::budget;
use crate::Line;
use crate::alphabeta::{Probe, SideSearch, Turn};
use crate::mate::Shortening;
use crate::monitor::Stopped;
use crate::solver::*;

impl SideSearch for Shortening<'_> {
    fn take_turn(&mut self, probe: &mut dyn Probe<'_>, turn: &Turn) -> Result<bool, Stopped> {
        let (score, job) = (turn.report.score(), probe.job());
        self.improve_on(score);
        let (params, root) = (&job.params, job.request.game.position());
        // Signs of a mate problem: the tries end in mate too, and the king is hemmed in.
        let flights = root.flights(!root.side_to_move()).len();
        let promise = if score.mate_in().is_some() || score.centipawns() >= LOPSIDED && flights <= 1
        {
            1.0
        } else {
            let rate = self.mates_seen as f32 / (self.nodes + 1) as f32;
            (LEAST_PROMISE + rate / PROMISING_MATE_RATE).min(1.0)
                / (1 + 3 * flights * flights) as f32
        };
        let span = turn.nodes.min(MATE_RUSH);
        let rush = (span * params.study_mate_rush_share as u64 / 1024) as f32 * promise;
        // Later a mate is seldom found, unless alpha-beta's winning lines lead the way.
        let is_led = score.centipawns() >= ADVISING_SCORE;
        let share = if is_led { params.study_mate_winning_share } else { params.study_mate_share };
        let least = (params.study_mate_nodes_per_ply * turn.report.depth) as u64;
        let total = least + budget(job, turn, share) + rush as u64;
        Ok(self.advance(probe.monitor(), total))
    }

    fn proved_lines(&self) -> &[Line] {
        self.mate.as_slice()
    }
}

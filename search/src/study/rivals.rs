//! Giving each rival of the best move a search of its own.
//!
//! Alpha-beta only asks whether a rival beats the best move. After a sacrifice the answer comes at
//! once, since every line is far behind and is pruned. A search for the sacrifice's own score finds
//! the compensation bit by bit.

use trebuchet_movegen::Move;

use crate::alphabeta::{ForcedLines, Probe, SideSearch, Turn};
use crate::job::Job;
use crate::monitor::Stopped;
use crate::score::Window;
use crate::solver::*;
use crate::{Bound, Depth, Line, Report, Score};

struct Rival {
    mv: Move,
    depth: Depth,
    score: Score,
    /// The lowest of its scores so far.
    worst: Score,
    nodes: u64,
}

impl Rival {
    /// Searches it a ply deeper, in a window around its score.
    fn deepen(&mut self, probe: &mut dyn Probe<'_>) -> Result<Line, Stopped> {
        let (game, start, mut width) = (&probe.job().request.game, probe.nodes(), RIVAL_WINDOW);
        let child = probe.enter(game.position(), self.mv)?;
        loop {
            let window = Window::around(self.score, width);
            self.score = -probe.score(&child, -window, self.depth)?;
            if window.bound_of(self.score) == Bound::Exact {
                break;
            }
            width *= 2;
        }
        let moves = [&[self.mv], probe.path().variation(0)].concat();
        probe.leave();
        (self.depth, self.worst) = (self.depth + 1, self.worst.min(self.score));
        self.nodes += probe.nodes() - start;
        Ok(Line::new(game, self.score, &moves))
    }

    /// The nodes that it has had, over the share that it deserves if it must beat `bar`.
    fn saturation(&self, bar: Score) -> f32 {
        let behind = |score: Score| (bar - score).max(0) as f32;
        let gap = behind(self.score) / HALVING_GAP;
        let sacrifice = (behind(self.worst) / SACRIFICE).min(1.0);
        self.nodes as f32 * (1.0 + gap * gap) / (LEAST_WEIGHT + sacrifice * sacrifice)
    }
}

/// One thread's part of the root's moves.
pub(super) struct RivalSearch(Vec<Rival>);

impl RivalSearch {
    pub fn new(job: &Job, thread: usize) -> Self {
        let moves = job.request.allowed_moves().skip(thread).step_by(job.threads());
        let rival = |mv| Rival { mv, depth: 0, score: Score::DRAW, worst: Score::DRAW, nodes: 0 };
        Self(moves.map(rival).collect())
    }

    fn neediest(&mut self, report: &Report, bar: Score) -> Option<&mut Rival> {
        let open = self.0.iter_mut().filter(|rival| {
            !rival.score.is_decisive()
                && rival.depth < report.depth + DEPTH_RANGE
                && report.lines.iter().all(|line| line.moves.first() != Some(&rival.mv))
        });
        open.min_by(|one, other| one.saturation(bar).total_cmp(&other.saturation(bar)))
    }
}

/// A rival that beats a line of the report twice running becomes a forced line.
impl SideSearch for RivalSearch {
    fn take_turn(
        &mut self,
        probe: &mut dyn Probe<'_>,
        Turn { report, nodes, .. }: &Turn,
    ) -> Result<bool, Stopped> {
        let (job, bar) = (probe.job(), report.lines.last().map_or(Score::DRAW, |line| line.score));
        let later = nodes.saturating_sub(job.params.study_head_start as u64) / 2;
        let total = job.params.study_rival_share as u64
            * if is_middlegame(job.request.game.position()) { *nodes } else { later }
            / 1024;
        let is_due = report.depth >= FIRST_DEPTH && !bar.is_decisive();
        while is_due && self.0.iter().map(|rival| rival.nodes).sum::<u64>() < total {
            let Some(rival) = self.neediest(report, bar) else { break };
            if rival.depth == 0 {
                (rival.score, rival.worst) = (bar, bar);
            }
            let has_led = rival.score > bar;
            let line = rival.deepen(probe)?;
            let is_confirmed = has_led && rival.depth + DEPTH_RANGE >= report.depth;
            if line.score.is_win() || line.score > bar && is_confirmed {
                job.forced_lines
                    .lock()
                    .merge(ForcedLines::along(*job.request.game.position(), &line.moves));
                break;
            }
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use trebuchet_movegen::Position;

    use super::*;

    #[test]
    fn a_sacrifice_that_recovers_gets_more_nodes_than_a_sound_move_or_a_blunder() {
        let mv = Position::start().legal_moves()[0];
        let saturation = |worst, score| {
            let [worst, score] = [worst, score].map(Score::from_centipawns);
            Rival { mv, depth: 8, score, worst, nodes: 1000 }.saturation(Score::DRAW)
        };
        let recovering = saturation(-600, -130);
        assert!(4.0 * recovering < saturation(-40, -20));
        assert!(4.0 * recovering < saturation(-600, -600));
    }
}

//! Iterative deepening with aspiration windows, and the choice of what to report.

use std::cmp::Reverse;

use trebuchet_eval::Evaluator;

use super::Search;
use super::root::RootMove;
use super::turns::SideSearches;
use crate::clock::Confidence;
use crate::monitor::Stopped;
use crate::score::Window;
use crate::{Bound, Depth, Event, Line, Report};

/// Shallower scores swing too much to aim a window at.
const ASPIRATION_DEPTH: Depth = 4;

impl<E: Evaluator> Search<'_, E> {
    /// Searches one ply deeper each time, until a limit is reached.
    pub fn deepen(mut self, sides: &mut SideSearches<'_>) -> Report {
        let mut moves = self.root_moves();
        let mut report = self.unsearched_report(&moves);
        if moves.is_empty() {
            return report;
        }
        let lines = self.job.request.lines.clamp(1, moves.len());
        let mut stable_iterations = 0;
        loop {
            self.root_depth += 1;
            self.longest_line = 0;
            let expected = moves[0].average;
            self.white_optimism = expected.map_or(0, |score| self.white_optimism(score));
            if self.iterate(&mut moves, lines).is_err() {
                if lines == 1 {
                    self.salvage(&moves[0], &mut report);
                }
                break;
            }

            let is_same_move = report.best_move() == Some(moves[0].mv());
            stable_iterations = if is_same_move { stable_iterations + 1 } else { 0 };
            report = self.report_iteration(&moves[..lines], report);
            let presented = self.with_proofs(&report, sides);
            self.monitor.emit(Event::Iteration(&presented));
            let confidence = Confidence {
                node_share: moves[0].nodes as f64
                    / moves.iter().map(|mv| mv.nodes).sum::<u64>() as f64,
                stable_iterations,
                score_drop: expected.map_or(0, |expected| expected - report.score()),
            };
            let is_last = !self.monitor.allows_iteration(&presented, confidence);
            if self.give_turns(sides, &report, is_last).is_err() || is_last {
                break;
            }
        }
        self.with_proofs(&report, sides)
    }

    /// Finds the best move, then the best of the rest, and so on.
    fn iterate(&mut self, moves: &mut [RootMove], lines: usize) -> Result<(), Stopped> {
        for settled in 0..lines {
            self.aspirate(moves, settled)?;
            let best = &mut moves[settled];
            best.average = Some(best.score.softened_toward(best.average.unwrap_or(best.score)));
            moves[..=settled].sort_by_key(|root_move| Reverse(root_move.score));
        }
        Ok(())
    }

    /// Searches in a narrow window around the expected score, which follows the score until it fits.
    fn aspirate(&mut self, moves: &mut [RootMove], settled: usize) -> Result<(), Stopped> {
        let mut width = self.params.aspiration_width;
        let mut window = Window::FULL;
        if let Some(expected) =
            moves[settled].average.filter(|_| self.root_depth >= ASPIRATION_DEPTH)
        {
            width += expected.centipawns().abs().min(2000) / 32;
            // Only the best move is sure to have a score from the last iteration.
            let last = Some(moves[0].score).filter(|last| settled == 0 && !last.is_decisive());
            window = Window::around(last.unwrap_or(expected), width);
        }
        let mut depth = self.root_depth;
        loop {
            let score = self.search_root(moves, settled, window, depth)?;
            let bound = window.bound_of(score);
            match bound {
                Bound::Exact => return Ok(()),
                Bound::Upper => {
                    self.monitor.doubt_move();
                    if !window.alpha.is_decisive() {
                        window.beta = window.alpha + 1;
                    }
                    window.alpha = Window::around(score, width).alpha;
                    depth = self.root_depth;
                }
                Bound::Lower => {
                    if !window.beta.is_decisive() {
                        window.alpha = window.alpha.max(window.beta - width);
                    }
                    window.beta = Window::around(score, width).beta;
                    // Good news needs less proof, but a mate needs its whole line.
                    let may_hurry = self.params.use_internal_reductions && !score.is_decisive();
                    depth = if may_hurry {
                        (depth - 1).max(self.root_depth - 3)
                    } else {
                        self.root_depth
                    };
                }
            }
            width += 1 + width * self.params.aspiration_growth_percent / 100;
            // Beside a proved line, news of the others would mislead.
            if settled == 0 && !self.has_proof {
                let (line, stats) = (&self.line_of(&moves[0], score), self.monitor.stats());
                self.monitor.emit(Event::Surprise { depth: self.root_depth, line, bound, stats });
            }
        }
    }

    /// What to say if there is no move, or no time to finish one iteration.
    fn unsearched_report(&mut self, moves: &[RootMove]) -> Report {
        let node = self.root_node(Window::FULL, 0);
        let has_moves = node.position.count_moves() > 0;
        let score = if has_moves { node.eval } else { self.score_without_moves(&node) };
        let line =
            Line::new(&self.job.request.game, score, moves.first().map(RootMove::mv).as_slice());
        Report { lines: vec![line], ..Report::default() }
    }

    fn report_iteration(&self, best_moves: &[RootMove], previous: Report) -> Report {
        // Pruning can lose sight of a win, but a proof stays true.
        let had_quicker_win = previous.score().is_win() && previous.score() > best_moves[0].score;
        let lines = if had_quicker_win && best_moves.len() == 1 {
            previous.lines
        } else {
            best_moves.iter().map(|best| self.line_of(best, best.score)).collect()
        };
        let selective_depth = self.longest_line as Depth;
        Report { lines, depth: self.root_depth, selective_depth, stats: self.monitor.stats() }
    }

    /// An unfinished iteration may already have found a better move or score. A mate is claimed
    /// only with its whole line, and being mated only once every move has been tried.
    fn salvage(&self, leader: &RootMove, report: &mut Report) {
        let is_exact_win = leader.bound == Bound::Exact && leader.score.is_win();
        let has_risen = leader.bound == Bound::Lower && leader.score > report.score();
        let is_news =
            has_risen || leader.bound != Bound::Upper && Some(leader.mv()) != report.best_move();
        let score = if is_exact_win && leader.score > report.score() {
            leader.score
        } else if is_news && !report.score().is_win() && !leader.score.is_loss() {
            // A win that is only a bound has no line yet, so the move keeps the last real score.
            if leader.score.is_win() { report.score() } else { leader.score }
        } else {
            return;
        };
        report.lines = vec![self.line_of(leader, score)];
    }
}

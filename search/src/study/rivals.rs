//! Giving each rival of the best move a search of its own.
//!
//! Alpha-beta only asks whether a rival beats the best move. After a sacrifice the answer comes at
//! once, since every line is far behind and is pruned. A search for the sacrifice's own score finds
//! the compensation bit by bit.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::Move;

use crate::alphabeta::{ForcedLines, Search};
use crate::monitor::Stopped;
use crate::{Depth, Report, Score};

/// Shallower scores are too unsteady to measure rivals by.
const FIRST_DEPTH: Depth = 8;
/// A rival is believed from this many plies below alpha-beta's depth, and searched to as many above.
const DEPTH_RANGE: Depth = 4;
/// A rival that is this many centipawns behind gets half the nodes of one that is level.
const HALVING_GAP: f32 = 280.0;
/// A rival that once seemed this many centipawns behind counts fully as a sacrifice.
const SACRIFICE: f32 = 250.0;
/// The weight of one that never seemed behind, which alpha-beta searches well enough.
const LEAST_WEIGHT: f32 = 0.15;

struct Rival {
    mv: Move,
    depth: Depth,
    score: Score,
    /// The lowest of its scores so far.
    worst: Score,
    nodes: u64,
}

impl Rival {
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
    pub fn new<E: Evaluator>(search: &Search<E>, threads: usize) -> Self {
        let moves = search.moves_to_try(search.root()).into_iter();
        let rival = |mv| Rival { mv, depth: 0, score: Score::DRAW, worst: Score::DRAW, nodes: 0 };
        Self(moves.skip(search.thread()).step_by(threads).map(rival).collect())
    }

    /// Goes on until about `total` nodes are spent in all, or a rival beats a line of the report
    /// twice running. Returns that rival's line.
    pub fn advance<E: Evaluator>(
        &mut self,
        search: &mut Search<E>,
        report: &Report,
        total: u64,
    ) -> Result<ForcedLines, Stopped> {
        let bar = report.lines.last().map_or(Score::DRAW, |line| line.score);
        if report.depth < FIRST_DEPTH || bar.is_decisive() {
            return Ok(ForcedLines::default());
        }
        while self.0.iter().map(|rival| rival.nodes).sum::<u64>() < total {
            let Some(rival) = self.neediest(report, bar) else { break };
            if rival.depth == 0 {
                (rival.score, rival.worst) = (bar, bar);
            }
            let (start, has_led) = (search.nodes(), rival.score > bar);
            rival.depth += 1;
            let line = search.line_after(rival.mv, rival.score, rival.depth)?;
            (rival.score, rival.worst) = (line.score, rival.worst.min(line.score));
            rival.nodes += search.nodes() - start;
            let is_confirmed = has_led && rival.depth + DEPTH_RANGE >= report.depth;
            if line.score.is_win() || line.score > bar && is_confirmed {
                return Ok(ForcedLines::along(*search.root(), &line.moves));
            }
        }
        Ok(ForcedLines::default())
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

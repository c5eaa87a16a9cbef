//! The one way in which side searches take turns with alpha-beta: after each of its iterations.

use std::cmp::Reverse;
use std::collections::HashSet;

use trebuchet_eval::Evaluator;

use super::{Probe, Search};
use crate::monitor::Stopped;
use crate::{Depth, Event, Line, Report};

pub(crate) type SideSearches<'s> = [Box<dyn SideSearch + 's>];

/// A search beside alpha-beta. It may add to the job's forced lines, and to the table.
pub(crate) trait SideSearch {
    /// Works for its share of the nodes. True if it has proved a line, and will go on once that is
    /// reported.
    fn take_turn(&mut self, probe: &mut dyn Probe<'_>, turn: &Turn) -> Result<bool, Stopped>;

    /// The lines that take the place of alpha-beta's.
    fn proved_lines(&self) -> &[Line] {
        &[]
    }

    /// Whether it also gets a turn after the last iteration.
    fn has_last_word(&self) -> bool {
        false
    }
}

pub(crate) struct Turn {
    /// The iteration, with what is proved.
    pub report: Report,
    /// Those of this thread's alpha-beta.
    pub nodes: u64,
    pub is_last: bool,
}

impl<E: Evaluator> Search<'_, E> {
    pub(super) fn give_turns(
        &mut self,
        sides: &mut SideSearches<'_>,
        report: &Report,
        is_last: bool,
    ) -> Result<(), Stopped> {
        if sides.is_empty() {
            return Ok(());
        }
        let nodes = self.monitor.nodes() - self.side_nodes;
        let mut turn = Turn { report: self.with_proofs(report, sides), nodes, is_last };
        for index in 0..sides.len() {
            while (!is_last || sides[index].has_last_word())
                && sides[index].take_turn(self, &turn)?
            {
                turn.report =
                    Report { stats: self.monitor.stats(), ..self.with_proofs(report, sides) };
                self.monitor.emit(Event::Iteration(&turn.report));
                self.has_proof = true;
            }
            self.jump_to(None);
        }
        self.forced_lines = self.job.forced_lines.lock().clone();
        self.path.here().is_forced = !self.forced_lines.is_empty();
        self.side_nodes = self.monitor.nodes() - nodes;
        Ok(())
    }

    /// The report with each proved line in place of that move's own, unless that wins sooner.
    pub(super) fn with_proofs(&self, report: &Report, sides: &SideSearches<'_>) -> Report {
        let (request, mut report) = (&self.job.request, report.clone());
        let proved = Vec::from_iter(sides.iter().flat_map(|side| side.proved_lines()).cloned());
        if proved.is_empty() {
            return report;
        }
        let is_asked_for =
            |line: &&Line| line.score.mate_in().map(i32::unsigned_abs) <= request.limits.mate;
        let plies = proved.iter().filter(is_asked_for).map(|line| line.moves.len() as Depth).max();
        report.depth = report.depth.max(plies.unwrap_or(0));
        report.selective_depth = report.selective_depth.max(report.depth);
        let is_open = |line: &Line| proved.iter().all(|it| it.moves.first() != line.moves.first());
        report.lines.retain(|line| line.score.is_win() || is_open(line));
        let keys =
            HashSet::<_>::from_iter(proved.iter().filter(is_asked_for).map(|it| it.moves[0]));
        let (room, mut seen) = (if request.all_keys { keys.len() } else { 0 }, HashSet::new());
        report.lines.splice(..0, proved);
        report.lines.sort_by_key(|line| Reverse(line.score));
        report.lines.retain(|line| seen.insert(line.moves.first().copied()));
        report.lines.truncate(request.lines.max(room).max(1));
        report
    }
}

//! The search for studies: alpha-beta, with three helpers that take turns between its iterations.
//!
//! Alpha-beta spends its effort on moves that look good, so it misses a long line of sacrifices.
//! The prospector follows the lines that leave the defender the fewest answers, whatever they
//! cost, and guides alpha-beta to their ends. The hunter looks for a mate of any length. The siege
//! plays out an advantage that has stopped growing.

mod campaign;
mod fortress;
mod ledger;
mod prospector;

use std::borrow::Cow;

use trebuchet_eval::Evaluator;

use crate::alphabeta::{Companion, Search};
use crate::job::Job;
use crate::mate::Hunter;
use crate::monitor::Stopped;
use crate::{Event, Line, Report};
use campaign::Campaign;
pub(crate) use campaign::Shared;
use fortress::Siege;

/// Alpha-beta alone solves most studies within so many nodes, so until then it keeps most of them.
const HEAD_START: u64 = 500_000;
/// Enough for the short mates that a shallow search is expected to see.
const HUNTERS_NODES_A_PLY: u64 = 1000;

pub(crate) fn search<E: Evaluator>(search: Search<'_, E>, job: &Job) -> Report {
    let mut student = Student {
        campaign: Campaign::new(job.study.get_or_init(Shared::new)),
        hunter: Hunter::new(&job.request),
        siege: Siege::default(),
        mate: None,
        is_fortress: false,
        helpers_nodes: 0,
    };
    let report = search.deepen(&mut student);
    Companion::<E>::present(&student, &report).into_owned()
}

struct Student<'a> {
    campaign: Campaign<'a>,
    hunter: Hunter<'a>,
    siege: Siege,
    /// What the hunter has proved.
    mate: Option<Line>,
    is_fortress: bool,
    helpers_nodes: u64,
}

impl<E: Evaluator> Companion<E> for Student<'_> {
    fn work(&mut self, search: &mut Search<E>, report: &Report) -> Result<(), Stopped> {
        let own_nodes = search.nodes() - self.helpers_nodes;
        let (early_share, later_nodes) = (own_nodes / 8, own_nodes.saturating_sub(HEAD_START));
        if !report.score().is_decisive() && search.thread() == 0 {
            let total = early_share + later_nodes / 4 + HUNTERS_NODES_A_PLY * report.depth as u64;
            while let Some(mate) = self.hunter.hunt(search.monitor(), total)? {
                let stats = search.monitor().stats();
                let news = led_by(&mate, Report { stats, ..report.clone() });
                self.mate = Some(mate);
                search.monitor().emit(Event::Iteration(&news));
            }
        }
        if self.mate.is_none() {
            self.is_fortress = self.siege.holds(search, report)?;
            self.campaign.advance(search, report, early_share + 2 * later_nodes)?;
        }
        self.helpers_nodes = search.nodes() - own_nodes;
        Ok(())
    }

    fn overrules(&self) -> bool {
        self.mate.is_some() || self.is_fortress
    }

    fn present<'r>(&self, report: &'r Report) -> Cow<'r, Report> {
        match &self.mate {
            Some(mate) if mate.score > report.score() => Cow::Owned(led_by(mate, report.clone())),
            None if self.is_fortress && !report.score().is_decisive() => {
                Cow::Owned(fortress::discounted(report.clone()))
            }
            _ => Cow::Borrowed(report),
        }
    }
}

/// The report with `best` in front, in place of that move's own line or else the last.
fn led_by(best: &Line, mut report: Report) -> Report {
    let lines = report.lines.len();
    report.lines.retain(|line| line.moves.first() != best.moves.first());
    report.lines.insert(0, best.clone());
    report.lines.truncate(lines);
    report
}

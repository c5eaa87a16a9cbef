//! The search for studies: alpha-beta, with a prospector at its side.
//!
//! Alpha-beta spends its effort on moves that look good, so it misses a long line of sacrifices.
//! Between its iterations the prospector follows the lines that leave the defender the fewest
//! answers, whatever they cost. What it finds only guides alpha-beta, which then searches those
//! lines to their ends. Every score is still alpha-beta's own, unless a fortress discounts it.

mod fortress;
mod ledger;
mod prospector;

use std::borrow::Cow;

use parking_lot::Mutex;
use trebuchet_eval::Evaluator;

use crate::alphabeta::{Companion, Guide, Search};
use crate::monitor::Stopped;
use crate::{Report, Score};
use fortress::Siege;
use ledger::Ledger;
use prospector::{Finding, Prospector};

/// Shallower scores are too unsteady to set a goal by.
const FIRST_DEPTH: i32 = 8;
/// The effort of the first attempt at a goal, in nodes. Each later one has twice as much.
const FIRST_EFFORT: f32 = 4000.0;
/// The prospector's nodes for each of alpha-beta's.
const SHARE: u64 = 2;

/// What the threads of one search share.
pub(crate) struct Shared {
    ledger: Ledger,
    guide: Mutex<Guide>,
}

impl Shared {
    pub fn new() -> Self {
        Self { ledger: Ledger::new(), guide: Mutex::default() }
    }
}

pub(crate) fn search<E: Evaluator>(search: Search<'_, E>, shared: &Shared) -> Report {
    let campaign = Campaign { shared, goal: None, effort: FIRST_EFFORT, nodes: 0 };
    let mut student = Student { campaign, siege: Siege::default(), is_fortress: false };
    let report = search.deepen(&mut student);
    Companion::<E>::present(&student, &report).into_owned()
}

struct Student<'a> {
    campaign: Campaign<'a>,
    siege: Siege,
    is_fortress: bool,
}

impl<E: Evaluator> Companion<E> for Student<'_> {
    fn work(&mut self, search: &mut Search<E>, report: &Report) -> Result<(), Stopped> {
        self.is_fortress = self.siege.holds(search, report)?;
        self.campaign.advance(search, report)
    }

    fn present<'r>(&self, report: &'r Report) -> Cow<'r, Report> {
        if self.is_fortress && !report.score().is_decisive() {
            Cow::Owned(fortress::discounted(report.clone()))
        } else {
            Cow::Borrowed(report)
        }
    }
}

/// One thread's attempts to beat alpha-beta's score.
struct Campaign<'a> {
    shared: &'a Shared,
    goal: Option<Score>,
    effort: f32,
    /// The nodes that prospecting has taken so far.
    nodes: u64,
}

impl Campaign<'_> {
    fn advance<E: Evaluator>(
        &mut self,
        search: &mut Search<E>,
        report: &Report,
    ) -> Result<(), Stopped> {
        let Some(goal) = next_goal(report.score()).filter(|_| report.depth >= FIRST_DEPTH) else {
            return Ok(());
        };
        if self.goal.replace(goal) != Some(goal) {
            self.effort = FIRST_EFFORT;
        }
        let start = search.nodes();
        let allowance = (SHARE * (start - self.nodes)).saturating_sub(self.nodes);
        let mut prospector =
            Prospector::new(search, &self.shared.ledger, goal, report.depth, allowance);
        loop {
            match prospector.attempt(self.effort)? {
                Finding::Nothing if self.effort < 1e15 => self.effort *= 2.0,
                Finding::Lines(lines) => break self.shared.guide.lock().merge(lines),
                Finding::Nothing | Finding::OutOfNodes => break,
            }
        }
        self.nodes += search.nodes() - start;
        search.follow(self.shared.guide.lock().clone());
        Ok(())
    }
}

/// The next result that a study could ask for: a draw, a win, or at last a mate.
fn next_goal(score: Score) -> Option<Score> {
    const DRAW: i32 = -25;
    const WIN: i32 = 250;
    const ROUT: i32 = 700;
    /// A goal nearer than this would be reached by the evaluator's noise alone.
    const LEAST_GAIN: i32 = 75;
    if score.is_decisive() {
        return None;
    }
    let beyond = [DRAW, WIN, ROUT].into_iter().find(|goal| goal - score.centipawns() >= LEAST_GAIN);
    Some(beyond.map_or(Score::LEAST_WIN, Score::from_centipawns))
}

//! The solution of a study or a problem: one long search for the key, and short ones around it.

mod defences;
mod fifty_moves;
mod fortress;
mod inquiry;
mod text;
mod verdict;

use serde::Serialize;
use trebuchet_search::{Algorithm, Limits, Report, Request};

use crate::laboratory::Run;
use crate::suite::Effort;
use crate::table::Table;
use crate::variation::Variation;
use crate::{Laboratory, Subject};
use inquiry::Inquiry;
use verdict::{Prospect, Verdict};

/// What to solve with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveOptions {
    /// The limits of the search for the key. With one on mate, the proof is exhaustive.
    pub limits: Limits,
    /// How to search.
    pub algorithm: Algorithm,
    /// Whether to stop before the limits once a proven score has stopped changing.
    pub stops_when_settled: bool,
    /// Any number but zero varies the order of moves that look alike.
    pub seed: u64,
}

impl SolveOptions {
    /// The search for studies, up to `limits`.
    pub fn new(limits: Limits) -> Self {
        Self { limits, algorithm: Algorithm::Study, stops_when_settled: false, seed: 0 }
    }
}

/// The verdict on a position, and the play that bears it out.
#[derive(Clone, Debug, Serialize)]
pub struct Solution {
    #[serde(flatten)]
    pub(crate) subject: Subject,
    #[serde(flatten)]
    pub(crate) verdict: Verdict,
    key: Option<String>,
    held_from: Option<Effort>,
    effort: Effort,
    pub(crate) main_line: Option<Variation>,
    pub(crate) defences: Vec<Variation>,
    pub(crate) second_solutions: Vec<Variation>,
    /// Whether no other second solution can exist.
    all_keys_listed: bool,
    pub(crate) remarks: Vec<String>,
    pub(crate) table: Table,
    /// What is known of second solutions, beyond their list.
    #[serde(skip)]
    soundness: Option<String>,
}

impl Solution {
    /// Searches from an empty table. The defences, second solutions and remarks add about half to
    /// the nodes of the search for the key.
    pub fn new(laboratory: &mut Laboratory<'_>, subject: Subject, options: &SolveOptions) -> Self {
        let mut request = Request::new(subject.game.clone(), options.limits);
        (request.algorithm, request.seed, request.all_keys) =
            (options.algorithm, options.seed, true);
        laboratory.searcher.clear();
        let enough = |history: &[Report]| options.stops_when_settled && is_settled(history);
        let run = laboratory.run_until("The key", &request, enough);

        let in_tables = laboratory.searcher.tablebases_mut().covers(subject.position());
        let verdict = Verdict::new(&subject, &run, options.limits.mate, in_tables);
        let key = run.result.best_move().filter(|_| verdict.result != Prospect::NoMate);
        let best = run.result.lines.first().filter(|line| !line.moves.is_empty());
        let mut solution = Self {
            key: key.map(|mv| subject.position().san(mv)),
            held_from: key.and(held_from(&run)),
            effort: run.effort(),
            main_line: best.map(|line| Variation::new(&subject, line)),
            defences: Vec::new(),
            second_solutions: Vec::new(),
            all_keys_listed: false,
            remarks: Vec::new(),
            table: Table::new(&subject, options.algorithm, std::slice::from_ref(&run), usize::MAX),
            soundness: None,
            subject: subject.clone(),
            verdict,
        };
        if let Some(main_line) = solution.main_line.clone().filter(|_| key.is_some()) {
            let mut inquiry = Inquiry { laboratory, subject: &subject, request, run, main_line };
            match options.limits.mate {
                Some(moves) => solution.examine_problem(&mut inquiry, moves),
                None => solution.examine_study(&mut inquiry),
            }
        }
        if laboratory.is_interrupted() {
            solution.remark("Interrupted: this is the best so far.");
        }
        solution
    }

    /// Adds a sentence to the remarks.
    pub fn remark(&mut self, remark: impl Into<String>) {
        self.remarks.push(remark.into());
    }

    fn examine_problem(&mut self, inquiry: &mut Inquiry<'_, '_>, moves: u32) {
        let Some(found) = inquiry.main_line.score.mate_in().filter(|&found| found > 0) else {
            return;
        };
        let (found, proved) = (found.unsigned_abs(), inquiry.run.proof.attack);
        let cooks = inquiry.run.result.lines.iter().skip(1);
        self.second_solutions = cooks.map(|line| Variation::new(&self.subject, line)).collect();
        self.all_keys_listed = proved >= moves;
        self.soundness = Some(match self.second_solutions.len() {
            _ if !self.all_keys_listed => format!("not ruled out beyond mates in {proved}"),
            0 => format!("none: no other move mates in {moves}"),
            cooks => format!("{} keys in all mate within {moves}", cooks + 1),
        });
        if found < moves {
            self.remark(format!("The mate is shorter than the {moves} moves that were asked for."));
        }
        if proved >= found {
            self.defences = inquiry.variations_of_the_mate(found);
            self.remarks.extend(inquiry.threat(found));
        } else {
            self.add_main_defences(inquiry);
        }
    }

    fn examine_study(&mut self, inquiry: &mut Inquiry<'_, '_>) {
        if self.verdict.result >= Prospect::Draw {
            self.add_main_defences(inquiry);
        }
        if let Some(moves) = inquiry.main_line.score.mate_in().filter(|&moves| moves > 1) {
            self.remark(format!("`--mate {moves}` looks for a shorter mate and for every key."));
        }
        if let Some(rivals) = inquiry.rivals() {
            self.add_rivals(inquiry, rivals);
        }
        if !self.verdict.proved
            && let Some(side) = inquiry.side_held_by_a_fortress()
        {
            // The short searches took the plus at face value.
            (self.second_solutions, self.soundness, self.remarks) = (Vec::new(), None, Vec::new());
            self.verdict.declare_fortress(side);
            self.remark(format!(
                "This looks like a fortress: the score stays flat as the depth grows, and {side} \
                 makes no progress when the position is played out."
            ));
        }
        if let Some(side) = inquiry.side_denied_by_fifty_moves() {
            self.verdict.fifty_move_rule = true;
            self.remark(format!("{side} would win but for the fifty-move rule."));
        }
    }

    fn add_main_defences(&mut self, inquiry: &mut Inquiry<'_, '_>) {
        self.defences = inquiry.main_defences();
        if inquiry.main_line.score.is_win() {
            // Every defence is proved to lose, whatever its short search makes of it.
            self.defences.retain(|defence| defence.score.is_win());
        }
        let result = self.verdict.result;
        let doubts = self.defences.iter().filter(|defence| Prospect::of(defence.score) < result);
        let doubts: Vec<String> = doubts.map(Variation::first_move).collect();
        if !doubts.is_empty() {
            let doubts = doubts.join(", ");
            self.remark(format!("The short search after {doubts} did not reach the same verdict."));
        }
    }

    fn add_rivals(&mut self, inquiry: &Inquiry<'_, '_>, rivals: Run) {
        let enough = self.verdict.result.max(Prospect::Draw);
        let equals = rivals.result.lines.iter().filter(|line| Prospect::of(line.score) >= enough);
        self.second_solutions = equals.map(|line| Variation::new(&self.subject, line)).collect();
        let depth = rivals.result.depth;
        self.soundness = Some(match self.second_solutions.len() {
            0 => format!("none found to depth {depth}"),
            count => format!("{count} found at depth {depth}"),
        });

        let mut both = inquiry.run.clone();
        both.result.lines.extend(rivals.result.lines);
        both.history.extend(rivals.history);
        self.table = Table::new(&self.subject, inquiry.request.algorithm, &[both], usize::MAX);
    }
}

/// The work after which neither the best move nor its prospect changed. A move that led early for
/// the wrong reason does not count from then.
fn held_from(run: &Run) -> Option<Effort> {
    let claim = |report: &Report| (report.best_move(), Prospect::of(report.score()));
    let agreeing =
        run.history.iter().rev().take_while(|report| claim(report) == claim(&run.result));
    agreeing.last().map(|report| Effort::new(report.depth, report.stats))
}

/// Whether a proven score has stood for twice the nodes that it took to find.
fn is_settled(history: &[Report]) -> bool {
    // The first mate found is often far from the shortest.
    const LEAST_NODES: u64 = 3_000_000;
    let Some(last) = history.last().filter(|last| last.score().is_decisive()) else { return false };
    let first = history.iter().find(|report| report.score() == last.score()).unwrap_or(last);
    last.stats.nodes >= LEAST_NODES.max(3 * first.stats.nodes)
}

//! Choosing among the results of the threads.

use crate::{Report, Request};

/// `reports` begins with the main thread's.
pub(crate) fn choose(request: &Request, reports: Vec<Report>) -> Report {
    let limits = &request.limits;
    let may_take_over = request.lines <= 1 && limits.depth.is_none() && limits.mate.is_none();
    let better = |best: Report, report: Report| {
        if may_take_over && outranks(&report, &best) {
            Report { depth: report.depth.max(best.depth), ..report }
        } else {
            best
        }
    };
    reports.into_iter().reduce(better).unwrap_or_default()
}

/// Whether a helper knows better: a quicker win, or a deeper search.
fn outranks(helper: &Report, best: &Report) -> bool {
    if helper.score().is_win() || best.score().is_win() {
        return helper.score() > best.score();
    }
    helper.depth > best.depth && (helper.score() > best.score() || helper.depth > best.depth + 1)
}

//! The sum of a suite's attempts.

use std::fmt;

use serde::Serialize;

use super::{Attempt, Points};

/// Counts and sums only, so that the totals of shards add up.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// Problems tried.
    pub problems: u64,
    /// Problems solved.
    pub solved: u64,
    /// Records that could not be tried.
    pub unusable: u64,
    /// Problems on which the program crashed, hung or gave no legal move.
    pub faults: u64,
    /// The partial credit, if any problem gives it.
    pub points: Option<Points>,
    /// The mate problems, if there are any.
    pub mates: Option<MateTotals>,
    /// Positions visited.
    pub nodes: u64,
    /// The time spent searching.
    pub seconds: f64,
}

/// Counts of mate problems.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MateTotals {
    /// Those tried.
    pub problems: u64,
    /// Those that ended with a mate score for the right side.
    pub found: u64,
    /// Of those, the ones no longer than the best known.
    pub best: u64,
    /// Of those, the ones shorter than the best known.
    pub shorter: u64,
    /// Those with a false claim at any depth.
    pub false_claims: u64,
}

impl Totals {
    /// Counts one more attempt.
    pub fn add(&mut self, attempt: &Attempt) {
        self.problems += 1;
        self.solved += u64::from(attempt.solved);
        self.faults += u64::from(attempt.fault.is_some());
        self.nodes = self.nodes.saturating_add(attempt.effort.nodes);
        self.seconds += attempt.effort.seconds;
        if let Some(points) = attempt.points {
            let sum = self.points.get_or_insert_default();
            sum.earned += points.earned;
            sum.possible += points.possible;
        }
        if let Some(mate) = &attempt.mate {
            let (sum, excess) = (self.mates.get_or_insert_default(), attempt.mate_excess());
            sum.problems += 1;
            sum.found += u64::from(excess.is_some());
            sum.best += u64::from(excess.is_some_and(|excess| excess <= 0));
            sum.shorter += u64::from(excess.is_some_and(|excess| excess < 0));
            sum.false_claims += u64::from(mate.false_claim.is_some());
        }
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = |part: u64, whole: u64| {
            format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
        };
        let Self { nodes, seconds, .. } = self;
        writeln!(
            f,
            "Solved: {}, in {nodes} nodes and {seconds:.1} s",
            share(self.solved, self.problems)
        )?;
        if let Some(points) = self.points {
            writeln!(f, "Points: {}", share(points.earned, points.possible))?;
        }
        if let Some(MateTotals { problems, found, best, shorter, false_claims }) = self.mates {
            writeln!(f, "Mates found: {}", share(found, problems))?;
            writeln!(f, "No longer than the best known: {best}, of which shorter: {shorter}")?;
            writeln!(f, "False mates: {false_claims}")?;
        }
        for (name, count) in
            [("Unusable records", self.unusable), ("Faults of the program", self.faults)]
        {
            if count > 0 {
                writeln!(f, "{name}: {count}")?;
            }
        }
        Ok(())
    }
}

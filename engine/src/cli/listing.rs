//! Printing the reports on a file's records as they come, as text or as one JSON document.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;
use trebuchet_study::Totals;

use super::terminal::{Format, warn};

const RULE: &str = "------------------------------------------------------------";
/// More would not fit on a screen with the totals.
const MOST_NAMED: usize = 40;

pub(super) struct Listing {
    format: Format,
    /// The reports so far.
    pub(super) count: u64,
    /// How many reports have each status, if they have one.
    statuses: BTreeMap<&'static str, u64>,
    /// The first problems that are not sound, each after its status.
    faulty: Vec<String>,
    pub(super) players: Totals,
    bad_records: u64,
    /// Kept only for JSON.
    messages: Vec<String>,
}

impl Listing {
    pub(super) fn new(format: Format) -> Self {
        let (statuses, faulty, players, messages) = Default::default();
        Self { format, count: 0, statuses, faulty, players, bad_records: 0, messages }
    }

    /// Reports with a `status` are tallied. All but brief ones are set apart by a rule.
    pub(super) fn add(
        &mut self,
        report: &(impl Display + Serialize),
        status: Option<&'static str>,
        is_brief: bool,
    ) -> anyhow::Result<()> {
        self.count += 1;
        status.into_iter().for_each(|status| *self.statuses.entry(status).or_default() += 1);
        let is_first = self.count == 1;
        if self.format.json {
            let before = if is_first { "{\n  \"positions\": [" } else { "," };
            write!(io::stdout(), "{before}\n    {}", nested(report, "\n    ")?)?;
            return Ok(io::stdout().flush()?);
        }
        if !is_first && !is_brief {
            writeln!(io::stdout(), "\n{RULE}\n")?;
        }
        Ok(writeln!(io::stdout(), "{}", report.to_string().trim_end())?)
    }

    /// Has the totals name a problem.
    pub(super) fn add_faulty(&mut self, status: &str, name: &str) {
        match self.faulty.len() {
            ..MOST_NAMED => self.faulty.push(format!("{status}: {name}")),
            MOST_NAMED => self.faulty.push("and more".into()),
            _ => {}
        }
    }

    pub(super) fn add_unusable(&mut self, error: &impl Display) {
        warn(error);
        self.bad_records += 1;
        self.messages.extend(self.format.json.then(|| error.to_string()));
    }

    /// Ends the listing of `input`, and passes on the error with which the work ended.
    pub(super) fn finish(
        self,
        input: &str,
        is_complete: bool,
        ending: anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        if self.count == 0 {
            ending?;
            anyhow::bail!("{input} has no usable position");
        }
        let (mut out, extent) = (io::stdout(), if is_complete { "In all" } else { "So far" });
        if self.format.json {
            let unusable = nested(&self.messages, "\n  ")?;
            writeln!(out, "\n  ],\n  \"totals\": {},", nested(&self.statuses, "\n  ")?)?;
            if !self.players.is_empty() {
                writeln!(out, "  \"players\": {},", nested(&self.players, "\n  ")?)?;
            }
            writeln!(out, "  \"unusable\": {unusable},\n  \"complete\": {is_complete}\n}}")?;
        } else if !self.players.is_empty() && self.count > 1 {
            writeln!(out, "\n{RULE}\n\n{extent}, {} games\n\n{}", self.count, self.players)?;
        } else if !self.statuses.is_empty() && self.count + self.bad_records > 1 {
            let others = self.count - self.statuses.values().sum::<u64>();
            let rest = [("without a stipulation", others), ("unusable", self.bad_records)];
            let counts = self.statuses.into_iter().chain(rest);
            let counts = counts.filter(|&(_, count)| count > 0);
            let counts: Vec<_> =
                counts.map(|(status, count)| format!("{count} {status}")).collect();
            if !self.faulty.is_empty() {
                writeln!(out, "\n{RULE}\n\n{}", self.faulty.join("\n"))?;
            }
            writeln!(out, "\n{extent}: {}.", counts.join(", "))?;
        }
        ending
    }
}

fn nested(value: &impl Serialize, line_break: &str) -> serde_json::Result<String> {
    Ok(serde_json::to_string_pretty(value)?.replace('\n', line_break))
}

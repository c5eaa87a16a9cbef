//! A solution in words.

use std::fmt;

use super::{Prospect, Solution};
use crate::variation::{Variation, describe, hanging};

impl Solution {
    /// The key and what it cost, each under a label.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let Some(main_line) = &self.main_line else { return Vec::new() };
        let key = format!("{} ({})", main_line.first_move(), describe(main_line.score));
        let facts = [
            (if self.is_solved() { "Key" } else { "Best move" }, Some(key)),
            ("Held from", self.held_from.map(|effort| effort.to_string())),
            ("Searched to", Some(format!("{} by {}", self.effort, self.table.search))),
            ("Second solution", self.soundness.clone().filter(|_| self.is_solved())),
        ];
        facts.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
    }

    pub(crate) fn name_of_the_main_line(&self) -> &'static str {
        if self.is_solved() { "Solution" } else { "Best play" }
    }

    fn is_solved(&self) -> bool {
        self.verdict.result >= Prospect::Draw
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}. {}\n", self.subject, self.verdict.headline, self.verdict.basis)?;
        for (label, text) in self.facts() {
            writeln!(f, "{label:<17}{text}")?;
        }
        write_lines(f, self.name_of_the_main_line(), self.main_line.as_slice())?;
        write_lines(f, "Defences", &self.defences)?;
        write_lines(f, "Second solutions", &self.second_solutions)?;
        if self.table.moves.len() > 1 {
            writeln!(f, "\n{}", self.table.text_lines().join("\n"))?;
        }
        self.remarks.iter().try_for_each(|remark| writeln!(f, "\n{}", hanging("", remark)))
    }
}

fn write_lines(f: &mut fmt::Formatter<'_>, heading: &str, lines: &[Variation]) -> fmt::Result {
    if !lines.is_empty() {
        writeln!(f, "\n{heading}")?;
    }
    lines.iter().try_for_each(|line| writeln!(f, "{}", hanging("  ", &line.to_string())))
}

//! A table as text, for the terminal and the page alike.

use itertools::Itertools;
use trebuchet_output::columns;

use super::{MoveTable, Row, Spread};
use crate::score::describe;
use crate::session::Effort;

/// A heading, and a cell for each row.
pub(crate) type Column = (&'static str, Vec<String>);

impl MoveTable {
    /// The columns that have something to say, the moves first.
    pub fn columns(&self) -> Vec<Column> {
        let percent = |spread: Option<Spread>| Some(spread?.text(100.0, 1));
        let is_partial = self.moves.iter().any(|row| row.runs < self.runs.len());
        let column = |heading, cell: &dyn Fn(&Row) -> Option<String>| {
            let cells: Vec<Option<String>> = self.moves.iter().map(cell).collect();
            let is_used = cells.iter().any(Option::is_some);
            is_used.then(|| (heading, cells.into_iter().map(Option::unwrap_or_default).collect()))
        };
        let columns = [
            column("Move", &|row| Some(row.san.clone())),
            column("Score", &|row| Some(row.score())),
            column("Win %", &|row| percent(row.win_probability)),
            column("Policy %", &|row| percent(row.policy)),
            column("Visits %", &|row| percent(row.visit_share)),
            column("Moves left", &|row| Some(row.moves_left?.text(1.0, 1))),
            column("Runs", &|row| is_partial.then(|| row.runs.to_string())),
        ];
        columns.into_iter().flatten().collect()
    }

    /// What a run took, on average.
    pub fn cost(&self) -> String {
        let mean = |field: fn(&Effort) -> f64| {
            Spread::of(self.runs.iter().map(field)).map_or(0.0, |spread| spread.mean)
        };
        let effort = Effort {
            depth: mean(|run| run.depth.into()).round() as u32,
            nodes: mean(|run| run.nodes as f64).round() as u64,
            seconds: mean(|run| run.seconds),
        };
        match self.runs.len() {
            1 => effort.to_string(),
            runs => format!("mean of {runs} runs: {effort}"),
        }
    }

    /// The headings and the rows, aligned.
    pub fn text_lines(&self) -> Vec<String> {
        let (headings, cells): (Vec<_>, Vec<_>) = self.columns().into_iter().unzip();
        let row = |row: usize| cells.iter().map(|column| column[row].clone()).collect();
        let headings = headings.into_iter().map(String::from).collect();
        columns(&[vec![headings], (0..self.moves.len()).map(row).collect()].concat(), 1)
    }
}

impl Row {
    /// Mates and estimates have no common mean, so runs that disagree are given apart.
    fn score(&self) -> String {
        let mates = self.mate_in.map(|mates| match mates.sd {
            Some(sd) if sd > 0.0 => (format!("#{}", mates.text(1.0, 1)), mates.runs),
            _ => (format!("#{}", mates.mean), mates.runs),
        });
        let by_tables =
            || self.scores.iter().filter(|score| score.is_decisive() && score.mate_in().is_none());
        let tables = by_tables().next().map(|&score| (describe(score), by_tables().count()));
        let estimates = self.cp.map(|cp| {
            (format!("{}{}", if cp.mean >= 0.0 { "+" } else { "" }, cp.text(0.01, 2)), cp.runs)
        });
        let parts = [mates, tables, estimates].into_iter().flatten();
        let count =
            |(text, runs)| if runs == self.runs { text } else { format!("{text} in {runs}") };
        parts.map(count).join(", ")
    }
}

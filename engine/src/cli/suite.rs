//! `trebuchet suite`: a file of test positions.

use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;
use serde::Serialize;
use trebuchet_client::Program;
use trebuchet_search::{Algorithm, Limits};
use trebuchet_study::Session;
use trebuchet_study::suite::{Attempt, Problem, Problems, Solver, Totals};

use super::search_args::{SearchArgs, algorithms};
use super::terminal::{self, Format};
use super::text_args::TextArgs;

const EXAMPLES: &str = "Each position gets one second unless a limit is given.

Examples:
  trebuchet suite wacnew.epd --time 0.5
  trebuchet suite mates.epd --nodes 1000000 --shard 2/8 --json
  trebuchet suite puzzles.csv --theme mateIn2 --engine stockfish --option \"Use NNUE=false\"";

/// Try a file of test positions, on Trebuchet or any UCI program
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// EPD with bm, am, dm or STS points, or Lichess puzzles in CSV; - for standard input
    file: PathBuf,
    /// Test this UCI program instead of Trebuchet
    #[arg(long, value_name = "PROGRAM", conflicts_with_all = ["search", "evaluator", "weights", "param", "syzygy"])]
    engine: Option<PathBuf>,
    /// Set an option of that program; may be repeated
    #[arg(long, value_name = "NAME=VALUE", requires = "engine", value_parser = option)]
    option: Vec<(String, String)>,
    /// Take every Nth record, starting with the Ith
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (usize, usize),
    /// Take only the puzzles with one of these themes
    #[arg(long, value_delimiter = ',')]
    theme: Vec<String>,
    /// Stop after this many problems
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Read KQkq as Chess960's outermost rooks in every position
    #[arg(long)]
    chess960: bool,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    format: Format,
    /// How to search
    #[arg(id = "search", long = "search", value_name = "SEARCH", default_value_t, ignore_case = true, value_parser = algorithms())]
    algorithm: Algorithm,
    #[command(flatten)]
    search: SearchArgs,
}

fn option(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').ok_or("expected a name and a value, such as Hash=64")?;
    Ok((name.trim().into(), value.trim().into()))
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    text.split_once('/')
        .and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()))
        .filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or("expected a shard from 1/N to N/N, such as 2/8")
}

/// In text, each attempt is printed as it ends, so the lists are kept only for JSON.
#[derive(Default, Serialize)]
struct SuiteResults {
    engine: String,
    complete: bool,
    totals: Totals,
    attempts: Vec<Attempt>,
    unusable: Vec<String>,
}

impl fmt::Display for SuiteResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\nEngine: {}\n{}", self.engine, self.totals)
    }
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let problems = Problems::new(arguments.text.open(&arguments.file)?, arguments.chess960);
    let mut solver = arguments.solver()?;
    let mut report = SuiteResults { engine: solver.name().into(), ..SuiteResults::default() };
    let ending = arguments.attempt_all(problems, &mut solver, &mut report);
    solver.take_warnings().iter().for_each(terminal::warn);
    report.complete = ending.is_ok();
    // With more shards than records, some are rightly empty.
    let is_empty_shard = arguments.shard.1 > 1 && report.totals.unusable == 0;
    if report.totals.problems == 0 && !is_empty_shard {
        ending?;
        let wanted = if arguments.theme.is_empty() { "" } else { " with such a theme" };
        anyhow::bail!("{} has no usable problem{wanted}", arguments.file.display());
    }
    arguments.format.print(&report)?;
    ending
}

impl Arguments {
    fn solver(&self) -> anyhow::Result<Solver<'static>> {
        let limits = self.search.limits_or(Limits::time(Duration::from_secs(1)));
        let Some(command) = &self.engine else {
            let session = Session::new(self.search.searcher()?, terminal::interrupt_flag(), |_| {});
            return Ok(Solver::in_process(session, self.algorithm, limits));
        };
        let mut program = Program::new(command);
        program.options.extend(self.search.uci_options().chain(self.option.iter().cloned()));
        let solver = Solver::program(program, limits, terminal::interrupt_flag());
        solver.with_context(|| command.display().to_string())
    }

    fn wants(&self, problem: &Problem) -> bool {
        let has =
            |wanted: &String| problem.themes.iter().any(|theme| theme.eq_ignore_ascii_case(wanted));
        self.theme.is_empty() || self.theme.iter().any(has)
    }

    fn attempt_all(
        &self,
        problems: Problems,
        solver: &mut Solver<'_>,
        report: &mut SuiteResults,
    ) -> anyhow::Result<()> {
        let progress =
            if self.format.json { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
        for (index, problem) in problems.enumerate() {
            match problem {
                Err(error) if error.is_fatal() => return Err(error.into()),
                _ if index % self.shard.1 != self.shard.0 - 1 => {}
                Err(error) => {
                    progress.suspend(|| terminal::warn(&error));
                    report.totals.unusable += 1;
                    report.unusable.extend(self.format.json.then(|| error.to_string()));
                }
                Ok(problem) if self.wants(&problem) => {
                    progress.suspend(|| problem.warnings.iter().for_each(terminal::warn));
                    let attempt =
                        solver.attempt(&problem).with_context(|| report.engine.clone())?;
                    self.add(attempt, report)?;
                    let Totals { solved, problems, .. } = report.totals;
                    progress.set_message(format!("{solved} of {problems} solved"));
                    if Some(problems) == self.count {
                        break;
                    }
                }
                Ok(_) => {}
            }
            ensure!(!terminal::is_interrupted(), "interrupted");
        }
        Ok(())
    }

    fn add(&self, attempt: Attempt, report: &mut SuiteResults) -> io::Result<()> {
        report.totals.add(&attempt);
        if self.format.json {
            report.attempts.push(attempt);
            return Ok(());
        }
        if report.totals.problems == 1 {
            writeln!(io::stdout(), "{}", Attempt::HEADING)?;
        }
        writeln!(io::stdout(), "{attempt}")
    }
}

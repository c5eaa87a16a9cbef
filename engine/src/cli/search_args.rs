//! The flags that set up a session and its limits, shared by the commands that search.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::value_parser;
use trebuchet_search::{Algorithm, Depth, Limits, MAX_DEPTH, ParamError, Params, Searcher};

use super::evaluator_args::EvaluatorArgs;
use super::syzygy_args::SyzygyArgs;
use super::terminal;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchArgs {
    /// Stop after this iteration
    #[arg(long, value_parser = value_parser!(Depth).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<Depth>,
    /// Stop after this many nodes
    #[arg(long, value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Stop after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = terminal::seconds)]
    time: Option<Duration>,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    /// Threads that search together [default: 1]
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(1..=Searcher::MAX_THREADS as u64))]
    pub(super) threads: Option<usize>,
    /// The size of the hash table [default: 16]
    #[arg(long, value_name = "MB", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    hash: Option<usize>,
    /// Set a margin or switch of the search, such as use_late_move_reductions=0; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parameter)]
    param: Vec<(String, i32)>,
    #[command(flatten)]
    syzygy: SyzygyArgs,
}

fn parameter(text: &str) -> Result<(String, i32), String> {
    let (name, value) = text
        .split_once('=')
        .and_then(|(name, value)| Some((name.trim(), value.trim().parse().ok()?)))
        .ok_or("expected a name and a whole number, such as use_futility=0")?;
    match Params::default().set(name, value) {
        Ok(()) => Ok((name.into(), value)),
        Err(error @ ParamError::Unknown(_)) => {
            Err(format!("{error}; its switches are {}", Params::SWITCHES.join(", ")))
        }
        Err(error) => Err(error.to_string()),
    }
}

/// Reads the value of a `--search` flag.
pub(super) fn algorithms() -> impl TypedValueParser<Value = Algorithm> {
    let names = Algorithm::ALL.iter().map(|choice| choice.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Algorithm>())
}

impl SearchArgs {
    /// The limits given, of which the first reached ends a search, or `default` if there is none.
    pub(super) fn limits_or(&self, default: Limits) -> Limits {
        let mut limits = Limits::default();
        (limits.depth, limits.nodes, limits.time) = (self.depth, self.nodes, self.time);
        if limits == Limits::default() { default } else { limits }
    }

    pub(super) fn searcher(&self) -> anyhow::Result<Searcher> {
        self.searcher_with(self.threads.unwrap_or(1), Searcher::DEFAULT_HASH)
    }

    /// Too little memory or too few threads is an error, as it would skew a measurement.
    pub(super) fn searcher_with(
        &self,
        threads: usize,
        default_hash: usize,
    ) -> anyhow::Result<Searcher> {
        let mut searcher = Searcher::new();
        searcher.set_evaluator(self.evaluator.load()?);
        searcher.set_threads(threads)?;
        searcher.set_hash(self.hash.unwrap_or(default_hash))?;
        for (name, value) in &self.param {
            searcher.params_mut().set(name, *value)?;
        }
        *searcher.tablebases_mut() = self.syzygy.open()?;
        Ok(searcher)
    }

    /// `--threads` and `--hash`, if they were given, as the options of a UCI program.
    pub(super) fn uci_options(&self) -> impl Iterator<Item = (String, String)> {
        let options = [("Threads", self.threads), ("Hash", self.hash)].into_iter();
        options.filter_map(|(name, value)| Some((name.into(), value?.to_string())))
    }
}

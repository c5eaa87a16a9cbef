//! `trebuchet bench`

use trebuchet_search::{Algorithm, Control, Depth, MAX_DEPTH, Searcher};

use super::evaluator_args::EvaluatorArgs;
use super::search_args::algorithms;
use super::terminal::Format;
use crate::bench;

/// Search fixed positions, and print the nodes and the speed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trebuchet bench --depth 16 --threads 2")]
pub(super) struct Arguments {
    /// The depth of each search
    #[arg(long, default_value_t = bench::DEPTH)]
    #[arg(value_parser = clap::value_parser!(Depth).range(1..=i64::from(MAX_DEPTH)))]
    depth: Depth,
    /// The threads to search with; only one gives a repeatable count
    #[arg(long, default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=Searcher::MAX_THREADS as i64))]
    threads: u16,
    /// The size of the hash table, in megabytes
    #[arg(long, default_value_t = Searcher::DEFAULT_HASH)]
    hash: usize,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    /// The search
    #[arg(long, default_value_t, ignore_case = true, value_parser = algorithms())]
    search: Algorithm,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut searcher = Searcher::new();
    searcher.set_evaluator(arguments.evaluator.load()?);
    searcher.set_threads(arguments.threads.into())?;
    searcher.set_hash(arguments.hash)?;
    let results = bench::run(&mut searcher, arguments.depth, arguments.search, &Control::new());
    arguments.format.print(&results)
}

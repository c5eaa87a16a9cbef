//! `trebuchet analyse`: a table of the best moves.

use std::time::Duration;

use anyhow::anyhow;
use clap::value_parser;
use trebuchet_movegen::{MAX_MOVES, Move, Position};
use trebuchet_search::{Algorithm, Limits};
use trebuchet_study::{AnalyseOptions, Analysis};

use super::reports::{ReportArgs, Sharing};
use super::search_args::algorithms;

const DEFAULT_TIME: Duration = Duration::from_secs(5);

const EXAMPLES: &str =
    "Each run gets five seconds unless a limit is given. Scores are for the side to move.

Examples:
  trebuchet analyse plaskett --depth 20 --samples 5
  trebuchet analyse startpos --nodes 1000000 --search alphabeta,study --html start.html
  trebuchet analyse plaskett --depth 16 --param use_late_move_reductions=0";

/// List the best moves with their scores and win probabilities, as means over several runs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// How many moves to list [default: 5, or all of --moves]
    #[arg(long, alias = "multipv", value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_MOVES as i64))]
    top: Option<u16>,
    /// Consider only these moves, such as Nf6,d8=R
    #[arg(long, value_delimiter = ',')]
    moves: Vec<String>,
    /// How many runs to average, each with the next seed
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = value_parser!(u32).range(1..=1000))]
    samples: u32,
    /// How to search; several, with commas, are put side by side
    #[arg(long, value_delimiter = ',', default_values_t = [Algorithm::default()], ignore_case = true, value_parser = algorithms())]
    search: Vec<Algorithm>,
    #[command(flatten)]
    common: ReportArgs,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let limits = arguments.common.search.limits_or(Limits::time(DEFAULT_TIME));
    let mut options = AnalyseOptions::new(limits);
    options.algorithms.clone_from(&arguments.search);
    options.top = arguments.top.map_or(options.top.max(arguments.moves.len()), usize::from);
    (options.samples, options.seed) = (arguments.samples, arguments.common.seed);
    arguments.common.report(Sharing::OneSearch, |session, root| {
        let mut options = options.clone();
        options.moves = arguments.moves_in(root.position())?;
        Ok(Analysis::new(session, root, &options))
    })
}

impl Arguments {
    fn moves_in(&self, position: &Position) -> anyhow::Result<Option<Vec<Move>>> {
        let moves: Result<Vec<Move>, _> =
            self.moves.iter().map(|text| position.parse_san(text)).collect();
        let moves = moves.map_err(|cause| anyhow!("--moves: {cause}: {position}"))?;
        Ok((!moves.is_empty()).then_some(moves))
    }
}

//! `trebuchet solve`: a study or a mate problem.

use std::time::Duration;

use trebuchet_search::{Algorithm, Limits, MAX_DEPTH};
use trebuchet_study::{Solution, SolveOptions};

use super::reports::{ReportArgs, Sharing};
use super::search_args::algorithms;

const DEFAULT_TIME: Duration = Duration::from_secs(60);

const EXAMPLES: &str = "\
The limits are for the search for the key; the rest of the solution takes about as much again, or some millions of nodes.
Without one a record gets a minute, or less once it is proved, and --mate as long as it takes.
A file of problems is shared among the cores, with 64 MB of hash each, unless --threads or --hash is given.
Ctrl-C gives the best so far.

Examples:
  trebuchet solve plaskett --html plaskett.html
  trebuchet solve \"kbK5/pp6/1P6/8/8/8/8/R7 w\" --mate 2
  trebuchet solve problems.epd --pgn solved.pgn
  trebuchet solve studies.epd --time 5 --json";

/// Solve a study or a mate problem: the key, the main defences and any second solution
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Prove the shortest mate within this many moves, or that there is none, and list every key [default: the record's own stipulation]
    #[arg(long, value_name = "MOVES", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH / 2)))]
    mate: Option<u32>,
    /// How to search
    #[arg(long, default_value_t = Algorithm::Study, ignore_case = true, value_parser = algorithms())]
    search: Algorithm,
    #[command(flatten)]
    common: ReportArgs,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let limits = arguments.common.search.limits_or(Limits::default());
    let sharing = if arguments.mate.is_some() { Sharing::ByRecord } else { Sharing::ByProblem };
    arguments.common.report(sharing, |session, root| {
        let mut options = SolveOptions::new(limits);
        (options.algorithm, options.seed) = (arguments.search, arguments.common.seed);
        options.limits.mate = match arguments.mate {
            None => root.stipulated_mate().map_err(anyhow::Error::msg)?,
            asked => asked,
        };
        // One long problem must not hold up a collection.
        if limits == Limits::default() && arguments.mate.is_none() {
            options.limits.time = Some(DEFAULT_TIME);
            options.stops_when_settled = options.limits.mate.is_none();
        }
        let mention = trebuchet_pawns::mention(root.position());
        let mut solution = Solution::new(session, root, &options);
        mention.into_iter().for_each(|mention| solution.remark(mention));
        Ok(solution)
    })
}

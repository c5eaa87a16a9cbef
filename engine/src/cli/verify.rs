//! `trebuchet verify`: studies against their composers' solutions.

use anyhow::anyhow;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use trebuchet_search::{Algorithm, Limits};
use trebuchet_study::{SolveOptions, Stipulation, Verification};

use super::reports::{ReportArgs, Sharing, by_record};
use super::search_args::algorithms;

const DEFAULT_NODES: u64 = 1_000_000;

const EXAMPLES: &str = "The longest searches get a million nodes unless a limit is given.

Examples:
  trebuchet verify studies.pgn --pgn checked.pgn
  trebuchet verify study.pgn --stipulation draw --syzygy tables --json";

/// Check the solutions in a PGN of studies for refutations, cooks and duals
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args(by_record))]
pub(super) struct Arguments {
    /// What the studies ask [default: the record's #N, the result tag, or else the end of the main line]
    #[arg(long, value_parser = PossibleValuesParser::new(["win", "draw"])
        .map(|name| if name == "win" { Stipulation::Win } else { Stipulation::Draw }))]
    stipulation: Option<Stipulation>,
    /// How to search
    #[arg(long, default_value_t = Algorithm::Study, ignore_case = true, value_parser = algorithms())]
    search: Algorithm,
    #[command(flatten)]
    common: ReportArgs,
}

pub(super) fn run(Arguments { stipulation, search, common }: Arguments) -> anyhow::Result<()> {
    let mut options = SolveOptions::new(common.search.limits_or(Limits::nodes(DEFAULT_NODES)));
    (options.algorithm, options.seed) = (search, common.seed);
    common.report(Sharing::ByRecord, |session, root| {
        let position = *root.position();
        let mut options = options.clone();
        if stipulation.is_none() {
            options.limits.mate = root.stipulated_mate().map_err(anyhow::Error::msg)?;
        }
        Verification::new(session, root, stipulation, &options)
            .ok_or_else(|| anyhow!("there is no solution to verify: {position}"))
    })
}

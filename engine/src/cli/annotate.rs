//! `trebuchet annotate`: the scores and errors of games.

use anyhow::anyhow;
use trebuchet_search::{Algorithm, Limits};
use trebuchet_study::{Annotation, SolveOptions};

use super::reports::{ReportArgs, Sharing, by_record};
use super::search_args::algorithms;

const DEFAULT_NODES: u64 = 150_000;

const EXAMPLES: &str =
    "Each position gets 150,000 nodes unless a limit is given. Scores are from White's side.

Example:
  trebuchet annotate games.pgn --pgn annotated.pgn --html games.html";

/// Score every move of the games in a PGN, mark the errors and give better lines
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args(by_record))]
pub(super) struct Arguments {
    /// How to search
    #[arg(long, default_value_t, ignore_case = true, value_parser = algorithms())]
    search: Algorithm,
    #[command(flatten)]
    common: ReportArgs,
}

pub(super) fn run(Arguments { search, common }: Arguments) -> anyhow::Result<()> {
    let mut options = SolveOptions::new(common.search.limits_or(Limits::nodes(DEFAULT_NODES)));
    (options.algorithm, options.seed) = (search, common.seed);
    common.report(Sharing::ByRecord, |session, root| {
        let position = *root.position();
        Annotation::new(session, root, &options)
            .ok_or_else(|| anyhow!("there is no move to annotate: {position}"))
    })
}

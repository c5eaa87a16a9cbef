//! `trebuchet eval`: a position's static score, term by term.

use std::fmt;

use serde::Serialize;
use trebuchet_eval::Explanation;

use super::evaluator_args::EvaluatorArgs;
use super::listing::Listing;
use super::root_args::RootArgs;
use super::terminal::Format;

const EXAMPLES: &str = "The total is from White's side.

Examples:
  trebuchet eval \"8/5pk1/8/3P4/8/8/5PK1/8 w\" --evaluator shannon
  trebuchet eval \"1. e4 e5 2. Nf3\"
  trebuchet eval games.pgn --ply 20";

/// Explain a position's score, term by term
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("position", |it| it.required(false).default_value("startpos")))]
pub(super) struct Arguments {
    #[command(flatten)]
    roots: RootArgs,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(Arguments { roots, evaluator, format }: Arguments) -> anyhow::Result<()> {
    let (evaluator, mut listing, mut ending) = (evaluator.load()?, Listing::new(format), Ok(()));
    for start in roots.open(None)? {
        ending = match start {
            Err(error) => roots.pass_over(error.into(), &mut listing),
            Ok(start) => {
                roots.warn_of(&start);
                let root = roots.root(start);
                let report = Evaluation {
                    title: root.title().map(str::to_owned),
                    scores_for: "white",
                    explanation: evaluator.explain(root.position()),
                    pawns: trebuchet_pawns::mention(root.position()),
                };
                if !roots.is_file() {
                    return format.print(&report);
                }
                listing.add(&report, None, false)
            }
        };
        if ending.is_err() || Some(listing.count) == roots.count {
            break;
        }
    }
    listing.finish(&roots.text(), ending.is_ok(), ending)
}

#[derive(Serialize)]
struct Evaluation {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    scores_for: &'static str,
    #[serde(flatten)]
    explanation: Explanation,
    /// A line on the pawn ending, if that is a sum of games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pawns: Option<String>,
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.title.iter().try_for_each(|title| writeln!(f, "{title}\n"))?;
        writeln!(
            f,
            "{}\nThe total is from White's side.",
            self.explanation.to_string().trim_end()
        )?;
        self.pawns.iter().try_for_each(|mention| writeln!(f, "\n{mention}"))
    }
}

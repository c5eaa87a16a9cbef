//! `trebuchet pawns position`: a real ending as a sum, and what the engine's search makes of it.

use std::fmt;

use anyhow::Context;
use serde::Serialize;
use trebuchet_movegen::{Game, Position};
use trebuchet_pawns::{Ending, Refusal};
use trebuchet_search::{Control, Depth, Limits, Request};

use super::Names;
use crate::cli::search_args::SearchArgs;
use crate::cli::terminal::Format;

const DEFAULT_NODES: u64 = 3_000_000;
/// A score that counts as a win: clearly more than the pawn which the zugzwang costs.
const WINNING_CP: i32 = 200;

/// Split a real pawn ending into groups, add their values, and name the winning moves
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  trebuchet pawns position \"8/1p5p/p7/4k3/4Pp2/5K1P/PP6/8 w\" --confirm"
)]
pub(super) struct Arguments {
    /// The position
    #[arg(required = true)]
    fen: Vec<String>,
    /// Ask the engine's search too, for 3,000,000 nodes. Any limit implies this
    #[arg(long)]
    confirm: bool,
    #[command(flatten)]
    names: Names,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Serialize)]
struct EndingValue {
    fen: String,
    #[serde(skip)]
    diagram: String,
    applies: bool,
    #[serde(flatten)]
    ending: Option<Ending>,
    #[serde(flatten)]
    refusal: Option<Refusal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    search: Option<Confirmation>,
}

/// What the engine's search finds.
#[derive(Serialize)]
struct Confirmation {
    depth: Depth,
    /// From White's side.
    cp: i32,
    line: String,
    /// Unknown if there is no verdict, or the search sees no win for either side.
    agrees: Option<bool>,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let position: Position = arguments.fen.join(" ").parse().context("cannot read the FEN")?;
    let analysis = Ending::new(&position, arguments.names.notation());
    let limits = arguments.search.limits_or(if arguments.confirm {
        Limits::nodes(DEFAULT_NODES)
    } else {
        Limits::default()
    });
    let search = (limits != Limits::default())
        .then(|| Confirmation::new(&arguments.search, limits, &position, analysis.as_ref().ok()))
        .transpose()?;
    arguments.format.print(&EndingValue {
        fen: position.to_string(),
        diagram: position.diagram(),
        applies: analysis.is_ok(),
        refusal: analysis.as_ref().err().cloned(),
        ending: analysis.ok(),
        search,
    })
}

impl Confirmation {
    fn new(
        arguments: &SearchArgs,
        limits: Limits,
        position: &Position,
        ending: Option<&Ending>,
    ) -> anyhow::Result<Self> {
        let request = Request::new(Game::new(*position), limits);
        let report = arguments.searcher()?.search(&request, &Control::new(), |_| {});
        let mover = position.side_to_move();
        let cp = report.score().centipawns() * mover.sign();
        let winner = ending.map(|ending| ending.outcome().winner(mover));
        Ok(Self {
            depth: report.depth,
            cp,
            line: position.san_line(report.best_line()),
            agrees: winner
                .filter(|_| cp.abs() >= WINNING_CP)
                .map(|winner| winner.sign() == cp.signum()),
        })
    }
}

impl fmt::Display for EndingValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.diagram)?;
        self.ending.iter().try_for_each(|ending| write!(f, "{ending}"))?;
        self.refusal.iter().try_for_each(|refusal| writeln!(f, "No verdict: {refusal}."))?;
        let Some(Confirmation { depth, cp, line, agrees }) = &self.search else { return Ok(()) };
        let stance = match agrees {
            Some(true) => "agrees, with",
            Some(false) => "disagrees, with",
            None if self.applies => "sees no win yet, with",
            None => "gives",
        };
        let pawns = f64::from(*cp) / 100.0;
        writeln!(f, "\nThe search {stance} {pawns:+.2} for White at depth {depth}: {line}")
    }
}

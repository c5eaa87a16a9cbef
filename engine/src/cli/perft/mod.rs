//! `trebuchet perft`: counts the lines from a position, or checks a suite of published counts.

mod check;
mod count;

use std::fmt;
use std::path::PathBuf;

use anyhow::ensure;

use super::terminal::Format;
use check::Check;
use count::Count;

/// Even two bare kings take hours to go deeper.
const MAX_DEPTH: i64 = 16;

const EXAMPLES: &str = "Examples:
  trebuchet perft --depth 6
  trebuchet perft \"8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -\" --depth 3 --divide
  trebuchet perft --suite standard.epd --depth 4";

/// Count the lines of legal moves from a position, or check a suite of such counts
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The position [default: the start]
    fen: Option<String>,
    /// The number of plies, or with --suite the greatest that is checked
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=MAX_DEPTH))]
    depth: u32,
    /// Show the count after each first move
    #[arg(long)]
    divide: bool,
    /// Check an EPD file whose operations are counts, such as `D1 20; D2 400`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "divide"])]
    suite: Option<PathBuf>,
    /// Write castling as king takes rook, and read a suite's KQkq as the outermost rooks
    #[arg(long)]
    chess960: bool,
    #[command(flatten)]
    text: super::text_args::TextArgs,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let Some(file) = &arguments.suite else {
        return arguments.format.print(&Count::new(arguments)?);
    };
    let check = Check::new(file, arguments)?;
    ensure!(check.counts > 0, "{} has no count up to depth {}", file.display(), arguments.depth);
    arguments.format.print(&check)?;
    ensure!(check.mismatches.is_empty(), "{} counts differ", check.mismatches.len());
    Ok(())
}

fn write_speed(f: &mut fmt::Formatter<'_>, nodes: u64, seconds: f64) -> fmt::Result {
    let millions = nodes as f64 / seconds.max(1e-9) / 1e6;
    writeln!(f, "Time: {seconds:.3} s, {millions:.0} million nodes a second")?;
    writeln!(f, "Nodes searched: {nodes}")
}

//! `trebuchet perft`: counts the lines from a position, or checks a suite of published counts.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
use indicatif::ProgressBar;
use serde::Serialize;
use trebuchet_movegen::notation::epd;
use trebuchet_movegen::notation::text::ReadError;
use trebuchet_movegen::{Position, perft};

use super::terminal::{self, Format};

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

#[derive(Serialize)]
struct Count {
    fen: String,
    depth: u32,
    nodes: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<BTreeMap<String, u64>>,
}

impl Count {
    fn new(arguments: &Arguments) -> anyhow::Result<Self> {
        let position = match arguments.fen.as_deref() {
            None | Some("startpos") => Position::start(),
            Some(depth) if depth.parse::<u32>().is_ok() => {
                anyhow::bail!("`{depth}` is not a FEN; for a depth, write --depth {depth}")
            }
            Some(fen) => fen.parse().context("bad FEN")?,
        };
        let (depth, began) = (arguments.depth, Instant::now());
        let progress = terminal::progress_bar(position.count_moves().into());
        let moves: BTreeMap<_, _> = progress
            .wrap_iter(position.legal_moves().into_iter())
            .map(|mv| (mv.to_uci(arguments.chess960), perft(&position.play(mv), depth - 1)))
            .collect();
        let (nodes, seconds) = (moves.values().sum(), began.elapsed().as_secs_f64());
        let moves = arguments.divide.then_some(moves);
        Ok(Self { fen: position.to_string(), depth, nodes, seconds, moves })
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (mv, nodes) in self.moves.iter().flatten() {
            writeln!(f, "{mv}: {nodes}")?;
        }
        write_speed(f, self.nodes, self.seconds)
    }
}

#[derive(Default, Serialize)]
struct Check {
    positions: u64,
    counts: u64,
    /// Positions whose counts are all deeper than was asked.
    too_deep: u64,
    unusable: u64,
    mismatches: Vec<Mismatch>,
    nodes: u64,
    seconds: f64,
}

#[derive(Serialize)]
struct Mismatch {
    line: u64,
    fen: String,
    depth: u32,
    expected: u64,
    counted: u64,
}

impl Check {
    fn new(file: &Path, arguments: &Arguments) -> anyhow::Result<Self> {
        let (mut check, began) = (Self::default(), Instant::now());
        let (name, progress) = (file.display().to_string(), ProgressBar::new_spinner());
        for record in epd::Reader::open(file)?.chess960(arguments.chess960) {
            match record.and_then(|record| Ok((listed_counts(&record, &name)?, record))) {
                Ok((mut listed, record)) => {
                    progress.suspend(|| record.warnings.iter().for_each(terminal::warn));
                    progress.set_message(format!("line {}", record.line));
                    listed.retain(|&(depth, _)| depth <= arguments.depth);
                    check.compare(&record, &listed);
                }
                Err(error) if error.is_fatal() => return Err(error.into()),
                Err(error) => {
                    progress.suspend(|| terminal::warn(error));
                    check.unusable += 1;
                }
            }
        }
        Ok(Self { seconds: began.elapsed().as_secs_f64(), ..check })
    }

    fn compare(&mut self, record: &epd::Record, listed: &[(u32, u64)]) {
        *if listed.is_empty() { &mut self.too_deep } else { &mut self.positions } += 1;
        for &(depth, expected) in listed {
            let counted = perft(&record.position, depth);
            self.counts += 1;
            self.nodes += counted;
            if counted != expected {
                let (line, fen) = (record.line, record.position.to_string());
                self.mismatches.push(Mismatch { line, fen, depth, expected, counted });
            }
        }
    }
}

/// Each depth with its count.
fn listed_counts(record: &epd::Record, file: &str) -> Result<Vec<(u32, u64)>, ReadError> {
    let fault = |cause: &str| ReadError::new(file, record.line, cause);
    let mut listed = Vec::new();
    for operation in &record.operations {
        if let Some(Ok(depth)) = operation.opcode.strip_prefix(['D', 'd']).map(str::parse) {
            let text = operation.operands.join(" ");
            let nodes = text.replace([',', ' '], "").parse();
            listed.push((
                depth,
                nodes.map_err(|_| fault(&format!("D{depth}: `{text}` is not a count")))?,
            ));
        }
    }
    if listed.is_empty() { Err(fault("there is no count, such as `D1 20`")) } else { Ok(listed) }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Mismatch { line, fen, depth, expected, counted } in &self.mismatches {
            writeln!(
                f,
                "Line {line}, depth {depth}: expected {expected}, counted {counted} in {fen}"
            )?;
        }
        let agreeing = self.counts - self.mismatches.len() as u64;
        writeln!(
            f,
            "Counts that agree: {agreeing} of {}, in {} positions",
            self.counts, self.positions
        )?;
        for (name, count) in [
            ("Positions with only deeper counts", self.too_deep),
            ("Unusable records", self.unusable),
        ] {
            if count > 0 {
                writeln!(f, "{name}: {count}")?;
            }
        }
        write_speed(f, self.nodes, self.seconds)
    }
}

//! A suite of published counts, compared with ours.

use std::fmt;
use std::path::Path;
use std::time::Instant;

use indicatif::ProgressBar;
use serde::Serialize;
use trebuchet_movegen::notation::epd;
use trebuchet_movegen::notation::text::ReadError;
use trebuchet_movegen::perft;

use super::{Arguments, write_speed};
use crate::cli::terminal;

#[derive(Default, Serialize)]
pub(super) struct Check {
    positions: u64,
    pub counts: u64,
    /// Positions whose counts are all deeper than was asked.
    too_deep: u64,
    unusable: u64,
    pub mismatches: Vec<Mismatch>,
    nodes: u64,
    seconds: f64,
}

#[derive(Serialize)]
pub(super) struct Mismatch {
    line: u64,
    fen: String,
    depth: u32,
    expected: u64,
    counted: u64,
}

impl Check {
    pub fn new(file: &Path, arguments: &Arguments) -> anyhow::Result<Self> {
        let (mut check, began) = (Self::default(), Instant::now());
        let (name, progress) = (file.display().to_string(), ProgressBar::new_spinner());
        for record in epd::Reader::new(arguments.text.open(file)?).chess960(arguments.chess960) {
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

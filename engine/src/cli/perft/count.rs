//! The lines from one position.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Instant;

use anyhow::Context;
use serde::Serialize;
use trebuchet_movegen::{Position, perft};

use super::{Arguments, write_speed};
use crate::cli::terminal;

#[derive(Serialize)]
pub(super) struct Count {
    fen: String,
    depth: u32,
    nodes: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<BTreeMap<String, u64>>,
}

impl Count {
    pub fn new(arguments: &Arguments) -> anyhow::Result<Self> {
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

//! Fixed searches, whose node count is a signature of the search and whose speed is a measure.

use std::fmt;
use std::time::{Duration, Instant};

use serde::Serialize;
use trebuchet_movegen::{Game, Position, cpu};
use trebuchet_search::{Algorithm, Control, Depth, Limits, Request, Searcher};

/// Openings, middlegames and endings from Trebuchet's games against itself, some of Chess960.
const POSITIONS: &str = include_str!("positions.fen");

pub(crate) const DEPTH: Depth = 12;

#[derive(Serialize)]
pub(crate) struct Results {
    searches: Vec<Searched>,
    depth: Depth,
    instruction_set: &'static str,
    seconds: f64,
    nodes: u64,
    nps: u64,
}

#[derive(Serialize)]
struct Searched {
    fen: String,
    nodes: u64,
}

pub(crate) fn run(
    searcher: &mut Searcher,
    depth: Depth,
    algorithm: Algorithm,
    control: &Control,
) -> Results {
    let (mut searches, mut elapsed) = (Vec::new(), Duration::ZERO);
    for position in positions() {
        let mut request = Request::new(Game::new(position), Limits::depth(depth));
        request.algorithm = algorithm;
        searcher.clear();
        let started = Instant::now();
        let nodes = searcher.search(&request, control, |_| {}).stats.nodes;
        elapsed += started.elapsed();
        searches.push(Searched { fen: position.to_string(), nodes });
    }
    let nodes = searches.iter().map(|searched| searched.nodes).sum();
    let seconds = elapsed.as_secs_f64();
    let nps = (nodes as f64 / seconds) as u64;
    Results { searches, depth, instruction_set: cpu::level(), seconds, nodes, nps }
}

fn positions() -> impl Iterator<Item = Position> {
    POSITIONS.lines().flat_map(str::parse)
}

impl fmt::Display for Results {
    /// OpenBench reads the last line, and needs its words in this order.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Searched { fen, nodes } in &self.searches {
            writeln!(f, "{nodes:>10}  {fen}")?;
        }
        let Self { depth, instruction_set, seconds, nodes, nps, .. } = self;
        writeln!(f, "Depth {depth} in {seconds:.2} s on {instruction_set}")?;
        write!(f, "{nodes} nodes {nps} nps")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_a_position_with_moves() {
        let playable = positions().filter(|position| position.count_moves() > 0);
        assert_eq!(playable.count(), POSITIONS.lines().count());
    }
}

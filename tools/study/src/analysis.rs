//! The best moves of a position by one search or several, as means over runs.

use std::fmt;

use serde::Serialize;
use trebuchet_movegen::Move;
use trebuchet_output::columns;
use trebuchet_search::{Algorithm, Limits, Request};

use crate::finding::Finding;
use crate::session::Run;
use crate::table::MoveTable;
use crate::variation::wrap;
use crate::{AnalysisRoot, Session};

/// What to analyse with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnalyseOptions {
    /// The limits of each run.
    pub limits: Limits,
    /// The searches to compare.
    pub algorithms: Vec<Algorithm>,
    /// How many moves to list.
    pub top: usize,
    /// The only moves to consider, if not all.
    pub moves: Option<Vec<Move>>,
    /// How many runs each search gets.
    pub samples: u32,
    /// The seed of the first run. The others count up from it.
    pub seed: u64,
}

impl AnalyseOptions {
    /// One run of the default search, for the top five moves.
    pub fn new(limits: Limits) -> Self {
        let algorithms = vec![Algorithm::default()];
        Self { limits, algorithms, top: 5, moves: None, samples: 1, seed: 0 }
    }
}

/// A table of the best moves for each search.
#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    #[serde(flatten)]
    pub(crate) root: AnalysisRoot,
    pub(crate) remarks: Vec<String>,
    pub(crate) tables: Vec<MoveTable>,
}

impl Analysis {
    /// Runs the searches, each from an empty table.
    pub fn new(session: &mut Session<'_>, root: AnalysisRoot, options: &AnalyseOptions) -> Self {
        if let Some(outcome) = root.outcome_without_moves() {
            return Self { root, remarks: vec![format!("{outcome}.")], tables: Vec::new() };
        }
        let mut request = Request::new(root.game.clone(), options.limits);
        (request.lines, request.root_moves) = (options.top, options.moves.clone());
        let (mut tables, mut remarks) = (Vec::new(), Vec::new());
        for &algorithm in &options.algorithms {
            request.algorithm = algorithm;
            let runs = sample(session, &mut request, options);
            tables.push(MoveTable::new(&root, algorithm, &runs, options.top));
            if session.is_interrupted() {
                remarks.extend(Finding::Interrupted.remark());
                break;
            }
        }
        Self { root, remarks, tables }
    }
}

/// An interrupted run would skew the means, so it counts only if there is no other.
fn sample(session: &mut Session<'_>, request: &mut Request, options: &AnalyseOptions) -> Vec<Run> {
    let mut runs = Vec::new();
    for index in 0..options.samples {
        request.seed = options.seed.wrapping_add(index.into());
        session.begin_proof();
        session.task = format!("{}, run {} of {}", request.algorithm, index + 1, options.samples);
        let run = session.run_until(request, |_, _| false);
        if session.is_interrupted() {
            return if runs.is_empty() { vec![run] } else { runs };
        }
        runs.push(run);
    }
    runs
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}{}\n", self.root, self.root.view())?;
        let block =
            |table: &MoveTable| [vec![table.search.to_owned()], table.text_lines()].concat();
        for line in side_by_side(&self.tables.iter().map(block).collect::<Vec<_>>()) {
            writeln!(f, "{line}")?;
        }
        for table in &self.tables {
            writeln!(f, "\n{}, {}", table.search, table.cost())?;
            for row in &table.moves {
                writeln!(f, "{}", wrap("  ", &row.line.to_string()))?;
            }
        }
        self.remarks.iter().try_for_each(|remark| writeln!(f, "\n{remark}"))
    }
}

fn side_by_side(blocks: &[Vec<String>]) -> Vec<String> {
    let row = |index: usize| {
        let cells = blocks.iter().map(|block| block.get(index).cloned().unwrap_or_default());
        cells.flat_map(|cell| ["|".into(), cell]).skip(1).collect()
    };
    let height = blocks.iter().map(Vec::len).max().unwrap_or(0);
    columns(&Vec::from_iter((0..height).map(row)), usize::MAX)
}

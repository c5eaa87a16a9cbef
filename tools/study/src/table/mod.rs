//! The best moves of one search, summed up over its runs.

mod cells;
mod spread;

use std::cmp::Ordering::Equal;
use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;
use trebuchet_movegen::Move;
use trebuchet_search::{Algorithm, Depth, Intuition, Line, Report, Score};

use crate::AnalysisRoot;
use crate::session::{Effort, Run};
use crate::variation::{Variation, reliable_moves};
use spread::Spread;
pub(crate) use spread::win_probability;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct MoveTable {
    pub search: &'static str,
    /// What each run took.
    runs: Vec<Effort>,
    pub moves: Vec<Row>,
}

/// A move, over the runs that had it among their best.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Row {
    #[serde(rename = "move")]
    pub san: String,
    runs: usize,
    /// Over the runs that gave an estimate.
    cp: Option<Spread>,
    /// Over those that gave a mate.
    mate_in: Option<Spread>,
    win_probability: Option<Spread>,
    policy: Option<Spread>,
    visit_share: Option<Spread>,
    moves_left: Option<Spread>,
    /// From the first of them.
    pub line: Variation,
    pub by_depth: Vec<Point>,
    #[serde(skip)]
    scores: Vec<Score>,
}

/// The means at one depth.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Point {
    pub depth: Depth,
    pub cp: Option<f64>,
    pub win_probability: f64,
}

impl MoveTable {
    /// The `top` best moves. Those of a single run keep its order.
    pub fn new(root: &AnalysisRoot, algorithm: Algorithm, runs: &[Run], top: usize) -> Self {
        let lines = runs.iter().flat_map(|run| &run.result.lines);
        let mut moves = Vec::from_iter(lines.filter_map(|it| it.moves.first().copied()).unique());
        if runs.len() > 1 {
            moves.sort_by(|&a, &b| merit(b, runs).partial_cmp(&merit(a, runs)).unwrap_or(Equal));
        }
        Self {
            search: algorithm.name(),
            runs: runs.iter().map(Run::effort).collect(),
            moves: moves.iter().take(top).filter_map(|&mv| Row::new(root, mv, runs)).collect(),
        }
    }
}

/// A run that left the move out thought it no better than its last one. Among proven results,
/// which are all equally sure, the score decides.
fn merit(mv: Move, runs: &[Run]) -> (f64, f64) {
    let lines = runs.iter().filter_map(|run| line_of(mv, &run.result).or(run.result.lines.last()));
    lines.fold((0.0, 0.0), |(probability, centipawns), Line { score, .. }| {
        (probability + win_probability(*score), centipawns + f64::from(score.centipawns()))
    })
}

fn line_of(mv: Move, report: &Report) -> Option<&Line> {
    report.lines.iter().find(|line| line.moves.first() == Some(&mv))
}

impl Row {
    fn new(root: &AnalysisRoot, mv: Move, runs: &[Run]) -> Option<Self> {
        let lines: Vec<&Line> = runs.iter().filter_map(|run| line_of(mv, &run.result)).collect();
        let scores: Vec<Score> = lines.iter().map(|line| line.score).collect();
        let intuition = |field: fn(Intuition) -> f32| {
            Spread::of(lines.iter().filter_map(|line| line.intuition.map(field).map(f64::from)))
        };
        let (start, first) = (*root.position(), lines.first()?);
        let moves = reliable_moves(first, 0).to_vec();
        Some(Self {
            san: root.position().san(mv),
            runs: lines.len(),
            cp: estimates(&scores),
            mate_in: Spread::of(scores.iter().filter_map(|score| score.mate_in().map(f64::from))),
            win_probability: probabilities(&scores),
            policy: intuition(|intuition| intuition.policy),
            visit_share: intuition(|intuition| intuition.visit_share),
            moves_left: intuition(|intuition| intuition.moves_left),
            line: Variation::new(start, 0, moves, Some(first.score), root.chess960),
            by_depth: by_depth(mv, runs),
            scores,
        })
    }
}

fn by_depth(mv: Move, runs: &[Run]) -> Vec<Point> {
    let mut scores_by_depth: BTreeMap<Depth, Vec<Score>> = BTreeMap::new();
    for run in runs {
        let score = |report: &Report| Some((report.depth, line_of(mv, report)?.score));
        let last_at_each_depth: BTreeMap<_, _> = run.history.iter().filter_map(score).collect();
        for (depth, score) in last_at_each_depth {
            scores_by_depth.entry(depth).or_default().push(score);
        }
    }
    let point = |(depth, scores): (Depth, Vec<Score>)| {
        let cp = estimates(&scores).map(|spread| spread.mean);
        Some(Point { depth, cp, win_probability: probabilities(&scores)?.mean })
    };
    scores_by_depth.into_iter().filter_map(point).collect()
}

fn estimates(scores: &[Score]) -> Option<Spread> {
    let estimates = scores.iter().filter(|score| !score.is_decisive());
    Spread::of(estimates.map(|score| score.centipawns().into()))
}

fn probabilities(scores: &[Score]) -> Option<Spread> {
    Spread::of(scores.iter().copied().map(win_probability))
}

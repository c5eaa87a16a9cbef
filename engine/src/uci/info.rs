//! From a search's events to `info` lines, few enough for any client.

use std::io;
use std::time::Duration;

use trebuchet_movegen::{Move, Position};
use trebuchet_search::{Bound, Control, Event, Line, Proof, Report, Score, Stats};

use super::output::send;
use crate::wdl::WdlModel;

/// Iterations beyond this many are spaced out, since a dead draw races to the greatest depth.
const FREE_ITERATIONS: u32 = 30;
const SPACING: Duration = Duration::from_millis(100);
/// Only a search as long as this tells what it is doing between iterations.
const PATIENCE: Duration = Duration::from_secs(3);
const PROGRESS_SPACING: Duration = Duration::from_secs(1);

/// How the options want things written.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub chess960: bool,
    pub has_many_lines: bool,
    /// The root, if the chances of winning it are to be shown.
    pub wdl_position: Option<Position>,
}

pub(super) struct InfoPrinter<'a> {
    style: Style,
    control: &'a Control,
    iterations: u32,
    last_sent: Duration,
    last_progress: Duration,
    /// An iteration that came too soon after the one before.
    withheld: Option<Report>,
    /// The iteration that the last line showed, if it showed one.
    shown: Option<Report>,
    /// How far the exhaustive search of `go mate` has come.
    proof: Option<Proof>,
}

impl<'a> InfoPrinter<'a> {
    pub fn new(style: Style, control: &'a Control) -> Self {
        let (last_sent, last_progress) = (Duration::ZERO, PATIENCE);
        Self {
            style,
            control,
            iterations: 0,
            last_sent,
            last_progress,
            withheld: None,
            shown: None,
            proof: None,
        }
    }

    /// Stops the search if nobody is listening any more.
    pub fn hear(&mut self, event: Event<'_>) {
        if self.comment(event).is_err() {
            self.control.stop();
        }
    }

    /// Makes sure that the last line is the one whose move is played.
    pub fn conclude(&mut self, report: &Report) -> io::Result<()> {
        if let Some(proof) = self.proof.take().filter(|proof| proof.attack > 0) {
            send(format_args!("info string {}", what_is_proved(proof, report.score())))?;
            self.shown = None;
        }
        let is_same =
            |shown: &Report| shown.lines == report.lines && shown.stats.nodes == report.stats.nodes;
        if self.shown.as_ref().is_some_and(is_same) { Ok(()) } else { self.show(report) }
    }

    fn comment(&mut self, event: Event<'_>) -> io::Result<()> {
        let now = self.control.elapsed();
        let has_paused = now >= self.last_sent + SPACING;
        if let Event::Proof(proof) = event {
            self.proof = Some(proof);
        }
        if let Event::Iteration(report) = event {
            self.iterations += 1;
            self.withheld = Some(report.clone());
        }
        let is_due = has_paused || self.iterations <= FREE_ITERATIONS;
        if let Some(report) = self.withheld.take_if(|_| is_due) {
            return self.show(&report);
        }
        if now < PATIENCE || !has_paused {
            return Ok(());
        }
        let text = match event {
            Event::Surprise { depth, line, bound, stats } if !self.style.has_many_lines => {
                format!("info depth {depth} multipv 1 {}", self.describe(line, bound, &stats))
            }
            Event::RootMove { depth, mv, number } => {
                format!("info depth {depth} currmove {} currmovenumber {number}", self.name(mv))
            }
            Event::Progress(stats) if now >= self.last_progress + PROGRESS_SPACING => {
                self.last_progress = now;
                format!("info {}", work(&stats))
            }
            _ => return Ok(()),
        };
        (self.last_sent, self.shown) = (now, None);
        send(text)
    }

    pub fn show(&mut self, report: &Report) -> io::Result<()> {
        (self.last_sent, self.shown) = (self.control.elapsed(), Some(report.clone()));
        if report.best_move().is_none() {
            return send(format_args!("info depth 0 score {}", score(report.score())));
        }
        let (depth, selective_depth) = (report.depth, report.selective_depth);
        let lines = report.lines.iter().zip(1..).map(|(line, rank)| {
            let line = self.describe(line, Bound::Exact, &report.stats);
            format!("info depth {depth} seldepth {selective_depth} multipv {rank} {line}")
        });
        send(lines.collect::<Vec<_>>().join("\n"))
    }

    fn describe(&self, line: &Line, bound: Bound, stats: &Stats) -> String {
        let bound = match bound {
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
            Bound::Exact => "",
        };
        let chances = self.style.wdl_position.map_or(String::new(), |position| {
            let [win, draw, loss] = WdlModel::built_in().of_line(line, &position);
            format!(" wdl {win} {draw} {loss}")
        });
        let moves: Vec<_> = line.moves.iter().map(|&mv| self.name(mv)).collect();
        format!(
            "score {}{bound}{chances} {} pv {}",
            score(line.score),
            work(stats),
            moves.join(" ")
        )
    }

    /// The line that ends a search.
    pub fn best_move(&self, report: &Report) -> String {
        match *report.best_line() {
            [] => "bestmove 0000".to_owned(),
            [mv] => format!("bestmove {}", self.name(mv)),
            [mv, reply, ..] => format!("bestmove {} ponder {}", self.name(mv), self.name(reply)),
        }
    }

    fn name(&self, mv: Move) -> String {
        mv.to_uci(self.style.chess960)
    }
}

fn score(score: Score) -> String {
    match score.mate_in() {
        Some(moves) => format!("mate {moves}"),
        None => format!("cp {}", score.centipawns()),
    }
}

fn what_is_proved(proof: Proof, score: Score) -> String {
    let Proof { attack, defence, .. } = proof;
    match score.mate_in() {
        Some(moves) if moves > 0 && moves.unsigned_abs() <= attack => {
            let keys = format!("keys were sought up to mate in {attack}");
            format!("proved: the shortest mate is in {moves}, of the moves searched; {keys}")
        }
        Some(moves) if moves < 0 && moves.unsigned_abs() <= defence => {
            format!("proved: the longest defence is mated in {}, of the moves searched", -moves)
        }
        _ => format!("proved: none of the moves searched mates in {attack}"),
    }
}

fn work(stats: &Stats) -> String {
    let Stats { nodes, hashfull, tablebase_hits, .. } = stats;
    let (nps, time) = (stats.nodes_per_second(), stats.elapsed.as_millis());
    format!("nodes {nodes} nps {nps} hashfull {hashfull} tbhits {tablebase_hits} time {time}")
}

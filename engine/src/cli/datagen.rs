//! `trebuchet datagen`: self-play into a file of games.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::Serialize;
use trebuchet_learn::datagen::{Plan, Run, Totals};
use trebuchet_output::{Kind, Output};
use trebuchet_search::{BuiltIn, Tablebases};

use super::evaluator_args::EvaluatorArgs;
use super::syzygy_args::SyzygyArgs;
use super::terminal::{self, Format};

/// More positions teach more than better labels would for the same time.
pub(super) const DEFAULT_NODES: u64 = 600;

/// Play games against itself, to tune and train on
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trebuchet datagen games.tbg --positions 1000000 --seed 1\n\n\
    Run the same command again to resume. Files made with different seeds can be joined with cat.")]
pub(super) struct Arguments {
    /// The file to create or add to
    output: PathBuf,
    /// Stop when the file holds this many usable positions from this seed
    #[arg(long, default_value_t = 1_000_000)]
    positions: u64,
    /// Nodes a move, on average
    #[arg(long, default_value_t = DEFAULT_NODES, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Decides every game
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Write a yardstick for `train`: one position from each of many quick games, scored with --nodes
    #[arg(long)]
    yardstick: bool,
    #[command(flatten)]
    syzygy: SyzygyArgs,
    #[command(flatten)]
    threads: terminal::Threads,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments { output, positions, nodes, seed, yardstick, syzygy, threads, evaluator, format } =
        arguments;
    let mut plan = Plan::new(positions, nodes, seed, threads.count());
    plan.is_yardstick = yardstick;
    format.print(&play(&output, plan, &evaluator.load()?, &syzygy.open()?)?)
}

pub(super) fn play(
    output: &Path,
    plan: Plan,
    evaluator: &BuiltIn,
    tablebases: &Tablebases,
) -> anyhow::Result<Summary> {
    Output::claim(output, Kind::Games)?;
    // Games are kept for long, so no label may come from a table that has not been verified.
    tablebases.insist_on_proof();
    let run = Run::resume(output, plan, terminal::warn)?;
    let (before, started) = (run.totals().positions, Instant::now());
    let hourly_rate = |totals: &Totals| {
        ((totals.positions - before) as f64 * 3600.0 / started.elapsed().as_secs_f64()) as u64
    };
    let bar = terminal::progress_bar(plan.positions).with_position(before);
    bar.reset_eta();
    let (totals, effort) =
        run.play(evaluator, tablebases, terminal::interrupt_flag(), |totals| {
            bar.set_position(totals.positions);
            bar.set_message(format!("{:.1}M positions an hour", hourly_rate(&totals) as f64 / 1e6));
        })?;
    bar.finish_and_clear();
    tablebases.take_problems().iter().for_each(terminal::warn);
    Ok(Summary {
        totals,
        positions_per_hour: hourly_rate(&totals),
        nodes_per_move: effort.nodes_per_move(),
    })
}

#[derive(Serialize)]
pub(super) struct Summary {
    #[serde(flatten)]
    totals: Totals,
    positions_per_hour: u64,
    nodes_per_move: u64,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Totals { games, positions, white_wins, black_wins, draws, unfinished, .. } =
            self.totals;
        writeln!(
            f,
            "{games} games: White won {white_wins}, Black {black_wins}, {draws} drawn, {unfinished} unfinished"
        )?;
        let Self { positions_per_hour: rate, nodes_per_move: nodes, .. } = self;
        write!(f, "{positions} usable positions")?;
        // A file that was complete already tells nothing of the speed.
        if *nodes > 0 {
            write!(f, ", {rate} an hour at {nodes} nodes a move")?;
        }
        Ok(())
    }
}

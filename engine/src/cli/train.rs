//! `trebuchet train`: a network, fitted to self-play games.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Instant;
use std::{fmt, fs};

use anyhow::{bail, ensure};
use serde::Serialize;
use trebuchet_eval::Network;
use trebuchet_learn::files;
use trebuchet_learn::intuition::Schedule;
use trebuchet_learn::train::{Dataset, LossCurve, Losses, Settings, Trainer};

use super::evaluator_args::load_network;
use super::learning::{between, check_output, read_games};
use super::terminal::{Format, Threads, interrupt_flag, progress_bar};
use super::train_intuition::Model;

const EXAMPLES: &str = "\
Examples:
  trebuchet train games/*.tbg --output new.nnue --warm
  trebuchet train games/*.tbg --output games.bullet --bulletformat
  trebuchet train games/*.tbg --output new.policy --model policy --epochs 4

Beside a network go its loss curve (.svg) and, until the end, a .checkpoint after each epoch.";

/// Train a network on self-play games
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("rate", |rate| rate.default_value_if("model", "policy", "0.01")))]
pub(super) struct Arguments {
    /// Games that `trebuchet datagen` wrote
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Where to write the network
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Train this model of the tree search instead of a network; a policy's rate is 0.01
    #[arg(long, conflicts_with_all = ["warm", "resume", "bulletformat"])]
    #[arg(conflicts_with_all = ["width", "decay", "lookahead", "threads"])]
    model: Option<Model>,
    /// Start from this network, or with no file from the built-in one, not from random weights
    #[arg(long, value_name = "FILE")]
    warm: Option<Option<PathBuf>>,
    /// Go on from the checkpoint of the same command, if there is one
    #[arg(long)]
    resume: bool,
    /// Train nothing, but write the positions for the bullet trainer
    #[arg(long, conflicts_with_all = ["warm", "resume"])]
    bulletformat: bool,
    #[command(flatten)]
    recipe: Recipe,
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
pub(super) struct Recipe {
    /// Neurons for each side: a multiple of 64 [default: as the warm start, or 256]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Passes over all positions [default: 6, or 3 from a warm start]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    epochs: Option<u32>,
    /// The learning rate at first [default: 0.003, or 0.0006 from a warm start]
    #[arg(long, value_parser = between(0.0, 0.1))]
    rate: Option<f32>,
    /// The pull of the weights toward zero
    #[arg(long, default_value_t = Settings::default().decay, value_parser = between(0.0, 10.0))]
    decay: f32,
    /// The share of a target that comes from later in its game: 0 is the score, 1 the result
    #[arg(long, value_name = "SHARE", default_value_t = 0.8, value_parser = between(0.0, 1.0))]
    lookahead: f32,
    /// The seed of everything random
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) seed: u64,
    #[command(flatten)]
    pub(super) threads: Threads,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments { files, output, model, warm, resume, bulletformat, recipe, format } = arguments;
    if let Some(model) = model {
        let Settings { epochs, rate, seed, .. } = recipe.settings(None)?;
        let schedule = Schedule { epochs, rate, seed };
        return format.print(&model.train(&files, &output, schedule)?);
    }
    if bulletformat {
        return format.print(&export(&files, &output, recipe.seed)?);
    }
    let start = warm.map(|file| file.as_deref().map_or(Ok(Network::built_in()), load_network));
    format.print(&recipe.train(&files, start.transpose()?.as_ref(), &output, resume)?)
}

impl Recipe {
    pub(super) fn train(
        &self,
        games: &[PathBuf],
        start: Option<&Network>,
        output: &Path,
        resume: bool,
    ) -> anyhow::Result<Summary> {
        check_output(output, |path| Network::load(path).is_ok())?;
        let settings = self.settings(start)?;
        let checkpoint = output.with_added_extension("checkpoint");
        let name = checkpoint.display();
        ensure!(resume || !checkpoint.exists(), "{name} exists: remove it, or give --resume");
        let mut dataset = Dataset::new(self.lookahead);
        read_games(games, |game| dataset.add_game(game))?;

        let mut trainer = Trainer::new(&dataset, settings, start)?;
        if checkpoint.exists() {
            trainer.load_checkpoint(&checkpoint)?;
        }

        let (positions, held_out_positions) = dataset.sizes();
        let done = (trainer.history().len() * positions) as u64;
        let bar = progress_bar(u64::from(settings.epochs) * positions as u64).with_position(done);
        let (started, interrupted) = (Instant::now(), interrupt_flag());
        bar.reset_eta();
        while !trainer.is_finished() {
            let epoch = trainer.run_epoch(|batch| {
                bar.inc(batch as u64);
                if interrupted.load(Ordering::Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            let ControlFlow::Continue(losses) = epoch else {
                bail!("interrupted; the finished epochs are kept for resuming");
            };
            bar.set_message(format!("held-out loss {:.6}", losses.held_out));
            trainer.save_checkpoint(&checkpoint)?;
            let curve = LossCurve(trainer.history());
            files::replace(&output.with_added_extension("svg"), |file| write!(file, "{curve}"))?;
        }
        bar.finish_and_clear();
        let positions_per_second =
            ((bar.position() - done) as f64 / started.elapsed().as_secs_f64()) as u64;

        let network = trainer.network()?.to_bytes();
        files::replace(output, |file| file.write_all(&network))?;
        fs::remove_file(checkpoint)?;
        let (width, epochs) = (settings.width, trainer.history().to_vec());
        Ok(Summary { width, positions, held_out_positions, positions_per_second, epochs })
    }

    pub(super) fn settings(&self, start: Option<&Network>) -> anyhow::Result<Settings> {
        let mut settings = start.map(Settings::warm).unwrap_or_default();
        settings.width = self.width.unwrap_or(settings.width);
        settings.epochs = self.epochs.unwrap_or(settings.epochs);
        settings.rate = self.rate.unwrap_or(settings.rate);
        settings.decay = self.decay;
        (settings.seed, settings.threads) = (self.seed, self.threads.count());
        settings.check(start)?;
        Ok(settings)
    }
}

#[derive(Serialize)]
pub(super) struct Summary {
    width: usize,
    positions: usize,
    held_out_positions: usize,
    positions_per_second: u64,
    epochs: Vec<Losses>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, positions, held_out_positions, positions_per_second, epochs } = self;
        writeln!(f, "Epoch  Training  Held out")?;
        for (losses, epoch) in epochs.iter().zip(1..) {
            writeln!(f, "{epoch:5}  {:.6}  {:.6}", losses.training, losses.held_out)?;
        }
        write!(f, "Width {width}, {positions} positions and {held_out_positions} held out, ")?;
        write!(f, "{positions_per_second} a second")
    }
}

fn export(games: &[PathBuf], output: &Path, seed: u64) -> anyhow::Result<Exported> {
    // Bulletformat has no header by which to tell an earlier export from anything else.
    check_output(output, |_| false)?;
    let mut dataset = Dataset::new(0.0);
    read_games(games, |game| dataset.add_game(game))?;
    let (training, held_out) = dataset.sizes();
    files::replace(output, |file| dataset.export(seed, file))?;
    Ok(Exported { positions: training + held_out })
}

#[derive(Serialize)]
struct Exported {
    positions: usize,
}

impl fmt::Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} positions written", self.positions)
    }
}

//! Training a network with checkpoints, for `train` and `generation`.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};
use std::{fmt, fs, io};

use anyhow::{Context, ensure};
use serde::Serialize;
use trebuchet_eval::Network;
use trebuchet_learn::train::{LossCurve, Losses, Settings, Target, Trainer};
use trebuchet_output::{Kind, Output};

use super::learning::{between, index_games};
use super::terminal::{Threads, interrupt_flag, progress_bar};

/// The most work that a kill loses.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(super) struct Recipe {
    /// Neurons for each side: a multiple of 64 [default: as the warm start, or 256]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Neurons that take in the relations: a multiple of 64 [default: as the warm start, or 64]
    #[arg(long, value_name = "N")]
    relation_width: Option<usize>,
    /// Sets of inputs, chosen by the king's square: 1, 2, 4 or 8 [default: as the warm start, or 1]
    #[arg(long, value_name = "N")]
    king_buckets: Option<usize>,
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
    #[arg(long, value_name = "SHARE", default_value_t = Target::default().lookahead)]
    #[arg(value_parser = between(0.0, 1.0))]
    lookahead: f32,
    /// The share of a target that is the game's result, however far off that is
    #[arg(long, value_name = "SHARE", default_value_t = Target::default().result_share)]
    #[arg(value_parser = between(0.0, 1.0))]
    result_share: f32,
    /// The positions that are shuffled together in memory, at about 110 bytes each
    #[arg(long, value_name = "N", default_value_t = Settings::default().buffer)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    buffer: u64,
    /// The seed of everything random
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) seed: u64,
    #[command(flatten)]
    pub(super) threads: Threads,
}

impl Recipe {
    pub(super) fn settings(&self, start: Option<&Network>) -> anyhow::Result<Settings> {
        let mut settings = start.map(Settings::warm).unwrap_or_default();
        let shape = &mut settings.shape;
        shape.width = self.width.unwrap_or(shape.width);
        shape.relation_width = self.relation_width.unwrap_or(shape.relation_width);
        shape.king_buckets = self.king_buckets.unwrap_or(shape.king_buckets);
        settings.epochs = self.epochs.unwrap_or(settings.epochs);
        settings.rate = self.rate.unwrap_or(settings.rate);
        settings.target = Target { lookahead: self.lookahead, result_share: self.result_share };
        (settings.decay, settings.buffer) = (self.decay, self.buffer);
        (settings.seed, settings.threads) = (self.seed, self.threads.count());
        settings.check(start)?;
        Ok(settings)
    }
}

/// A network, and the files that its training writes beside it.
pub(super) struct TrainingFiles {
    network: Output,
    checkpoint: Output,
    curve: Output,
}

impl TrainingFiles {
    pub(super) fn claim(network: &Path) -> io::Result<Self> {
        Ok(Self {
            network: Output::claim(network, Kind::Network)?,
            checkpoint: Output::claim(
                network.with_added_extension("checkpoint"),
                Kind::Checkpoint,
            )?,
            curve: Output::claim(network.with_added_extension("svg"), Kind::LossCurve)?,
        })
    }

    pub(super) fn ensure_no_checkpoint(&self) -> anyhow::Result<()> {
        let path = self.checkpoint.path();
        ensure!(!path.exists(), "{} exists: remove it, or give --resume", path.display());
        Ok(())
    }

    /// Goes on from the checkpoint, if there is one.
    pub(super) fn train(
        &self,
        games: &[PathBuf],
        settings: Settings,
        start: Option<&Network>,
    ) -> anyhow::Result<Summary> {
        let (dataset, checkpoint) = (index_games(games)?, self.checkpoint.path());
        let mut trainer = Trainer::new(&dataset, settings, start)?;
        if checkpoint.exists() {
            let mut resume = || anyhow::Ok(trainer.resume(&fs::read(checkpoint)?)?);
            resume().with_context(|| format!("cannot resume from {}", checkpoint.display()))?;
        }

        let (started, (before, all)) = (Instant::now(), trainer.work());
        self.finish(&mut trainer)?;
        let positions_per_second = ((all - before) as f64 / started.elapsed().as_secs_f64()) as u64;

        let network = trainer.network()?.to_bytes();
        self.network.replace(|file| file.write_all(&network))?;
        if checkpoint.exists() {
            fs::remove_file(checkpoint)?;
        }
        Ok(Summary {
            width: settings.shape.width,
            relation_width: settings.shape.relation_width,
            king_buckets: settings.shape.king_buckets,
            positions: dataset.positions(),
            held_out_positions: dataset.held_out_positions(),
            positions_per_second,
            epochs: trainer.history().to_vec(),
        })
    }

    fn finish(&self, trainer: &mut Trainer) -> anyhow::Result<()> {
        let (done, all) = trainer.work();
        let (bar, interrupted) = (progress_bar(all).with_position(done), interrupt_flag());
        let mut saved = Instant::now();
        bar.reset_eta();
        while !trainer.is_finished() {
            let epochs = trainer.history().len();
            trainer.step()?;
            bar.set_position(trainer.work().0);
            if let Some(losses) = trainer.history().get(epochs) {
                bar.set_message(format!("held-out loss {:.6}", losses.held_out));
                self.curve.replace(|file| write!(file, "{}", LossCurve(trainer.history())))?;
            }
            let must_stop = interrupted.load(Ordering::Relaxed);
            if must_stop || saved.elapsed() >= CHECKPOINT_INTERVAL {
                self.checkpoint.replace(|file| file.write_all(&trainer.checkpoint()))?;
                saved = Instant::now();
            }
            ensure!(!must_stop, "interrupted; the work so far is kept for resuming");
        }
        bar.finish_and_clear();
        Ok(())
    }
}

#[derive(Serialize)]
pub(super) struct Summary {
    width: usize,
    relation_width: usize,
    king_buckets: usize,
    positions: u64,
    held_out_positions: usize,
    positions_per_second: u64,
    epochs: Vec<Losses>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, positions, held_out_positions, positions_per_second, epochs, .. } = self;
        writeln!(f, "Epoch  Training  Held out")?;
        for (losses, epoch) in epochs.iter().zip(1..) {
            writeln!(f, "{epoch:5}  {:.6}  {:.6}", losses.training, losses.held_out)?;
        }
        write!(f, "Width {width}, {positions} positions and {held_out_positions} held out, ")?;
        write!(f, "{positions_per_second} a second")
    }
}

//! Training a network with checkpoints, for `train` and `generation`.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};
use std::{fmt, fs, io};

use anyhow::{Context, ensure};
use serde::Serialize;
use trebuchet_eval::Network;
use trebuchet_eval::layout::Shape;
use trebuchet_learn::data::GameRecord;
use trebuchet_learn::train::{Checkpoint, Epoch, LossCurve, Settings, Trainer};
use trebuchet_output::{Kind, Output};

use super::learning::{between, index_games, read_games};
use super::terminal::{Threads, interrupt_flag, progress_bar};

/// The most work that a kill loses.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);
/// A yardstick stays in memory.
const LARGEST_YARDSTICK: usize = 1_000_000;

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
    /// Neurons in the first hidden layer: 16, 32, or 0 for no hidden layers [default: as the warm start, or 0]
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Passes over all positions [default: 6, or 3 from a warm start]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    epochs: Option<u32>,
    /// The learning rate at first [default: 0.003, or 0.0006 from a warm start]
    #[arg(long, value_parser = between(0.0, 0.1))]
    rate: Option<f32>,
    /// The pull of the weights toward zero [default: 0.05]
    #[arg(long, value_parser = between(0.0, 10.0))]
    decay: Option<f32>,
    /// The share of a target that comes from later in its game: 0 is the score, 1 the result [default: 0.8]
    #[arg(long, value_name = "SHARE", value_parser = between(0.0, 1.0))]
    lookahead: Option<f32>,
    /// The share of a target that is the game's result, however far off that is [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = between(0.0, 1.0))]
    result_share: Option<f32>,
    /// The positions in one step [default: 16384]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(256..=1 << 18))]
    batch: Option<u64>,
    /// The positions that are shuffled together in memory, at about 100 bytes each [default: 4000000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    buffer: Option<u64>,
    /// Measure every epoch against the deep scores that `datagen --yardstick` wrote
    #[arg(long, value_name = "FILE")]
    pub(super) yardstick: Option<PathBuf>,
    /// The seed of everything random
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) seed: u64,
    #[command(flatten)]
    pub(super) threads: Threads,
}

impl Recipe {
    /// The flags that were given, and `settings` for the rest.
    pub(super) fn over(&self, mut settings: Settings) -> Settings {
        let (shape, target) = (&mut settings.shape, &mut settings.target);
        shape.width = self.width.unwrap_or(shape.width);
        shape.relation_width = self.relation_width.unwrap_or(shape.relation_width.min(shape.width));
        shape.king_buckets = self.king_buckets.unwrap_or(shape.king_buckets);
        shape.hidden = self.hidden.unwrap_or(shape.hidden);
        target.lookahead = self.lookahead.unwrap_or(target.lookahead);
        target.result_share = self.result_share.unwrap_or(target.result_share);
        settings.epochs = self.epochs.unwrap_or(settings.epochs);
        settings.rate = self.rate.unwrap_or(settings.rate);
        settings.decay = self.decay.unwrap_or(settings.decay);
        settings.batch = self.batch.unwrap_or(settings.batch);
        settings.buffer = self.buffer.unwrap_or(settings.buffer);
        (settings.seed, settings.threads) = (self.seed, self.threads.count());
        settings
    }
}

/// Training that has been checked, and lacks only its games.
pub(super) struct Job<'a> {
    pub settings: Settings,
    start: Option<&'a Network>,
    checkpoint: Option<Checkpoint>,
    yardstick: Vec<GameRecord>,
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

    /// The job goes on from the checkpoint, if there is one.
    pub(super) fn job<'a>(
        &self,
        recipe: &Recipe,
        start: Option<&'a Network>,
    ) -> anyhow::Result<Job<'a>> {
        let read = || anyhow::Ok(Checkpoint::from_bytes(&fs::read(self.checkpoint.path())?)?);
        let checkpoint = self.checkpoint.path().exists().then(read).transpose();
        let checkpoint = checkpoint.with_context(|| self.cannot_resume())?;
        let settings = recipe.over(match &checkpoint {
            Some(checkpoint) => checkpoint.defaults(start),
            None => start.map(Settings::warm).unwrap_or_default(),
        });
        settings.check(start.filter(|_| checkpoint.is_none()))?;
        let mut yardstick = Vec::new();
        read_games(recipe.yardstick.as_slice(), |game| {
            yardstick.extend((yardstick.len() <= LARGEST_YARDSTICK).then(|| game.clone()));
        })?;
        ensure!(
            yardstick.len() <= LARGEST_YARDSTICK,
            "a yardstick has at most {LARGEST_YARDSTICK} games"
        );
        Ok(Job { settings, start, checkpoint, yardstick })
    }

    fn cannot_resume(&self) -> String {
        format!("cannot resume from {}", self.checkpoint.path().display())
    }

    pub(super) fn train(&self, games: &[PathBuf], job: Job) -> anyhow::Result<Summary> {
        let (Job { settings, start, checkpoint, yardstick }, mut dataset) =
            (job, index_games(games)?);
        yardstick.into_iter().for_each(|game| dataset.add_to_yardstick(game));
        let mut trainer = match checkpoint {
            Some(checkpoint) => Trainer::resume(&dataset, settings, start, &checkpoint)
                .with_context(|| self.cannot_resume())?,
            None => Trainer::new(&dataset, settings, start)?,
        };

        let (started, (before, all)) = (Instant::now(), trainer.work());
        self.finish(&mut trainer)?;
        let positions_per_second = ((all - before) as f64 / started.elapsed().as_secs_f64()) as u64;

        let network = trainer.network()?.to_bytes();
        self.network.replace(|file| file.write_all(&network))?;
        if self.checkpoint.path().exists() {
            fs::remove_file(self.checkpoint.path())?;
        }
        Ok(Summary {
            shape: settings.shape,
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
    #[serde(flatten)]
    shape: Shape,
    positions: u64,
    held_out_positions: usize,
    positions_per_second: u64,
    epochs: Vec<Epoch>,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { positions, held_out_positions, positions_per_second, epochs, .. } = self;
        let (width, has_yardstick) =
            (self.shape.width, epochs.iter().any(|epoch| epoch.yardstick.is_some()));
        writeln!(
            f,
            "Epoch  Training  Held out  Firing  Dead{}",
            if has_yardstick { "  Yardstick" } else { "" }
        )?;
        for (epoch, number) in epochs.iter().zip(1..) {
            write!(f, "{number:5}  {:.6}  {:.6}", epoch.training, epoch.held_out)?;
            if let Some(firing) = epoch.firing {
                write!(f, "  {:5.1}%  {:4}", 100.0 * firing.mean, firing.dead)?;
            }
            writeln!(
                f,
                "{}",
                epoch.yardstick.map(|loss| format!("  {loss:9.6}")).unwrap_or_default()
            )?;
        }
        write!(f, "Width {width}, {positions} positions and {held_out_positions} held out, ")?;
        write!(f, "{positions_per_second} a second")
    }
}

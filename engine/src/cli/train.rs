//! `trebuchet train`: a network, fitted to self-play games.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use trebuchet_eval::Network;
use trebuchet_learn::policy::Schedule;
use trebuchet_learn::train::Settings;
use trebuchet_output::{Kind, Output};

use super::evaluator_args::load_network;
use super::learning::index_games;
use super::terminal::Format;
use super::train_network::{Recipe, TrainingFiles};
use super::train_policy::PolicyPart;

const EXAMPLES: &str = "\
Examples:
  trebuchet train games/*.tbg --output new.nnue --warm
  trebuchet train games/*.tbg --output games.bullet --bulletformat
  trebuchet train games/*.tbg --output new.policy --model policy --epochs 4

Beside a network go its loss curve (.svg) and, until the end, a .checkpoint every minute.";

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
    #[arg(conflicts_with_all = ["width", "relation_width", "king_buckets", "decay", "buffer", "threads"])]
    #[arg(conflicts_with_all = ["lookahead", "result_share", "hidden", "batch", "yardstick"])]
    model: Option<PolicyPart>,
    /// Start from this network, or with no file from the built-in one, not from random weights
    #[arg(long, value_name = "FILE")]
    warm: Option<Option<PathBuf>>,
    /// Go on from the checkpoint of the same command, if there is one
    #[arg(long)]
    resume: bool,
    /// Train nothing, but write the positions for the bullet trainer
    #[arg(long, conflicts_with_all = ["warm", "resume", "yardstick"])]
    bulletformat: bool,
    #[command(flatten)]
    recipe: Recipe,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments { files, output, model, warm, resume, bulletformat, recipe, format } = arguments;
    if let Some(model) = model {
        let settings = recipe.over(Settings::default());
        let schedule = Schedule { epochs: settings.epochs, rate: settings.rate, seed: recipe.seed };
        return format.print(&model.train(&files, &output, schedule)?);
    }
    if bulletformat {
        return format.print(&export(&files, &output, recipe.seed)?);
    }
    let start = warm.map(|file| file.as_deref().map_or(Ok(Network::built_in()), load_network));
    let start = start.transpose()?;
    let outputs = TrainingFiles::claim(&output)?;
    if !resume {
        outputs.ensure_no_checkpoint()?;
    }
    format.print(&outputs.train(&files, outputs.job(&recipe, start.as_ref())?)?)
}

fn export(games: &[PathBuf], output: &Path, seed: u64) -> anyhow::Result<Exported> {
    let output = Output::claim(output, Kind::Bulletformat)?;
    let (dataset, mut positions) = (index_games(games)?, 0);
    output.replace(|file| dataset.export(seed, file).map(|count| positions = count))?;
    Ok(Exported { positions })
}

#[derive(Serialize)]
struct Exported {
    positions: u64,
}

impl fmt::Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} positions written", self.positions)
    }
}

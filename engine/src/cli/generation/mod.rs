//! `trebuchet generation`: play, train, match the new network against the incumbent, and repeat.

mod folder;

use std::path::{Path, PathBuf};
use std::{env, fmt};

use anyhow::ensure;
use serde::Serialize;
use trebuchet_arena::{Adjudication, Match, Openings, Pace, Player, Standing, TimeControl};
use trebuchet_client::Program;
use trebuchet_learn::datagen::Plan;
use trebuchet_search::{BuiltIn, Tablebases};

use super::evaluator_args::load_network;
use super::r#match::Progress;
use super::syzygy_args::SyzygyArgs;
use super::terminal::{Format, interrupt_flag, is_interrupted};
use super::{datagen, train_network};
use folder::Folder;

const EXAMPLE: &str = "\
Example:
  trebuchet generation run --seed 7 --positions 5000000 --generations 3

The incumbent is best.nnue in the folder, at first the built-in network. It plays games-SEED.tbg,
network-SEED.nnue is trained warm from it on every .tbg file there, and becomes best.nnue if it
leads the match by more than the error bar. The next generation takes the next seed. Run the same
command again to resume.";

/// Improve the network: play, train, match against the incumbent, and repeat
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct Arguments {
    /// The folder of games and networks
    folder: PathBuf,
    /// Generations to run, one after another
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    generations: u64,
    /// New positions to play in each
    #[arg(long, value_name = "N", default_value_t = 5_000_000)]
    positions: u64,
    /// Nodes a move in self-play
    #[arg(long, value_name = "N", default_value_t = datagen::DEFAULT_NODES)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    syzygy: SyzygyArgs,
    /// Games in the match
    #[arg(long, value_name = "N", default_value_t = 400)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// The clock in the match, as SECONDS+INCREMENT
    #[arg(long, value_name = "CLOCK", default_value = "1+0.01")]
    tc: TimeControl,
    /// Nodes a move in the match, in place of the clock: fair only to networks of one shape
    #[arg(long, value_name = "N", conflicts_with = "tc")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    match_nodes: Option<u64>,
    #[command(flatten)]
    recipe: train_network::Recipe,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let tablebases = arguments.syzygy.open()?;
    for number in 0..arguments.generations {
        let folder = Folder::claim(&arguments.folder, arguments.recipe.seed.wrapping_add(number))?;
        let report = match folder.finished()? {
            Some(report) => report,
            None => folder.finish(&arguments.generation(&folder, &tablebases)?)?,
        };
        arguments.format.print(&report)?;
    }
    Ok(())
}

impl Arguments {
    fn generation(&self, folder: &Folder, tablebases: &Tablebases) -> anyhow::Result<Summary> {
        let (seed, incumbent) = (folder.seed, load_network(folder.best())?);
        // A mistake in the recipe must not wait for hours of self-play to be noticed.
        let mut job = folder.training.job(&self.recipe, Some(&incumbent))?;
        job.settings.seed = seed;
        ensure!(
            self.match_nodes.is_none() || job.settings.shape == incumbent.shape(),
            "--match-nodes would hide what a wider network costs: use --tc"
        );

        let plan = Plan::new(self.positions, self.nodes, seed, job.settings.threads);
        let evaluator = BuiltIn::Nnue(incumbent.clone());
        let self_play = datagen::play(&folder.games, plan, &evaluator, tablebases)?;
        ensure_not_interrupted()?;

        let train =
            || folder.training.train(&folder.all_games(self.recipe.yardstick.as_deref())?, job);
        let training = folder.needs_training().then(train).transpose()?;

        let standing = self.contest(seed, &folder.candidate, folder.best())?;
        ensure_not_interrupted()?;
        let promoted = standing.players[0].results.pentanomial.leads_significantly()
            && load_network(&folder.candidate)? != incumbent;
        Ok(Summary { seed, self_play, training, standing, promoted })
    }

    fn contest(&self, seed: u64, candidate: &Path, incumbent: &Path) -> anyhow::Result<Standing> {
        let program = Program::new(env::current_exe()?).option("Evaluator", "nnue");
        let player = |name: &str, network: &Path| {
            let program = program.clone().option("EvalFile", network.display().to_string());
            let pace = self.match_nodes.map_or(Pace::clock(self.tc), Pace::nodes);
            let mut player = Player::new(program, pace);
            player.name = Some(name.into());
            player
        };
        let players = vec![player("candidate", candidate), player("incumbent", incumbent)];
        let mut contest = Match::new(players, self.games);
        contest.conditions.openings = Openings::generated(seed);
        contest.conditions.adjudication = Adjudication::CUSTOMARY;
        contest.conditions.concurrency = self.recipe.threads.count();
        let mut progress = Progress::new(contest.total_games());
        Ok(contest.run(interrupt_flag(), |game, standing| {
            progress.show(game, standing.games, standing.summary());
        })?)
    }
}

fn ensure_not_interrupted() -> anyhow::Result<()> {
    ensure!(!is_interrupted(), "interrupted; the same command resumes");
    Ok(())
}

#[derive(Serialize)]
struct Summary {
    seed: u64,
    self_play: datagen::Summary,
    /// `None` if an earlier run had finished the training.
    training: Option<train_network::Summary>,
    standing: Standing,
    promoted: bool,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Generation {}\n\n{}\n", self.seed, self.self_play)?;
        if let Some(training) = &self.training {
            writeln!(f, "{training}\n")?;
        }
        writeln!(f, "{}\n", self.standing.to_string().trim_end())?;
        f.write_str(if self.promoted {
            "The candidate is promoted."
        } else {
            "The incumbent stays."
        })
    }
}

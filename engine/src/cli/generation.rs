//! `trebuchet generation`: play, train, and match the new network against the incumbent.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::{env, fmt, fs, io};

use anyhow::{Context, ensure};
use serde::Serialize;
use trebuchet_arena::client::Program;
use trebuchet_arena::{Adjudication, Match, Openings, Pace, Player, Standing, TimeControl};
use trebuchet_eval::Network;
use trebuchet_learn::datagen::Plan;
use trebuchet_learn::files;
use trebuchet_search::BuiltIn;

use super::evaluator_args::load_network;
use super::r#match::Progress;
use super::terminal::{Format, interrupt_flag};
use super::{datagen, train};

const EXAMPLE: &str = "\
Example:
  trebuchet generation run --seed 7 --positions 5000000

The incumbent is best.nnue in the folder, at first the built-in network. It plays games-SEED.tbg,
network-SEED.nnue is trained warm from it on every .tbg file there, and becomes best.nnue if it
wins the match. Run the same command again to resume, and give each generation a new seed.";

/// Improve the network once: play, train, and match against the incumbent
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct Arguments {
    /// The folder of games and networks
    folder: PathBuf,
    /// New positions to play
    #[arg(long, value_name = "N", default_value_t = 5_000_000)]
    positions: u64,
    /// Nodes a move in self-play
    #[arg(long, value_name = "N", default_value_t = 2000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Games in the match
    #[arg(long, value_name = "N", default_value_t = 400)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// The clock in the match, as SECONDS+INCREMENT
    #[arg(long, value_name = "CLOCK", default_value = "1+0.01")]
    tc: TimeControl,
    #[command(flatten)]
    recipe: train::Recipe,
    #[command(flatten)]
    format: Format,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments { folder, recipe, .. } = &arguments;
    let (seed, best) = (recipe.seed, folder.join("best.nnue"));
    fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    if !best.exists() {
        files::replace(&best, |file| file.write_all(&Network::built_in().to_bytes()))?;
    }
    let incumbent = load_network(&best)?;
    // A mistake in the recipe must not wait for hours of self-play to be noticed.
    recipe.settings(Some(&incumbent))?;

    let plan = Plan::new(arguments.positions, arguments.nodes, seed, recipe.threads.count());
    let games = folder.join(format!("games-{seed}.tbg"));
    let self_play = datagen::play(&games, plan, &BuiltIn::Nnue(incumbent.clone()))?;
    ensure_not_interrupted()?;

    let candidate = folder.join(format!("network-{seed}.nnue"));
    let train = || recipe.train(&game_files(folder)?, Some(&incumbent), &candidate, true);
    let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
    let training = (modified(&candidate) <= modified(&games)).then(train).transpose()?;

    let standing = arguments.contest(&candidate, &best)?;
    ensure_not_interrupted()?;
    let promoted = standing.players[0].results.pentanomial.elo().value > 0.0;
    if promoted {
        let network = fs::read(&candidate)?;
        files::replace(&best, |file| file.write_all(&network))?;
    }
    arguments.format.print(&Summary { self_play, training, standing, promoted })
}

impl Arguments {
    /// On a clock, so that a wider network must be worth its cost.
    fn contest(&self, candidate: &Path, incumbent: &Path) -> anyhow::Result<Standing> {
        let program = Program::new(env::current_exe()?).option("Evaluator", "nnue");
        let player = |name: &str, network: &Path| {
            let program = program.clone().option("EvalFile", network.display().to_string());
            let mut player = Player::new(program, Pace::clock(self.tc));
            player.name = Some(name.into());
            player
        };
        let players = vec![player("candidate", candidate), player("incumbent", incumbent)];
        let mut contest = Match::new(players, self.games);
        contest.conditions.openings = Openings::generated(self.recipe.seed);
        contest.conditions.adjudication = Adjudication::CUSTOMARY;
        contest.conditions.concurrency = self.recipe.threads.count();
        let mut progress = Progress::new(contest.total_games());
        Ok(contest.run(interrupt_flag(), |game, standing| {
            progress.show(game, standing.games, standing.summary());
        })?)
    }
}

fn ensure_not_interrupted() -> anyhow::Result<()> {
    ensure!(!interrupt_flag().load(Ordering::Relaxed), "interrupted; the same command resumes");
    Ok(())
}

fn game_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "tbg"));
    paths.sort();
    Ok(paths)
}

#[derive(Serialize)]
struct Summary {
    self_play: datagen::Summary,
    /// `None` if an earlier run had finished the training.
    training: Option<train::Summary>,
    standing: Standing,
    promoted: bool,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.self_play)?;
        if let Some(training) = &self.training {
            writeln!(f, "{training}\n")?;
        }
        writeln!(f, "{}\n", self.standing.to_string().trim_end())?;
        f.write_str(if self.promoted {
            "The candidate is now best.nnue."
        } else {
            "The incumbent stays."
        })
    }
}

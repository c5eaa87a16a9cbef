//! `trebuchet match`: games between UCI programs.

pub(super) mod conditions;
pub(super) mod players;

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::ensure;
use indicatif::ProgressBar;
use trebuchet_arena::stats::{EloModel, Sprt};
use trebuchet_arena::{GameRecord, Match};

use super::terminal::{Format, interrupt_flag, is_interrupted, progress_bar, warn};
use conditions::ConditionArguments;
use players::PlayerArguments;

const EXAMPLES: &str = "\
Examples:
  trebuchet match --engine --engine cmd=stockfish nodes=2000 --tc 1+0.01 --games 200
  trebuchet match --engine name=new --engine cmd=./old name=old --tc 8+0.08 --hash 16 \\
      --sprt 0 10 --adjudicate --concurrency 4 --openings book.epd --pgn games.pgn";

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SPRT_GAMES: u64 = 1_000_000;

/// Play games between UCI programs, and measure the difference in Elo
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Games between each two opponents, rounded up to pairs [default: 100, or until the SPRT ends]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Play the first engine against each other one, not all against all
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    players: PlayerArguments,
    #[command(flatten)]
    conditions: ConditionArguments,
    #[command(flatten)]
    sprt: SprtArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sequential test")]
struct SprtArguments {
    /// Stop once the first engine's lead is shown to be ELO0 or ELO1
    #[arg(long, num_args = 2, value_names = ["ELO0", "ELO1"], allow_negative_numbers = true)]
    #[arg(action = clap::ArgAction::Set)]
    sprt: Vec<f64>,
    /// Read ELO0 and ELO1 as ordinary Elo, not normalized Elo
    #[arg(long, requires = "sprt")]
    logistic: bool,
    /// The risk of accepting ELO1 when ELO0 holds
    #[arg(long, value_name = "RISK", default_value_t = 0.05, requires = "sprt")]
    alpha: f64,
    /// The risk of accepting ELO0 when ELO1 holds
    #[arg(long, value_name = "RISK", default_value_t = 0.05, requires = "sprt")]
    beta: f64,
}

impl SprtArguments {
    fn test(&self) -> anyhow::Result<Option<Sprt>> {
        let [elo0, elo1] = self.sprt[..] else { return Ok(None) };
        let model = if self.logistic { EloModel::Logistic } else { EloModel::Normalized };
        Ok(Some(Sprt::new(model, [elo0, elo1], self.alpha, self.beta)?))
    }
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let players = arguments.players.players()?;
    ensure!(players.len() >= 2, "give --engine twice or more; with no cmd= it is this program");
    let sprt = arguments.sprt.test()?;
    let games = arguments.games.unwrap_or(sprt.map_or(DEFAULT_GAMES, |_| DEFAULT_SPRT_GAMES));
    let mut tournament = Match::new(players, games);
    tournament.gauntlet = arguments.gauntlet;
    tournament.sprt = sprt;
    tournament.conditions = arguments.conditions.conditions(games)?;

    let mut progress = Progress::new(tournament.total_games());
    if sprt.is_some() && arguments.games.is_none() {
        progress.count_without_end();
    }
    let standing = tournament.run(interrupt_flag(), |game, standing| {
        progress.show(game, standing.games, standing.summary());
    })?;
    drop(progress);
    arguments.format.print(&standing)
}

/// The live standing on standard error: a bar on a terminal, and an occasional line in a log.
pub(super) struct Progress {
    bar: ProgressBar,
    last_line: Instant,
}

impl Progress {
    const LOG_INTERVAL: Duration = Duration::from_secs(10);

    pub(super) fn new(games: u64) -> Self {
        Self { bar: progress_bar(games), last_line: Instant::now() }
    }

    fn count_without_end(&self) {
        if let Ok(style) = indicatif::ProgressStyle::with_template("{human_pos} games  {wide_msg}")
        {
            self.bar.set_style(style);
        }
    }

    pub(super) fn show(&mut self, latest: &GameRecord, games: u64, summary: String) {
        if latest.is_forfeit() {
            self.bar.suspend(|| warn(latest));
        }
        if !io::stderr().is_terminal() && self.last_line.elapsed() >= Self::LOG_INTERVAL {
            self.last_line = Instant::now();
            let _ = writeln!(io::stderr(), "{games} games: {summary}");
        }
        self.bar.set_message(summary);
        let is_first = self.bar.position() == 0;
        self.bar.set_position(games);
        // The games of an earlier run say nothing of this one's rate.
        if is_first {
            self.bar.reset_eta();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        if is_interrupted() {
            warn("interrupted; the games in progress do not count");
        }
    }
}

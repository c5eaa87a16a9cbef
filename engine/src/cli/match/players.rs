//! The flags that say who plays, and under what limits.

use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use clap::{Arg, ArgAction, ArgMatches, Command};
use trebuchet_arena::{Pace, Player, TimeControl};
use trebuchet_client::Program;
use trebuchet_search::Params;

use crate::cli::evaluator_args::load_network;
use crate::cli::terminal::seconds;

const DEFAULT_TIME_CONTROL: &str = "10+0.1";

const ENGINE_HELP: &str = "\
An engine, described by any of these settings:
  cmd=PATH           the program [default: this one]; a bare PATH also does
  arg=TEXT, dir=PATH an argument for it; its working directory, where cmd= starts
  name=TEXT          its name in reports
  option.NAME=VALUE  a UCI option, checked against those that it declares
  param.NAME=VALUE   an option that it need not declare, such as a search parameter
  tc=, time=, nodes=, depth=  its own limits, in place of all the common ones";

#[derive(clap::Args)]
#[command(next_help_heading = "Engines")]
pub(in crate::cli) struct PlayerArguments {
    #[command(flatten)]
    engines: Engines,
    /// Settings for every engine, which its own override
    #[arg(long, value_name = "SETTING", num_args = 1..)]
    each: Vec<String>,
    /// A clock, as [MOVES/]SECONDS[+INCREMENT] [default: 10+0.1, if there is no other limit]
    #[arg(long, value_name = "CONTROL")]
    tc: Option<TimeControl>,
    /// A fixed time for each move
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Nodes for each move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Depth for each move
    #[arg(long, value_name = "PLIES")]
    depth: Option<u32>,
    /// The Threads option of every engine
    #[arg(long, value_name = "N")]
    threads: Option<u32>,
    /// The Hash option of every engine
    #[arg(long, value_name = "MB")]
    hash: Option<u64>,
    /// How long an engine may take to get ready, or over a move that time does not limit
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
}

impl PlayerArguments {
    pub(in crate::cli) fn players(&self) -> anyhow::Result<Vec<Player>> {
        self.engines.0.iter().map(|settings| self.player(settings)).collect()
    }

    /// The player of an `--engine` flag with these settings.
    pub(in crate::cli) fn player(&self, settings: &[String]) -> anyhow::Result<Player> {
        let this_program = std::env::current_exe().context("cannot find this program's file")?;
        let mut player = Player::new(Program::new(&this_program), self.common_pace()?);
        player.program.timeout = self.timeout;
        for (name, value) in [("Threads", self.threads.map(u64::from)), ("Hash", self.hash)] {
            player.program.options.extend(value.map(|value| (name.into(), value.to_string())));
        }
        for layer in [&self.each[..], settings] {
            let programs = layer.iter().filter(|setting| key_and_value(setting).0 == "cmd");
            if let Some(second) = programs.skip(1).find(|setting| !setting.contains('=')) {
                bail!("`{second}` would be a second program: give --engine before each");
            }
            let mut pace = Pace::default();
            for setting in layer {
                apply(setting, &mut player, &mut pace)
                    .with_context(|| format!("in the engine setting `{setting}`"))?;
            }
            if pace != Pace::default() {
                player.pace = pace;
            }
        }
        // Other programs cannot be asked what they know, but this one's table is at hand.
        if player.program.command == this_program {
            for (name, value) in &player.program.unchecked_options {
                let value = value.parse().with_context(|| format!("in the parameter `{name}`"))?;
                Params::default().set(name, value)?;
            }
            check_network(&player.program)?;
        }
        Ok(player)
    }

    fn common_pace(&self) -> anyhow::Result<Pace> {
        let mut pace = Pace::default();
        pace.time_control = self.tc;
        pace.time = self.time;
        pace.nodes = self.nodes;
        pace.depth = self.depth;
        Ok(if pace == Pace::default() { Pace::clock(DEFAULT_TIME_CONTROL.parse()?) } else { pace })
    }
}

/// Over UCI a bad `EvalFile` only leaves the built-in network, which would then play in its name.
fn check_network(program: &Program) -> anyhow::Result<()> {
    for (name, file) in &program.options {
        if name.eq_ignore_ascii_case("EvalFile") && !["", "<empty>"].contains(&file.as_str()) {
            load_network(&program.directory.clone().unwrap_or_default().join(file))?;
        }
    }
    Ok(())
}

fn key_and_value(setting: &str) -> (&str, &str) {
    setting.split_once('=').unwrap_or(("cmd", setting))
}

fn apply(setting: &str, player: &mut Player, pace: &mut Pace) -> anyhow::Result<()> {
    let program = &mut player.program;
    let (key, value) = key_and_value(setting);
    match key {
        "cmd" => program.command = value.into(),
        "arg" => program.arguments.push(value.into()),
        "dir" => program.directory = Some(value.into()),
        "name" => player.name = Some(value.into()),
        "tc" => pace.time_control = Some(value.parse()?),
        "time" => pace.time = Some(seconds(value).map_err(|error| anyhow!(error))?),
        "nodes" => pace.nodes = Some(value.parse()?),
        "depth" => pace.depth = Some(value.parse()?),
        _ => match key.split_once('.') {
            Some(("option", name)) => set(&mut program.options, name, value),
            Some(("param", name)) => set(&mut program.unchecked_options, name, value),
            _ => bail!(
                "expected cmd, arg, dir, name, option.NAME, param.NAME, tc, time, nodes or depth"
            ),
        },
    }
    Ok(())
}

fn set(options: &mut Vec<(String, String)>, name: &str, value: &str) {
    options.retain(|(earlier, _)| !earlier.eq_ignore_ascii_case(name));
    options.push((name.into(), value.into()));
}

/// The settings of each `--engine`. The derive macro would run them all together.
struct Engines(Vec<Vec<String>>);

impl clap::Args for Engines {
    fn augment_args(command: Command) -> Command {
        let engine = Arg::new("engine").long("engine").value_name("SETTING").help(ENGINE_HELP);
        command.arg(engine.num_args(0..).action(ArgAction::Append))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let engines = matches.get_occurrences::<String>("engine").into_iter().flatten();
        Ok(Self(engines.map(|settings| settings.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

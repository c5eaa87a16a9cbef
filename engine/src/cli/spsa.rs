//! `trebuchet spsa`: tunes the search's parameters by games.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use trebuchet_arena::spsa::{Parameter, Tuning};
use trebuchet_search::Params;

use super::r#match::Progress;
use super::r#match::conditions::ConditionArguments;
use super::r#match::players::PlayerArguments;
use super::terminal::{Format, interrupt_flag};

const EXAMPLES: &str = "\
Examples:
  trebuchet spsa --games 20000 --tc 2+0.02 --hash 8 --adjudicate --concurrency 4
  trebuchet spsa --only 'null_move_*' --nodes 20000 --checkpoint null-move.json
  trebuchet spsa --engine ./other --parameter Contempt,20,-100,100,10 --tc 2+0.02";

/// Tune the search's parameters by games
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Games to play in all, counting those of the checkpoint
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    games: u64,
    /// Tune only these parameters of the search; a final * stands for any ending
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "parameter")]
    only: Vec<String>,
    /// Tune this declared option in place of the search's table; may be repeated
    #[arg(long, value_name = "NAME,START,MIN,MAX,STEP", value_parser = parameter)]
    parameter: Vec<Parameter>,
    /// Where the state is saved after each pair of games, and resumed from
    #[arg(long, value_name = "FILE", default_value = "spsa.json")]
    checkpoint: PathBuf,
    /// The final learning rate, in steps for each game won [default: by the number of games]
    #[arg(long, value_name = "RATE")]
    rate: Option<f64>,
    /// Play nothing, and print the input for the same tuning on OpenBench
    #[arg(long, conflicts_with = "json")]
    openbench: bool,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    players: PlayerArguments,
    #[command(flatten)]
    conditions: ConditionArguments,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let mut players = arguments.players.players()?;
    ensure!(players.len() <= 1, "the engine plays itself, so give --engine at most once");
    let player = players.pop().map_or_else(|| arguments.players.player(&[]), Ok)?;
    let declared = !arguments.parameter.is_empty();
    let parameters = if declared { arguments.parameter } else { search_table(&arguments.only)? };

    let mut tuning = Tuning::new(player, parameters, arguments.games);
    tuning.declared = declared;
    tuning.rate = arguments.rate;
    if arguments.openbench {
        return Ok(writeln!(io::stdout(), "{}", tuning.openbench_input()?)?);
    }
    tuning.seed = arguments.conditions.seed;
    tuning.checkpoint = Some(arguments.checkpoint.clone());
    tuning.conditions = arguments.conditions.conditions(arguments.games)?;

    let played = tuning.starting_point()?.games;
    if played > 0 {
        let path = arguments.checkpoint.display();
        let _ = writeln!(io::stderr(), "resuming from {path} after {played} games");
    }
    let mut progress = Progress::new(arguments.games);
    let tuned = tuning
        .run(interrupt_flag(), |game, tuned| progress.show(game, tuned.games, tuned.summary()))?;
    drop(progress);
    arguments.format.print(&tuned)
}

fn search_table(only: &[String]) -> anyhow::Result<Vec<Parameter>> {
    let fits = |pattern: &str, name: &str| match pattern.strip_suffix('*') {
        Some(beginning) => name.starts_with(beginning),
        None => name == pattern,
    };
    let names = || Params::SPECS.iter().map(|spec| spec.name);
    if let Some(unknown) = only.iter().find(|pattern| !names().any(|name| fits(pattern, name))) {
        let known = names().collect::<Vec<_>>().join(", ");
        bail!("the search has no parameter `{unknown}` (it has {known})");
    }
    Params::SPECS
        .iter()
        .filter(|spec| only.is_empty() || only.iter().any(|pattern| fits(pattern, spec.name)))
        .map(|spec| Ok(Parameter::new(spec.name, spec.default, spec.min, spec.max, spec.step)?))
        .collect()
}

fn parameter(text: &str) -> anyhow::Result<Parameter> {
    let fields: Vec<&str> = text.split(',').map(str::trim).collect();
    let [name, start, min, max, step] = fields[..] else {
        bail!("expected a name and four numbers, such as Contempt,20,-100,100,10");
    };
    let number =
        |text: &str| text.parse().with_context(|| format!("`{text}` is not a whole number"));
    Ok(Parameter::new(name, number(start)?, number(min)?, number(max)?, number(step)?)?)
}

//! Tuning numeric options by games, with simultaneous perturbation stochastic approximation.
//!
//! For each pair of games every parameter is nudged up or down at random. The program so changed
//! plays its opposite, and all the parameters move a little towards the winner.

mod checkpoint;
mod optimiser;

use std::fmt;
use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use crate::play::{GamePool, OpenPairs, ScheduledGame, Scheduler};
use crate::{ArenaError, Conditions, GameRecord, Player};
use optimiser::Optimiser;
use trebuchet_client::{Client, ClientError};

/// A whole number to tune.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    name: String,
    start: i32,
    min: i32,
    max: i32,
    step: i32,
    /// Where tuning has taken it, before rounding.
    value: f64,
}

impl Parameter {
    /// The option `name`, to be tuned from `start`. `step` is a change just large enough to matter.
    pub fn new(name: &str, start: i32, min: i32, max: i32, step: i32) -> Result<Self, ArenaError> {
        if !(min < max && (min..=max).contains(&start) && step > 0) {
            let rule = format!("`{name}` needs a range that holds its start, and a step above 0");
            return Err(ArenaError::Settings(rule));
        }
        Ok(Self { name: name.into(), start, min, max, step, value: start.into() })
    }

    /// Its value now.
    pub fn value(&self) -> i32 {
        self.value.round() as i32
    }

    fn clamp(&self, value: f64) -> f64 {
        value.max(self.min.into()).min(self.max.into())
    }
}

/// How far tuning has come. It displays as rows of Trebuchet's parameter table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tuned {
    /// The games that the values rest on, those of earlier runs included.
    pub games: u64,
    /// The parameters with their values.
    pub parameters: Vec<Parameter>,
}

impl Tuned {
    /// The parameters that have moved most, measured in their steps, in one line.
    pub fn summary(&self) -> String {
        let distance = |p: &Parameter| (p.value - f64::from(p.start)).abs() / f64::from(p.step);
        let mut movers: Vec<&Parameter> = self.parameters.iter().collect();
        movers.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        let describe = |p: &&Parameter| format!("{} {} to {:.1}", p.name, p.start, p.value);
        movers.iter().take(3).map(describe).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Tuned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parameters.iter().try_for_each(|parameter| {
            let Parameter { name, min, max, step, .. } = parameter;
            writeln!(f, "        {name} = {} in {min}..={max} by {step},", parameter.value())
        })
    }
}

/// A run of the tuner.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The program, which plays itself.
    pub player: Player,
    /// What to tune.
    pub parameters: Vec<Parameter>,
    /// Whether the program must declare each parameter, with its whole range.
    pub declared: bool,
    /// The games to play in all, those before a checkpoint included, rounded up to whole pairs.
    pub games: u64,
    /// The share of its step that a parameter moves, at the end of the run, for each game that
    /// one side wins more than the other. By default it is smaller the longer the run.
    pub rate: Option<f64>,
    /// The seed of the perturbations.
    pub seed: u64,
    /// A file that is rewritten after each pair, and from which the run resumes if it exists.
    pub checkpoint: Option<PathBuf>,
    /// How the games are played.
    pub conditions: Conditions,
}

impl Tuning {
    /// A run over declared options, without a checkpoint and under the default conditions.
    pub fn new(player: Player, parameters: Vec<Parameter>, games: u64) -> Self {
        let conditions = Conditions::default();
        Self {
            player,
            parameters,
            declared: true,
            games,
            rate: None,
            seed: 1,
            checkpoint: None,
            conditions,
        }
    }

    /// The same tuning as the input of OpenBench's SPSA, with one line for each parameter.
    pub fn openbench_input(&self) -> Result<String, ArenaError> {
        let rate = Optimiser::new(self.games.div_ceil(2), self.rate, self.seed)?.rate;
        // Rounded up, since OpenBench refuses a rate of zero.
        let rate = (rate * 1e6).ceil() / 1e6;
        let line = |Parameter { name, start, min, max, step, .. }: &Parameter| {
            format!("{name}, int, {start}, {min}, {max}, {step}, {rate}")
        };
        Ok(self.parameters.iter().map(line).collect::<Vec<_>>().join("\n"))
    }

    /// Where the run starts: at its checkpoint, or else at the beginning.
    pub fn starting_point(&self) -> Result<Tuned, ArenaError> {
        let fresh = Tuned { games: 0, parameters: self.parameters.clone() };
        match &self.checkpoint {
            Some(path) => checkpoint::load(path, fresh, self.declared),
            None => Ok(fresh),
        }
    }

    /// Plays the games, and calls `on_game` after each. Raising `interrupt` abandons the pairs in
    /// progress and returns the values so far.
    pub fn run(
        &self,
        interrupt: &AtomicBool,
        on_game: impl FnMut(&GameRecord, &Tuned),
    ) -> Result<Tuned, ArenaError> {
        self.check_names()?;
        let pairs = self.games.div_ceil(2);
        let optimiser = Optimiser::new(pairs, self.rate, self.seed)?;
        let tuned = self.starting_point()?;
        let players =
            ["plus", "minus"].map(|name| Player { name: Some(name.into()), ..self.player.clone() });
        let pool =
            GamePool::open(&players, &self.conditions, interrupt, |client| self.check(client))?;
        let mut scheduler = TuningScheduler {
            tuning: self,
            optimiser,
            unplayed: tuned.games..pairs.saturating_mul(2),
            tuned,
            trial: Default::default(),
            open_pairs: OpenPairs::default(),
            on_game,
        };
        scheduler.save()?;
        pool.run(&mut scheduler)?;
        Ok(scheduler.tuned)
    }

    fn check_names(&self) -> Result<(), ArenaError> {
        if self.parameters.is_empty() {
            return Err(ArenaError::Settings("there is no parameter to tune".into()));
        }
        for (place, Parameter { name, .. }) in self.parameters.iter().enumerate() {
            if self.parameters[..place].iter().any(|other| other.name.eq_ignore_ascii_case(name)) {
                return Err(ArenaError::Settings(format!("the parameter `{name}` is given twice")));
            }
        }
        Ok(())
    }

    fn check(&self, client: &mut Client) -> Result<(), ClientError> {
        for Parameter { name, min, max, .. } in self.parameters.iter().filter(|_| self.declared) {
            [min, max].iter().try_for_each(|end| client.set_option(name, &end.to_string()))?;
        }
        Ok(())
    }
}

const PLUS: usize = 0;
const MINUS: usize = 1;

struct TuningScheduler<'a, F> {
    tuning: &'a Tuning,
    optimiser: Optimiser,
    unplayed: Range<u64>,
    tuned: Tuned,
    /// The values of each player in the latest pair, which both of its games must use.
    trial: [Vec<i32>; 2],
    open_pairs: OpenPairs,
    on_game: F,
}

impl<F> TuningScheduler<'_, F> {
    fn save(&self) -> Result<(), ArenaError> {
        self.tuning.checkpoint.iter().try_for_each(|path| checkpoint::save(path, &self.tuned))
    }
}

impl<F: FnMut(&GameRecord, &Tuned)> Scheduler for TuningScheduler<'_, F> {
    fn next_game(&mut self) -> Option<ScheduledGame> {
        let index = self.unplayed.next()?;
        let pair = index / 2;
        if index % 2 == 0 {
            self.trial = self.optimiser.trial(pair, &self.tuned.parameters);
        }
        let opening = self.tuning.conditions.openings.get(pair);
        let mut scheduled = ScheduledGame::new(index, [PLUS, MINUS], opening);
        scheduled.options = scheduled.players.map(|player| {
            let values = self.tuned.parameters.iter().zip(&self.trial[player]);
            values.map(|(parameter, value)| (parameter.name.clone(), value.to_string())).collect()
        });
        Some(scheduled)
    }

    fn record(&mut self, game: &GameRecord) -> Result<ControlFlow<()>, ArenaError> {
        if let Some(pair) = self.open_pairs.complete(game) {
            let whites_lead = pair.half_points as f64 - 2.0;
            let lead = if game.scheduled.players[0] == PLUS { whites_lead } else { -whites_lead };
            self.optimiser.learn(game.scheduled.index / 2, lead, &mut self.tuned.parameters);
            self.tuned.games += 2;
            self.save()?;
        }
        (self.on_game)(game, &self.tuned);
        Ok(ControlFlow::Continue(()))
    }
}

//! The flags that say how games are played.

use std::path::PathBuf;
use std::time::Duration;

use trebuchet_arena::{Adjudication, BookOptions, Conditions, DrawRule, Openings, WinRule};

use crate::cli::terminal::{seconds, warn};
use crate::cli::text_args::TextArgs;

#[derive(clap::Args)]
#[command(next_help_heading = "Games")]
pub(in crate::cli) struct ConditionArguments {
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1)]
    concurrency: usize,
    /// A book in EPD or PGN [default: level openings made from the seed]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    #[command(flatten)]
    text: TextArgs,
    /// Take at most this many plies from each game of the book
    #[arg(long, value_name = "N", requires = "openings")]
    plies: Option<usize>,
    /// Play the book in its order, not shuffled
    #[arg(long, requires = "openings")]
    in_order: bool,
    /// The seed of everything random
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(in crate::cli) seed: u64,
    /// Play Chess960
    #[arg(long)]
    chess960: bool,
    /// Add each game to this file as it ends; a match resumes from the games that it holds
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// How far an engine may overstep its time
    #[arg(long, value_name = "SECONDS", default_value = "0.1", value_parser = seconds)]
    margin: Duration,
    /// End decided games early: short for --resign 600,3 --draw 10,8,30
    #[arg(long)]
    adjudicate: bool,
    /// A win when both engines see a lead of CP or more for MOVES moves
    #[arg(long, value_name = "CP,MOVES", value_parser = numbers::<2>)]
    resign: Option<[u32; 2]>,
    /// A draw when both see at most CP for MOVES quiet moves, once AFTER moves are played
    #[arg(long, value_name = "CP,MOVES,AFTER", value_parser = numbers::<3>)]
    draw: Option<[u32; 3]>,
    /// A draw after this many moves by each engine
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_moves: Option<u32>,
}

impl ConditionArguments {
    /// The conditions for this many games between two opponents.
    pub(in crate::cli) fn conditions(&self, games: u64) -> anyhow::Result<Conditions> {
        let mut conditions = Conditions::default();
        conditions.openings = self.openings()?;
        conditions.adjudication = self.adjudication();
        conditions.concurrency = self.concurrency;
        conditions.margin = self.margin;
        conditions.pgn.clone_from(&self.pgn);
        if let Some(period) = conditions.openings.period().filter(|&n| n < games.div_ceil(2)) {
            warn(format_args!("the openings repeat after {} games", 2 * period));
        }
        Ok(conditions)
    }

    fn openings(&self) -> anyhow::Result<Openings> {
        let Some(path) = &self.openings else {
            let generate =
                if self.chess960 { Openings::generated_chess960 } else { Openings::generated };
            return Ok(generate(self.seed));
        };
        let mut options = BookOptions::default();
        options.shuffle = (!self.in_order).then_some(self.seed);
        options.plies = self.plies;
        options.chess960 = self.chess960;
        let mut faults = 0u64;
        let openings = Openings::read(self.text.open(path)?, options, |fault| {
            faults += 1;
            warn(fault);
        })?;
        if faults > 1 {
            warn(format_args!("{}: {faults} faults in all", path.display()));
        }
        Ok(openings)
    }

    fn adjudication(&self) -> Adjudication {
        let mut rules =
            if self.adjudicate { Adjudication::CUSTOMARY } else { Adjudication::default() };
        if let Some([centipawns, moves]) = self.resign {
            rules.win = Some(WinRule { centipawns, moves });
        }
        if let Some([centipawns, moves, after]) = self.draw {
            rules.draw = Some(DrawRule { centipawns, moves, after });
        }
        rules.max_moves = self.max_moves;
        rules
    }
}

fn numbers<const N: usize>(text: &str) -> Result<[u32; N], String> {
    let numbers: Option<Vec<u32>> = text.split(',').map(|word| word.trim().parse().ok()).collect();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("expected {N} whole numbers with commas between them"))
}

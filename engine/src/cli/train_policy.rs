//! `trebuchet train --model`: one of the tree search's models, fitted to self-play games.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use trebuchet_learn::policy::{Kind, Metrics, Schedule};
use trebuchet_output::{self as output, Output};

use super::learning::read_games;
use super::terminal::progress_bar;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum PolicyPart {
    /// Which move will be played
    Policy,
    /// How long the game will last
    MovesLeft,
}

impl PolicyPart {
    pub(super) fn train(
        self,
        paths: &[PathBuf],
        output: &Path,
        schedule: Schedule,
    ) -> anyhow::Result<Summary> {
        let (kind, file_kind) = match self {
            Self::Policy => (Kind::Policy, output::Kind::Policy),
            Self::MovesLeft => (Kind::MovesLeft, output::Kind::MovesLeft),
        };
        let output = Output::claim(output, file_kind)?;
        let mut games = Vec::new();
        read_games(paths, |game| games.push(game.clone()))?;
        let bar = progress_bar(0);
        let (bytes, metrics) = kind.train(&games, schedule, &mut |done, all| {
            bar.set_length(all);
            bar.set_position(done);
        })?;
        bar.finish_and_clear();
        output.replace(|file| file.write_all(&bytes))?;
        Ok(Summary(metrics))
    }
}

#[derive(Serialize)]
pub(super) struct Summary(Metrics);

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Metrics { model, positions, held_out_positions, baseline, epochs, .. } = &self.0;
        let (heading, guess, scale) = match model {
            Kind::Policy => ("First choice is the played move, %", "A uniform policy", 100.0),
            _ => ("Mean error, plies", "The best constant", 1.0),
        };
        writeln!(f, "Epoch  {heading}")?;
        for (metric, epoch) in epochs.iter().zip(1..) {
            writeln!(f, "{epoch:5}  {:.1}", scale * metric)?;
        }
        writeln!(f, "{guess} has {:.1}", scale * baseline)?;
        write!(f, "Measured on {held_out_positions} held-out positions, trained on {positions}")
    }
}

//! `trebuchet train --model`: one of the tree search's models, fitted to self-play games.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde::Serialize;
use trebuchet_learn::files;
use trebuchet_learn::intuition::{Kind, Marks, Schedule};

use super::learning::{check_output, read_games};
use super::terminal::progress_bar;

/// No model's file is this long.
const LONGEST_FILE: u64 = 1 << 20;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Model {
    /// Which move will be played
    Policy,
    /// How long the game will last
    MovesLeft,
}

impl Model {
    pub(super) fn train(
        self,
        paths: &[PathBuf],
        output: &Path,
        schedule: Schedule,
    ) -> anyhow::Result<Summary> {
        let kind = match self {
            Self::Policy => Kind::Policy,
            Self::MovesLeft => Kind::MovesLeft,
        };
        check_output(output, |path| {
            let mut bytes = Vec::new();
            let read = fs::File::open(path)
                .and_then(|file| file.take(LONGEST_FILE).read_to_end(&mut bytes));
            read.is_ok() && kind.accepts(&bytes)
        })?;
        let mut games = Vec::new();
        read_games(paths, |game| games.push(game.clone()))?;
        let bar = progress_bar(0);
        let (bytes, marks) = kind.train(&games, schedule, &mut |done, all| {
            bar.set_length(all);
            bar.set_position(done);
        })?;
        bar.finish_and_clear();
        files::replace(output, |file| file.write_all(&bytes))?;
        Ok(Summary(marks))
    }
}

#[derive(Serialize)]
pub(super) struct Summary(Marks);

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Marks { model, positions, held_out_positions, baseline, epochs, .. } = &self.0;
        let (heading, guess, scale) = match model {
            Kind::Policy => ("First choice is the played move, %", "A uniform policy", 100.0),
            _ => ("Mean error, plies", "The best constant", 1.0),
        };
        writeln!(f, "Epoch  {heading}")?;
        for (mark, epoch) in epochs.iter().zip(1..) {
            writeln!(f, "{epoch:5}  {:.1}", scale * mark)?;
        }
        writeln!(f, "{guess} has {:.1}", scale * baseline)?;
        write!(f, "Marked on {held_out_positions} held-out positions, trained on {positions}")
    }
}

//! `match`, `spsa` and the client under them, mostly against stand-in engines.

mod client;
mod forfeits;
mod matches;
mod openings;
mod peers;
#[cfg(unix)]
mod programs;
mod rate;
mod resume;
#[cfg(target_os = "linux")]
mod signals;
mod spsa;
mod stand_in;

use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;
use trebuchet_movegen::notation::pgn;

use crate::support;

/// A command line with a stand-in for each list of settings. Words are split at spaces, and `@`
/// stands for a scratch folder.
struct Line {
    words: Vec<String>,
    folder: TempDir,
}

impl Line {
    fn new(command: &str, stand_ins: &[&str]) -> Self {
        let mut line = Self { words: Vec::new(), folder: TempDir::new().unwrap() };
        line.push(command);
        line.push("--pgn @games.pgn");
        let program = stand_in::program();
        for settings in stand_ins {
            line.words.extend(["--engine".into(), format!("cmd={}", program.command.display())]);
            line.words.extend(program.arguments.iter().map(|argument| format!("arg={argument}")));
            line.push(settings);
        }
        line
    }

    fn push(&mut self, words: &str) {
        let folder = self.path("").display().to_string();
        self.words.extend(words.split_whitespace().map(|word| word.replace('@', &folder)));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn words(&self) -> Vec<&str> {
        self.words.iter().map(String::as_str).collect()
    }

    fn json(&self) -> Value {
        support::json(&self.words())
    }

    fn failure(&self) -> String {
        support::failure(&self.words())
    }

    /// The games that it has played, in the order of the schedule.
    fn games(&self) -> Vec<pgn::Game> {
        read_games(&self.path("games.pgn"))
    }
}

fn read_games(path: &Path) -> Vec<pgn::Game> {
    let records = pgn::Reader::open(path).unwrap();
    let mut games: Vec<_> = records.map(|record| record.unwrap().game).collect();
    games.sort_by_key(|game| game.tag("Round").and_then(|round| round.parse::<u64>().ok()));
    games
}

fn last_comment(game: &pgn::Game) -> &str {
    game.main_line.plies.last().map_or(&game.main_line.comment, |ply| &ply.comment)
}

//! How well each side played, in one game or in all the games of a file.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use trebuchet_output::columns;

/// One player's figures.
#[derive(Clone, Debug, Default)]
pub struct Player {
    pub(crate) name: String,
    /// Those in which a move of the player's was scored.
    pub(super) games: u64,
    pub(super) moves: u64,
    /// Summed over the games.
    pub(super) accuracy: f64,
    /// In centipawns, summed over the moves.
    pub(super) loss: f64,
    /// Blunders, mistakes, inaccuracies and missed mates.
    pub(super) errors: [u64; 4],
}

impl Player {
    fn accuracy(&self) -> Option<f64> {
        (self.games > 0).then(|| (10.0 * self.accuracy / self.games as f64).round() / 10.0)
    }

    fn average_loss(&self) -> Option<u32> {
        (self.moves > 0).then(|| (self.loss / self.moves as f64).round() as u32)
    }

    /// Each figure under its heading.
    pub(crate) fn figures(&self) -> [(&'static str, String); 6] {
        let [blunders, mistakes, inaccuracies, missed_mates] = self.errors.map(|it| it.to_string());
        [
            ("Accuracy", self.accuracy().map_or("-".into(), |it| format!("{it:.1}"))),
            ("Average loss", self.average_loss().map_or("-".into(), |it| it.to_string())),
            ("Inaccuracies", inaccuracies),
            ("Mistakes", mistakes),
            ("Blunders", blunders),
            ("Missed mates", missed_mates),
        ]
    }
}

impl Serialize for Player {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeMap;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        map.serialize_entry("accuracy", &self.accuracy())?;
        map.serialize_entry("average_loss", &self.average_loss())?;
        let names = ["games", "moves", "blunders", "mistakes", "inaccuracies", "missed_mates"];
        for (name, count) in names.iter().zip([self.games, self.moves].iter().chain(&self.errors)) {
            map.serialize_entry(name, count)?;
        }
        map.end()
    }
}

/// A row of headings, and one for each player.
pub(super) fn rows<'a>(
    players: impl Iterator<Item = &'a Player>,
    has_games: bool,
) -> Vec<Vec<String>> {
    let cells = |player: &Player| {
        let games = has_games.then(|| ("Games", player.games.to_string()));
        [("Player", player.name.clone())].into_iter().chain(games).chain(player.figures())
    };
    let headings = cells(&Player::default()).map(|(heading, _)| heading.into()).collect();
    [headings]
        .into_iter()
        .chain(players.map(|it| cells(it).map(|(_, cell)| cell).collect()))
        .collect()
}

/// The figures of several games, by the players' names. It displays as a table.
#[derive(Clone, Debug, Default)]
pub struct Totals(BTreeMap<String, Player>);

impl Totals {
    /// Counts the players of one more game.
    pub fn add(&mut self, players: &[Player]) {
        for player in players {
            let total = self.0.entry(player.name.clone()).or_default();
            total.name.clone_from(&player.name);
            total.games += player.games;
            total.moves += player.moves;
            total.accuracy += player.accuracy;
            total.loss += player.loss;
            total.errors.iter_mut().zip(player.errors).for_each(|(sum, count)| *sum += count);
        }
    }

    /// Whether no player was counted.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The owner of a file is in most of its games, and so comes first.
    fn players(&self) -> impl Iterator<Item = &Player> {
        self.0.values().sorted_by_key(|player| std::cmp::Reverse(player.games))
    }

    pub(crate) fn rows(&self) -> Vec<Vec<String>> {
        rows(self.players(), true)
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&columns(&self.rows(), 1).join("\n"))
    }
}

impl Serialize for Totals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.players())
    }
}

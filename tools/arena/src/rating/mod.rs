//! Ratings for any set of games, by maximum likelihood.
//!
//! ```
//! use trebuchet_arena::rating::Crosstable;
//!
//! let mut crosstable = Crosstable::default();
//! crosstable.add(["new", "old"], [6, 3, 1]);
//! // A score of 75% is a lead of 191 Elo.
//! let ratings = crosstable.anchored_ratings("old", 2000.0)?;
//! assert_eq!(ratings.of("new").rating.map(f64::round), Some(2191.0));
//! # Ok::<(), trebuchet_arena::ArenaError>(())
//! ```

mod fit;
mod text;

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use crate::ArenaError;

/// The results between each two players. Its size does not depend on the number of games.
#[derive(Clone, Debug, Default)]
pub struct Crosstable {
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    /// The results of the first of two players, who has the lower number.
    results: BTreeMap<[usize; 2], Tally>,
}

/// A rating in Elo. A player has none if its games set no bound on it, as when it won them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The most likely value.
    pub rating: Option<f64>,
    /// Half the width of the 95% interval, relative to the anchor or else to the mean.
    pub rating_error: Option<f64>,
}

/// The fitted ratings. They display as a list and a crosstable.
#[derive(Clone, Debug, Serialize)]
pub struct Ratings {
    games: u64,
    /// The highest rating first.
    players: Vec<RatedPlayer>,
    /// Their players are places in `players`.
    pairings: Vec<Encounter>,
}

#[derive(Clone, Debug, Serialize)]
struct RatedPlayer {
    name: String,
    #[serde(flatten)]
    rating: Rating,
    #[serde(flatten)]
    tally: Tally,
}

/// The games of two players, and the results of the first.
#[derive(Clone, Copy, Debug, Serialize)]
struct Encounter {
    players: [usize; 2],
    #[serde(flatten)]
    tally: Tally,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Tally {
    wins: u64,
    draws: u64,
    losses: u64,
}

impl Tally {
    fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    fn add(&mut self, other: Self) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
    }
}

impl Ratings {
    /// The rating of the player with this name.
    pub fn of(&self, name: &str) -> Rating {
        let player = self.players.iter().find(|player| player.name == name);
        player.map(|player| player.rating).unwrap_or_default()
    }
}

impl Crosstable {
    /// Adds the wins, draws and losses of the first player against the second. Games of a player
    /// against itself say nothing, and are ignored.
    pub fn add(&mut self, names: [&str; 2], [wins, draws, losses]: [u64; 3]) {
        let tally = Tally { wins, draws, losses };
        if names[0] == names[1] || tally.games() == 0 {
            return;
        }
        let [first, second] = names.map(|name| self.number(name));
        let results = self.results.entry([first.min(second), first.max(second)]).or_default();
        results.add(if first < second { tally } else { tally.reversed() });
    }

    /// Whether it holds no game.
    pub fn is_empty(&self) -> bool {
        self.results.is_empty()
    }

    /// Ratings with a mean of zero.
    pub fn ratings(&self) -> Ratings {
        self.fit(None, 0.0)
    }

    /// Ratings in which the player `name` has the given one.
    pub fn anchored_ratings(&self, name: &str, rating: f64) -> Result<Ratings, ArenaError> {
        let unknown = || ArenaError::Settings(format!("the anchor `{name}` has played no game"));
        Ok(self.fit(Some(*self.numbers.get(name).ok_or_else(unknown)?), rating))
    }

    fn number(&mut self, name: &str) -> usize {
        *self.numbers.entry(name.into()).or_insert_with(|| {
            self.names.push(name.into());
            self.names.len() - 1
        })
    }

    fn fit(&self, anchor: Option<usize>, offset: f64) -> Ratings {
        let encounters = self.results.iter().map(|(&players, &tally)| Encounter { players, tally });
        let encounters: Vec<_> = encounters.collect();
        let mut ratings = vec![Rating::default(); self.names.len()];
        for (player, estimate) in fit::ratings(self.names.len(), &encounters, anchor) {
            let rating = Some(estimate.value + offset);
            ratings[player] = Rating { rating, rating_error: Some(estimate.error) };
        }
        let mut tallies = vec![Tally::default(); self.names.len()];
        for &Encounter { players: [first, second], tally } in &encounters {
            tallies[first].add(tally);
            tallies[second].add(tally.reversed());
        }

        let mut ranking: Vec<usize> = (0..self.names.len()).collect();
        let rank = |player: usize| ratings[player].rating.unwrap_or(f64::NEG_INFINITY);
        ranking.sort_by(|&a, &b| rank(b).total_cmp(&rank(a)));
        let places: HashMap<usize, usize> = ranking.iter().copied().zip(0..).collect();
        let players = ranking.iter().map(|&player| RatedPlayer {
            name: self.names[player].clone(),
            rating: ratings[player],
            tally: tallies[player],
        });
        let pairings = encounters.iter().map(|&Encounter { players, tally }| Encounter {
            players: players.map(|player| places[&player]),
            tally,
        });
        Ratings {
            games: encounters.iter().map(|encounter| encounter.tally.games()).sum(),
            players: players.collect(),
            pairings: pairings.collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn crosstable(results: &[([&str; 2], [u64; 3])]) -> Crosstable {
        let mut crosstable = Crosstable::default();
        results.iter().for_each(|&(names, tally)| crosstable.add(names, tally));
        crosstable
    }

    #[test]
    fn the_leads_along_a_chain_add_up() {
        let mut chain = Crosstable::default();
        for link in 0..600 {
            chain.add([&(link + 1).to_string(), &link.to_string()], [10, 0, 1]);
        }
        // Odds of ten to one are 400 Elo.
        let top = chain.anchored_ratings("0", 0.0).unwrap().of("600").rating.unwrap();
        assert!((top - 240_000.0).abs() < 0.1, "{top}");
    }

    #[test]
    fn each_player_is_expected_to_score_what_it_did() {
        let results = [(["a", "b"], [7, 2, 1]), (["b", "c"], [3, 9, 4]), (["c", "a"], [5, 0, 4])];
        let ratings = crosstable(&results).ratings();
        let [a, b, c] = ["a", "b", "c"].map(|name| ratings.of(name).rating.unwrap());
        let expected = |lead: f64| 1.0 / (1.0 + 10f64.powf(-lead / 400.0));
        assert!((10.0 * expected(a - b) + 9.0 * expected(a - c) - 12.0).abs() < 1e-6);
        assert!((10.0 * expected(b - a) + 16.0 * expected(b - c) - 9.5).abs() < 1e-6);
        assert!((a + b + c).abs() < 1e-6);
    }

    #[test]
    fn the_error_of_two_players_is_that_of_their_score() {
        let error = |tally| {
            let ratings = crosstable(&[(["a", "b"], tally)]).anchored_ratings("b", 0.0).unwrap();
            assert_eq!(ratings.of("b").rating_error, Some(0.0));
            ratings.of("a").rating_error.unwrap()
        };
        // 1.96 standard errors of 0.5%, at 6.95 Elo for each 1%.
        // Half as many decisive games halve the variance.
        assert!((error([5000, 0, 5000]) - 6.81).abs() < 0.01);
        assert!((error([2500, 5000, 2500]) - 4.815).abs() < 0.01);
        assert!(error([0, 2, 0]) > 100.0);
    }

    /// Two clubs, whose members each play only their captain. The errors along a path add up.
    #[test]
    fn an_error_is_the_same_quantity_for_any_number_of_players() {
        for players in [500, 502, 2002] {
            let mut clubs = crosstable(&[(["0", "1"], [1, 0, 1])]);
            for member in 2..players {
                clubs.add([&member.to_string(), &(member % 2).to_string()], [50, 0, 50]);
            }
            let error = |variance: f64| 1.96 * 400.0 / 10f64.ln() * variance.sqrt();
            let anchored = clubs.anchored_ratings("2", 0.0).unwrap();
            for (found, expected) in [
                (anchored.of("4"), error(0.04 + 0.04)),
                (anchored.of("3"), error(0.04 + 2.0 + 0.04)),
                (clubs.ratings().of("3"), error(0.04 + 2.0 / 4.0)),
            ] {
                let ratio = found.rating_error.unwrap() / expected;
                assert!((ratio - 1.0).abs() < 0.02, "{players}: {ratio}");
            }
        }
    }

    #[test]
    fn a_player_without_a_bound_has_no_rating_and_moves_no_other() {
        let results = [
            (["ace", "a"], [5, 0, 0]),
            (["a", "b"], [1, 0, 1]),
            (["b", "c"], [0, 1, 0]),
            (["x", "y"], [2, 0, 1]),
        ];
        let ratings = crosstable(&results).ratings();
        let found = ["ace", "a", "b", "c", "x"].map(|name| ratings.of(name).rating);
        assert_eq!(found, [None, Some(0.0), Some(0.0), Some(0.0), None]);
        let ratings = crosstable(&results).anchored_ratings("y", 100.0).unwrap();
        assert_eq!(
            ["x", "a"].map(|name| ratings.of(name).rating.map(f64::round)),
            [Some(220.0), None]
        );
    }
}

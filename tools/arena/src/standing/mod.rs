//! The results of a match so far.

mod text;

use std::time::Duration;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use trebuchet_movegen::Color;

use crate::play::Fault;
use crate::rating::{Crosstable, Rating, Ratings};
use crate::stats::{Hypothesis, Pentanomial, Sprt};
use crate::{GameRecord, Player};

/// One player's results. A game counts towards the pentanomial once its pair is complete.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Results {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The pairs, from which Elo is computed.
    pub pentanomial: Pentanomial,
}

impl Results {
    /// The share of the points, from 0 to 1, and NaN before the first game.
    pub fn score(&self) -> f64 {
        (self.wins as f64 + self.draws as f64 / 2.0) / (self.wins + self.draws + self.losses) as f64
    }

    fn add(&mut self, game: &GameRecord, side: Color, whites_pair: Option<usize>) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][game.half_points(side)] += 1;
        if let Some(half_points) = whites_pair {
            let own = if side == Color::White { half_points } else { 4 - half_points };
            self.pentanomial.0[own] += 1;
        }
    }
}

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("wins", &self.wins)?;
        map.serialize_entry("draws", &self.draws)?;
        map.serialize_entry("losses", &self.losses)?;
        map.serialize_entry("score", &self.score())?;
        map.serialize_entry("pentanomial", &self.pentanomial)?;
        map.serialize_entry("elo", &self.pentanomial.elo())?;
        map.serialize_entry("normalized_elo", &self.pentanomial.normalized_elo())?;
        map.serialize_entry("superiority", &self.pentanomial.superiority())?;
        map.end()
    }
}

/// A player against all of its opponents together.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlayerStanding {
    /// Its name, which no other player has.
    pub name: String,
    /// Its limits, in words.
    limits: String,
    /// Its results.
    #[serde(flatten)]
    pub results: Results,
    /// Its fitted rating, once a match of three players or more has ended.
    #[serde(flatten)]
    pub rating: Option<Rating>,
    #[serde(flatten)]
    totals: SearchTotals,
}

/// Totals over the moves for which a player reported its depth, and over those with nodes.
#[derive(Clone, Copy, Debug, Default)]
struct SearchTotals {
    moves: f64,
    depth: f64,
    nodes: f64,
    time: Duration,
}

impl SearchTotals {
    fn mean_depth(&self) -> f64 {
        self.depth / self.moves
    }

    fn nodes_per_second(&self) -> f64 {
        self.nodes / self.time.as_secs_f64()
    }
}

impl Serialize for SearchTotals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_map([("mean_depth", self.mean_depth()), ("nps", self.nodes_per_second())])
    }
}

/// The games between two players.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// Their places in [`Standing::players`].
    pub players: [usize; 2],
    /// The results of the first.
    #[serde(flatten)]
    pub results: Results,
}

/// A game that ended by a player's failure.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Forfeit {
    /// The number of the game.
    pub game: u64,
    /// The player's place in [`Standing::players`].
    pub player: usize,
    /// `time`, `illegal move`, `hang` or `crash`.
    pub kind: &'static str,
    /// What happened, in words.
    pub reason: String,
}

/// How far a sequential test has come.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct SprtStanding {
    #[serde(flatten)]
    test: Sprt,
    /// The log-likelihood ratio.
    pub llr: f64,
    /// The accepted hypothesis, once there is one.
    pub verdict: Option<Hypothesis>,
}

/// The state of a match. It displays as a report.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The games that have ended.
    pub games: u64,
    /// How many of them were read back from the PGN of an earlier run.
    pub resumed_games: u64,
    /// The pairs that repeat an earlier one move for move. No pentanomial counts them.
    pub repeated_pairs: u64,
    /// The players, in the order in which they were given.
    pub players: Vec<PlayerStanding>,
    /// Each two opponents.
    pub pairings: Vec<Pairing>,
    /// The test, if there is one.
    pub sprt: Option<SprtStanding>,
    /// Every forfeit.
    pub forfeits: Vec<Forfeit>,
    #[serde(skip)]
    ratings: Option<Ratings>,
}

impl Standing {
    /// What the sequential test has decided, if there is one and it has.
    pub fn verdict(&self) -> Option<Hypothesis> {
        self.sprt?.verdict
    }

    pub(crate) fn new(
        players: &[Player],
        names: &[String],
        pairings: &[[usize; 2]],
        sprt: Option<Sprt>,
    ) -> Self {
        let results = Results::default();
        let players = players.iter().zip(names).map(|(player, name)| PlayerStanding {
            name: name.clone(),
            limits: player.pace.to_string(),
            results,
            rating: None,
            totals: SearchTotals::default(),
        });
        Self {
            games: 0,
            resumed_games: 0,
            repeated_pairs: 0,
            players: players.collect(),
            pairings: pairings.iter().map(|&players| Pairing { players, results }).collect(),
            sprt: sprt.map(|test| SprtStanding { test, llr: 0.0, verdict: None }),
            forfeits: Vec::new(),
            ratings: None,
        }
    }

    /// Fits ratings to the games so far.
    pub(crate) fn rate(&mut self) {
        let mut crosstable = Crosstable::default();
        for Pairing { players, results } in &self.pairings {
            let names = players.map(|player| self.players[player].name.as_str());
            crosstable.add(names, [results.wins, results.draws, results.losses]);
        }
        let ratings = crosstable.ratings();
        for player in &mut self.players {
            player.rating = Some(ratings.of(&player.name));
        }
        self.ratings = Some(ratings);
    }

    /// `whites_pair` is what the White player took from the pair, if this game completes it.
    pub(crate) fn add(&mut self, game: &GameRecord, pairing: usize, whites_pair: Option<usize>) {
        self.games += 1;
        let player_of = |side: Color| game.scheduled.players[side.index()];
        let pairing = &mut self.pairings[pairing];
        for side in Color::ALL {
            self.players[player_of(side)].results.add(game, side, whites_pair);
            if player_of(side) == pairing.players[0] {
                pairing.results.add(game, side, whites_pair);
            }
        }
        if let Some(sprt) = &mut self.sprt {
            sprt.llr = sprt.test.log_likelihood_ratio(&pairing.results.pentanomial);
            sprt.verdict = sprt.test.verdict(sprt.llr);
        }
        for played in &game.moves {
            let totals = &mut self.players[player_of(played.mover)].totals;
            if let Some(depth) = played.depth {
                totals.moves += 1.0;
                totals.depth += f64::from(depth);
            }
            if let Some(nodes) = played.nodes {
                totals.nodes += nodes as f64;
                totals.time += played.elapsed;
            }
        }
        self.forfeits.extend(game.fault().map(|(side, fault)| Forfeit {
            game: game.number(),
            player: player_of(side),
            kind: match fault {
                Fault::Time => "time",
                Fault::IllegalMove(_) => "illegal move",
                Fault::Hang(_) => "hang",
                Fault::Crash(_) => "crash",
            },
            reason: fault.to_string(),
        }));
    }
}

//! Matches between two players or more.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;

use crate::play::{Director, Fixture, Hall, OpenPairs};
use crate::stats::Sprt;
use crate::{ArenaError, Conditions, GameRecord, Openings, Player, Standing};

/// A match, or with more than two players a tournament.
///
/// It is played in rounds. In each, every two opponents play one opening with both colours.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    /// The players. Of two, the first is the one measured.
    pub players: Vec<Player>,
    /// The games between each two opponents, rounded up to whole pairs.
    pub games: u64,
    /// Whether the first player meets all others, in place of everyone meeting everyone.
    pub gauntlet: bool,
    /// A test that ends a match of two players as soon as it is decided.
    pub sprt: Option<Sprt>,
    /// How the games are played.
    pub conditions: Conditions,
}

impl Match {
    /// A round robin under the default conditions.
    pub fn new(players: Vec<Player>, games: u64) -> Self {
        Self { players, games, gauntlet: false, sprt: None, conditions: Conditions::default() }
    }

    /// The games of all pairings together.
    pub fn total_games(&self) -> u64 {
        self.games.div_ceil(2).saturating_mul(2 * self.pairings().len() as u64)
    }

    /// Plays the match, and calls `on_game` after each game. Raising `interrupt` abandons the
    /// games in progress and returns the standing so far.
    pub fn run(
        &self,
        interrupt: &AtomicBool,
        on_game: impl FnMut(&GameRecord, &Standing),
    ) -> Result<Standing, ArenaError> {
        if self.players.len() < 2 {
            return Err(ArenaError::Settings("a match needs at least two players".into()));
        }
        if self.sprt.is_some() && self.players.len() > 2 {
            return Err(ArenaError::Settings("an SPRT compares exactly two players".into()));
        }
        let hall = Hall::open(&self.players, &self.conditions, interrupt, |_| Ok(()))?;

        let mut director = MatchDirector {
            standing: Standing::new(self, &hall.names, &self.pairings()),
            openings: &self.conditions.openings,
            unplayed: 0..self.total_games(),
            open_pairs: OpenPairs::default(),
            on_game,
        };
        hall.run(&mut director)?;
        Ok(director.standing)
    }

    fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.players.len();
        let hosts = 0..if self.gauntlet { 1 } else { count };
        hosts.flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }
}

struct MatchDirector<'a, F> {
    openings: &'a Openings,
    unplayed: Range<u64>,
    open_pairs: OpenPairs,
    standing: Standing,
    on_game: F,
}

impl<F> MatchDirector<'_, F> {
    fn round_and_pairing(&self, game: u64) -> (u64, usize) {
        let (pair, pairings) = (game / 2, self.standing.pairings.len() as u64);
        (pair / pairings, (pair % pairings) as usize)
    }
}

impl<F: FnMut(&GameRecord, &Standing)> Director for MatchDirector<'_, F> {
    fn next_fixture(&mut self) -> Option<Fixture> {
        let index = self.unplayed.next()?;
        let (round, pairing) = self.round_and_pairing(index);
        Some(Fixture::new(index, self.standing.pairings[pairing].players, self.openings.get(round)))
    }

    fn record(&mut self, game: &GameRecord) -> Result<ControlFlow<()>, ArenaError> {
        let (_, pairing) = self.round_and_pairing(game.fixture.index);
        self.standing.add(game, pairing, self.open_pairs.complete(game));
        (self.on_game)(game, &self.standing);
        let is_decided = self.standing.verdict().is_some();
        Ok(if is_decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

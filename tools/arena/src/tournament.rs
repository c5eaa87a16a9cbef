//! Matches between two players or more.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use crate::play::{GamePool, OpenPairs, ScheduledGame, Scheduler, finished_games, match_id};
use crate::stats::Sprt;
use crate::{ArenaError, Conditions, GameRecord, Openings, Player, Standing};

/// An SPRT ends undecided once half of its pairs are repeats, and at least this many.
const MIN_REPEATS_TO_GIVE_UP: u64 = 10;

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
    /// games in progress and returns the standing so far. Games of this match that
    /// [`Conditions::pgn`] already holds are counted, and not played again.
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
        let mut pool = GamePool::open(&self.players, &self.conditions, interrupt, |_| Ok(()))?;

        let mut scheduler = MatchScheduler {
            standing: Standing::new(&self.players, &pool.names, &self.pairings(), self.sprt),
            openings: &self.conditions.openings,
            unplayed: 0..self.total_games(),
            open_pairs: OpenPairs::default(),
            seen_pairs: HashSet::new(),
            resumed: HashSet::new(),
            on_game,
        };
        let mut is_over = false;
        if let Some(path) = &self.conditions.pgn {
            let id = match_id(&self.players, &self.conditions, self.gauntlet);
            is_over = self.resume(path, &id, &pool.names, &mut scheduler)?;
            pool.match_id = Some(id);
        }
        if !is_over {
            pool.run(&mut scheduler)?;
        }
        if self.players.len() > 2 {
            scheduler.standing.rate();
        }
        Ok(scheduler.standing)
    }

    /// Counts the games that an earlier run finished, and says whether they end the SPRT.
    fn resume<F>(
        &self,
        path: &Path,
        id: &str,
        names: &[String],
        scheduler: &mut MatchScheduler<F>,
    ) -> Result<bool, ArenaError> {
        let pairings = self.pairings();
        let players_of = |index: u64| pairings[(index / 2 % pairings.len() as u64) as usize];
        for game in finished_games(path, id, names, players_of)? {
            let game = game?;
            let index = game.scheduled.index;
            if scheduler.unplayed.contains(&index) && scheduler.resumed.insert(index) {
                scheduler.standing.resumed_games += 1;
                if scheduler.count(&game) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.players.len();
        let hosts = 0..if self.gauntlet { 1 } else { count };
        hosts.flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }
}

struct MatchScheduler<'a, F> {
    openings: &'a Openings,
    unplayed: Range<u64>,
    open_pairs: OpenPairs,
    seen_pairs: HashSet<u64>,
    /// The games that an earlier run finished.
    resumed: HashSet<u64>,
    standing: Standing,
    on_game: F,
}

impl<F> MatchScheduler<'_, F> {
    fn round_and_pairing(&self, game: u64) -> (u64, usize) {
        let (pair, pairings) = (game / 2, self.standing.pairings.len() as u64);
        (pair / pairings, (pair % pairings) as usize)
    }

    /// Adds a game to the standing, and says whether it ends the SPRT.
    fn count(&mut self, game: &GameRecord) -> bool {
        let (_, pairing) = self.round_and_pairing(game.scheduled.index);
        let mut pair = self.open_pairs.complete(game);
        // A pair that is replayed move for move is no new evidence.
        let repeated = pair.take_if(|pair| !self.seen_pairs.insert(pair.fingerprint));
        self.standing.repeated_pairs += u64::from(repeated.is_some());
        self.standing.add(game, pairing, pair.map(|pair| pair.half_points));
        let tolerated = MIN_REPEATS_TO_GIVE_UP.max(self.seen_pairs.len() as u64);
        let is_futile = self.standing.sprt.is_some() && self.standing.repeated_pairs >= tolerated;
        is_futile || self.standing.verdict().is_some()
    }
}

impl<F: FnMut(&GameRecord, &Standing)> Scheduler for MatchScheduler<'_, F> {
    fn next_game(&mut self) -> Option<ScheduledGame> {
        let index = self.unplayed.find(|index| !self.resumed.contains(index))?;
        let (round, pairing) = self.round_and_pairing(index);
        let players = self.standing.pairings[pairing].players;
        Some(ScheduledGame::new(index, players, self.openings.get(round)))
    }

    fn record(&mut self, game: &GameRecord) -> Result<ControlFlow<()>, ArenaError> {
        let is_over = self.count(game);
        (self.on_game)(game, &self.standing);
        Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

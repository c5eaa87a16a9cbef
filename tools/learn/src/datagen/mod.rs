//! Self-play on many threads into one file, resumable at any moment.

mod adjudication;
mod branches;
mod budget;
mod endings;
mod game;
mod starts;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread;

use crossbeam::channel::bounded;
use serde::Serialize;
use trebuchet_movegen::Color;
use trebuchet_movegen::notation::pgn::GameResult;
use trebuchet_search::{BuiltIn, STACK_SIZE, Tablebases};

use crate::data::{DataError, GameRecord, GameWriter};
pub use budget::Effort;
use game::{GAMES_IN_A_SET, SelfPlay};

/// What to play.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// Play until the file holds this many usable positions from this seed.
    pub positions: u64,
    /// The nodes that a move takes on average.
    pub nodes: u64,
    /// Decides every game.
    pub seed: u64,
    /// Games played at once.
    pub threads: usize,
    /// Whether to keep only one position of each game, and to spend the nodes on that alone.
    pub is_yardstick: bool,
}

impl Plan {
    /// A plan for games to train on.
    pub fn new(positions: u64, nodes: u64, seed: u64, threads: usize) -> Self {
        Self { positions, nodes, seed, threads, is_yardstick: false }
    }
}

/// The games of one seed in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// Games.
    pub games: u64,
    /// Positions that pass the filter of [`GameRecord::samples`].
    pub positions: u64,
    /// Games won by White.
    pub white_wins: u64,
    /// Games won by Black.
    pub black_wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games left without a result.
    pub unfinished: u64,
}

impl Totals {
    fn add(&mut self, game: &GameRecord) {
        self.games += 1;
        self.positions += game.samples().count() as u64;
        *match game.result {
            GameResult::Win(Color::White) => &mut self.white_wins,
            GameResult::Win(Color::Black) => &mut self.black_wins,
            GameResult::Draw => &mut self.draws,
            GameResult::Unknown => &mut self.unfinished,
        } += 1;
    }
}

/// A file of games, opened to play more.
pub struct Run {
    plan: Plan,
    writer: GameWriter,
    totals: Totals,
    played: HashSet<u32>,
}

impl Run {
    /// Opens or creates the file. Unusable records in it are passed to `warn`.
    pub fn resume(
        path: &Path,
        plan: Plan,
        mut warn: impl FnMut(DataError),
    ) -> Result<Self, DataError> {
        let (mut totals, mut played) = (Totals::default(), HashSet::new());
        let writer = GameWriter::resume(path, |game| match game {
            Ok(game) if game.seed == plan.seed && played.insert(game.index) => totals.add(&game),
            Ok(_) => {}
            Err(error) => warn(error),
        })?;
        Ok(Self { plan, writer, totals, played })
    }

    /// What the file holds so far from the plan's seed.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// Plays until the plan is met or `interrupted` is raised, and reports after each game.
    /// The effort is that of the games played now. `tablebases` may be empty.
    pub fn play(
        self,
        evaluator: &BuiltIn,
        tablebases: &Tablebases,
        interrupted: &AtomicBool,
        mut report: impl FnMut(Totals),
    ) -> Result<(Totals, Effort), DataError> {
        let Self { plan, mut writer, mut totals, played } = self;
        let mut effort = Effort::default();
        let next_set = AtomicU32::new(0);
        let is_new = |index: u32| !played.contains(&index);
        let unplayed_sets = || {
            std::iter::repeat_with(|| next_set.fetch_add(GAMES_IN_A_SET, Relaxed))
                .filter(|&first| (first..first + GAMES_IN_A_SET).any(is_new))
        };
        let wants_more =
            |totals: &Totals| totals.positions < plan.positions && !interrupted.load(Relaxed);
        if !wants_more(&totals) {
            return Ok((totals, effort));
        }
        thread::scope(|scope| {
            let (outbox, games) = bounded(plan.threads);
            for _ in 0..plan.threads.max(1) {
                let outbox = outbox.clone();
                let player = move || {
                    let mut self_play = SelfPlay::new(&plan, evaluator, tablebases);
                    // This ends when the receiver is dropped.
                    unplayed_sets()
                        .flat_map(|first| self_play.play_set(first))
                        .filter(|(game, _)| is_new(game.index))
                        .try_for_each(|game| outbox.send(game).ok());
                };
                let spawned =
                    thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, player);
                spawned.map_err(DataError::Thread)?;
            }
            drop(outbox);
            for (game, spent) in games {
                effort += spent;
                writer.append(&game)?;
                totals.add(&game);
                report(totals);
                if !wants_more(&totals) {
                    break;
                }
            }
            Ok((totals, effort))
        })
    }
}

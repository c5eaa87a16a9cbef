//! Self-play on many threads into one file, resumable at any moment.

mod budget;
mod game;
mod starts;

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread;

use crossbeam::channel::bounded;
use serde::Serialize;
use trebuchet_movegen::Color;
use trebuchet_search::{BuiltIn, STACK_SIZE, Searcher};

use crate::data::{DataError, GameRecord, GameWriter};
pub use budget::Effort;

/// Searches this short never fill a larger table, and a small one stays in the cache.
const NODES_PER_MEGABYTE: u64 = 5_000;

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
}

impl Plan {
    /// A plan with every field given.
    pub fn new(positions: u64, nodes: u64, seed: u64, threads: usize) -> Self {
        Self { positions, nodes, seed, threads }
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
}

impl Totals {
    fn add(&mut self, game: &GameRecord) {
        self.games += 1;
        self.positions += game.samples().count() as u64;
        *match game.winner {
            Some(Color::White) => &mut self.white_wins,
            Some(Color::Black) => &mut self.black_wins,
            None => &mut self.draws,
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
    /// The effort is that of the games played now.
    pub fn play(
        self,
        evaluator: &BuiltIn,
        interrupted: &AtomicBool,
        mut report: impl FnMut(Totals),
    ) -> Result<(Totals, Effort), DataError> {
        let Self { plan, mut writer, mut totals, played } = self;
        let mut effort = Effort::default();
        let next_index = AtomicU32::new(0);
        let unplayed = || {
            let indices = std::iter::repeat_with(|| next_index.fetch_add(1, Relaxed));
            indices.filter(|index| !played.contains(index))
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
                    let mut searcher = small_searcher(plan.nodes);
                    searcher.set_evaluator(evaluator.clone());
                    // This ends when the receiver is dropped.
                    unplayed().try_for_each(|index| {
                        outbox.send(game::play(&mut searcher, plan.seed, index, plan.nodes)).ok()
                    });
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

fn small_searcher(nodes: u64) -> Searcher {
    let mut searcher = Searcher::new();
    let megabytes = (nodes / NODES_PER_MEGABYTE).clamp(1, Searcher::DEFAULT_HASH as u64);
    // Should even this fail, it plays on with the smallest table.
    let _ = searcher.set_hash(megabytes as usize);
    searcher
}

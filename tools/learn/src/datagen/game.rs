//! Playing games against oneself.

use rand::prelude::*;
use trebuchet_movegen::notation::pgn::GameResult;
use trebuchet_movegen::{Game, Position};
use trebuchet_search::{BuiltIn, Control, Limits, Params, Request, Searcher, Tablebases};

use super::Plan;
use super::adjudication::{Adjudicator, Known};
use super::branches::Branches;
use super::budget::{Budget, Effort};
use super::starts::{Start, random_start};
use crate::data::{GameRecord, Ply};

/// The last game of a set branches from the searches of the others.
pub(super) const GAMES_IN_A_SET: u32 = 3;
/// Searches this short never fill a larger table, and a small one stays in the cache.
const NODES_PER_MEGABYTE: u64 = 5_000;
/// The nodes a move in games that only lead to the positions of a yardstick.
pub(super) const NODES_ON_THE_WAY: u64 = 100;

/// One thread's player.
pub(super) struct SelfPlay<'a> {
    plan: Plan,
    searcher: Searcher,
    tablebases: &'a Tablebases,
    /// The classical evaluator is tuned to results, while a network learns from scores.
    needs_result: bool,
    rng: StdRng,
    branches: Branches,
}

impl<'a> SelfPlay<'a> {
    pub fn new(plan: &Plan, evaluator: &BuiltIn, tablebases: &'a Tablebases) -> Self {
        let mut searcher = Searcher::new();
        let megabytes = (plan.nodes / NODES_PER_MEGABYTE).clamp(1, Searcher::DEFAULT_HASH as u64);
        // Should even this fail, it plays on with the smallest table.
        let _ = searcher.set_hash(megabytes as usize);
        searcher.set_evaluator(evaluator.clone());
        *searcher.params_mut() = Params::for_self_play();
        let rng = StdRng::seed_from_u64(plan.seed);
        let needs_result = !matches!(evaluator, BuiltIn::Nnue(_));
        Self { plan: *plan, searcher, tablebases, needs_result, rng, branches: Branches::default() }
    }

    /// The games from number `first` on. The seed and that number decide them, whatever thread
    /// plays them.
    pub fn play_set(&mut self, first: u32) -> Vec<(GameRecord, Effort)> {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.plan.seed.to_le_bytes());
        key[8..12].copy_from_slice(&first.to_le_bytes());
        (self.rng, self.branches) = (StdRng::from_seed(key), Branches::default());
        self.searcher.clear();
        let last = first + GAMES_IN_A_SET - 1;
        let games: Vec<_> = (first..=last).map(|index| self.play(index, index == last)).collect();
        if !self.plan.is_yardstick {
            return games;
        }
        games.iter().filter_map(|(game, _)| self.score_one_position(game)).collect()
    }

    /// A random position of `game`, as an unfinished game of one move. The positions of one game
    /// are alike, so a second would add little to a yardstick.
    fn score_one_position(&mut self, game: &GameRecord) -> Option<(GameRecord, Effort)> {
        let start = game.samples().choose(&mut self.rng)?.position;
        let mut request = Request::new(Game::new(start), Limits::nodes(self.plan.nodes));
        let mut effort = Effort::default();
        let plies =
            vec![self.choose(&mut request, Known::of(&start, self.tablebases), &mut effort)?.0];
        Some((GameRecord { start, plies, result: GameResult::Unknown, ..*game }, effort))
    }

    /// The move with its label, and the search's own score.
    fn choose(
        &mut self,
        request: &mut Request,
        known: Option<Known>,
        spent: &mut Effort,
    ) -> Option<(Ply, i32)> {
        request.root_moves =
            known.map(|_| Known::best_moves(request.game.position(), self.tablebases));
        let report = self.searcher.search(request, &Control::new(), |_| {});
        *spent += Effort { moves: 1, nodes: report.stats.nodes };
        let (mv, score) = (report.best_move()?, report.score().centipawns());
        Some((Ply { mv, score: known.map_or(score, |known| known.label(score)) as i16 }, score))
    }

    fn play(&mut self, index: u32, wants_branch: bool) -> (GameRecord, Effort) {
        loop {
            let branch = wants_branch.then(|| self.branches.take(&mut self.rng)).flatten();
            let start = branch
                .map(Start::branch)
                .or_else(|| random_start(&mut self.searcher, &mut self.rng));
            let mut budget = Budget::new(if self.plan.is_yardstick {
                NODES_ON_THE_WAY
            } else {
                self.plan.nodes
            });
            if let Some(start) = start
                && let Some((plies, result)) = self.play_from(&start, &mut budget)
            {
                let (seed, start) = (self.plan.seed, start.position);
                return (GameRecord { seed, index, start, plies, result }, budget.spent);
            }
        }
    }

    /// The moves and the result, or `None` if the start is lopsided or already over.
    fn play_from(&mut self, start: &Start, budget: &mut Budget) -> Option<(Vec<Ply>, GameResult)> {
        let mut adjudicator =
            Adjudicator::random(&start.position, self.needs_result, &mut self.rng);
        let mut request = Request::new(Game::new(start.position), budget.limits());
        let mut plies = Vec::new();
        loop {
            let position: Position = *request.game.position();
            let known = Known::of(&position, self.tablebases);
            if let Some(result) = adjudicator.result(&request.game, &plies, known) {
                return (!plies.is_empty()).then_some((plies, result));
            }
            request.limits = budget.limits();
            let (ply, score) = self.choose(&mut request, known, &mut budget.spent)?;
            if plies.is_empty() && score.abs() > start.largest_edge {
                return None;
            }
            self.branches.offer(&position, ply.mv, &self.searcher, &mut self.rng);
            plies.push(ply);
            request.game.play(ply.mv);
        }
    }
}

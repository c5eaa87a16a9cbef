//! Ending a game once the rest of it would teach nothing, and what the tablebases say of it.

use itertools::Itertools;
use rand::prelude::*;
use trebuchet_movegen::notation::pgn::GameResult;
use trebuchet_movegen::{Color, Game, Move, Position};
use trebuchet_search::Tablebases;

use crate::data::Ply;

/// Games are decided in the middlegame, but most of their plies come later. So this share of those
/// that start before its end are left there, unfinished.
const UNFINISHED_SHARE: f64 = 0.85;
const FEWEST_MIDDLEGAME_PIECES: u32 = 20;
/// Such a game is also left once a side has this lead.
const DECISIVE_LEAD: i32 = 450;
/// Of the other games, some are played to the end, or the evaluator would never learn to
/// convert.
const PLAYED_OUT_SHARE: f64 = 0.12;
const WINNING_SCORE: i32 = 750;
const WINNING_PLIES: usize = 4;
const DRAWN_SCORE: i32 = 12;
const DRAWN_PLIES: usize = 10;
const FIRST_DRAWN_PLY: usize = 40;
/// After this many plies without a capture or a pawn move, the rest would teach nothing new.
const STAGNANT_PLIES: u8 = 40;
const LONGEST_GAME: usize = 600;
/// The least label of a position that the tablebases call won.
const TABLEBASE_WIN: i32 = 900;
/// This many plies are played inside the tablebases, for the sake of their exact labels.
pub(super) const TABLEBASE_PLIES: usize = 8;

/// The tablebases' result for the side to move: 1, 0 or -1.
#[derive(Clone, Copy)]
pub(super) struct Known(i32);

impl Known {
    pub fn of(position: &Position, tablebases: &Tablebases) -> Option<Self> {
        tablebases.wdl(position).map(Self)
    }

    /// The moves that keep the result, so that later labels agree with this one.
    pub fn best_moves(position: &Position, tablebases: &Tablebases) -> Vec<Move> {
        let result = |&mv: &Move| tablebases.wdl(&position.play(mv)).map(|theirs| -theirs);
        position.legal_moves().into_iter().max_set_by_key(result)
    }

    /// The search's score, as far as the result allows it. Among wins it still shows progress.
    pub fn label(self, score: i32) -> i32 {
        self.0 * (self.0 * score).max(TABLEBASE_WIN)
    }

    fn result(self, mover: Color) -> GameResult {
        match self.0 {
            0 => GameResult::Draw,
            1.. => GameResult::Win(mover),
            _ => GameResult::Win(!mover),
        }
    }
}

/// Decides when one game is over.
#[derive(Clone, Copy)]
pub(super) struct Adjudicator {
    leaves_unfinished: bool,
    plays_out: bool,
    tablebase_plies: usize,
}

impl Adjudicator {
    pub fn random(start: &Position, needs_result: bool, rng: &mut impl Rng) -> Self {
        let leaves_unfinished =
            !needs_result && is_middlegame(start) && rng.random_bool(UNFINISHED_SHARE);
        let plays_out = !leaves_unfinished && rng.random_bool(PLAYED_OUT_SHARE);
        Self { leaves_unfinished, plays_out, tablebase_plies: 0 }
    }

    /// `Some` if the game ends before the next move.
    pub fn result(
        &mut self,
        game: &Game,
        plies: &[Ply],
        known: Option<Known>,
    ) -> Option<GameResult> {
        let result = self.clear_result(game, plies, known);
        if !self.leaves_unfinished {
            return result;
        }
        // Not even an early end is recorded, or quick games would count too much among the results.
        let is_decided = has_lead(plies, DECISIVE_LEAD);
        (result.is_some() || is_decided || !is_middlegame(game.position()))
            .then_some(GameResult::Unknown)
    }

    fn clear_result(
        &mut self,
        game: &Game,
        plies: &[Ply],
        known: Option<Known>,
    ) -> Option<GameResult> {
        let (position, outcome) = (game.position(), game.outcome());
        let mover = position.side_to_move();
        // Rules, and not the network, evaluate a won game against a bare king.
        let is_bare = |side| position.by_color(side).len() == 1;
        if let Some(known) = known {
            self.tablebase_plies += 1;
            let is_trivial = position.occupied().len() <= 3
                || matches!(known.result(mover), GameResult::Win(winner) if is_bare(!winner));
            let is_over = outcome.is_some() || is_trivial || self.tablebase_plies > TABLEBASE_PLIES;
            return is_over.then(|| known.result(mover));
        }
        if let Some(outcome) = outcome {
            return Some(outcome.winner().map_or(GameResult::Draw, GameResult::Win));
        }
        if (!self.plays_out || is_bare(mover)) && has_lead(plies, WINNING_SCORE) {
            return Some(GameResult::Win(!mover));
        }
        let is_dead = is_drawn(plies) || position.halfmove_clock() >= STAGNANT_PLIES;
        (is_dead && !self.plays_out || plies.len() >= LONGEST_GAME).then_some(GameResult::Draw)
    }
}

pub(super) fn is_middlegame(position: &Position) -> bool {
    position.occupied().len() >= FEWEST_MIDDLEGAME_PIECES
}

/// Whether both sides have agreed for some time that the last mover leads by so much.
fn has_lead(plies: &[Ply], lead: i32) -> bool {
    let mut scores = plies.iter().rev().zip([1, -1].into_iter().cycle()).take(WINNING_PLIES);
    plies.len() >= WINNING_PLIES && scores.all(|(ply, sign)| sign * i32::from(ply.score) >= lead)
}

fn is_drawn(plies: &[Ply]) -> bool {
    let mut scores = plies.iter().rev().take(DRAWN_PLIES).map(|ply| i32::from(ply.score));
    plies.len() >= FIRST_DRAWN_PLY && scores.all(|score| score.abs() <= DRAWN_SCORE)
}

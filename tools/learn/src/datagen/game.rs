//! Playing one game against oneself.

use rand::prelude::*;
use trebuchet_movegen::{Color, Game};
use trebuchet_search::{Control, Request, Searcher};

use super::budget::{Budget, Effort};
use super::starts::{Start, random_start};
use crate::data::{GameRecord, Ply};

/// Some games are played to the end, or the evaluator would never learn to convert.
const PLAYED_OUT_SHARE: f64 = 0.15;
const WINNING_SCORE: i32 = 900;
const WINNING_PLIES: usize = 6;
const DRAWN_SCORE: i32 = 12;
const DRAWN_PLIES: usize = 12;
const FIRST_DRAWN_PLY: usize = 50;
/// After so many plies without a capture or a pawn move, the rest would teach nothing new.
const STAGNANT_PLIES: u8 = 50;
const LONGEST_GAME: usize = 600;

/// The game that a seed and an index stand for, whatever thread plays it.
pub(super) fn play(
    searcher: &mut Searcher,
    seed: u64,
    index: u32,
    nodes: u64,
) -> (GameRecord, Effort) {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8..12].copy_from_slice(&index.to_le_bytes());
    let mut rng = StdRng::from_seed(key);

    let may_adjudicate = !rng.random_bool(PLAYED_OUT_SHARE);
    searcher.clear();
    loop {
        let mut budget = Budget::new(nodes);
        if let Some(start) = random_start(searcher, &mut rng)
            && let Some((plies, winner)) = play_from(searcher, &start, &mut budget, may_adjudicate)
        {
            return (
                GameRecord { seed, index, start: start.position, plies, winner },
                budget.spent,
            );
        }
    }
}

/// The moves and the winner, or `None` if the start is lopsided.
fn play_from(
    searcher: &mut Searcher,
    start: &Start,
    budget: &mut Budget,
    may_adjudicate: bool,
) -> Option<(Vec<Ply>, Option<Color>)> {
    let mut request = Request::new(Game::new(start.position), budget.limits());
    let mut plies = Vec::new();
    loop {
        let report = searcher.search(&request, &Control::new(), |_| {});
        budget.spent += Effort { moves: 1, nodes: report.stats.nodes };
        request.limits = budget.limits();
        let (mv, score) = (report.best_move()?, report.score().centipawns());
        if plies.is_empty() && score.abs() > start.largest_edge {
            return None;
        }
        plies.push(Ply { mv, score: score as i16 });
        let mover = request.game.position().side_to_move();
        request.game.play(mv);

        if let Some(outcome) = request.game.outcome() {
            return Some((plies, outcome.winner()));
        }
        let is_stagnant = request.game.position().halfmove_clock() >= STAGNANT_PLIES;
        if may_adjudicate && is_won(&plies) {
            return Some((plies, Some(mover)));
        }
        if may_adjudicate && (is_drawn(&plies) || is_stagnant) || plies.len() >= LONGEST_GAME {
            return Some((plies, None));
        }
    }
}

/// Whether both sides have agreed for some time that the last mover wins.
fn is_won(plies: &[Ply]) -> bool {
    let mut scores = plies.iter().rev().zip([1, -1].into_iter().cycle()).take(WINNING_PLIES);
    plies.len() >= WINNING_PLIES
        && scores.all(|(ply, sign)| sign * i32::from(ply.score) >= WINNING_SCORE)
}

fn is_drawn(plies: &[Ply]) -> bool {
    let mut scores = plies.iter().rev().take(DRAWN_PLIES).map(|ply| i32::from(ply.score));
    plies.len() >= FIRST_DRAWN_PLY && scores.all(|score| score.abs() <= DRAWN_SCORE)
}

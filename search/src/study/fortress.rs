//! Telling an advantage that leads nowhere, by playing it out.
//!
//! The fifty-move rule lies far beyond the horizon, so alpha-beta scores a fortress by its
//! material for ever. A score that has stopped moving is therefore put to the test of a game.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Color, Role};

use crate::alphabeta::Search;
use crate::monitor::Stopped;
use crate::{Depth, Report, Score};

/// The iterations over which a score must have gained nothing.
const FLAT_ITERATIONS: usize = 8;
/// A smaller lead is no advantage to speak of.
const LEAD: i32 = 50;
const LONGEST_GAME: usize = 200;
/// With fewer nodes a move, the game would be drawn by bad play.
const LEAST_NODES_A_MOVE: u64 = 5_000;
/// A locked board gets this deep on few nodes, and then one iteration may take all that are left.
const EARLY_GAME_DEPTH: Depth = 40;

#[derive(Default)]
pub(super) struct Siege {
    scores: Vec<Score>,
    nodes_of_last_game: u64,
    /// The lead that came to nothing in the last game.
    barren_lead: Option<i32>,
}

impl Siege {
    /// Whether, after this iteration, the position looks like a fortress.
    pub fn holds<E: Evaluator>(
        &mut self,
        search: &mut Search<E>,
        report: &Report,
    ) -> Result<bool, Stopped> {
        self.scores.push(report.score());
        let lead = report.score().centipawns().abs();
        // Without pawns there are no walls, only endings that are slow to win.
        let has_walls = Color::ALL.iter().all(|&side| search.root().pieces(side, Role::Pawn).any());
        let least = if report.depth >= EARLY_GAME_DEPTH { LEAST_NODES_A_MOVE } else { 0 };
        let nodes_a_move = (search.nodes() / LONGEST_GAME as u64).max(least);
        let is_due = nodes_a_move >= LEAST_NODES_A_MOVE.max(4 * self.nodes_of_last_game);
        if has_walls && is_due && self.is_flat() {
            self.barren_lead = play_out(search, report, nodes_a_move)?.then_some(lead);
            self.nodes_of_last_game = nodes_a_move;
            search.return_to_root();
        }
        Ok(self.barren_lead.is_some_and(|barren| !has_grown(barren, lead)))
    }

    fn is_flat(&self) -> bool {
        let Some(&[earlier, .., now]) = self.scores.last_chunk::<FLAT_ITERATIONS>() else {
            return false;
        };
        let (lead, sign) = (now.centipawns().abs(), now.centipawns().signum());
        !now.is_decisive() && lead > LEAD && sign * (now - earlier) <= lead / 8
    }
}

fn has_grown(lead: i32, later_lead: i32) -> bool {
    later_lead > lead * 3 / 2 + LEAD
}

/// Whether the lead melts away in a game from the root, before it has grown.
fn play_out<E: Evaluator>(
    search: &mut Search<E>,
    report: &Report,
    nodes_a_move: u64,
) -> Result<bool, Stopped> {
    let (root, score) = (*search.root(), report.score().centipawns());
    // The request may rule out a better first move.
    let Some(first_move) = report.best_move() else { return Ok(false) };
    let mut position = root;
    search.play(&mut position, first_move, None)?;
    let (first_lead, mut sign) = (score.abs(), -score.signum());
    while search.ply() < LONGEST_GAME {
        let (score, choice) = search.think(&position, nodes_a_move)?;
        let lead = sign * score.centipawns();
        // Shuffling can raise an evaluation, but only a capture or a pawn's move is progress.
        let has_progressed = position.halfmove_clock() == 0 && has_grown(first_lead, lead);
        match choice {
            Some(mv) if lead >= LEAD && !has_progressed && !score.is_decisive() => {
                search.play(&mut position, mv, None)?;
                sign = -sign;
            }
            _ => return Ok(lead.abs() < LEAD),
        }
    }
    Ok(false)
}

/// Brings the scores that rest on the fortress down to a token lead.
pub(super) fn discounted(mut report: Report) -> Report {
    let best = report.score();
    for line in &mut report.lines {
        if line.score > Score::DRAW || best < Score::DRAW && best - line.score < LEAD {
            line.score = Score::from_centipawns(line.score.centipawns().clamp(-LEAD / 5, LEAD / 5));
        }
    }
    report
}

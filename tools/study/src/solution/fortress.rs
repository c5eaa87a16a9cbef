//! Whether it is a fortress that denies a win. This judges the finished run of any search, while
//! the study search has a quicker test of its own for its score.

use trebuchet_movegen::{Color, Outcome, Role};
use trebuchet_search::{Depth, Score};

use super::inquiry::Inquiry;
use super::verdict::{Prospect, material_lead};

/// With no more men than this a win can take dozens of quiet moves, which look just like a
/// fortress. The endgame tables are the judge there.
const FEW_MEN: u32 = 5;
/// A score says nothing of a fortress before this depth.
const LEAST_DEPTH: Depth = 14;
/// The gain that counts as progress, in centipawns, unless a tenth of the plus is more.
const PROGRESS: i32 = 40;
/// The extra material, in centipawns, that a level score needs a reason for.
const MATERIAL_LEAD: i32 = 200;
/// Long enough for the fifty-move rule to force a breakthrough, and to see what comes of it.
const PLIES_PLAYED_OUT: usize = 140;
/// So many plies without a capture are a standstill, which must come within twice as many.
const STANDSTILL: usize = 30;
/// The nodes that a move needs to find a breakthrough, unless the key had few itself.
const NODES_PER_MOVE: u64 = 20_000;

impl Inquiry<'_, '_> {
    /// The side whose plus stays flat with depth, and does not grow when it is played out either.
    pub fn side_held_by_a_fortress(&mut self) -> Option<Color> {
        let (result, end) = (&self.run.result, self.main_line.end());
        let (mover, score) = (self.subject.position().side_to_move(), result.score());
        let side = match Prospect::of(score) {
            // Without walls of pawns, a level score means that the pieces balance.
            Prospect::Draw
                if Color::ALL.iter().any(|&side| end.pieces(side, Role::Pawn).is_empty()) =>
            {
                return None;
            }
            Prospect::Draw => {
                Color::ALL.into_iter().find(|&side| material_lead(&end, side) >= MATERIAL_LEAD)?
            }
            prospect if prospect > Prospect::Draw => mover,
            _ => !mover,
        };
        let plus = |score: Score| if side == mover { score } else { -score };
        let mut recent =
            self.run.history.iter().filter(|report| 3 * report.depth >= 2 * result.depth);
        let is_flat = recent.all(|report| plus(score) - plus(report.score()) <= progress(score));
        let may_be_judged = result.depth >= LEAST_DEPTH && !score.is_decisive();
        let has_spare_material = material_lead(&end, side) > 0 && end.occupied().len() > FEW_MEN;
        (may_be_judged && is_flat && has_spare_material && self.stalls(side)?).then_some(side)
    }

    /// Plays both sides, and tells whether play comes to a standstill and nothing that `side` tries
    /// lifts its score. A draw by perpetual check, stalemate or exchanges is no fortress.
    fn stalls(&mut self, side: Color) -> Option<bool> {
        let mut request = self.short_request(self.subject.game.clone(), PLIES_PLAYED_OUT);
        let least_nodes = NODES_PER_MOVE.min(self.run.result.stats.nodes / 20);
        request.limits.nodes = request.limits.nodes.max(Some(least_nodes));
        let (mut has_stalled, mut last_capture, mut last_check) = (false, 0, 0);
        let mut ceiling = None;
        for ply in 0..PLIES_PLAYED_OUT {
            let (position, outcome) = (*request.game.position(), request.game.outcome());
            let is_ours = position.side_to_move() == side;
            last_check = if is_ours && position.in_check() { ply } else { last_check };
            let is_repeated = outcome == Some(Outcome::Repetition) && ply > last_check + 2;
            has_stalled |= (is_repeated || ply >= last_capture + STANDSTILL)
                && material_lead(&position, side) > 0
                && position.occupied().len() > FEW_MEN;
            if outcome.is_some() || !has_stalled && ply >= 2 * STANDSTILL {
                return Some(has_stalled && outcome.and_then(Outcome::winner).is_none());
            }
            let result = self.laboratory.run("Playing it out", &request)?.result;
            let score = if is_ours { result.score() } else { -result.score() };
            let has_reached_an_ending = position.occupied().len() <= FEW_MEN;
            // The long search may have discounted its score, so the first short one is the measure.
            let ceiling = *ceiling.get_or_insert(score + 2 * progress(score));
            if score > ceiling || score.is_win() || has_reached_an_ending {
                return Some(has_stalled && Prospect::of(score) <= Prospect::Draw);
            }
            let mv = result.best_move()?;
            last_capture = if mv.is_noisy() { ply } else { last_capture };
            request.game.play(mv);
        }
        Some(has_stalled)
    }
}

fn progress(from: Score) -> i32 {
    PROGRESS.max(from.centipawns().abs() / 10)
}

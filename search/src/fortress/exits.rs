//! Judging the moves that leave a closed set, which are mostly exchanges.

use trebuchet_movegen::{Color, Position, Role};

use crate::Score;
use crate::alphabeta::Probe;
use crate::job::Job;
use crate::monitor::Stopped;
use crate::solver::*;

/// How strictly they are judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exits {
    Shallow,
    Deep,
    /// By the rules and the endgame tables alone.
    Proved,
}

impl Exits {
    /// Whether a search finds that the defender, who is to move, does not lose.
    pub fn holds(self, search: &mut dyn Probe<'_>, position: &Position) -> Result<bool, Stopped> {
        if self == Self::Proved {
            return Ok(false);
        }
        // The set has no clock, and one that had run on the way here would fake a draw.
        let (position, start) = (position.with_fresh_clock(), search.nodes());
        search.jump_to(Some(&position));
        let reaches = |search: &mut dyn Probe<'_>, centipawns, depth| {
            let goal = Score::from_centipawns(centipawns);
            Ok(search.bound(&position, goal, depth)? >= goal)
        };
        if self == Self::Shallow || comes_out_ahead(&position) {
            return reaches(search, -DRAWISH, EXIT_DEPTH);
        } else if reaches(search, COMFORTABLE, EXIT_DEPTH)? {
            return Ok(true);
        }
        let mut depth = 2 * EXIT_DEPTH;
        while reaches(search, -DRAWISH, depth)? {
            if depth >= DEEP_EXIT_DEPTH || search.nodes() - start >= DEEP_EXIT_NODES {
                return Ok(true);
            }
            depth += EXIT_DEPTH;
        }
        Ok(false)
    }
}

/// Whether the material or the endgame tables show that `side` cannot lose, just after a capture or
/// a pawn move.
pub(super) fn is_sure_not_to_lose(job: &Job, position: &Position, side: Color) -> bool {
    let for_side = |score: Score| if side == position.side_to_move() { score } else { -score };
    position.cannot_mate(!side)
        || job.tablebases.probe(position, 0).is_some_and(|it| for_side(it) >= Score::DRAW)
}

/// Whether a capture leaves the mover a piece ahead.
fn comes_out_ahead(position: &Position) -> bool {
    let needed = Role::Knight.value() - position.material_lead(position.side_to_move());
    position
        .legal_moves()
        .into_iter()
        .any(|mv| mv.is_noisy() && position.exchange_gains(mv, needed))
}

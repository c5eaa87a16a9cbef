//! Judging the moves that leave a closed set, which are mostly exchanges.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Position, Role};

use crate::alphabeta::Search;
use crate::monitor::Stopped;
use crate::{Depth, Score};

/// A plus of no more than this many centipawns does not win.
pub(super) const DRAWISH: i32 = 50;
/// A defender that is so far ahead needs no second look.
const COMFORTABLE: i32 = 300;
/// A glance is so deep, and scrutiny goes deeper by as much at a time.
const STEP: Depth = 4;
/// Scrutiny goes no deeper after this many nodes. Exits lead to the same endings, so with the table
/// each goes deeper than the last.
const SCRUTINY_NODES: u64 = 150;
const SCRUTINY_DEPTH: Depth = 32;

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
    pub fn holds<E: Evaluator>(
        self,
        search: &mut Search<E>,
        position: &Position,
    ) -> Result<bool, Stopped> {
        if self == Self::Proved {
            return Ok(false);
        }
        // The set has no clock, and one that had run on the way here would fake a draw.
        let (position, start) = (position.with_fresh_clock(), search.nodes());
        search.jump_to(&position);
        let reaches = |search: &mut Search<E>, centipawns, depth| {
            let goal = Score::from_centipawns(centipawns);
            Ok(search.probe(&position, goal, depth)? >= goal)
        };
        if self == Self::Shallow || comes_out_ahead(&position) {
            return reaches(search, -DRAWISH, STEP);
        } else if reaches(search, COMFORTABLE, STEP)? {
            return Ok(true);
        }
        let mut depth = 2 * STEP;
        while reaches(search, -DRAWISH, depth)? {
            if depth >= SCRUTINY_DEPTH || search.nodes() - start >= SCRUTINY_NODES {
                return Ok(true);
            }
            depth += STEP;
        }
        Ok(false)
    }
}

/// Whether a capture leaves the mover a piece ahead.
fn comes_out_ahead(position: &Position) -> bool {
    let needed = Role::Knight.value() - position.material_lead(position.side_to_move());
    position
        .legal_moves()
        .into_iter()
        .any(|mv| mv.is_noisy() && position.exchange_gains(mv, needed))
}

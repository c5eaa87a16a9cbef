//! Testing an evaluated win by playing it out.

use trebuchet_search::Request;

use crate::Session;
use crate::score::ResultClass;

/// The most plies in an attempt to convert, and the most without a capture or pawn move.
const LONGEST_GAME: usize = 80;
const LONGEST_LULL: usize = 30;
/// The defender gets this many times the attacker's nodes.
const DEFENDERS_ODDS: u64 = 4;

/// Plays on against a stronger defender, who moves first in `request`. The score must stay a win,
/// until it is proved or is twice `plus` after a change of material.
pub(crate) fn converts(session: &mut Session<'_>, mut request: Request, plus: i32) -> Option<bool> {
    let (mut game, nodes) = (request.game.clone(), request.limits.nodes?);
    let (mut lull, mut has_changed) = (0, false);
    for ply in 0..LONGEST_GAME {
        let is_defence = ply % 2 == 0;
        let share = if is_defence { DEFENDERS_ODDS } else { 1 };
        (request.game, request.limits.nodes) = (game.clone(), Some(nodes * share));
        let result = session.run("Second solutions", &request)?.result;
        let score = if is_defence { -result.score() } else { result.score() };
        if score.is_win() || is_defence && has_changed && score.centipawns() >= 2 * plus {
            return Some(true);
        }
        let mv = result.best_move()?;
        game.play(mv);
        has_changed |= mv.is_noisy();
        lull = if game.position().halfmove_clock() == 0 { 0 } else { lull + 1 };
        if ResultClass::of(score) < ResultClass::Win
            || lull > LONGEST_LULL
            || game.outcome().is_some()
        {
            break;
        }
    }
    Some(false)
}

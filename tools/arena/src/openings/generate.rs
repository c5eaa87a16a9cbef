//! Generated openings: a few random sound moves that leave the game level.
//!
//! Shannon's formula judges them. It is never retuned, so a seed keeps its openings.

use rand::{Rng, RngExt};
use trebuchet_eval::{Evaluator, Shannon};
use trebuchet_movegen::{Move, Position, Role, random_opening};

use super::Opening;

const PLIES: usize = 8;
/// The most that a move may leave its player behind, in centipawns.
const SOUND: i32 = 40;
/// The most that either side may lead by at the end.
const LEVEL: i32 = 30;
const LOST: i32 = -100_000;

pub(super) fn generate(random: &mut impl Rng, chess960: bool) -> Opening {
    let number = if chess960 { random.random_range(0..960) } else { 518 };
    let start = Position::chess960(number, number);
    loop {
        if let Some(moves) = level_line(start, random) {
            return Opening { start, moves };
        }
    }
}

fn level_line(start: Position, random: &mut impl Rng) -> Option<Vec<Move>> {
    let (line, position) = random_opening(start, PLIES, random, is_sound)?;
    // The side that moves last in a search looks better, so both get that turn.
    let [odd, even] = [1, 2].map(|depth| search(&position, depth, LOST, -LOST));
    (!position.in_check() && odd.midpoint(even).abs() <= LEVEL).then_some(line)
}

/// The formula is blind to the safety of the king and to the loss of time, so the moves that risk
/// them are ruled out by kind.
fn is_sound(position: &Position, mv: Move) -> bool {
    let side = position.side_to_move();
    let is_at_home = mv.from().rank() == 7 * side.index() as u8;
    let is_natural = match position.mover(mv).role() {
        Role::King => mv.is_castle(),
        Role::Queen | Role::Rook => mv.is_capture(),
        Role::Knight => mv.is_capture() || (is_at_home && (1..=6).contains(&mv.to().file())),
        Role::Bishop => mv.is_capture() || is_at_home,
        Role::Pawn => {
            let is_double_step = mv.from().rank().abs_diff(mv.to().rank()) == 2;
            !is_double_step || (2..=4).contains(&mv.to().file())
        }
    };
    is_natural && search(&position.play(mv), 0, SOUND, SOUND + 1) <= SOUND
}

/// Alpha-beta to `depth`, and from there through the captures that do not lose material.
fn search(position: &Position, depth: u32, mut alpha: i32, beta: i32) -> i32 {
    if depth == 0 {
        alpha = alpha.max(Shannon.evaluate(position));
    }
    for mv in position.legal_moves() {
        if alpha >= beta {
            break;
        }
        if depth > 0 || (mv.is_capture() && position.exchange_gains(mv, 0)) {
            alpha = alpha.max(-search(&position.play(mv), depth.saturating_sub(1), -beta, -alpha));
        }
    }
    alpha
}

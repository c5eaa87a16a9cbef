//! Whether a line shows how its plus is turned into a win.
//!
//! The fifty-move rule lies beyond the horizon, so a search scores a fortress or an endless series
//! of checks by its material. What gives it away is a line in which nothing is taken and no pawn
//! moves, with a score that depth does not raise.

use trebuchet_movegen::{Bitboard, Color, Position, Role};
use trebuchet_search::{Depth, Line, Score};

use crate::score::ResultClass;
use crate::session::Run;
use crate::variation::steps;

/// This many plies without a capture or a pawn move are a standstill.
const STANDSTILL: usize = 16;
/// Half as many are one if the defender checks with every move.
const ENDLESS_CHECKS: usize = STANDSTILL / 2;
/// A capture or a pawn move this near the end of a line may only push the truth over the horizon.
const HORIZON: usize = 8;
/// Iterations, and the centipawns that a rising score gains in them, or a twentieth if more.
const RISE: (Depth, i32) = (6, 25);
/// The fewest blocked pawns of a locked position, and the most pieces beside kings and pawns.
const LOCK: (u32, u32) = (4, 4);

/// Whether a line of the result of `run` scores as a win for one side, but makes no progress.
pub(crate) fn makes_no_progress(start: &Position, line: &Line, run: &Run) -> bool {
    let earlier = run.history.iter().rfind(|report| report.depth + RISE.0 <= run.result.depth);
    let earlier = earlier.and_then(|report| {
        let same_move = report.lines.iter().find(|old| old.moves.first() == line.moves.first());
        same_move.or(report.lines.last())
    });
    let (now, sign) = (line.score.centipawns(), line.score.centipawns().signum());
    let least_gain = RISE.1.max(now.abs() / 20);
    let is_rising =
        earlier.is_some_and(|earlier| sign * (line.score - earlier.score) >= least_gain);
    stands_still(start, line, is_rising)
}

/// The same for one line. A score that `is_rising` excuses quiet play, but not endless checks.
pub(crate) fn stands_still(start: &Position, line: &Line, is_rising: bool) -> bool {
    if line.score.is_decisive() || !ResultClass::of(line.score).is_decided() {
        return false;
    }
    let leader =
        if line.score > Score::DRAW { start.side_to_move() } else { !start.side_to_move() };
    let positions: Vec<Position> = steps(*start, &line.moves).map(|(at, mv)| at.play(mv)).collect();
    let is_standstill = |(index, position): (usize, &Position)| {
        let plies = usize::from(position.halfmove_clock()).min(index + 1);
        let quiet = &positions[index + 1 - plies..=index];
        let mut defences = quiet.iter().filter(|after| after.side_to_move() == leader);
        let is_checked = plies >= ENDLESS_CHECKS && defences.all(Position::in_check);
        let is_whole_line = plies == positions.len() && plies > 1;
        let is_idle = (plies >= STANDSTILL || is_whole_line) && !is_rising;
        is_checked || is_idle && !is_book_win(position, leader)
    };
    positions.iter().enumerate().rev().take(HORIZON).any(is_standstill)
}

/// Whether most pawns stand behind other pawns, with few pieces beside them. Such a position is won
/// by long manoeuvres if at all, and until a search sees their end it is content to repeat moves.
pub(crate) fn is_locked(position: &Position) -> bool {
    let pawns = position.by_role(Role::Pawn);
    let blocked = |side| (position.pieces(side, Role::Pawn).forward(side) & pawns).len();
    let blocked = blocked(Color::White) + blocked(Color::Black);
    let pieces = position.officers(Color::White) | position.officers(Color::Black);
    blocked >= LOCK.0 && 2 * blocked > pawns.len() && pieces.len() <= LOCK.1
}

/// Without pawns the defender has no wall, and a lead of more than a minor piece wins by
/// manoeuvres that are long and quiet.
fn is_book_win(position: &Position, leader: Color) -> bool {
    let count = |pieces: Bitboard| pieces.len().cast_signed();
    let queens = |side| count(position.pieces(side, Role::Queen));
    let rook_pawns = position.pieces(leader, Role::Pawn) & (Bitboard::file(0) | Bitboard::file(7));
    // A queen beats two minor pieces, and a rook's pawn often wins nothing.
    let pawns_more = queens(leader) - queens(!leader) - count(rook_pawns);
    position.pieces(!leader, Role::Pawn).is_empty()
        && position.material_lead(leader) + pawns_more * Role::Pawn.value() > Role::Bishop.value()
}

#[cfg(test)]
mod tests {
    use trebuchet_movegen::Game;
    use trebuchet_search::{Control, Limits, Request, Searcher};

    use super::*;

    fn is_standstill(fen: &str, centipawns: i32, moves: &str) -> bool {
        let mut game = Game::new(fen.parse().unwrap());
        let (start, request) = (*game.position(), Request::new(game.clone(), Limits::depth(1)));
        let mut line = Searcher::new().search(&request, &Control::new(), |_| {}).lines.remove(0);
        let play = |san| {
            let mv = game.position().parse_san(san).unwrap();
            game.play(mv);
            mv
        };
        line.moves = moves.split(' ').map(play).collect();
        line.score = Score::from_centipawns(centipawns);
        stands_still(&start, &line, false)
    }

    #[test]
    fn a_capture_at_the_horizon_is_no_progress_but_one_with_play_after_it_is() {
        let fen = "6k1/6p1/5r2/8/3Q4/8/8/6K1 w";
        let shuffle = "Qd5+ Kh7 Kg2 Rh6 Kg3 Rf6 Kg4 Rh6 Kg5 Rf6 Qe4+ Kg8 Qe8+ Kh7 Qe7 Rh6";
        assert!(is_standstill(fen, 300, shuffle));
        assert!(is_standstill(fen, 300, &format!("{shuffle} Qxg7+ Kxg7")));
        assert!(!is_standstill(fen, 100, shuffle));
        let play = "Qf7+ Kh8 Kf4 Rh7 Qf6+ Kg8 Ke5 Rf7";
        assert!(!is_standstill(fen, 300, &format!("{shuffle} Qe6 g6 {play}")));
    }

    #[test]
    fn a_book_win_may_be_quiet_unless_the_checks_never_end() {
        let fen = "k7/8/1Q6/8/8/8/r7/6K1 b";
        assert!(!is_standstill(fen, -900, "Rb2 Qa6+ Kb8 Kf1 Kc7 Ke1 Rb6 Qa5"));
        assert!(is_standstill(fen, -900, "Rg2+ Kh1 Rh2+ Kg1 Rg2+ Kf1 Rf2+ Ke1"));
    }
}

//! Playing a line on until its result is plain.

use trebuchet_movegen::{Color, Game, Move, Position, Role};
use trebuchet_search::solver::*;
use trebuchet_search::{Line, Score};

use super::{Choice, Judge};
use crate::draw::DrawReason;
use crate::knowledge::Knowledge;
use crate::score::{ResultClass, final_score, seen_from};
use crate::session::Interrupted;
use crate::variation::{after, contains, joins, positions};

/// From the view of the side that begins it.
pub(super) struct Playout {
    pub moves: Vec<Move>,
    /// After each move.
    scores: Vec<Score>,
    pub result: ResultClass,
}

impl Playout {
    /// The estimate with which it came to its result for good.
    pub fn settled_score(&self) -> Option<Score> {
        let scores = self.scores.iter().copied().rev();
        let settled = scores.take_while(|&score| ResultClass::of(score) == self.result);
        settled.last().filter(|score| !score.is_decisive())
    }
}

impl Judge<'_, '_> {
    /// Plays from `game` with searches of this share, until the result is plain or one of the `stops`
    /// is reached. Only the first move is that of `line`.
    pub(super) fn play_out(
        &mut self,
        game: &Game,
        line: &Line,
        share: u32,
        stops: &[Position],
    ) -> Result<Playout, Interrupted> {
        let (mut game, mut moves, mut scores) = (game.clone(), Vec::new(), Vec::new());
        let mut next = line.moves.first().copied();
        let has_grown =
            |score: Score| score.centipawns().abs() >= line.score.centipawns().abs() + PROGRESS;
        while let Some(mv) = next.take().filter(|_| moves.len() < LONGEST_PLAYOUT) {
            game.play(mv);
            moves.push(mv);
            let position = game.position();
            if let Some(score) =
                final_score(&game).or(contains(stops, position).then_some(Score::DRAW))
            {
                scores.push(seen_from(score, moves.len()));
                break;
            }
            let request = self.plain_request(&Choice::any(game.clone()), share);
            let Some(reply) = self.best_of(&request)? else { break };
            scores.push(seen_from(reply.score, moves.len()));
            // A middlegame seldom scores dead level, and playing it to its end would only be a game.
            let level = if is_middlegame(position) { DRAWISH } else { LEVEL };
            let is_plain = match reply.score.centipawns().abs() {
                LOPSIDED.. if position.halfmove_clock() == 0 && has_grown(reply.score) => true,
                plus if (STANDSTILL..PRESSING_CLOCK).contains(&position.halfmove_clock())
                    && is_book_win(position) =>
                {
                    plus > WINNING
                }
                _ => scores
                    .last_chunk::<LEVEL_PLIES>()
                    .is_some_and(|last| last.iter().all(|it| it.centipawns().abs() <= level)),
            };
            if !Knowledge::of_line(&reply).is_proved() && !is_plain {
                next = reply.moves.first().copied();
            }
        }
        let score =
            scores.last().copied().filter(|&it| moves.len() < LONGEST_PLAYOUT || has_grown(it));
        Ok(Playout { moves, scores, result: ResultClass::of(score.unwrap_or(Score::DRAW)) })
    }

    /// Whether the mover, having begun `line`, reaches `aim` only by way of one of the `solution`'s
    /// positions. To find out, those are made to fall just short of it.
    pub fn must_return(
        &mut self,
        game: &Game,
        line: &Line,
        solution: &[Position],
        aim: ResultClass,
    ) -> Result<bool, Interrupted> {
        let Some(&mv) = line.moves.first() else { return Ok(false) };
        let later = after(game, mv);
        if later.position().halfmove_clock() == 0 && solution == [*game.position()] {
            return Ok(false);
        }
        let just_short =
            Score::from_centipawns(2 * if aim == ResultClass::Win { DRAWISH } else { -DRAWISH });
        let playout = self.assuming(solution, just_short, |judge| {
            let reply = judge.best(&Choice::any(later.clone()), GROWTH)?;
            reply.map(|reply| judge.play_out(&later, &reply, MOVE_SHARE, solution)).transpose()
        })?;
        Ok(playout.is_some_and(|it| {
            joins(&later, &it.moves, solution)
                || -it.result < aim && joins(game, &line.moves, solution)
        }))
    }

    /// In a locked position a level score may only mean that no way through was found: a search is
    /// content to repeat moves there until it sees the end of a long manoeuvre.
    pub(super) fn is_unexplained_lock(&self, game: &Game, line: &Line) -> bool {
        let start = *game.position();
        let line = Vec::from_iter([start].into_iter().chain(positions(start, &line.moves)));
        let holds = |at: &Position| {
            at.halfmove_clock() >= Position::FIFTY_MOVES
                || is_locked(at) && self.session.searcher.is_held(at)
        };
        let end = DrawReason::at_the_end_of(&line);
        is_locked(&start)
            && !matches!(end, Some(DrawReason::Stalemate | DrawReason::PerpetualCheck))
            && !line.iter().any(holds)
    }
}

/// Whether most pawns stand behind other pawns, with few pieces beside them.
fn is_locked(position: &Position) -> bool {
    let pawns = position.by_role(Role::Pawn);
    let blocked = |side| (position.pieces(side, Role::Pawn).forward(side) & pawns).len();
    let blocked = blocked(Color::White) + blocked(Color::Black);
    let pieces = position.officers(Color::White) | position.officers(Color::Black);
    blocked >= LOCK.0 && 2 * blocked > pawns.len() && pieces.len() <= LOCK.1
}

/// Without pawns there is no wall, and a lead of more than a minor piece wins by manoeuvres that
/// are too long for a playout's searches. A queen beats two minor pieces.
fn is_book_win(position: &Position) -> bool {
    let queens = |side| position.pieces(side, Role::Queen).len().cast_signed();
    let for_queens = (queens(Color::White) - queens(Color::Black)) * Role::Pawn.value();
    position.by_role(Role::Pawn).is_empty()
        && (position.material_lead(Color::White) + for_queens).abs() > Role::Bishop.value()
}

//! The mark that a move of a game earns. A search that finds no mate has not shown that there is
//! none, so a move is blamed for a mate only after a search for that mate.

use trebuchet_movegen::{Game, Move, Role};
use trebuchet_search::solver::is_middlegame;
use trebuchet_search::{Line, Score};

use super::accuracy::win_percent;
use super::scoring::{Look, deep};
use crate::finding::Finding;
use crate::judge::{Choice, Judge};
use crate::session::Interrupted;
use crate::variation::after;

/// The least loss of Win % that makes each error on Lichess.
pub(super) const INACCURACY: f64 = 5.0;
const MISTAKE: f64 = 10.0;
const BLUNDER: f64 = 15.0;
const ERRORS: [(f64, Finding); 3] =
    [(BLUNDER, Finding::Blunder), (MISTAKE, Finding::Mistake), (INACCURACY, Finding::Inaccuracy)];
/// A gambit is played by this move, and is sound if it keeps this Win % and is no mistake.
const LAST_GAMBIT_MOVE: u32 = 10;
const SOUND_GAMBIT: f64 = 42.0;
/// With this Win % the second-best move wins too, so the best is no only move.
const STILL_WINNING: f64 = 75.0;
/// Below this many centipawns a mate is taken to be coming, unless it is proved to be avoidable.
const HOPELESS: i32 = -1000;
/// The plies that bishop and knight may need against a bare king.
const LONGEST_BASIC_MATE: u32 = 66;

/// A move that was played, and the best line in its place. Scores are for the side that moves.
pub(super) struct Comparison {
    pub game: Game,
    pub played: Move,
    pub score: Score,
    pub best: Line,
}

impl Comparison {
    /// The move's errors, or that it is an only move. Further searches may correct the score and
    /// the best line.
    pub fn marks(
        &mut self,
        judge: &mut Judge<'_, '_>,
        before: &Look,
        next: &Look,
    ) -> Result<Vec<Finding>, Interrupted> {
        let errors = self.errors(judge, before.is_deep && next.is_deep)?;
        let sees_it = |glance: &Line| {
            glance.moves.first() == Some(&self.played)
                && win_percent(self.score) - win_percent(glance.score) < BLUNDER
        };
        let is_hard = errors.is_empty() && !before.glance.as_ref().is_some_and(sees_it);
        Ok(if is_hard && self.is_only_move(judge)? { vec![Finding::OnlyMove] } else { errors })
    }

    /// Whether every other move would be a blunder. To take what hangs earns no praise.
    fn is_only_move(&self, judge: &mut Judge<'_, '_>) -> Result<bool, Interrupted> {
        let takes = self.played.is_capture() && self.game.position().exchange_gains(self.played, 0);
        if takes || self.best.moves.first() != Some(&self.played) {
            return Ok(false);
        }
        let most = (win_percent(self.score) - BLUNDER).min(STILL_WINNING);
        let fails = |other: Option<Line>| other.is_some_and(|it| win_percent(it.score) <= most);
        let others = Choice::without(self.game.clone(), &[self.played]);
        Ok(most > 0.0 && fails(judge.best(&others, 8)?) && fails(deep(judge, &others)?))
    }

    /// Whether it offers one pawn in the opening, for chances that people find fair.
    fn is_sound_gambit(&self) -> bool {
        let (before, pawn) = (self.game.position(), Role::Pawn.value());
        let after = before.play(self.played);
        let mut captures = after.legal_moves().into_iter().filter(|mv| mv.is_capture());
        before.fullmove_number() <= LAST_GAMBIT_MOVE
            && is_middlegame(before)
            && after.material_lead(before.side_to_move()) == 0
            && captures.any(|mv| after.exchange_gains(mv, pawn))
            && win_percent(self.score) >= SOUND_GAMBIT
    }

    /// A loss of Win % counts only if the deeper searches have confirmed it.
    fn errors(
        &mut self,
        judge: &mut Judge<'_, '_>,
        is_confirmed: bool,
    ) -> Result<Vec<Finding>, Interrupted> {
        let mut errors = Vec::new();
        let mated_in =
            self.score.mate_in().filter(|&moves| moves < 0 && !self.best.score.is_loss());
        if mated_in.is_some() && self.best.moves.first() == Some(&self.played) {
            let others = Choice::without(self.game.clone(), &[self.played]);
            judge.best(&others, 1)?.into_iter().for_each(|other| self.best = other);
        }
        let Some(&best) = self.best.moves.first().filter(|&&mv| mv != self.played) else {
            return Ok(errors);
        };
        if let Some(moves) = mated_in.filter(|_| !self.best.score.is_win()) {
            let is_avoidable = self.avoids_mate(judge, best, moves.unsigned_abs())?;
            return Ok(Vec::from_iter(is_avoidable.then_some(Finding::Blunder)));
        }
        let mate = self.best.score.mate_in().filter(|&moves| moves > 0 && !self.score.is_win());
        let misses_mate = match mate {
            Some(moves) => self.misses_mate(judge, moves.unsigned_abs())?,
            None => false,
        };
        let loss = win_percent(self.best.score) - win_percent(self.score);
        // A clear plus falls short of a mate only because the search does.
        let counted = match mate {
            Some(_) if !misses_mate => &ERRORS[..1],
            _ if self.is_sound_gambit() => &ERRORS[..2],
            _ => &ERRORS,
        };
        let error = counted.iter().find(|&&(least, _)| is_confirmed && loss >= least);
        errors.extend(error.map(|&(_, error)| error));
        errors.extend(misses_mate.then_some(Finding::MissedMate));
        Ok(errors)
    }

    /// Whether the move is proved not to mate within `moves`, and no slower mate is found.
    fn misses_mate(&mut self, judge: &mut Judge<'_, '_>, moves: u32) -> Result<bool, Interrupted> {
        if moves == 1 || after(&self.game, self.played).outcome().is_some() || self.score.is_loss()
        {
            return Ok(true);
        }
        let found = judge.mate(&Choice::only(self.game.clone(), self.played), moves)?;
        let Some((line, is_ruled_out)) = found else { return Ok(false) };
        if line.score.is_win() {
            self.score = line.score;
        }
        Ok(is_ruled_out)
    }

    /// Whether the `best` move escapes the mate in `moves` that the played one allows.
    fn avoids_mate(
        &self,
        judge: &mut Judge<'_, '_>,
        best: Move,
        moves: u32,
    ) -> Result<bool, Interrupted> {
        let (position, game) = (self.game.position(), after(&self.game, best));
        if game.outcome().is_some() {
            return Ok(true);
        }
        let Some((reply, is_ruled_out)) = judge.mate(&Choice::any(game), moves)? else {
            return Ok(true);
        };
        // A bare king that cannot force a draw, or outlast the fifty moves, only chooses when it is mated.
        let is_bare = position.by_color(position.side_to_move()).len() == 1;
        let is_doomed = is_bare
            && u32::from(position.halfmove_clock()) + LONGEST_BASIC_MATE <= 100
            && win_percent(self.best.score) < 100.0 - STILL_WINNING;
        let has_hope = is_ruled_out || self.best.score.centipawns() > HOPELESS;
        Ok(has_hope && !is_doomed && !reply.score.is_win() && !self.best.score.is_loss())
    }
}

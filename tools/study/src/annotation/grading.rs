//! Whether a move of a game is an error. A search that finds no mate has not shown that there is
//! none, so a move is blamed for a mate only after a search for that mate.

use trebuchet_movegen::{Game, Move};
use trebuchet_search::{Line, Score};

use crate::finding::Finding;
use crate::judge::{Choice, Judge};
use crate::session::Interrupted;
use crate::table::win_probability;
use crate::variation::after;

/// The least loss in expected points that makes each error, the worst first.
pub(crate) const ERRORS: [(f64, Finding); 3] =
    [(0.2, Finding::Blunder), (0.12, Finding::Mistake), (0.06, Finding::Inaccuracy)];
/// Below this many centipawns a mate is taken to be coming, unless it is proved to be avoidable.
const HOPELESS: i32 = -1000;
/// The plies that bishop and knight may need against a bare king.
const LONGEST_BASIC_MATE: u32 = 66;

/// A move that was played, and the best line in its place. Scores are for the side that moves.
pub(crate) struct Comparison {
    pub game: Game,
    pub played: Move,
    pub score: Score,
    pub best: Line,
}

impl Comparison {
    /// The move's errors. Further searches may correct the score and the best line.
    pub fn errors(&mut self, judge: &mut Judge<'_, '_>) -> Result<Vec<Finding>, Interrupted> {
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
        let loss = win_probability(self.best.score) - win_probability(self.score);
        // A clear plus falls short of a mate only because the search does.
        let counted = if mate.is_some() && !misses_mate { &ERRORS[..1] } else { &ERRORS };
        errors.extend(counted.iter().find(|&&(least, _)| loss >= least).map(|&(_, error)| error));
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
            && win_probability(self.best.score) < ERRORS[0].0;
        let has_hope = is_ruled_out || self.best.score.centipawns() > HOPELESS;
        Ok(has_hope && !is_doomed && !reply.score.is_win() && !self.best.score.is_loss())
    }
}

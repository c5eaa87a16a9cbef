//! Whether it is the fifty-move rule that denies a win.

use trebuchet_movegen::{Color, Game};
use trebuchet_search::Line;

use super::checker::SolutionChecker;
use crate::progress::stands_still;
use crate::score::ResultClass;
use crate::session::Run;

/// A count of quiet plies below this is not worth a second search.
const PRESSING_CLOCK: u8 = 30;

/// What comes of a win that was found without the rule.
pub(super) enum FiftyMoves {
    /// The rule takes it from this side.
    Denies(Color),
    /// This search proves it under the rule too.
    Allows(Run),
}

impl SolutionChecker<'_, '_> {
    /// Searches a position that is not won with the count of quiet moves reset. This empties the
    /// hash table.
    pub fn try_without_fifty_moves(&mut self) -> Option<FiftyMoves> {
        let (position, score) = (*self.root.position(), self.candidates.best().line.score);
        let is_pressing = position.halfmove_clock() >= PRESSING_CLOCK;
        let may_matter = is_pressing || self.run.result.stats.tablebase_hits > 0;
        let fresh = (may_matter && !ResultClass::of(score).is_decided())
            .then(|| Game::new(position.with_fresh_clock()))?;

        self.session.searcher.clear();
        let tables = self.session.searcher.tablebases_mut();
        let rule = std::mem::replace(&mut tables.fifty_move_rule, false);
        // With a fresh count anyway, only a proof can know better than the longer search.
        let win =
            self.decisive_line(fresh, is_pressing && ResultClass::of(score) == ResultClass::Draw);
        self.session.searcher.tablebases_mut().fifty_move_rule = rule;
        let win = win?;

        // The same search under the rule tells whether it is the rule that makes the difference.
        self.session.searcher.clear();
        let is_ours = ResultClass::of(win.score) == ResultClass::Win;
        let mut request = self.short_request(self.root.game.clone(), 1);
        request.root_moves = win.moves.first().filter(|_| is_ours).map(|&mv| vec![mv]);
        let run = self.session.run("The fifty-move rule", &request)?;
        if ResultClass::of(run.result.score()) == ResultClass::of(win.score) {
            return run.result.score().is_decisive().then_some(FiftyMoves::Allows(run));
        }
        let mover = position.side_to_move();
        Some(FiftyMoves::Denies(if is_ours { mover } else { !mover }))
    }

    /// The best line of `game`, if one side wins it.
    fn decisive_line(&mut self, game: Game, may_be_evaluated: bool) -> Option<Line> {
        let request = self.short_request(game, 1);
        let run = self.session.run("The fifty-move rule", &request)?;
        let line = run.result.lines.first()?;
        let is_evaluated_win = may_be_evaluated && ResultClass::of(line.score).is_decided();
        // In so short a search a score rises even in a fortress, so only the line counts.
        let is_won = line.score.is_decisive()
            || is_evaluated_win && !stands_still(request.game.position(), line, false);
        is_won.then(|| line.clone())
    }
}

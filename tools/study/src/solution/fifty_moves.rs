//! Whether it is the fifty-move rule that denies a win.

use trebuchet_movegen::{Color, Game, Position};

use super::inquiry::Inquiry;
use super::verdict::Prospect;

/// A count of quiet plies below this is not worth a second search.
const PRESSING_CLOCK: u8 = 30;

impl Inquiry<'_, '_> {
    /// The side that does not win, but does in a search without the count of quiet moves.
    pub fn side_denied_by_fifty_moves(&mut self) -> Option<Color> {
        let position = self.subject.position();
        let has_used_tables = self.run.result.stats.tablebase_hits > 0;
        let may_matter = position.halfmove_clock() >= PRESSING_CLOCK || has_used_tables;
        let is_undecided =
            !matches!(Prospect::of(self.main_line.score), Prospect::Win | Prospect::Loss);
        let mut setup = (may_matter && is_undecided).then(|| position.to_setup())?;
        setup.halfmove_clock = 0;
        let request = self.short_request(Game::new(Position::try_from(&setup).ok()?), 1);

        self.laboratory.searcher.clear();
        let tables = self.laboratory.searcher.tablebases_mut();
        let rule = std::mem::replace(&mut tables.fifty_move_rule, false);
        let run = self.laboratory.run("The fifty-move rule", &request);
        self.laboratory.searcher.tablebases_mut().fifty_move_rule = rule;

        // With a fresh count anyway, only the tables can know better than the longer search.
        let score = run?.result.score();
        let is_news = score.is_decisive()
            || position.halfmove_clock() >= PRESSING_CLOCK
                && Prospect::of(self.main_line.score) == Prospect::Draw;
        match Prospect::of(score) {
            Prospect::Win if is_news => Some(position.side_to_move()),
            Prospect::Loss if is_news => Some(!position.side_to_move()),
            _ => None,
        }
    }
}

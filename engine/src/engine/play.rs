//! Choosing a move in a game, where the book and a limit on strength apply.

use trebuchet_movegen::Move;
use trebuchet_search::{Control, Event, Limits, Report, Request};

use super::Engine;
use super::skill::Skill;

/// Just enough to give a book move a score, and a reply to ponder on.
const BOOK_NODES: u64 = 2000;

impl Engine {
    /// Like [`analyse`](Self::analyse), but takes the move from the book, or plays below full
    /// strength, if the options say so and the request is not plainly for analysis.
    #[doc(alias("skill level", "UCI_Elo", "UCI_LimitStrength"))]
    pub fn play(
        &mut self,
        request: &Request,
        control: &Control,
        listener: impl FnMut(Event<'_>),
    ) -> Report {
        let mut request = request.clone();
        if self.is_analysing || request.limits.mate.is_some() {
            return self.analyse(&request, control, listener);
        }
        if let Some(mv) = self.book_move(&request) {
            (request.root_moves, request.limits) = (Some(vec![mv]), Limits::nodes(BOOK_NODES));
        } else if let Some(skill) = &mut self.skill {
            return skill.play(self.elo, request, control, &mut self.rng);
        }
        self.analyse(&request, control, listener)
    }

    pub(super) fn limit_strength(&mut self, on: bool) {
        self.skill = on.then(|| self.skill.take().unwrap_or_else(Skill::new));
    }

    fn book_move(&mut self, request: &Request) -> Option<Move> {
        let is_wanted = self.uses_book && request.lines == 1 && request.root_moves.is_none();
        let book = self.book.as_ref().filter(|_| is_wanted)?;
        book.choose(&request.game, &mut self.rng).unwrap_or_else(|error| {
            self.messages.push(format!("the book cannot be read: {error}"));
            None
        })
    }
}

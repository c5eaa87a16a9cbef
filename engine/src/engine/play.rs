//! Choosing a move in a game, where the book and a limit on strength apply.

use trebuchet_movegen::{Move, Position};
use trebuchet_search::{Control, Event, Limits, Report, Request};

use super::Engine;
use super::handicap::Handicap;

/// Just enough to give a book move a score, and a reply to ponder on.
const BOOK_NODES: u64 = 2000;

impl Engine {
    /// Like [`analyse`](Self::analyse), but takes the move from the book, or plays below full
    /// strength, if the options say so and the request is not plainly for analysis.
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
        } else if self.limits_strength {
            return self.play_weakly(request, control);
        }
        self.analyse(&request, control, listener)
    }

    fn book_move(&mut self, request: &Request) -> Option<Move> {
        let is_wanted = self.uses_book && request.lines == 1 && request.root_moves.is_none();
        let book = self.book.as_ref().filter(|_| is_wanted)?;
        book.choose(request.game.position(), &mut self.rng).unwrap_or_else(|error| {
            self.messages.push(format!("the book cannot be read: {error}"));
            None
        })
    }

    /// Only the chosen line is reported, and the endgame tables stay shut.
    fn play_weakly(&mut self, mut request: Request, control: &Control) -> Report {
        let handicap = Handicap::at(self.elo);
        handicap.narrow(&mut request, &mut self.rng);
        let tablebases = std::mem::take(self.searcher.tablebases_mut());
        let mut report = self.searcher.search(&request, control, |_| {});
        *self.searcher.tablebases_mut() = tablebases;

        let (position, evaluator) = (request.game.position(), self.chosen_evaluator());
        let evaluate =
            |after: &Position| evaluator.explain(after).cp * position.side_to_move().sign();
        let chosen = handicap.choose(position, &report.lines, evaluate, &mut self.rng);
        report.lines = report.lines.into_iter().skip(chosen).take(1).collect();
        report
    }
}

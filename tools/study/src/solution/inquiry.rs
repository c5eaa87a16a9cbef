//! The short searches that follow the one for the key. They are limited by nodes, so that a
//! solution at a fixed depth repeats exactly.

use trebuchet_movegen::{Game, Move};
use trebuchet_search::{Limits, Request};

use crate::laboratory::Run;
use crate::variation::Variation;
use crate::{Laboratory, Subject};

/// How many other first moves are scored.
const RIVALS: usize = 3;
/// However large their share, the searches on one question may have this many nodes together, if
/// the key had as many.
const CHEAP: u64 = 400_000;

pub(super) struct Inquiry<'a, 'b> {
    pub laboratory: &'a mut Laboratory<'b>,
    pub subject: &'a Subject,
    /// The search for the key, as asked and as it went.
    pub request: Request,
    pub run: Run,
    pub main_line: Variation,
}

impl Inquiry<'_, '_> {
    /// The best moves other than the key.
    pub fn rivals(&mut self) -> Option<Run> {
        let request = self.request_without(
            self.subject.game.clone(),
            *self.main_line.moves.first()?,
            RIVALS,
            1,
        )?;
        self.laboratory.run("Second solutions", &request)
    }

    /// One of `searches` that share a quarter of the key's nodes.
    pub fn short_request(&self, game: Game, searches: usize) -> Request {
        let nodes = self.run.result.stats.nodes;
        let mut limits = Limits::nodes((nodes / 4).max(nodes.min(CHEAP)) / searches as u64);
        limits.depth = Some(self.run.result.depth.max(1));
        let mut request = Request::new(game, limits);
        (request.algorithm, request.seed) = (self.request.algorithm, self.request.seed);
        request
    }

    /// The same for the best `lines` moves other than `mv`, if there are any.
    pub fn request_without(
        &self,
        game: Game,
        mv: Move,
        lines: usize,
        searches: usize,
    ) -> Option<Request> {
        let others: Vec<Move> =
            game.position().legal_moves().into_iter().filter(|&other| other != mv).collect();
        let mut request = (!others.is_empty()).then(|| self.short_request(game, searches))?;
        (request.lines, request.root_moves) = (lines, Some(others));
        Some(request)
    }

    /// The game after so many plies of the main line.
    pub fn game_after(&self, plies: usize) -> Game {
        let mut game = self.subject.game.clone();
        self.main_line.moves.iter().take(plies).for_each(|&mv| game.play(mv));
        game
    }
}

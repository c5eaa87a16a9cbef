//! Backward analysis of an ending whose score is neither proved nor a clear win.
//!
//! A small lead mostly comes from a position at the horizon that the evaluator misjudges, and a
//! false draw from a late move that was pruned. So the line is played on until it is clear, and
//! searched again from its end to its start. The hash table carries what each search finds to the
//! one before it, and the key's own search decides.
//!
//! In a locked position the line is a false trail or a shuffle, which only ends in a draw. So a
//! deeper search comes first there.

use trebuchet_movegen::Game;
use trebuchet_search::{Algorithm, Limits, Line};

use super::checker::SolutionChecker;
use crate::progress::{is_locked, makes_no_progress};
use crate::score::ResultClass;

/// With more pieces, "better" is often the whole truth.
const MOST_PIECES: u32 = 16;
/// A lead of this many centipawns is not doubted.
const CLEAR_LEAD: i32 = 300;
/// Play goes on until the score is as level or as lopsided as these, or for this many plies.
const LEVEL: i32 = 15;
const LOPSIDED: i32 = 700;
const LONGEST_LINE: usize = 30;
/// A level score would end the play at once, so this many plies of its line are taken as they are.
const DRAWN_LINE: usize = 16;
/// Each search on the way gets this part of a short search.
const PARTS: usize = 16;
/// When one line comes to nothing, the leader turns to another, which the next round follows.
const ROUNDS: usize = 2;
/// The search of a locked position gets the key's nodes this many times.
const DEEP_SEARCH: u64 = 2;

impl SolutionChecker<'_, '_> {
    /// Scores the best move again while it is in doubt. True if its prospect has changed.
    pub fn resolve_doubt(&mut self) -> bool {
        if is_locked(self.root.position()) && self.is_in_doubt() && self.search_deeper().is_some() {
            return true;
        }
        let mut has_changed = false;
        for _ in 0..ROUNDS {
            has_changed |= self.is_in_doubt() && self.rescore_the_best().is_some();
        }
        has_changed
    }

    fn is_in_doubt(&self) -> bool {
        let line = &self.candidates.best().line;
        self.root.position().occupied().len() <= MOST_PIECES
            && !self.candidates.known.is_proved()
            && line.score.centipawns().abs() < CLEAR_LEAD
    }

    /// Plain alpha-beta is narrower than the study search, and so goes half as deep again.
    fn search_deeper(&mut self) -> Option<()> {
        let mut request = self.request.clone();
        request.limits = Limits::nodes(DEEP_SEARCH * self.run.result.stats.nodes);
        request.algorithm = Algorithm::AlphaBeta;
        let run = self.session.run("The locked position", &request)?;
        let line = run.result.lines.first()?;
        let is_won = line.score.centipawns().abs() >= CLEAR_LEAD
            && !makes_no_progress(self.root.position(), line, &run);
        is_won.then(|| self.candidates.restart(&run))
    }

    /// The longer search knows more of progress, so its line stays unless the prospect changes.
    fn rescore_the_best(&mut self) -> Option<()> {
        let old = self.candidates.best().line.clone();
        self.analyse_backward(&old)?;
        let run = self.search_move("The key", self.root.game.clone(), *old.moves.first()?, 1)?;
        let is_news = ResultClass::of(run.result.score()) != ResultClass::of(old.score);
        is_news.then(|| self.candidates.update(run, true))
    }

    /// Fills the hash table from the far end of the play that `line` begins.
    fn analyse_backward(&mut self, line: &Line) -> Option<()> {
        let (&key, rest) = line.moves.split_first()?;
        let (mut game, mut passed) = (self.game_after(key), Vec::new());
        if ResultClass::of(line.score) == ResultClass::Draw {
            for &mv in rest.iter().take(DRAWN_LINE) {
                passed.push(game.clone());
                game.play(mv);
            }
        }
        while passed.len() < LONGEST_LINE && game.outcome().is_none() {
            let line = self.best_line_of(game.clone())?;
            if !(LEVEL..LOPSIDED).contains(&line.score.centipawns().abs()) {
                break;
            }
            passed.push(game.clone());
            game.play(*line.moves.first()?);
        }
        passed.into_iter().rev().try_for_each(|game| self.best_line_of(game).map(drop))
    }

    fn best_line_of(&mut self, game: Game) -> Option<Line> {
        let request = self.short_request(game, PARTS);
        self.session.run("Backward analysis", &request)?.result.lines.into_iter().next()
    }
}

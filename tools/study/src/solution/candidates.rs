//! The first moves, each with its latest score. The best is the key, whichever search found it.

use std::cmp::Reverse;

use trebuchet_movegen::{Move, Position};
use trebuchet_search::{Depth, Line, Report};

use crate::knowledge::Knowledge;
use crate::progress::makes_no_progress;
use crate::session::Run;

#[derive(Clone)]
pub(super) struct Candidate {
    pub line: Line,
    /// Of the search that gave the line.
    pub depth: Depth,
    /// Whether that search had no other move to share its nodes with.
    pub was_searched_alone: bool,
    /// Whether the line scores as a win for one side, but makes no progress.
    pub makes_no_progress: bool,
}

impl Candidate {
    pub fn mv(&self) -> Option<Move> {
        self.line.moves.first().copied()
    }
}

pub(super) struct Candidates {
    start: Position,
    /// Best first, and never empty.
    list: Vec<Candidate>,
    /// The iterations of every search so far.
    history: Vec<Report>,
    /// What they show of the position.
    pub known: Knowledge,
}

impl Candidates {
    /// From the search that found the best move, unless it has no line.
    pub fn new(start: &Position, run: &Run) -> Option<Self> {
        let list = candidates_of(start, run, true);
        let (history, known) = (run.history.clone(), run.known);
        (!list.is_empty()).then_some(Self { start: *start, list, history, known })
    }

    /// Forgets all but `run` and what is proved.
    pub fn restart(&mut self, run: &Run) {
        if let Some(fresh) = Self::new(&self.start, run) {
            *self = Self { known: self.known.and(fresh.known), ..fresh };
        }
    }

    pub fn best(&self) -> &Candidate {
        &self.list[0]
    }

    pub fn others(&self) -> &[Candidate] {
        &self.list[1..]
    }

    /// Takes in a later search of some of the moves. Of equal moves the earlier stays ahead.
    pub fn update(&mut self, run: Run, was_searched_alone: bool) {
        // A proved loss holds for every move, so a better score only means a shorter search.
        let ceiling = Some(self.best().line.score).filter(|score| score.is_loss());
        self.known = self.known.and(run.known);
        for newer in candidates_of(&self.start, &run, was_searched_alone) {
            if ceiling.is_some_and(|ceiling| newer.line.score > ceiling) {
                continue;
            }
            match self.list.iter_mut().find(|older| older.mv() == newer.mv()) {
                Some(older) => *older = newer,
                None => self.list.push(newer),
            }
        }
        self.list.sort_by_key(|candidate| Reverse(candidate.line.score));
        self.history.extend(run.history);
    }

    /// As if the search `first` had found it all.
    pub fn as_run(&self, first: &Run) -> Run {
        let mut run = Run { history: self.history.clone(), ..first.clone() };
        run.result.depth = self.best().depth;
        run.result.lines = self.list.iter().map(|candidate| candidate.line.clone()).collect();
        run
    }
}

fn candidates_of(start: &Position, run: &Run, was_searched_alone: bool) -> Vec<Candidate> {
    let candidate = |line: &Line| Candidate {
        line: line.clone(),
        depth: run.result.depth,
        was_searched_alone,
        makes_no_progress: makes_no_progress(start, line, run),
    };
    run.result.lines.iter().map(candidate).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use trebuchet_movegen::Game;
    use trebuchet_search::{Limits, Request, Searcher};

    use super::*;
    use crate::Session;

    /// The best move after searches that each have one move, to a depth.
    fn best_after(fen: &str, searches: [(&str, Depth); 2]) -> (String, usize) {
        let (start, interrupt): (Position, _) = (fen.parse().unwrap(), AtomicBool::new(false));
        let [first, later] = searches.map(|(san, depth)| {
            let mut request = Request::new(Game::new(start), Limits::depth(depth));
            request.root_moves = Some(vec![start.parse_san(san).unwrap()]);
            Session::new(Searcher::new(), &interrupt, |_| {}).run("", &request).unwrap()
        });
        let mut candidates = Candidates::new(&start, &first).unwrap();
        candidates.update(later, false);
        (start.san(candidates.best().mv().unwrap()), candidates.others().len())
    }

    #[test]
    fn a_better_move_from_a_later_search_takes_the_lead() {
        let best = best_after("7k/8/6K1/8/8/8/8/R7 w", [("Ra2", 6), ("Ra8", 1)]);
        assert_eq!(best, ("Ra8#".into(), 1));
    }

    #[test]
    fn an_estimate_is_no_escape_from_a_proved_loss() {
        let best = best_after("6k1/8/6K1/8/8/8/8/R7 b", [("Kh8", 6), ("Kf8", 1)]);
        assert_eq!(best, ("Kh8".into(), 0));
    }
}

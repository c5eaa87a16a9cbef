//! Examining a study. Whatever a later search finds goes back into the candidates, and the tree is
//! rebuilt whenever the best line changes.

use super::checker::SolutionChecker;
use super::fifty_moves::FiftyMoves;
use crate::finding::Finding;
use crate::score::ResultClass;
use crate::tree::ROOT;

/// How many other first moves are scored.
const RIVALS: usize = 3;
/// How often a defence may send the key back to be searched again.
const REVISIONS: usize = 2;

impl SolutionChecker<'_, '_> {
    pub fn examine_study(&mut self) {
        self.try_the_authors_key();
        self.settle();
        if self.resolve_doubt() {
            self.settle();
        }
        self.prove_the_draw();
        match self.try_without_fifty_moves() {
            Some(FiftyMoves::Denies(side)) => {
                self.tree[ROOT].findings.push(Finding::FiftyMoveRule(side));
            }
            Some(FiftyMoves::Allows(run)) => {
                self.candidates.restart(&run);
                self.settle();
            }
            None => {}
        }
        self.add_second_solutions();
        self.choose_the_main_line();
        self.explain_the_draw();
    }

    /// The first move of the record's own solution is a candidate like any other.
    fn try_the_authors_key(&mut self) -> Option<()> {
        let given = self.root.tree();
        let mv =
            given[given.next(ROOT)?].mv.filter(|&mv| Some(mv) != self.candidates.best().mv())?;
        let run = self.search_move("The author's key", self.root.game.clone(), mv, 1)?;
        self.candidates.update(run, true);
        Some(())
    }

    /// Searches the defences and the other moves.
    fn settle(&mut self) {
        self.complete_the_line();
        self.defend();
        let best = self.candidates.best().line.clone();
        self.score_rivals();
        if self.candidates.best().line != best {
            self.defend();
        }
    }

    /// Searches until the best move and its defences agree, and leaves those in the tree.
    fn defend(&mut self) {
        let mut revisions_left = REVISIONS;
        loop {
            self.test_challengers();
            if self.candidates.best().line.score.is_loss() && !self.candidates.known.is_proved() {
                self.start_over();
            }
            if ResultClass::of(self.candidates.best().line.score) < ResultClass::Draw {
                self.reset_tree();
                return;
            }
            if !self.add_defences() || revisions_left == 0 || !self.search_the_best_again() {
                return;
            }
            revisions_left -= 1;
        }
    }

    /// A move that took the lead just before the limit has only a bound, and no line.
    fn complete_the_line(&mut self) -> Option<()> {
        let best = self.candidates.best().line.clone();
        let &[mv] = &best.moves[..] else { return None };
        if best.score.is_decisive() || self.game_after(mv).outcome().is_some() {
            return None;
        }
        let run = self.search_move("The key", self.root.game.clone(), mv, 1)?;
        // The bound comes from a deeper search, so it stands against an estimate that falls short.
        let score = run.result.score();
        let agrees = ResultClass::of(score) >= ResultClass::of(best.score) && !score.is_loss();
        agrees.then(|| self.candidates.update(run, true))
    }

    fn score_rivals(&mut self) -> Option<()> {
        let key = self.candidates.best().mv()?;
        let request = self.request_without(self.root.game.clone(), key, RIVALS, 1)?;
        let run = self.session.run("Other moves", &request)?;
        self.candidates.update(run, false);
        Some(())
    }

    /// A move that seems better than the key must stay so in a search of its own.
    fn test_challengers(&mut self) {
        loop {
            let best = self.candidates.best();
            if best.was_searched_alone
                || best.line.score.is_decisive()
                || !self.search_the_best_again()
            {
                return;
            }
        }
    }

    /// The hash table tells this search what the others have found. False if it was interrupted.
    fn search_the_best_again(&mut self) -> bool {
        let game = self.root.game.clone();
        let run =
            self.candidates.best().mv().and_then(|mv| self.search_move("The key", game, mv, 1));
        run.map(|run| self.candidates.update(run, true)).is_some()
    }

    /// A loss is proved only by a search of every move, and not by those of the candidates.
    fn start_over(&mut self) {
        let request = self.short_request(self.root.game.clone(), 1);
        let run = self.session.run("The key", &request);
        self.candidates.restart(run.as_ref().unwrap_or(&self.run));
    }

    /// Only a win or a draw can have a second solution, and only one that is confirmed is named.
    fn add_second_solutions(&mut self) {
        let aim = ResultClass::of(self.candidates.best().line.score);
        let others = self.candidates.others().to_vec();
        let has_aim = matches!(aim, ResultClass::Draw | ResultClass::Win)
            && self.tree.next(ROOT).is_some_and(|key| !self.tree[key].has(Finding::NoProgress));
        let Some(depth) = others.iter().map(|other| other.depth).min().filter(|_| has_aim) else {
            return;
        };
        let mut unconfirmed = 0;
        for other in others.iter().filter(|other| ResultClass::of(other.line.score) == aim) {
            if !other.makes_no_progress && self.confirms(&other.line) {
                self.add_finding(ROOT, &other.line, Finding::Cook);
            } else {
                unconfirmed += 1;
            }
        }
        self.tree[ROOT].findings.push(Finding::OtherMovesSearched { depth, unconfirmed });
    }
}

//! Examining a study. The key is the best first move, whichever search found it.

use std::cmp::Reverse;

use trebuchet_movegen::{Game, Move};
use trebuchet_search::solver::*;

use super::{draws, main_line, side_lines};
use crate::duals::add_duals;
use crate::finding::Finding;
use crate::judge::{Choice, Judge, Judgement};
use crate::knowledge::Knowledge;
use crate::score::ResultClass::{self, Draw, Loss, Win, Worse};
use crate::session::{Interrupted, Run};
use crate::tree::{NodeId, ROOT, Tree};

pub(super) struct Study {
    game: Game,
    /// The search for the key, with the first moves and the iterations of the later ones added.
    pub run: Run,
    /// What the searches of all the moves have proved.
    known: Knowledge,
    /// The best first, each with whether the judge has settled it.
    candidates: Vec<(Judgement, bool)>,
    /// The solution so far, and its result.
    pub tree: Tree,
    pub result: ResultClass,
}

impl Study {
    pub fn new(game: Game, run: Run) -> Self {
        let (tree, result) = (Tree::new(game.clone()), ResultClass::of(run.result.score()));
        let lines = run.result.lines.clone();
        let known = lines.first().map_or(Knowledge::NOTHING, Knowledge::of_line);
        let mut study = Self { game, run, known, candidates: Vec::new(), tree, result };
        lines.into_iter().for_each(|line| study.add(Judgement::of(line), false));
        study
    }

    /// The `authors_key` is a candidate like any other.
    pub fn examine(
        &mut self,
        judge: &mut Judge<'_, '_>,
        authors_key: Option<Move>,
    ) -> Result<(), Interrupted> {
        judge.session.task = "The result".into();
        let all = Choice::any(self.game.clone());
        let key = judge.settle(&all, self.key().line.clone(), Loss, 1)?;
        self.known = self.known.and(key.known);
        self.candidates.clear();
        self.add(key, true);
        let mut rivals =
            Choice::without(self.game.clone(), self.key().line.moves.first().copied().as_slice());
        let mut request = judge.request(&rivals, GROWTH);
        request.lines = RIVALS;
        let mut runs = vec![judge.run(&request, false)?];
        rivals.moves.retain(|&mv| Some(mv) == authors_key);
        runs.push(judge.run(&judge.request(&rivals, GROWTH), false)?);
        for run in runs.into_iter().flatten() {
            self.run.history.extend(run.history);
            run.result.lines.into_iter().for_each(|line| self.add(Judgement::of(line), false));
        }
        // A move that seems better than the key must stay so in a search of its own.
        while let Some(&mv) = self.key().line.moves.first().filter(|_| !self.candidates[0].1) {
            let choice = Choice::only(self.game.clone(), mv);
            let line = judge.best(&choice, GROWTH)?.unwrap_or_else(|| self.key().line.clone());
            let mut rival = Judgement::of(line);
            let leader = self.candidates.iter().find(|it| it.1).map(|it| it.0.rank());
            let are_level =
                rival.result() == Draw && leader.is_some_and(|(result, _)| result == Draw);
            if Some(rival.rank()) > leader && !are_level {
                rival = judge.settle(&choice, rival.line, self.result, GROWTH)?;
            }
            self.add(rival, true);
        }
        let is_ending = !is_middlegame(self.game.position());
        if is_ending && self.result == Win && !self.key().known.is_proved() {
            judge.session.task = "The proof".into();
            let key = Choice::only(self.game.clone(), self.key().line.moves[0]);
            judge.prove_win(&key)?.into_iter().for_each(|line| self.add(Judgement::of(line), true));
        }
        while let Some(better) = self.present(judge)? {
            self.add(better, true);
        }
        Ok(())
    }

    fn key(&self) -> &Judgement {
        &self.candidates[0].0
    }

    /// Ranks a first move, and starts the tree again.
    fn add(&mut self, newer: Judgement, is_settled: bool) {
        // A proved loss holds for every move, so a better score only means a shorter search.
        let is_lost = self.known.is_below(Draw) && !self.candidates.is_empty();
        if is_lost && newer.line.score > self.key().line.score {
            return;
        }
        self.candidates.retain(|(older, _)| older.line.moves.first() != newer.line.moves.first());
        self.candidates.push((newer, is_settled));
        self.candidates.sort_by_key(|(it, _)| Reverse(it.rank()));
        self.run.result.lines = self.candidates.iter().map(|(it, _)| it.line.clone()).collect();
        let Judgement { line, known } = self.key().clone();
        (self.tree, self.result) = (Tree::new(self.game.clone()), known.result());
        self.tree[ROOT].score = Some(line.score);
        self.tree.learn(ROOT, self.known);
        self.tree.add_line(ROOT, &line, None);
    }

    /// Builds the solution around the key, unless that brings a better one to light.
    fn present(&mut self, judge: &mut Judge<'_, '_>) -> Result<Option<Judgement>, Interrupted> {
        let Some(key) = self.tree.next(ROOT) else { return Ok(None) };
        judge.session.task = "The solution".into();
        draws::prove(judge, &mut self.tree, &mut self.result)?;
        let (result, score) = (self.result, self.key().line.score);
        let rival = self.candidates.get(1).map(|(rival, _)| rival.line.clone());
        let failing = rival.filter(|line| ResultClass::of(line.score) < result);
        // A slight minus where every other move loses is how a study's draw often scores.
        let aim = if result == Worse && failing.is_some() { Draw } else { result };
        if matches!(aim, Win | Draw) {
            main_line::choose(judge, &mut self.tree, aim, failing)?;
        } else if result >= Draw {
            side_lines::add_defences(judge, &mut self.tree, 0)?;
        }
        if result == Draw {
            draws::explain(judge, &mut self.tree, &self.candidates[0].0.line)?;
        }
        if let Some(better) = self.try_without_fifty_moves(judge)? {
            return Ok(Some(better));
        }
        if !matches!(result, Win | Draw) {
            return Ok(None);
        }
        judge.session.task = "Second solutions".into();
        let solution = Vec::from_iter(self.tree.line(key).step_by(2));
        let mut cooks = add_duals(judge, &mut self.tree, &solution, key, result)?.into_iter();
        self.tree[ROOT].findings.push(Finding::OtherMovesSearched);
        self.withdraw_the_tries_that_work(key);
        Ok(cooks.find(|it| it.result() > result || it.line.score.is_win() && it.line.score > score))
    }

    /// The judge knows better than the short searches that marked the key and its tries.
    fn withdraw_the_tries_that_work(&mut self, key: NodeId) {
        let (firsts, tree) = (self.tree[ROOT].children.clone(), &mut self.tree);
        let is_replaced =
            |at: usize| firsts[at + 1..].iter().any(|&it| tree[it].mv == tree[firsts[at]].mv);
        let kept =
            Vec::from_iter((0..firsts.len()).filter(|&at| !is_replaced(at)).map(|at| firsts[at]));
        if kept
            .iter()
            .any(|&it| tree[it].has(Finding::Cook) || tree[it].has(Finding::SuspectedCook))
        {
            tree[key].findings.retain(|&it| it != Finding::OnlyMove);
        }
        tree[ROOT].children = kept;
    }

    /// Names the rule if a position that is not won is won with the count of quiet moves reset.
    /// Returns that win instead, if it is one under the rule too.
    fn try_without_fifty_moves(
        &mut self,
        judge: &mut Judge<'_, '_>,
    ) -> Result<Option<Judgement>, Interrupted> {
        let (position, tables_hit) =
            (self.game.position(), self.run.result.stats.tablebase_hits > 0);
        let is_pressing = position.halfmove_clock() >= PRESSING_CLOCK;
        if self.result.is_decided() || !is_pressing && !tables_hit {
            return Ok(None);
        }
        let mut lawless = Judge::new(judge.session, &judge.options);
        lawless.start_afresh();
        let rule = std::mem::take(&mut lawless.session.searcher.tablebases_mut().fifty_move_rule);
        let win = lawless.ask(&Choice::any(Game::new(position.with_fresh_clock())), Win, GROWTH);
        judge.session.searcher.tablebases_mut().fifty_move_rule = rule;
        // With a fresh count anyway, only a proof can know better than the longer search.
        let is_won =
            |it: &Judgement| it.result().is_decided() && (is_pressing || it.known.is_proved());
        let Some(win) = win?.filter(is_won) else { return Ok(None) };
        judge.start_afresh();
        let lawful = judge.ask(&Choice::any(self.game.clone()), Win, GROWTH)?;
        if let Some(lawful) = lawful.filter(|it| it.result() == win.result()) {
            self.known = self.known.and(lawful.known);
            self.candidates.clear();
            return Ok(Some(lawful));
        }
        let side =
            if win.result() == Win { position.side_to_move() } else { !position.side_to_move() };
        self.tree[ROOT].findings.push(Finding::FiftyMoveRule(side, win.known.is_proved()));
        Ok(None)
    }
}

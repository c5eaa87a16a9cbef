//! Putting a composer's solution to the judge. The main line comes first and alone, so its findings
//! do not depend on the side lines.

use std::cmp::min_by_key;
use std::iter::successors;

use trebuchet_movegen::{Color, Move, Position};
use trebuchet_search::Score;
use trebuchet_search::solver::{LOPSIDED, MAIN_LINE_SHARE, SIDE_LINE_SHARE};

use crate::duals::add_duals;
use crate::export::begins_added_line;
use crate::finding::Finding;
use crate::judge::{Choice, Judge, Judgement};
use crate::knowledge::Knowledge;
use crate::score::{ResultClass, final_score, seen_from};
use crate::session::Interrupted;
use crate::tree::{NodeId, ROOT, Tree};
use crate::variation::{after, joins};

pub(super) struct Verifier<'j, 's, 'a> {
    pub judge: &'j mut Judge<'s, 'a>,
    /// As the composer gives it.
    pub given: &'j Tree,
    /// With what is found.
    pub tree: &'j mut Tree,
    pub solver: Color,
    pub aim: ResultClass,
    /// The solver's turns from which the main line has been found to reach the aim.
    pub holding: Vec<Position>,
}

impl Verifier<'_, '_, '_> {
    pub fn verify(&mut self) -> Result<(), Interrupted> {
        let is_solvers = self.given[ROOT].position.side_to_move() == self.solver;
        let start = if is_solvers { Some(ROOT) } else { self.given.next(ROOT) };
        let main_line = start.map(|start| self.solution_from(start)).unwrap_or_default();
        let has_null_move = main_line.last().is_none_or(|&last| {
            let mut line = self.given.path(last).into_iter().chain(self.given.line(last));
            line.any(|node| self.given[node].mv.is_none())
        });
        self.tree[ROOT].findings.extend(has_null_move.then_some(Finding::Unchecked));
        let mut lines = vec![(main_line, true, true)];
        let openings = self.given[ROOT].children.iter().skip(1).filter(|_| !is_solvers);
        lines.splice(..0, openings.map(|&it| (self.solution_from(it), false, true)));
        while let Some((line, is_main, may_hold)) = lines.pop() {
            let fails = self.check(&line, is_main, may_hold)?;
            if is_main {
                let turns = line.iter().zip(&fails).rev();
                let holding = turns
                    .take_while(|&(&it, fails)| !fails && !self.tree[it].has(Finding::Doubtful));
                self.holding = holding.map(|(&it, _)| *self.tree.before(it)).collect();
            }
            for (index, (&node, fails)) in line.iter().zip(fails).enumerate().rev() {
                let next = line.get(index + 1).map(|&next| self.given[next].parent);
                let others = self.given[node].children.iter().filter(|&&it| Some(it) != next);
                lines.extend(others.map(|&it| (self.solution_from(it), false, !fails)));
            }
        }
        Ok(())
    }

    /// The solver's moves in the line that follows `defence`. Its alternatives, and moves that the
    /// composer marks as bad, are tries, but the main line never ends in one.
    pub fn solution_from(&self, defence: NodeId) -> Vec<NodeId> {
        let (tree, main_line) = (self.given, Vec::from_iter(self.given.line(ROOT)));
        let answer = |defence: NodeId| {
            let is_played = defence == ROOT || tree[defence].mv.is_some();
            let moves =
                tree[defence].children.iter().filter(|&&it| is_played && tree[it].mv.is_some());
            let mut own = moves
                .filter(|it| main_line.contains(it) || !begins_added_line(&tree[**it].notes.after));
            let good = own.clone().find(|&&it| !matches!(tree[it].glyph(), "?" | "??"));
            good.or_else(|| own.find(|it| main_line.contains(it))).copied()
        };
        successors(answer(defence), |&node| answer(tree.next(node)?)).collect()
    }

    /// Blames each move of `line` that throws the stipulation away, or else its first if there is no
    /// way at all and the position before it `may_hold`. Returns whether each move fails.
    fn check(
        &mut self,
        line: &[NodeId],
        is_main: bool,
        may_hold: bool,
    ) -> Result<Vec<bool>, Interrupted> {
        let share = if is_main { MAIN_LINE_SHARE } else { SIDE_LINE_SHARE };
        // From the end, with one hash table, so that the composer's ideas need not be found again.
        self.judge.start_afresh();
        let (mut fails, mut next) = (vec![false; line.len()], None);
        for (index, &node) in line.iter().enumerate().rev() {
            fails[index] = self.is_refuted(node, next, share)?;
            next = self.given[self.given[node].parent].mv;
        }
        for (index, &node) in line.iter().enumerate().rev() {
            if !fails[index] {
                if is_main {
                    add_duals(self.judge, self.tree, line, node, self.aim)?;
                }
                continue;
            }
            let (parent, mv) = (self.tree[node].parent, self.tree[node].mv);
            self.judge.start_afresh();
            let others = Choice::without(self.tree.game_at(parent), mv.as_slice());
            let other = self.judge.ask(&others, self.aim, share)?;
            self.tree[node].findings.retain(|&it| it != Finding::Doubtful);
            let known = other.as_ref().map_or(Knowledge::LOST, |it| it.known);
            self.tree.learn(parent, known.or(-self.tree[node].known()));
            if let Some(better) = other.as_ref().filter(|it| it.reaches(self.aim) == Some(true)) {
                self.tree.add_line(parent, &better.line, None);
            } else if let Some(earlier) = index.checked_sub(1) {
                if other.as_ref().is_none_or(|it| it.reaches(self.aim) == Some(false))
                    || fails[earlier]
                {
                    if !std::mem::replace(&mut fails[earlier], true) {
                        self.refute_through(node, other);
                    }
                    continue;
                }
            } else if !may_hold {
                continue;
            }
            let proved = (-self.tree[node].known()).is_below(self.aim).then_some(Finding::Proved);
            self.tree[node].findings.extend([Finding::Refuted].into_iter().chain(proved));
        }
        Ok(fails)
    }

    /// Whether a defence other than the one that the solution answers defeats the stipulation.
    fn is_refuted(
        &mut self,
        node: NodeId,
        answered: Option<Move>,
        share: u32,
    ) -> Result<bool, Interrupted> {
        let game = self.tree.game_at(node);
        if let Some(score) = final_score(&game) {
            self.tree[node].score = Some(seen_from(score, 1));
            self.tree.learn(node, Knowledge::of_game(&game));
            return Ok(ResultClass::of(-score) < self.aim);
        }
        // No answer comes in time for a defence that ends the game.
        let answered = answered.filter(|&mv| after(&game, mv).outcome().is_none());
        let aim = if self.aim == ResultClass::Win { ResultClass::Draw } else { ResultClass::Win };
        let defences = Choice::without(game, answered.as_slice());
        let Some(defence) = self.objection(&defences, aim, share)? else { return Ok(false) };
        let refutes = defence.reaches(aim) == Some(true);
        self.tree[node].score = Some(seen_from(defence.line.score, 1));
        // Which move is to blame is not known yet.
        self.tree[node].findings.push(Finding::Doubtful);
        let finding = if refutes { Finding::Refutation } else { Finding::Objection };
        if let Some(first) = self.tree.add_line(node, &defence.line, [finding]) {
            self.tree.learn(first, Knowledge::of_game(&self.tree.game_at(first)));
        }
        Ok(refutes)
    }

    /// The best of the `defences`, if it may reach the defender's `aim`. One that transposes into the
    /// main line is judged again, since a search knows less of that line than its check has shown.
    fn objection(
        &mut self,
        defences: &Choice,
        aim: ResultClass,
        share: u32,
    ) -> Result<Option<Judgement>, Interrupted> {
        let may_reach = |it: &Judgement| it.reaches(aim) != Some(false);
        let Some(first) = self.judge.ask(defences, aim, share)?.filter(may_reach) else {
            return Ok(None);
        };
        if first.known.is_proved() || !joins(&defences.game, &first.line.moves, &self.holding) {
            return Ok(Some(first));
        }
        let worth = Score::from_centipawns(if self.aim == ResultClass::Win { LOPSIDED } else { 0 });
        // A playout would search those positions, and so replace their scores.
        let line = self.judge.assuming(&self.holding, worth, |judge| judge.best(defences, 1))?;
        let second = line.map(Judgement::of).filter(may_reach);
        Ok(second.map(|second| min_by_key(second, first, Judgement::result)))
    }

    /// The solution's own defence refutes the move before it, since neither its `answer` nor the best
    /// `other` move will do.
    fn refute_through(&mut self, answer: NodeId, other: Option<Judgement>) {
        let defence = self.tree[answer].parent;
        let score = self.tree[answer].score.max(other.map(|it| it.line.score));
        let earlier = self.tree[defence].parent;
        self.tree[earlier].score = score.map(|score| seen_from(score, 2));
        self.tree[earlier].findings.push(Finding::Doubtful);
        self.tree[defence].findings.push(Finding::Refutation);
    }
}

//! The best-first search for the lines in which the solver has few choices, and their merit.

use std::collections::HashSet;

use trebuchet_movegen::{Color, Game, Move, Position, Role};
use trebuchet_search::{Algorithm, Line};

use super::{Branch, Explorer, LONG_SEARCH, PLAIN, TAIL, is_open, loses_time, rivals};
use crate::score::ResultClass;
use crate::tree::NodeId;
use crate::variation::same_squares;

/// The search that screens a defence gets this share of an ordinary one's nodes.
const SCREEN_SHARE: u64 = 8;
/// This many of the strongest defences in one position get more than a screening, and up to as many
/// weaker ones that each need an answer of their own.
const BREADTH: usize = 6;
/// What a move must add to a line's merit for the line to stay as urgent to explore.
const PAR: f64 = 0.5;
/// What a defence loses in merit for each that is stronger.
const RANK_COST: f64 = 0.05;
/// What a line gains by ending in mate or stalemate.
const FINISH: f64 = 2.0;
const LONGEST_LINE: usize = 50;

impl Explorer<'_, '_, '_> {
    /// Every line that was explored, the one with the most merit first.
    pub fn explore(&mut self, key: NodeId, budget: u64) -> Vec<Branch> {
        let mut open = vec![Branch { node: key, merit: 0.0, finish: 0.0, rank: 0 }];
        let mut all = open.clone();
        let worth = |branch: &Branch| branch.merit - RANK_COST * branch.rank as f64;
        while self.spent < budget && !self.checker.session.is_interrupted() {
            let urgency = |it: &Branch| worth(it) - PAR * (self.tree[it.node].ply / 2) as f64;
            open.sort_by(|a, b| urgency(a).total_cmp(&urgency(b)));
            let Some(branch) = open.pop() else { break };
            for (place, defence) in self.testing_defences(branch.node).into_iter().enumerate() {
                let Some((node, merit)) = self.answer(defence) else { continue };
                let merit = branch.merit + merit + self.capture_bonus(defence);
                let longer =
                    Branch { node, merit, finish: self.finish(node), rank: branch.rank + place };
                all.push(longer);
                open.extend((self.tree[node].ply < LONGEST_LINE).then_some(longer));
            }
        }
        all.sort_by(|a, b| (worth(b) + b.finish).total_cmp(&(worth(a) + a.finish)));
        all
    }

    /// Composers show the defence that takes what is offered, or queens.
    fn capture_bonus(&self, defence: NodeId) -> f64 {
        let mv = self.tree[defence].mv;
        if mv.is_some_and(Move::is_noisy) && !is_underpromotion(mv) { PAR } else { 0.0 }
    }

    /// The worth of a mate by a small force, or of a stalemate that the search expects or that a
    /// capture gives. That becomes the end of the line.
    fn finish(&mut self, answer: NodeId) -> f64 {
        let (position, expected) = (self.tree[answer].position, self.tree.next(answer));
        let is_natural =
            |mv: Move| mv.is_noisy() || expected.is_some_and(|it| self.tree[it].mv == Some(mv));
        let mut replies = position.legal_moves().into_iter();
        let reply = replies.find(|&mv| is_natural(mv) && position.play(mv).is_stalemate());
        if reply.is_some() {
            let end = self.tree.add(answer, reply);
            self.tree.promote(end);
        }
        let is_mate =
            position.is_checkmate() && !is_a_piece_up(&position, !position.side_to_move());
        if reply.is_some() || is_mate || position.is_stalemate() { FINISH } else { 0.0 }
    }

    /// The defences after which the result is not plain, strongest first.
    fn testing_defences(&mut self, node: NodeId) -> Vec<NodeId> {
        let (game, expected, mut defences) =
            (self.tree.game_at(node), self.tree.next(node), Vec::new());
        for mv in game.position().legal_moves().into_iter().filter(|_| is_open(&game)) {
            let defence = self.tree.add(node, Some(mv));
            let game = self.tree.game_at(defence);
            if !is_open(&game) {
                continue;
            }
            let mut request = self.checker.request_for(game.clone(), self.nodes / SCREEN_SHARE);
            (request.algorithm, request.lines) = (Algorithm::default(), PLAIN);
            let lines = self.run(&request);
            let Some(best) = lines.first() else { continue };
            let is_blunder = ResultClass::of(best.score) > self.aim.max(ResultClass::Better);
            let is_plain =
                self.count_ways(&game, &lines) == PLAIN && !hints_at_underpromotion(&lines);
            if !is_blunder && !is_plain {
                defences.push((
                    Some(defence) != expected,
                    best.score,
                    defence,
                    best.moves.first().copied(),
                ));
            }
        }
        defences.sort_by_key(|&(is_surprise, score, ..)| (is_surprise, score));
        let mut answers = HashSet::new();
        let defences = defences.into_iter().enumerate();
        let shown =
            defences.filter(|&(place, (.., answer))| answers.insert(answer) || place < BREADTH);
        shown.take(2 * BREADTH).map(|(_, (.., defence, _))| defence).collect()
    }

    /// The solver's answer and its merit, if it is known and has few rivals.
    fn answer(&mut self, defence: NodeId) -> Option<(NodeId, f64)> {
        let game = self.tree.game_at(defence);
        let mut moves = game.position().legal_moves().to_vec();
        moves.retain(|&mv| self.aim != ResultClass::Win || !loses_time(&game, &[mv], 1));
        // The defences that matter most are those whose answer is hard to find.
        let best = [1, LONG_SEARCH, LONG_SEARCH * LONG_SEARCH].into_iter().find_map(|times| {
            let line = self.search(game.clone(), Some(moves.clone()), 1, times * self.nodes).pop();
            line.filter(|it| self.meets(it))
        });
        let answer = match best.map(|line| self.queening_instead(&game, &line).unwrap_or(line)) {
            Some(line)
                if line.score.is_win()
                    || self.tree.next(defence).is_none_or(|it| {
                        is_underpromotion(self.tree[it].mv)
                            || !self.tree[it].mv.is_some_and(|mv| moves.contains(&mv))
                    }) =>
            {
                let answer = self.tree.add(defence, Some(*line.moves.first()?));
                self.tree[answer].children.clear();
                self.tree.add_line(defence, &line)?
            }
            // The longer searches know better, at least where their lines are not yet guesses.
            Some(_) => self.tree.next(defence)?,
            None => self.tree.next(defence).filter(|&next| self.tree.line(next).count() > TAIL)?,
        };
        self.tree.promote(answer);
        let (position, mv) = (game.position(), self.tree[answer].mv?);
        if self.tree[answer].position.is_checkmate() {
            return Some((answer, PAR));
        }
        let others = self.search(game.clone(), Some(rivals(&game, mv)), PLAIN - 1, self.nodes);
        let ways = 1 + self.count_ways(&game, &others);
        (ways < PLAIN || is_underpromotion(Some(mv)))
            .then(|| (answer, difficulty(position, mv) / (ways * ways) as f64))
    }

    /// An underpromotion is shown only where a queen would not do.
    fn queening_instead(&mut self, game: &Game, line: &Line) -> Option<Line> {
        let lesser = line.moves.first().copied().filter(|&mv| is_underpromotion(Some(mv)))?;
        let mut moves = game.position().legal_moves().to_vec();
        moves.retain(|&mv| mv.promotion() == Some(Role::Queen) && same_squares(mv, lesser));
        self.search(game.clone(), Some(moves), 1, LONG_SEARCH * self.nodes)
            .pop()
            .filter(|it| self.meets(it))
    }
}

/// How much an only move adds to a study: little if anyone would play it, or if the solver is
/// already a piece up.
fn difficulty(position: &Position, mv: Move) -> f64 {
    match mv {
        _ if is_a_piece_up(position, position.side_to_move()) => 0.1,
        _ if position.count_moves() == 1 => 0.3,
        _ if is_underpromotion(Some(mv)) => 2.0,
        _ if mv.is_noisy() => 0.25,
        _ => 1.0,
    }
}

fn is_a_piece_up(position: &Position, side: Color) -> bool {
    position.material_lead(side) >= Role::Bishop.value()
}

/// Whether a lesser piece is among the best moves and the queen is not. The other ways then mostly
/// come back to it.
fn hints_at_underpromotion(lines: &[Line]) -> bool {
    let promotions = || lines.iter().filter_map(|line| line.moves.first()?.promotion());
    promotions().next().is_some() && promotions().all(|role| role != Role::Queen)
}

fn is_underpromotion(mv: Option<Move>) -> bool {
    mv.and_then(Move::promotion).is_some_and(|role| role != Role::Queen)
}

//! The best-first search for the lines in which the solver has few choices, and their merit.

use std::collections::HashMap;

use trebuchet_movegen::{Color, Game, Move, Position, Role};
use trebuchet_search::Line;
use trebuchet_search::solver::*;

use crate::judge::{Choice, Judge};
use crate::score::ResultClass;
use crate::session::Interrupted;
use crate::tree::{NodeId, Tree};
use crate::variation::{after, positions, same_squares};

/// A line in which the solver has had few choices, up to one of the solver's moves.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub node: NodeId,
    /// The only moves so far, each weighted by how hard it is to find.
    pub merit: f64,
    /// What it gains by ending here, which a longer line does not inherit.
    pub finish: f64,
}

pub(super) struct Explorer<'j, 's, 'a> {
    pub judge: &'j mut Judge<'s, 'a>,
    /// The solution's tree, and all that is explored.
    pub tree: Tree,
    pub aim: ResultClass,
}

impl Explorer<'_, '_, '_> {
    /// Every line that was explored, the one with the most merit first.
    pub fn explore(&mut self, key: NodeId) -> Result<Vec<Branch>, Interrupted> {
        let nodes = self.judge.options.limits.nodes.unwrap_or_default();
        let last_node = self.judge.spent.saturating_add(nodes.saturating_mul(MAIN_LINE_BUDGET));
        let mut open = vec![Branch { node: key, merit: 0.0, finish: 0.0 }];
        let mut all = open.clone();
        while self.judge.spent < last_node {
            open.sort_by(|a, b| self.urgency(a).total_cmp(&self.urgency(b)));
            let Some(branch) = open.pop() else { break };
            for (place, defence) in self.testing_defences(branch.node)?.into_iter().enumerate() {
                let Some((node, merit)) = self.answer(defence)? else { continue };
                // Composers show the defence that takes what is offered, or queens.
                let takes = self.tree[defence].mv.is_some_and(Move::is_noisy);
                let merit = branch.merit + merit + MERIT_PER_MOVE * f64::from(takes)
                    - RANK_COST * place as f64;
                let longer = Branch { node, merit, finish: self.finish(node) };
                all.push(longer);
                open.extend((self.tree[node].ply < LONGEST_MAIN_LINE).then_some(longer));
            }
        }
        all.sort_by(|a, b| (b.merit + b.finish).total_cmp(&(a.merit + a.finish)));
        Ok(all)
    }

    fn urgency(&self, branch: &Branch) -> f64 {
        let node = &self.tree[branch.node];
        let is_ahead = is_a_piece_up(&node.position, !node.position.side_to_move());
        let moves = (node.ply / 2) as f64;
        branch.merit - MERIT_PER_MOVE * moves - COST_WHEN_AHEAD * f64::from(is_ahead)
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
        MERIT_OF_A_POINT * f64::from(reply.is_some() || is_mate || position.is_stalemate())
    }

    /// The defences after which the result is not plain, strongest first.
    fn testing_defences(&mut self, node: NodeId) -> Result<Vec<NodeId>, Interrupted> {
        let (game, expected, mut defences) =
            (self.tree.game_at(node), self.tree.next(node), Vec::new());
        for mv in game.position().legal_moves().into_iter().filter(|_| is_open(&game)) {
            let defence = self.tree.add(node, Some(mv));
            let choice = Choice::any(self.tree.game_at(defence));
            if !is_open(&choice.game) {
                continue;
            }
            let mut request = self.judge.plain_request(&choice, SCREEN_SHARE);
            request.lines = MAX_SOLUTIONS;
            let lines = self.judge.lines(&request)?;
            let Some(best) = lines.first() else { continue };
            let is_blunder = ResultClass::of(best.score) > self.aim.max(ResultClass::Better);
            let is_plain =
                lines.iter().filter(|it| self.meets_stipulation(&choice.game, it)).count()
                    == MAX_SOLUTIONS;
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
        // Many defences may be equally strong and have one answer, and must not crowd out the rest.
        let mut answers = HashMap::new();
        let shown = defences.into_iter().enumerate().filter(|&(place, (.., answer))| {
            let count = answers.entry(answer).and_modify(|count| *count += 1).or_insert(1);
            place < BREADTH || *count <= DEFENCES_PER_ANSWER
        });
        Ok(shown.take(2 * BREADTH).map(|(_, (.., defence, _))| defence).collect())
    }

    /// The solver's answer and its merit, if it is known and has few rivals.
    fn answer(&mut self, defence: NodeId) -> Result<Option<(NodeId, f64)>, Interrupted> {
        let choice = self.ways_forward(self.tree.game_at(defence));
        // The defences that matter most are those whose answer is hard to find.
        let best = self.best_near_aim(&choice, [MOVE_SHARE, MOVE_SHARE / GROWTH])?;
        let Some((line, mv)) = best.and_then(|it| it.moves.first().copied().map(|mv| (it, mv)))
        else {
            return Ok(None);
        };
        self.tree[defence].children.clear();
        let Some(answer) = self.tree.add_line(defence, &line, None) else { return Ok(None) };
        if self.tree[answer].position.is_checkmate() {
            return Ok(Some((answer, MERIT_PER_MOVE)));
        }
        let merit = merit_of(choice.game.position());
        let ways = 1 + self.solutions(&rivals(choice.game, mv), MOVE_SHARE)?.len();
        Ok((ways < MAX_SOLUTIONS).then(|| (answer, merit / (ways * ways) as f64)))
    }

    /// Whether none of the `rivals` of a move works. A tiny search often overrates one, so one that
    /// seems to work gets a longer search.
    pub fn all_fail(&mut self, mut rivals: Choice) -> Result<bool, Interrupted> {
        while !self.solutions(&rivals, MOVE_SHARE / GROWTH)?.is_empty() {
            let lines = self.solutions(&rivals, CONFIRMING_SHARE)?;
            let Some(&mv) = lines.first().and_then(|line| line.moves.first()) else { break };
            if !self.is_sent_back(&after(&rivals.game, mv))? {
                return Ok(false);
            }
            rivals.moves.retain(|&it| it != mv);
        }
        Ok(true)
    }

    /// Whether some defence leaves the solver only losses of time. A search seldom chooses that one.
    fn is_sent_back(&mut self, game: &Game) -> Result<bool, Interrupted> {
        for defence in game.position().legal_moves() {
            let choice = self.ways_forward(after(game, defence));
            if choice.moves.len() < choice.game.position().count_moves() as usize
                && self.best_near_aim(&choice, [MOVE_SHARE, CONFIRMING_SHARE])?.is_none()
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The line of the first of two searches that nears the aim.
    fn best_near_aim(
        &mut self,
        choice: &Choice,
        shares: [u32; 2],
    ) -> Result<Option<Line>, Interrupted> {
        for share in shares {
            if let Some(line) = self.judge.best(choice, share)?.filter(|it| is_near(it, self.aim)) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    fn ways_forward(&self, game: Game) -> Choice {
        let mut choice = Choice::any(game);
        let is_win = self.aim == ResultClass::Win;
        choice.moves.retain(|&mv| !(is_win && loses_time(&choice.game, &[mv], 1)));
        choice
    }

    /// Up to one less than make the result plain.
    fn solutions(&mut self, choice: &Choice, share: u32) -> Result<Vec<Line>, Interrupted> {
        let mut lines = self.judge.look(choice, MAX_SOLUTIONS - 1, share)?;
        lines.retain(|line| self.meets_stipulation(&choice.game, line));
        Ok(lines)
    }

    /// Whether a line reaches the aim, and not by a mere loss of time.
    fn meets_stipulation(&self, game: &Game, line: &Line) -> bool {
        is_near(line, self.aim)
            && !(self.aim == ResultClass::Win && loses_time(game, &line.moves, 2))
    }
}

/// A short search often sees a slight minus in a position that is held.
pub(super) fn is_near(line: &Line, aim: ResultClass) -> bool {
    ResultClass::of(line.score) >= if aim == ResultClass::Win { aim } else { ResultClass::Worse }
}

/// The other moves, apart from those that repeat and lesser promotions in place of a queen.
pub(super) fn rivals(game: Game, mv: Move) -> Choice {
    let (mut choice, is_queening) =
        (Choice::without(game, &[mv]), mv.promotion() == Some(Role::Queen));
    choice
        .moves
        .retain(|&it| !(is_queening && same_squares(it, mv) || loses_time(&choice.game, &[it], 0)));
    choice
}

/// Whether play goes on, in a position that is new.
fn is_open(game: &Game) -> bool {
    game.outcome().is_none() && !game.earlier_keys().contains(&game.position().key())
}

/// Whether `moves` lead back to a position of the game, or let the opponent do so in reply to one of
/// the first `turns`.
fn loses_time(game: &Game, moves: &[Move], turns: usize) -> bool {
    let is_old =
        |at: Position| at.key() == game.position().key() || game.earlier_keys().contains(&at.key());
    positions(*game.position(), moves).enumerate().any(|(ply, at)| {
        let can_return = || at.legal_moves().into_iter().any(|mv| is_old(at.play(mv)));
        is_old(at) || ply < 2 * turns && ply % 2 == 0 && can_return()
    })
}

/// What an only move adds to a study.
fn merit_of(position: &Position) -> f64 {
    if is_a_piece_up(position, position.side_to_move()) { MERIT_WHEN_AHEAD } else { 1.0 }
}

fn is_a_piece_up(position: &Position, side: Color) -> bool {
    position.material_lead(side) >= Role::Bishop.value()
}

//! The value of a leaf: the evaluator's, once the captures have been played out.

use std::cmp::Reverse;

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Change, Move, MoveList, Position, Role, cpu};

use crate::Score;

/// The positions that one leaf may look at, however many captures there are.
const BUDGET: u32 = 48;
/// A capture is tried only if the victim and this many centipawns would raise the score.
const FUTILITY_MARGIN: i32 = 200;
/// What a mate among the captures is worth, until the tree reaches it and proves it.
const UNPROVEN_MATE: i32 = 20_000;

/// An [`Evaluator`] of any type, so that this search is compiled only once.
pub(crate) trait AnyEvaluator {
    fn reset(&mut self, root: &Position);
    fn push(&mut self, change: Change);
    fn pop(&mut self);
    fn evaluate(&mut self, position: &Position) -> i32;
}

impl<E: Evaluator> AnyEvaluator for E {
    fn reset(&mut self, root: &Position) {
        Evaluator::reset(self, root);
    }

    fn push(&mut self, change: Change) {
        Evaluator::push(self, change);
    }

    fn pop(&mut self) {
        Evaluator::pop(self);
    }

    fn evaluate(&mut self, position: &Position) -> i32 {
        Evaluator::evaluate(self, position)
    }
}

pub(super) struct LeafEvaluator<'a> {
    evaluator: &'a mut dyn AnyEvaluator,
    /// The moves that the evaluator has been told. They outlast a playout, as the next one
    /// usually begins with the same.
    line: Vec<Move>,
    budget: u32,
}

impl<'a> LeafEvaluator<'a> {
    pub fn new(evaluator: &'a mut dyn AnyEvaluator, root: &Position) -> Self {
        evaluator.reset(root);
        Self { evaluator, line: Vec::new(), budget: 0 }
    }

    /// A playout plays `mv` in `position`, which is `ply` plies from the root.
    #[inline(always)]
    pub fn follow(&mut self, position: &Position, ply: usize, mv: Move) {
        if self.line.get(ply) != Some(&mv) {
            self.return_to(ply);
            self.line.push(mv);
            self.evaluator.push(position.change(mv));
        }
    }

    #[inline(always)]
    fn return_to(&mut self, ply: usize) {
        self.line.drain(ply..).for_each(|_| self.evaluator.pop());
    }

    /// The mover's score in centipawns, where the playout stands.
    pub fn score(&mut self, position: &Position, ply: usize) -> i32 {
        self.return_to(ply);
        self.budget = BUDGET;
        self.quiesce(position, -UNPROVEN_MATE, UNPROVEN_MATE)
    }

    #[inline]
    fn quiesce(&mut self, position: &Position, alpha: i32, beta: i32) -> i32 {
        cpu::dispatch(
            #[inline(always)]
            move || self.quiesce_node(position, alpha, beta),
        )
    }

    #[inline(always)]
    fn quiesce_node(&mut self, position: &Position, alpha: i32, beta: i32) -> i32 {
        let must_answer = position.in_check() && self.budget > 0;
        let standing = if must_answer { -UNPROVEN_MATE } else { self.evaluate(position) };
        if standing >= beta {
            return standing;
        }
        let mut best = standing;
        for &mv in &candidates(position, must_answer) {
            let has_escaped = best > -UNPROVEN_MATE;
            let is_futile =
                !must_answer && standing + gain(position, mv) + FUTILITY_MARGIN <= alpha.max(best);
            if has_escaped && (self.budget == 0 || is_futile || !position.exchange_gains(mv, 0)) {
                continue;
            }
            self.budget = self.budget.saturating_sub(1);
            self.evaluator.push(position.change(mv));
            best = best.max(-self.quiesce(&position.play(mv), -beta, -alpha.max(best)));
            self.evaluator.pop();
            if best >= beta {
                break;
            }
        }
        best
    }

    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> i32 {
        Score::from_centipawns(self.evaluator.evaluate(position)).faded(position.halfmove_clock())
    }
}

/// The dearest victim first, taken by the cheapest piece.
#[inline(always)]
fn candidates(position: &Position, with_quiet_moves: bool) -> MoveList {
    let mut moves = MoveList::new();
    position.for_each_noisy_move(|mv| moves.push(mv));
    moves.sort_unstable_by_key(|&mv| {
        (Reverse(gain(position, mv)), position.mover(mv).role().index(), mv.bits())
    });
    if with_quiet_moves {
        position.for_each_quiet_move(|mv| moves.push(mv));
    }
    moves
}

#[inline(always)]
fn gain(position: &Position, mv: Move) -> i32 {
    position.victim(mv).map_or(0, Role::value) + mv.promotion().map_or(0, Role::value)
}

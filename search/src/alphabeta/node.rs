//! What is known about the node being searched, and about the move being tried there.

use trebuchet_movegen::{Move, Position};

use crate::history::{QuietContext, QuietKey};
use crate::score::Window;
use crate::transposition::Entry;
use crate::{Bound, Depth, MAX_DEPTH, Score};

/// Whether a node needs an exact score and a line, known at compile time.
pub(super) trait NodeKind {
    const IS_PV: bool;
}

/// A node on the principal variation.
pub(super) enum Pv {}

/// A node searched with a null window, only to prove a bound.
pub(super) enum NonPv {}

impl NodeKind for Pv {
    const IS_PV: bool = true;
}

impl NodeKind for NonPv {
    const IS_PV: bool = false;
}

/// What the parent asks of a node.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub window: Window,
    pub depth: Depth,
    /// Whether the node is expected to fail high.
    pub cut_node: bool,
    /// The move to leave out, to see whether it is the only good one.
    pub excluded: Option<Move>,
}

impl Task {
    #[inline(always)]
    pub fn new(window: Window, depth: Depth, cut_node: bool) -> Self {
        Self { window, depth, cut_node, excluded: None }
    }
}

pub(super) struct Node<'a> {
    pub position: &'a Position,
    pub alpha: Score,
    pub beta: Score,
    pub depth: Depth,
    pub cut_node: bool,
    pub excluded: Option<Move>,
    /// What the table knew on entry.
    pub entry: Option<Entry>,
    /// Whether the node is on a principal variation, or has been.
    pub was_pv: bool,
    /// The evaluator's score. Like the two below, it is meaningless in check.
    pub raw_eval: Score,
    /// The score after corrections.
    pub eval: Score,
    /// The size of the history's correction. The larger it is, the less `eval` can be trusted.
    pub uncertainty: i32,
    /// The best guess without searching: `eval`, or the table's score where that is sharper.
    pub estimate: Score,
    /// Whether `eval` is better than at the mover's last turn, or well above beta.
    pub improving: bool,
    /// Whether a move has beaten the alpha with which the node began.
    pub has_raised_alpha: bool,
    pub context: QuietContext,
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub fn new<N: NodeKind>(position: &'a Position, task: Task) -> Self {
        Self {
            position,
            alpha: task.window.alpha,
            beta: task.window.beta,
            depth: task.depth,
            cut_node: task.cut_node,
            excluded: task.excluded,
            entry: None,
            was_pv: N::IS_PV,
            raw_eval: Score::DRAW,
            eval: Score::DRAW,
            uncertainty: 0,
            estimate: Score::DRAW,
            improving: false,
            has_raised_alpha: false,
            context: QuietContext::UNKNOWN,
        }
    }

    #[inline(always)]
    pub fn window(&self) -> Window {
        Window { alpha: self.alpha, beta: self.beta }
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.position.in_check()
    }

    #[inline(always)]
    pub fn table_move(&self) -> Option<Move> {
        self.entry.and_then(|entry| entry.best_move)
    }

    /// A plus counts for nothing in a closed set, but a proved win overrules an evaluated exit.
    #[inline(always)]
    pub fn capped(&self, score: Score) -> Score {
        let is_held = self.entry.is_some_and(|entry| entry.is_held && entry.depth <= MAX_DEPTH);
        if is_held && !score.is_win() { score.min(Score::DRAW) } else { score }
    }

    /// A cut-off overshoots by luck, and the more so the shallower the search.
    #[inline(always)]
    pub fn softened(&self, score: Score) -> Score {
        if score <= self.beta || score.is_decisive() || self.beta.is_decisive() {
            return score;
        }
        score - (score - self.beta) / (self.depth.max(1) + 1)
    }

    /// With only pawns left, zugzwang is common and no move can be dismissed as pointless.
    #[inline(always)]
    pub fn mover_has_non_pawn_material(&self) -> bool {
        self.position.officers(self.position.side_to_move()).any()
    }
}

/// A move about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    /// Its record in the history tables.
    pub history: i32,
    /// Where that record is, if the move is quiet.
    pub quiet_key: Option<QuietKey>,
    /// Whether it belongs to a forced line.
    pub is_forced: bool,
}

/// The best that the moves of a node have achieved so far.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub score: Score,
    /// `None` while no move has beaten alpha.
    pub mv: Option<Move>,
}

impl Best {
    pub const NOTHING: Self = Self { score: Window::FULL.alpha, mv: None };

    #[inline(always)]
    pub fn bound(&self, beta: Score) -> Bound {
        match self.mv {
            _ if self.score >= beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        }
    }
}

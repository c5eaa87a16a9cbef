//! Ways to dismiss a whole node without searching its moves in full: reverse futility, razoring,
//! the null move and ProbCut.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Position, Role, attacks};

use super::Search;
use super::node::{Best, Node, NodeKind, NonPv, Task};
use crate::monitor::Stopped;
use crate::params::ONE_PLY;
use crate::picker::Picker;
use crate::score::Window;
use crate::{Bound, Depth, Score};

type Pruned = Result<Option<Score>, Stopped>;

const RAZORING_DEPTH: Depth = 4;
const NULL_MOVE_DEPTH: Depth = 3;
const NULL_MOVE_VERIFICATION_DEPTH: Depth = 12;
const PROBCUT_REDUCTION: Depth = 4;

impl<E: Evaluator> Search<'_, E> {
    /// None of these guesses may stand in for a proof, so none applies while a mate is at stake.
    #[inline(always)]
    pub(super) fn prune_node<N: NodeKind>(&mut self, node: &Node) -> Pruned {
        if N::IS_PV || node.in_check() || node.excluded.is_some() || node.beta.is_decisive() {
            return Ok(None);
        }
        // A king with no flight square may be one quiet check from mate, whatever the material.
        if node.depth >= self.params.cornered_king_depth
            && node.position.is_cornered(node.position.side_to_move())
        {
            return Ok(None);
        }
        if let Some(score) = self.reverse_futility(node) {
            return Ok(Some(score));
        }
        if let Some(score) = self.razoring(node)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(node)? {
            return Ok(Some(score));
        }
        self.probcut(node)
    }

    /// So far above beta that no quiet reply should bring the score back, nor a threat that
    /// stands already.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node) -> Option<Score> {
        let params = &self.params;
        let per_ply =
            params.reverse_futility_margin + params.reverse_futility_growth * node.depth / 16;
        let margin = per_ply * node.depth
            + params.reverse_futility_uncertainty * node.uncertainty / 64
            - params.reverse_futility_improving * i32::from(node.improving);
        let applies = params.use_reverse_futility && node.depth <= params.reverse_futility_depth;
        let surplus = node.estimate - margin.max(0) - node.beta;
        let holds = applies
            && !node.was_pv
            && surplus >= 0
            && (surplus >= params.reverse_futility_threat
                || !faces_cheaper_attacker(node.position));
        holds.then(|| node.estimate.softened_toward(node.beta))
    }

    /// So far below alpha that only a capture could help, so quiescence decides.
    #[inline(always)]
    fn razoring(&mut self, node: &Node) -> Pruned {
        let is_hopeless = node.estimate + self.params.razoring_margin * node.depth < node.alpha;
        // Quiescence would not try the quiet move that was best here before.
        let has_quiet_hope = node.table_move().is_some_and(|mv| !mv.is_noisy());
        if !(self.params.use_razoring && node.depth <= RAZORING_DEPTH && is_hopeless)
            || has_quiet_hope
        {
            return Ok(None);
        }
        let score = self.quiesce::<NonPv>(node.position, node.window())?;
        Ok((score <= node.alpha || !score.is_decisive()).then_some(score))
    }

    /// Still above beta after passing, so a real move should be too, except in zugzwang.
    #[inline(always)]
    fn null_move(&mut self, node: &Node) -> Pruned {
        let params = &self.params;
        let margin = params.null_move_margin - params.null_move_margin_per_ply * node.depth;
        let is_promising = node.cut_node
            && node.estimate >= node.beta
            && node.eval >= node.beta + margin
            && !rests_on_a_capture(node);
        let may_pass = self.path.ago(1).played.is_some()
            && self.path.ply() >= self.first_ply_for_null_move
            && node.mover_has_non_pawn_material();
        if !(params.use_null_move && node.depth >= NULL_MOVE_DEPTH && is_promising && may_pass) {
            return Ok(None);
        }
        let Some(child) = node.position.pass() else { return Ok(None) };
        let reduction = params.null_move_reduction
            + params.null_move_reduction_per_ply * node.depth
            + (params.null_move_reduction_per_point * (node.estimate - node.beta)).min(3 * ONE_PLY);
        let depth = node.depth - reduction / ONE_PLY;

        self.table.prefetch(child.key());
        self.monitor.count_node()?;
        self.path.push_pass(node.position);
        let score = -self.search::<NonPv>(&child, Task::new(-node.window(), depth, false))?;
        self.path.pop();

        let holds = score >= node.beta && self.verify_null_move(node, depth)?;
        Ok(holds.then_some(if score.is_win() { node.beta } else { score }))
    }

    /// A deep cut-off must also hold with real moves, or zugzwang would be missed for ever.
    #[inline(always)]
    fn verify_null_move(&mut self, node: &Node, depth: Depth) -> Result<bool, Stopped> {
        let least_share = self.params.null_move_verification_percent;
        if least_share > 0 {
            // Without a move to spare zugzwang is likely, and it may show only at full depth.
            let share = if is_hemmed_in(node.position) { 100 } else { least_share };
            let least = node.depth * share / 100;
            return self.verify_without_passing(node, depth.max(least));
        }
        if node.depth < NULL_MOVE_VERIFICATION_DEPTH || self.first_ply_for_null_move > 0 {
            return Ok(true);
        }
        self.verify_without_passing(node, depth)
    }

    #[cold]
    fn verify_without_passing(&mut self, node: &Node, depth: Depth) -> Result<bool, Stopped> {
        let first_ply = self.path.ply() + 1 + 3 * depth.max(0) as usize / 4;
        let before = std::mem::replace(&mut self.first_ply_for_null_move, first_ply);
        let score = self.search::<NonPv>(node.position, Task::new(node.window(), depth, false));
        self.first_ply_for_null_move = before;
        Ok(score? >= node.beta)
    }

    /// A capture that beats beta by far in a shallow search should beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node) -> Pruned {
        let params = &self.params;
        let margin = params.probcut_margin - params.probcut_improving * i32::from(node.improving);
        let target = node.beta + margin.max(1);
        let depth = node.depth - PROBCUT_REDUCTION;
        let table_objects = node.entry.is_some_and(|entry| {
            entry.bound.is_some() && entry.depth > depth && entry.score < target
        });
        if !(params.use_probcut && node.cut_node)
            || depth <= 0
            || table_objects
            || target.is_decisive()
        {
            return Ok(None);
        }
        self.capture_reaching(node, target, depth)
    }

    #[inline(never)]
    fn capture_reaching(&mut self, node: &Node, target: Score, depth: Depth) -> Pruned {
        let window = -Window::reaching(target);
        let mut picker = Picker::all(node.table_move(), None);
        picker.keep_to_gains(target - node.eval);
        while let Some(mv) = self.pick(&mut picker, node) {
            let mut child = *node.position;
            self.play(&mut child, mv, None)?;
            let mut score = -self.quiesce::<NonPv>(&child, window)?;
            if score >= target {
                score = -self.search::<NonPv>(&child, Task::new(window, depth, false))?;
            }
            self.take_back();
            if score >= target {
                self.store(node, Best { score, mv: Some(mv) }, Bound::Lower, depth + 1);
                return Ok(Some(if score.is_win() { score } else { score - (target - node.beta) }));
            }
        }
        Ok(None)
    }
}

/// Whether the node's lead comes from taking a piece, which a pass would let escape.
#[inline(always)]
fn rests_on_a_capture(node: &Node) -> bool {
    let refutation = node.entry.filter(|entry| entry.bound == Some(Bound::Lower));
    let victim = refutation.and_then(|entry| node.position.victim(entry.best_move?));
    victim.is_some_and(|role| role != Role::Pawn)
}

/// Whether one of the mover's pieces is attacked by something that is worth less.
#[inline(always)]
fn faces_cheaper_attacker(position: &Position) -> bool {
    let (us, occupied) = (position.side_to_move(), position.occupied());
    let theirs = |role| position.pieces(!us, role);
    let mut attackers = attacks::pawns(us, position.officers(us)) & theirs(Role::Pawn);
    let (rooks, queens) = (position.pieces(us, Role::Rook), position.pieces(us, Role::Queen));
    for square in rooks | queens {
        attackers |= attacks::knight(square) & theirs(Role::Knight)
            | attacks::bishop(square, occupied) & theirs(Role::Bishop);
    }
    for square in queens {
        attackers |= attacks::rook(square, occupied) & theirs(Role::Rook);
    }
    attackers.any()
}

/// Whether the mover's pieces, king and pawns apart, have two squares at most to go to.
fn is_hemmed_in(position: &Position) -> bool {
    let us = position.side_to_move();
    let reach = |from| Some(attacks::of(position.piece_at(from)?, from, position.occupied()));
    let squares = position.officers(us).into_iter().filter_map(reach);
    squares.map(|squares| (squares & !position.by_color(us)).len()).sum::<u32>() <= 2
}

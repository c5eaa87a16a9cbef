//! Playouts: down the tree to a leaf, and back up with its value or a proof.

use trebuchet_eval::policy::MovesLeft;
use trebuchet_movegen::{Position, cpu};

use super::Search;
use super::expansion::PolicyOrder;
use super::node::{Estimate, Link, Node};
use super::selection::{self, Choice};
use crate::Score;
use crate::monitor::Stopped;
use crate::score::MAX_PLY;

/// For every this many visits, a move may take one more playout in a row. They would
/// hardly change the choice, and the way down to it is then walked only once.
const VISITS_FOR_EACH_IN_A_ROW: u32 = 8;
const MOST_IN_A_ROW: u32 = 64;

/// The mean result of a number of playouts.
type Results = (Estimate, u32);

impl<'a> Search<'a> {
    /// Runs at least one playout through a root move, and returns how many.
    pub(super) fn play_out(&mut self, node: &Node) -> Result<u32, Stopped> {
        let allowed = self.monitor.grant(MOST_IN_A_ROW)?;
        let (_, playouts) = self.visit(node, self.job.request.game.position(), 0, allowed);
        self.monitor.count_nodes(playouts);
        Ok(playouts)
    }

    /// Runs from one to `allowed` playouts through `node`, whose move is played in `position`.
    #[inline]
    fn visit(&mut self, node: &Node, position: &Position, ply: usize, allowed: u32) -> Results {
        cpu::dispatch(
            #[inline(always)]
            move || {
                self.tree.pool.prefetch(&node.children);
                node.enter();
                let (result, playouts) = match node.mv() {
                    Some(mv) if node.proof().is_none() => {
                        let wanted = allowed.min(1 + node.visits() / VISITS_FOR_EACH_IN_A_ROW);
                        self.leaves.follow(position, ply, mv);
                        self.keys.push(position.key());
                        let (reply, playouts) =
                            self.answer(node, &position.play(mv), ply + 1, wanted);
                        self.keys.pop();
                        (reply.backed_up(), playouts)
                    }
                    _ => (node.estimate(), 1),
                };
                node.record(result, playouts);
                (result, playouts)
            },
        )
    }

    /// The results for the side to move in `position`, to which `node` has led.
    #[inline(always)]
    fn answer(&mut self, node: &Node, position: &Position, ply: usize, wanted: u32) -> Results {
        let pool = &self.tree.pool;
        if pool.follow(&node.children).is_none() {
            self.longest_line = self.longest_line.max(ply);
            if let Some(estimate) = self.end_of_game(node, position, ply) {
                return (estimate, 1);
            }
            // Many leaves are never visited again, so the policy waits for a second visit.
            if node.visits() == 0 || ply + 1 >= MAX_PLY {
                return (self.evaluate(position, ply), 1);
            }
        }

        let (mut mean, mut done) = (Estimate::default(), 0);
        while done < wanted {
            let (choice, alternatives) = selection::below(pool, node);
            let child = match choice {
                Choice::Known(child) => Some(child),
                Choice::New { link, rank } => self.expand(position, link, rank),
                Choice::None => None,
            };
            let Some(child) = child else { break };
            let before = (child.visits() > 0).then(|| child.estimate().value);
            let (mut result, playouts) = self.visit(child, position, ply, wanted - done);
            done += playouts;
            if let Some(proven) = child.proof().and_then(|_| self.prove(node)) {
                return (proven, done);
            }
            result.value = alternatives.soften(result.value, before, child.estimate().value);
            mean = mean.toward(result, playouts as f32 / done as f32);
        }
        if done == 0 {
            // The pool is full, or another thread has just refuted the last move.
            return (self.prove(node).unwrap_or_else(|| self.evaluate(position, ply)), 1);
        }
        (mean, done)
    }

    /// The estimate where the rules or the endgame tables decide.
    #[inline(always)]
    fn end_of_game(&self, node: &Node, position: &Position, ply: usize) -> Option<Estimate> {
        if position.count_moves() == 0 {
            let result = if position.in_check() { Score::mated_in(0) } else { Score::DRAW };
            return Some(node.prove(result, 0.0));
        }
        let reach = self.keys.len().min(position.halfmove_clock().into());
        let distances = (4..=reach).step_by(2);
        let mut repeats =
            distances.filter(|back| self.keys[self.keys.len() - back] == position.key());
        let (latest, is_third) = (repeats.next(), repeats.next().is_some());
        if is_third
            || position.halfmove_clock() >= Position::FIFTY_MOVES
            || position.has_insufficient_material()
        {
            return Some(node.prove(Score::DRAW, 0.0));
        }
        // Whoever wanted one repetition inside the tree can repeat again. It is no proof, since
        // the tree outlives this root.
        if latest.is_some_and(|distance| distance < ply) {
            return Some(Estimate::default());
        }
        let result = self.job.tablebases.probe(position, 0)?;
        Some(node.prove(result, plies_left(position, result.centipawns())))
    }

    #[inline(always)]
    fn evaluate(&mut self, position: &Position, ply: usize) -> Estimate {
        let centipawns = self.leaves.score(position, ply);
        Estimate::estimated(centipawns, plies_left(position, centipawns))
    }

    /// Adds the policy's moves from `rank` on, and returns the first unless the pool is full.
    #[inline]
    fn expand(&mut self, position: &Position, link: &Link, rank: usize) -> Option<&'a Node> {
        cpu::dispatch(
            #[inline(always)]
            move || {
                let moves =
                    PolicyOrder::new(position, self.job.request.seed, &mut self.policy_output);
                self.tree.pool.attach(link, moves.skip(rank))
            },
        )
    }

    /// Proves `node` if one reply wins, or if every reply is proven.
    #[cold]
    fn prove(&self, node: &Node) -> Option<Estimate> {
        let (mut best, mut is_open) = (None::<(Score, &Node)>, false);
        let mut has_more_moves = true;
        for block in self.tree.pool.blocks_of(node) {
            for child in block.nodes() {
                match child.proof() {
                    None => is_open = true,
                    Some(proof) if best.is_none_or(|(other, _)| proof > other) => {
                        best = Some((proof, child));
                    }
                    Some(_) => {}
                }
            }
            has_more_moves = block.next_prior().is_some();
        }
        let (result, child) = best?;
        let is_proven = result > Score::DRAW || !(is_open || has_more_moves);
        is_proven.then(|| node.prove(result, child.estimate().plies))
    }
}

#[inline(always)]
fn plies_left(position: &Position, centipawns: i32) -> f32 {
    MovesLeft::built_in().plies(MovesLeft::features(position, centipawns))
}

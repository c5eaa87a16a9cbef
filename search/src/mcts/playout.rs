//! Playouts: down the tree to a leaf, and back up with its value or a proof.

use trebuchet_eval::intuition::MovesLeft;
use trebuchet_movegen::{Position, cpu};

use super::Search;
use super::arena::Link;
use super::expansion::Ranking;
use super::node::{Node, Outlook};
use super::selection::{self, Choice};
use crate::Score;
use crate::monitor::Stopped;
use crate::score::MAX_PLY;

/// A move that has had this many visits for each may take several playouts in a row. They would
/// hardly change the choice, and the way down to it is then walked only once.
const VISITS_FOR_EACH_IN_A_ROW: u32 = 8;
const MOST_IN_A_ROW: u32 = 64;

/// The mean result of a number of playouts.
type Results = (Outlook, u32);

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
                self.tree.arena.prefetch(&node.children);
                node.enter();
                let (result, playouts) = match node.mv() {
                    Some(mv) if node.verdict().is_none() => {
                        let wanted = allowed.min(1 + node.visits() / VISITS_FOR_EACH_IN_A_ROW);
                        self.judge.follow(position, ply, mv);
                        self.keys.push(position.key());
                        let (reply, playouts) =
                            self.answer(node, &position.play(mv), ply + 1, wanted);
                        self.keys.pop();
                        (reply.backed_up(), playouts)
                    }
                    _ => (node.outlook(), 1),
                };
                node.record(result, playouts);
                (result, playouts)
            },
        )
    }

    /// The results for the side to move in `position`, to which `node` has led.
    #[inline(always)]
    fn answer(&mut self, node: &Node, position: &Position, ply: usize, wanted: u32) -> Results {
        let arena = &self.tree.arena;
        if arena.follow(&node.children).is_none() {
            self.longest_line = self.longest_line.max(ply);
            if let Some(outlook) = self.end_of_game(node, position, ply) {
                return (outlook, 1);
            }
            // Many leaves are never visited again, so the policy waits for a second visit.
            if node.visits() == 0 || ply + 1 >= MAX_PLY {
                return (self.estimate(position, ply), 1);
            }
        }

        let (mut mean, mut done) = (Outlook::default(), 0);
        while done < wanted {
            let (choice, alternatives) = selection::below(arena, node);
            let child = match choice {
                Choice::Known(child) => Some(child),
                Choice::New { link, rank } => self.expand(position, link, rank),
                Choice::None => None,
            };
            let Some(child) = child else { break };
            let before = (child.visits() > 0).then(|| child.outlook().value);
            let (mut result, playouts) = self.visit(child, position, ply, wanted - done);
            done += playouts;
            if let Some(proven) = child.verdict().and_then(|_| self.prove(node)) {
                return (proven, done);
            }
            result.value = alternatives.soften(result.value, before, child.outlook().value);
            mean = mean.toward(result, playouts as f32 / done as f32);
        }
        if done == 0 {
            // The arena is full, or another thread has just refuted the last move.
            return (self.prove(node).unwrap_or_else(|| self.estimate(position, ply)), 1);
        }
        (mean, done)
    }

    /// The outlook where the rules or the endgame tables decide.
    #[inline(always)]
    fn end_of_game(&self, node: &Node, position: &Position, ply: usize) -> Option<Outlook> {
        if position.count_moves() == 0 {
            let result = if position.in_check() { Score::mated_in(0) } else { Score::DRAW };
            return Some(node.prove(result, 0.0));
        }
        let reach = self.keys.len().min(position.halfmove_clock().into());
        let distances = (4..=reach).step_by(2);
        let mut repeats =
            distances.filter(|back| self.keys[self.keys.len() - back] == position.key());
        let (latest, is_third) = (repeats.next(), repeats.next().is_some());
        if is_third || position.halfmove_clock() >= 100 || position.has_insufficient_material() {
            return Some(node.prove(Score::DRAW, 0.0));
        }
        // Whoever wanted one repetition inside the tree can repeat again. It is no proof, since
        // the tree outlives this root.
        if latest.is_some_and(|distance| distance < ply) {
            return Some(Outlook::default());
        }
        let result = self.job.tablebases.probe(position, 0)?;
        Some(node.prove(result, plies_left(position, result.centipawns())))
    }

    #[inline(always)]
    fn estimate(&mut self, position: &Position, ply: usize) -> Outlook {
        let centipawns = self.judge.appraise(position, ply);
        Outlook::estimated(centipawns, plies_left(position, centipawns))
    }

    /// Adds the policy's moves from `rank` on, and returns the first unless the arena is full.
    #[inline]
    fn expand(&mut self, position: &Position, link: &Link, rank: usize) -> Option<&'a Node> {
        cpu::dispatch(
            #[inline(always)]
            move || {
                let moves = Ranking::new(position, self.job.request.seed, &mut self.reading);
                self.tree.arena.attach(link, moves.skip(rank))
            },
        )
    }

    /// Proves `node` if one reply wins, or if every reply is proven.
    #[cold]
    fn prove(&self, node: &Node) -> Option<Outlook> {
        let (mut best, mut is_open) = (None::<(Score, &Node)>, false);
        let mut has_more_moves = true;
        for block in self.tree.arena.blocks_of(node) {
            for child in block.nodes() {
                match child.verdict() {
                    None => is_open = true,
                    Some(verdict) if best.is_none_or(|(other, _)| verdict > other) => {
                        best = Some((verdict, child));
                    }
                    Some(_) => {}
                }
            }
            has_more_moves = block.next_prior().is_some();
        }
        let (result, child) = best?;
        let is_proven = result > Score::DRAW || !(is_open || has_more_moves);
        is_proven.then(|| node.prove(result, child.outlook().plies))
    }
}

#[inline(always)]
fn plies_left(position: &Position, centipawns: i32) -> f32 {
    MovesLeft::built_in().plies(MovesLeft::features(position, centipawns))
}

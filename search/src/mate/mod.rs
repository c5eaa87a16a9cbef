//! The search under a limit on mate. An exhaustive `prover` finds the shortest mate or that there
//! is none, but not far ahead. So it takes turns with the selective search, which finds long mates
//! and has a move and a score when there is no mate.

pub(crate) mod draws;
pub(crate) mod last_move;
mod ordering;
mod prover;
mod root_proof;

use crate::alphabeta::{Probe, SideSearch, Turn};
use crate::monitor::Stopped;
use crate::solver::{LEAST_SELECTIVE_NODES, LOSING, MOST_OPTIONAL_NODES};
use crate::{Event, Line, MAX_DEPTH, Proof, Request, Score};
use draws::{Draws, Side};
use ordering::Killers;
use prover::Prover;
use root_proof::RootProof;

/// Looks for a mate within `moves`.
pub(crate) struct MateSearch<'a> {
    request: &'a Request,
    moves: u32,
    /// With the mover as attacker, and as defender.
    proofs: [RootProof; 2],
    draws: Draws,
    killers: Killers,
}

impl SideSearch for MateSearch<'_> {
    fn take_turn(&mut self, probe: &mut dyn Probe<'_>, turn: &Turn) -> Result<bool, Stopped> {
        let (score, limits) = (turn.report.score(), &self.request.limits);
        if let Some(mv) = turn.report.best_move() {
            self.proofs.iter_mut().for_each(|root_proof| root_proof.prefer(mv));
        }
        let own_nodes = self.proofs.iter().map(|root_proof| root_proof.nodes).sum();
        let is_alone = turn.is_last && limits.soft_nodes.is_none() && limits.clock.is_none();
        let selective_nodes = if is_alone {
            u64::MAX
        } else {
            probe.monitor().stats().nodes.saturating_sub(own_nodes)
        };
        for side in [Side::Attacker, Side::Defender] {
            while self.needs(side, score) {
                let mates = self.proved_lines().len();
                if self
                    .advance(probe, side, self.node_budget(side, score, selective_nodes))
                    .is_err()
                {
                    break;
                } else if self.proved_lines().len() > mates {
                    return Ok(true);
                }
            }
        }
        let is_over = !self.needs(Side::Attacker, score) && !self.needs(Side::Defender, score);
        if is_over && selective_nodes >= LEAST_SELECTIVE_NODES {
            probe.job().finish();
        }
        probe.monitor().check().map(|()| false)
    }

    fn proved_lines(&self) -> &[Line] {
        self.proofs.iter().map(RootProof::mates).find(|mates| !mates.is_empty()).unwrap_or_default()
    }

    fn has_last_word(&self) -> bool {
        true
    }
}

impl<'a> MateSearch<'a> {
    pub fn new(request: &'a Request, moves: u32) -> Self {
        let plies = request.limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH));
        let horizon = moves.min(plies.unsigned_abs().div_ceil(2));
        let proofs =
            [Side::Attacker, Side::Defender].map(|it| RootProof::new(request, it, horizon));
        Self { request, moves, proofs, draws: Draws::new(&request.game), killers: Killers::new() }
    }

    /// Whether to go on asking if the mover mates, or if it is mated. `score` is the best so far.
    fn needs(&self, side: Side, score: Score) -> bool {
        let root_proof = &self.proofs[side as usize];
        match self.mate_found(score) {
            _ if root_proof.is_finished() => false,
            Some(moves) if (moves > 0) != (side == Side::Attacker) => false,
            Some(moves) => self.request.all_keys || root_proof.can_reach(moves.unsigned_abs()),
            None => {
                !self.proofs[Side::Attacker as usize].is_finished()
                    || root_proof.can_reach(self.moves)
                    || score.centipawns() < LOSING
            }
        }
    }

    /// The nodes that a proof may have used by now. One that can finish gets most of the time.
    fn node_budget(&self, side: Side, score: Score, selective_nodes: u64) -> u64 {
        if self.mate_found(score).is_some() {
            return if self.request.all_keys { u64::MAX } else { MOST_OPTIONAL_NODES };
        }
        let is_side_issue =
            side == Side::Defender && !self.proofs[Side::Attacker as usize].is_finished();
        let share = if self.proofs[side as usize].can_reach(self.moves) { 8 } else { 1 };
        selective_nodes.saturating_mul(share) / if is_side_issue { 8 } else { 1 }
    }

    fn advance(
        &mut self,
        probe: &mut dyn Probe<'_>,
        side: Side,
        node_budget: u64,
    ) -> Result<(), Stopped> {
        let (proof, root_proof) = (self.proof(), &mut self.proofs[side as usize]);
        let last_node = probe.nodes().saturating_add(node_budget.saturating_sub(root_proof.nodes));
        let (table, draws, killers) = (&probe.job().table, &self.draws, &mut self.killers);
        let monitor = probe.monitor();
        root_proof
            .advance(self.request, &mut Prover { table, draws, killers, monitor, last_node })?;
        if self.proof() != proof {
            monitor.emit(Event::Proof(self.proof()));
        }
        Ok(())
    }

    /// The moves to mate, negative if the mover is mated, if they are within the limit.
    fn mate_found(&self, score: Score) -> Option<i32> {
        score.mate_in().filter(|moves| moves.unsigned_abs() <= self.moves)
    }

    fn proof(&self) -> Proof {
        let [attack, defence] = self.proofs.each_ref().map(|root_proof| root_proof.proved);
        Proof { attack, defence }
    }
}

//! The searches for mate. The `finder` is selective and sees far. The exhaustive `prover` shows that
//! a mate is the shortest, or that there is none. Under a limit on mate both take turns with
//! alpha-beta, which has a move and a score when there is no mate.

mod bounds;
mod costs;
mod draws;
mod finder;
mod ordering;
mod prover;
mod root_proof;
mod shortening;
mod team;
mod workspace;

use std::sync::atomic::Ordering::Relaxed;

pub(crate) use shortening::Shortening;
pub(crate) use team::Team;

use crate::alphabeta::{Probe, SideSearch, Turn};
use crate::monitor::{Monitor, Stopped};
use crate::solver::*;
use crate::{Event, Line, MAX_DEPTH, Proof, Request, Score};
use draws::Side;
use ordering::Killers;
use prover::Prover;
use root_proof::RootProof;
use workspace::Workspace;

/// Looks for a mate within `moves`.
pub(crate) struct MateSearch<'a> {
    request: &'a Request,
    moves: u32,
    /// With the mover as attacker, and as defender.
    proofs: [RootProof; 2],
    /// The prover's. The finder learns its own.
    killers: Killers,
    finder: Shortening<'a>,
    /// The nodes that the finder had used at its last mate.
    nodes_to_find: u64,
}

impl SideSearch for MateSearch<'_> {
    fn take_turn(&mut self, probe: &mut dyn Probe<'_>, turn: &Turn) -> Result<bool, Stopped> {
        let (score, monitor) = (turn.report.score(), probe.monitor());
        if !monitor.is_main() {
            return self.help(monitor, score);
        }
        if let Some(mv) = turn.report.best_move() {
            self.proofs.iter_mut().for_each(|root_proof| root_proof.prefer(mv));
        }
        let limits = &self.request.limits;
        let is_alone = turn.is_last && limits.soft_nodes.is_none() && limits.clock.is_none();
        let selective_nodes =
            monitor.nodes() - self.finder.nodes - self.proofs[0].nodes - self.proofs[1].nodes;
        let pace = selective_nodes + FIRST_MATE_NODES;
        if self.prove(monitor, score, Some(pace)) || self.find(monitor, score, pace) {
            return Ok(true);
        }
        if is_alone || self.mate_found(score).is_some() {
            monitor.job().team.is_proving.store(true, Relaxed);
            if self.prove(monitor, score, None) {
                return Ok(true);
            }
        }
        let is_over = !self.needs(Side::Attacker, score) && !self.needs(Side::Defender, score);
        let is_answered = self.mate_found(score).is_some() && self.request.lines <= 1;
        if is_over && (is_answered || selective_nodes >= LEAST_SELECTIVE_NODES) {
            monitor.job().finish();
        }
        monitor.check().map(|()| false)
    }

    fn proved_lines(&self) -> &[Line] {
        self.exact_lines().unwrap_or(self.finder.mate.as_slice())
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
        let mut finder = Shortening::new(request);
        finder.limit_to(horizon);
        Self { request, moves, proofs, killers: Killers::new(), finder, nodes_to_find: 0 }
    }

    fn exact_lines(&self) -> Option<&[Line]> {
        self.proofs.iter().map(RootProof::mates).find(|mates| !mates.is_empty())
    }

    /// A helper's whole search. What it finds reaches the main thread through the table.
    fn help(&mut self, monitor: &mut Monitor<'_>, mut score: Score) -> Result<bool, Stopped> {
        let mut pace = FIRST_MATE_NODES;
        loop {
            let has_proof = self.proofs.iter().any(|it| !it.is_finished());
            if monitor.job().team.is_proving.load(Relaxed) && has_proof {
                let side =
                    if self.proofs[0].is_finished() { Side::Defender } else { Side::Attacker };
                _ = self.advance(monitor, side, u64::MAX);
            } else {
                let nodes = monitor.nodes();
                self.prove(monitor, score, Some(pace));
                self.find(monitor, score, pace);
                score = self.proved_lines().first().map_or(score, |line| line.score);
                if !self.needs(Side::Attacker, score) && nodes == monitor.nodes() {
                    return Ok(false);
                }
                pace = pace + (pace / 4).min(LEAST_TELLING_NODES);
            }
            monitor.check()?;
        }
    }

    /// Gives the finder its share. True if it has a new mate.
    fn find(&mut self, monitor: &mut Monitor<'_>, score: Score, pace: u64) -> bool {
        let attack = &self.proofs[Side::Attacker as usize];
        if self.exact_lines().is_some() || attack.is_finished() {
            return false;
        }
        self.finder.improve_on(score);
        let total = match self.mate_found(score) {
            None => pace * FINDER_SHARE / 4,
            Some(_) if attack.can_reach(self.moves, self.request) && self.request.all_keys => 0,
            Some(_) => GROWTH as u64 * self.nodes_to_find.max(pace).max(LEAST_TELLING_NODES),
        };
        let is_found = self.finder.advance(monitor, total);
        if is_found {
            self.nodes_to_find = self.finder.nodes;
        }
        is_found
    }

    /// Gives the prover its share at this `pace`, or all that it may have. True if it has a new mate.
    fn prove(&mut self, monitor: &mut Monitor<'_>, score: Score, pace: Option<u64>) -> bool {
        let mates = |search: &Self| search.exact_lines().map_or(0, <[Line]>::len);
        let known = mates(self);
        for side in [Side::Attacker, Side::Defender] {
            while self.needs(side, score)
                && self.advance(monitor, side, self.node_budget(side, score, pace)).is_ok()
            {
                if mates(self) > known {
                    return true;
                }
            }
        }
        false
    }

    /// Whether to go on asking if the mover mates, or if it is mated. `score` is the best so far.
    fn needs(&self, side: Side, score: Score) -> bool {
        let root_proof = &self.proofs[side as usize];
        match self.mate_found(score) {
            _ if root_proof.is_finished() => false,
            Some(moves) if (moves > 0) != (side == Side::Attacker) => false,
            Some(moves) => {
                self.request.all_keys || root_proof.can_reach(moves.unsigned_abs(), self.request)
            }
            None => {
                !self.proofs[Side::Attacker as usize].is_finished()
                    || root_proof.can_reach(self.moves, self.request)
                    || score.centipawns() < LOSING
            }
        }
    }

    /// The nodes that a proof may have used by now. One that can finish gets most of the time.
    fn node_budget(&self, side: Side, score: Score, pace: Option<u64>) -> u64 {
        let Some(pace) = pace else {
            let is_optional = self.mate_found(score).is_some() && !self.request.all_keys;
            return if is_optional { MOST_OPTIONAL_NODES } else { u64::MAX };
        };
        let is_side_issue =
            side == Side::Defender && !self.proofs[Side::Attacker as usize].is_finished();
        let share = match self.proofs[side as usize].can_reach(self.moves, self.request) {
            _ if is_side_issue => 1,
            true if self.request.all_keys => EVERY_KEY_SHARE,
            true => SHORT_PROOF_SHARE,
            false => LONG_PROOF_SHARE,
        };
        pace * share / 4
    }

    fn advance(
        &mut self,
        monitor: &mut Monitor<'_>,
        side: Side,
        node_budget: u64,
    ) -> Result<(), Stopped> {
        let (proof, root_proof) = (self.proof(), &mut self.proofs[side as usize]);
        let nodes = node_budget.saturating_sub(root_proof.nodes);
        let work = Workspace::new(monitor, &self.finder.draws, &mut self.killers, nodes);
        root_proof.advance(self.request, &mut Prover { work })?;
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

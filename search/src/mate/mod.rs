//! The search under a limit on mate. An exhaustive `prover` finds the shortest mate or that there
//! is none, but not far ahead. So it takes turns with the selective search, which finds long mates
//! and has a move and a score when there is no mate.

mod dfpn;
mod draws;
mod last_move;
mod ordering;
mod prover;
mod root_proof;

use std::cmp::Reverse;
use std::sync::Arc;

use crate::job::Job;
use crate::monitor::{Monitor, Stopped};
use crate::strategy::{Strategy, Thread};
use crate::{Depth, Event, Line, MAX_DEPTH, Proof, Report};
pub(crate) use dfpn::DfPn;
use draws::{Draws, Side};
use ordering::Killers;
use prover::Prover;
use root_proof::{MOST_OPTIONAL_NODES, RootProof};

/// The selective search always gets this many nodes, so that its move is sensible.
const LEAST_SELECTIVE_NODES: u64 = 10_000;
/// With a score above this, being mated is not worth a long disproof.
const LOSING_CENTIPAWNS: i32 = -300;

/// Looks for a mate within `moves`. The prover's turns come between the iterations of the main
/// thread's selective search.
pub(crate) struct MateSearch<E> {
    pub moves: u32,
    pub selective: Arc<dyn Strategy<E>>,
}

impl<E> Strategy<E> for MateSearch<E> {
    fn search(&self, thread: Thread<'_, E>) -> Report {
        if thread.index > 0 {
            return self.selective.search(thread);
        }
        let (Thread { job, index, listener, data }, moves) = (thread, self.moves);
        let plies = job.request.limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH));
        let horizon = moves.min(plies.unsigned_abs().div_ceil(2));
        let mut solver = Solver {
            job,
            listener,
            moves,
            proofs: [Side::Attacker, Side::Defender]
                .map(|side| RootProof::new(&job.request, side, horizon)),
            draws: Draws::new(&job.request.game),
            killers: Killers::new(),
            selective: Report::default(),
        };
        let listener = &mut |event: Event<'_>| solver.on_event(event);
        solver.selective = self.selective.search(Thread { job, index, listener, data });
        let limits = &job.request.limits;
        let has_reached_soft_limit = limits.soft_nodes.is_some() || limits.clock.is_some();
        if !has_reached_soft_limit {
            solver.take_turn(u64::MAX);
        }
        solver.report()
    }
}

struct Solver<'a> {
    job: &'a Job,
    listener: &'a mut dyn FnMut(Event<'_>),
    moves: u32,
    /// With the mover as attacker, and as defender.
    proofs: [RootProof; 2],
    draws: Draws,
    killers: Killers,
    /// The latest word of the selective search.
    selective: Report,
}

impl Solver<'_> {
    fn on_event(&mut self, event: Event<'_>) {
        match event {
            Event::Iteration(report) => self.selective = report.clone(),
            Event::Surprise { .. } if self.proved_lines().next().is_some() => return,
            _ => return (self.listener)(event),
        }
        self.announce();
        if let Some(mv) = self.selective.best_move() {
            self.proofs.iter_mut().for_each(|root_proof| root_proof.prefer(mv));
        }
        let selective_nodes = self.job.nodes().saturating_sub(self.nodes());
        self.take_turn(selective_nodes);
        let is_over = !self.needs(Side::Attacker) && !self.needs(Side::Defender);
        if is_over && selective_nodes >= LEAST_SELECTIVE_NODES {
            self.job.finish();
        }
    }

    fn take_turn(&mut self, selective_nodes: u64) {
        for side in [Side::Attacker, Side::Defender] {
            while self.needs(side)
                && self.advance(side, self.node_budget(side, selective_nodes)).is_ok()
            {}
        }
    }

    /// Whether to go on asking if the mover mates, or if it is mated.
    fn needs(&self, side: Side) -> bool {
        let root_proof = self.root_proof(side);
        if root_proof.is_finished() {
            return false;
        }
        match self.mate_found() {
            Some(moves) if (moves > 0) != (side == Side::Attacker) => false,
            Some(moves) => self.job.request.all_keys || root_proof.can_reach(moves.unsigned_abs()),
            None => {
                !self.root_proof(Side::Attacker).is_finished()
                    || root_proof.can_reach(self.moves)
                    || self.selective.score().centipawns() < LOSING_CENTIPAWNS
            }
        }
    }

    /// The nodes that a proof may have used by now. One that can finish gets most of the time.
    fn node_budget(&self, side: Side, selective_nodes: u64) -> u64 {
        if self.mate_found().is_some() {
            return if self.job.request.all_keys { u64::MAX } else { MOST_OPTIONAL_NODES };
        }
        let is_side_issue =
            side == Side::Defender && !self.root_proof(Side::Attacker).is_finished();
        let share = if self.root_proof(side).can_reach(self.moves) { 8 } else { 1 };
        selective_nodes.saturating_mul(share) / if is_side_issue { 8 } else { 1 }
    }

    fn advance(&mut self, side: Side, node_budget: u64) -> Result<(), Stopped> {
        let (nodes, proof, mates) = (self.nodes(), self.proof(), self.proved_lines().count());
        let root_proof = &mut self.proofs[side as usize];
        let mut prover = Prover {
            table: &self.job.table,
            draws: &self.draws,
            killers: &mut self.killers,
            monitor: Monitor::for_prover(self.job, nodes, self.listener),
            last_node: nodes.saturating_add(node_budget.saturating_sub(root_proof.nodes)),
        };
        root_proof.advance(&self.job.request, &mut prover)?;
        drop(prover);
        if self.proved_lines().count() > mates {
            self.announce();
        }
        if self.proof() != proof {
            let proof = self.proof();
            (self.listener)(Event::Proof(proof));
        }
        Ok(())
    }

    fn announce(&mut self) {
        let report = self.report();
        (self.listener)(Event::Iteration(&report));
    }

    /// The prover's lines, and the selective search's for the other moves.
    fn report(&self) -> Report {
        let mut lines: Vec<Line> = self.proved_lines().cloned().collect();
        let request = &self.job.request;
        let room = request.lines.max(if request.all_keys { lines.len() } else { 1 }).max(1);
        let plies = lines.iter().map(|line| line.moves.len() as Depth).max().unwrap_or(0);
        let is_unproved = |line: &&Line| {
            self.proved_lines().all(|proved| proved.moves.first() != line.moves.first())
        };
        lines.extend(self.selective.lines.iter().filter(is_unproved).cloned());
        lines.sort_by_key(|line| Reverse(line.score));
        lines.truncate(room);
        let Report { depth, selective_depth, .. } = self.selective;
        let (depth, selective_depth) = (depth.max(plies), selective_depth.max(plies));
        Report { lines, depth, selective_depth, stats: self.job.stats() }
    }

    /// The moves to mate, negative if the mover is mated, if either search has one within the
    /// limit.
    fn mate_found(&self) -> Option<i32> {
        let best = self.proved_lines().next().or(self.selective.lines.first())?;
        best.score.mate_in().filter(|moves| moves.unsigned_abs() <= self.moves)
    }

    fn proved_lines(&self) -> impl Iterator<Item = &Line> {
        self.proofs.iter().flat_map(RootProof::mates)
    }

    fn proof(&self) -> Proof {
        let [attack, defence] = self.proofs.each_ref().map(|root_proof| root_proof.proved);
        Proof { attack, defence }
    }

    fn root_proof(&self, side: Side) -> &RootProof {
        &self.proofs[side as usize]
    }

    fn nodes(&self) -> u64 {
        self.proofs.iter().map(|root_proof| root_proof.nodes).sum()
    }
}

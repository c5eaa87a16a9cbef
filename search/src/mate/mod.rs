//! The search under a limit on mate. An exhaustive `prover` finds the shortest mate or that there
//! is none, but not far ahead. So it takes turns with the selective search, which finds long mates
//! and has a move and a score when there is no mate.

mod draws;
mod front;
mod hunter;
mod last_move;
mod ordering;
mod prover;

use std::cmp::Reverse;

use crate::job::Job;
use crate::monitor::{Monitor, Stopped};
use crate::worker::Worker;
use crate::{Depth, Event, Line, MAX_DEPTH, Proof, Report};
use draws::{Draws, Side};
use front::{Front, PATIENCE};
pub(crate) use hunter::Hunter;
use ordering::Killers;
use prover::Prover;

/// The selective search always gets this many nodes, so that its move is sensible.
const LEAST_SELECTIVE_NODES: u64 = 10_000;
/// With a score above this, being mated is not worth a long disproof.
const LOSING_CENTIPAWNS: i32 = -300;

/// Looks for a mate within `moves`. The prover's turns come between the iterations of `worker`.
pub(crate) fn solve(
    job: &Job,
    moves: u32,
    worker: &mut dyn Worker,
    listener: &mut dyn FnMut(Event<'_>),
) -> Report {
    let plies = job.request.limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH));
    let horizon = moves.min(plies.unsigned_abs().div_ceil(2));
    let mut solver = Solver {
        job,
        listener,
        moves,
        fronts: [Side::Attacker, Side::Defender]
            .map(|side| Front::new(&job.request, side, horizon)),
        draws: Draws::new(&job.request.game),
        killers: Killers::new(),
        selective: Report::default(),
    };
    solver.selective = worker.search(job, 0, &mut |event| solver.hear(event));
    let limits = &job.request.limits;
    let has_reached_soft_limit = limits.soft_nodes.is_some() || limits.clock.is_some();
    if !has_reached_soft_limit {
        solver.take_turn(u64::MAX);
    }
    solver.report()
}

struct Solver<'a> {
    job: &'a Job,
    listener: &'a mut dyn FnMut(Event<'_>),
    moves: u32,
    /// With the mover as attacker, and as defender.
    fronts: [Front; 2],
    draws: Draws,
    killers: Killers,
    /// The latest word of the selective search.
    selective: Report,
}

impl Solver<'_> {
    fn hear(&mut self, event: Event<'_>) {
        match event {
            Event::Iteration(report) => self.selective = report.clone(),
            Event::Surprise { .. } if self.proved_lines().next().is_some() => return,
            _ => return (self.listener)(event),
        }
        self.announce();
        if let Some(mv) = self.selective.best_move() {
            self.fronts.iter_mut().for_each(|front| front.prefer(mv));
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
            while self.needs(side) && self.advance(side, self.ration(side, selective_nodes)).is_ok()
            {
            }
        }
    }

    /// Whether to go on asking if the mover mates, or if it is mated.
    fn needs(&self, side: Side) -> bool {
        let front = self.front(side);
        if front.is_finished() {
            return false;
        }
        match self.mate_found() {
            Some(moves) if (moves > 0) != (side == Side::Attacker) => false,
            Some(moves) => self.job.request.all_keys || front.can_reach(moves.unsigned_abs()),
            None => {
                !self.front(Side::Attacker).is_finished()
                    || front.can_reach(self.moves)
                    || self.selective.score().centipawns() < LOSING_CENTIPAWNS
            }
        }
    }

    /// The nodes that a front may have used by now. One that can finish gets most of the time.
    fn ration(&self, side: Side, selective_nodes: u64) -> u64 {
        if self.mate_found().is_some() {
            return if self.job.request.all_keys { u64::MAX } else { PATIENCE };
        }
        let is_side_issue = side == Side::Defender && !self.front(Side::Attacker).is_finished();
        let share = if self.front(side).can_reach(self.moves) { 8 } else { 1 };
        selective_nodes.saturating_mul(share) / if is_side_issue { 8 } else { 1 }
    }

    fn advance(&mut self, side: Side, ration: u64) -> Result<(), Stopped> {
        let (nodes, proof, mates) = (self.nodes(), self.proof(), self.proved_lines().count());
        let front = &mut self.fronts[side as usize];
        let mut prover = Prover {
            table: &self.job.table,
            draws: &self.draws,
            killers: &mut self.killers,
            monitor: Monitor::for_prover(self.job, nodes, self.listener),
            last_node: nodes.saturating_add(ration.saturating_sub(front.nodes)),
        };
        front.advance(&self.job.request, &mut prover)?;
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

    /// The moves to mate, negative if the mover is mated, if either search has one within the limit.
    fn mate_found(&self) -> Option<i32> {
        let best = self.proved_lines().next().or(self.selective.lines.first())?;
        best.score.mate_in().filter(|moves| moves.unsigned_abs() <= self.moves)
    }

    fn proved_lines(&self) -> impl Iterator<Item = &Line> {
        self.fronts.iter().flat_map(Front::mates)
    }

    fn proof(&self) -> Proof {
        let [attack, defence] = self.fronts.each_ref().map(|front| front.proved);
        Proof { attack, defence }
    }

    fn front(&self, side: Side) -> &Front {
        &self.fronts[side as usize]
    }

    fn nodes(&self) -> u64 {
        self.fronts.iter().map(|front| front.nodes).sum()
    }
}

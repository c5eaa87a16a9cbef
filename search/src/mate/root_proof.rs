//! One of the two questions at the root, whether the mover mates or is mated, and how far it has
//! been answered.

use std::cmp::Reverse;

use trebuchet_movegen::Move;

use super::draws::Side;
use super::ordering;
use super::prover::Prover;
use crate::monitor::Stopped;
use crate::solver::*;
use crate::{Line, Request, Score};

pub(super) struct RootProof {
    /// The part that the side to move plays.
    mover: Side,
    /// The most moves to look ahead.
    horizon: u32,
    /// How many keys are enough.
    keys_wanted: usize,
    /// The root moves not known to lead to mate, each with the moves within which it does not.
    open: Vec<(Move, u32)>,
    /// The others, best first.
    lines: Vec<Line>,
    /// The question is answered for mates of up to this many moves.
    pub proved: u32,
    pub nodes: u64,
    /// The nodes that it took to answer it for one move less than `proved`, and for `proved`.
    costs: [u64; 2],
}

impl RootProof {
    pub fn new(request: &Request, mover: Side, horizon: u32) -> Self {
        let moves = ordering::attacks(request.game.position(), true);
        Self {
            mover,
            horizon,
            keys_wanted: if request.all_keys { usize::MAX } else { request.lines.max(1) },
            open: moves.into_iter().filter(|&mv| request.allows(mv)).map(|mv| (mv, 0)).collect(),
            lines: Vec::new(),
            proved: 0,
            nodes: 0,
            costs: [1, 1],
        }
    }

    /// The lines of the mate, if there is one: a defender is not mated while a move is open.
    pub fn mates(&self) -> &[Line] {
        if self.mover == Side::Attacker || self.open.is_empty() { &self.lines } else { &[] }
    }

    pub fn is_finished(&self) -> bool {
        let has_enough_keys = self.mover == Side::Attacker && self.lines.len() >= self.keys_wanted;
        has_enough_keys || self.open.is_empty() || self.proved >= self.horizon
    }

    /// Whether mates of up to `moves` should be settled soon, if the cost grows as it last did.
    pub fn can_reach(&self, moves: u32, request: &Request) -> bool {
        let most = request.limits.nodes.unwrap_or(u64::MAX).min(MOST_OPTIONAL_NODES);
        let [before, last] = self.costs.map(|nodes| nodes as f64);
        let steps = moves.min(self.horizon).saturating_sub(self.proved).max(1);
        let forecast = (0..steps).fold(last, |nodes, _| nodes * last / before);
        // A proof that is insisted on has the benefit of the doubt for longer.
        let telling = if request.all_keys { most / 4 } else { LEAST_TELLING_NODES.min(most / 32) };
        self.nodes < telling || self.nodes < most && forecast < most as f64
    }

    /// Has `mv` tried before the others.
    pub fn prefer(&mut self, mv: Move) {
        self.open.sort_by_key(|&(other, _)| other != mv);
    }

    /// Settles one root move for mates that are one move longer than those proved.
    pub fn advance(
        &mut self,
        request: &Request,
        prover: &mut Prover<'_, '_>,
    ) -> Result<(), Stopped> {
        let (moves, nodes_before) = (self.proved + 1, prover.work.monitor.nodes());
        let (root, team) = (request.game.position(), prover.work.team);
        let key = |index: usize| root.likely_key_after(self.open[index].0);
        let waiting = (0..self.open.len()).filter(|&index| self.open[index].1 < moves);
        let index = waiting.min_by_key(|&index| team.is_busy_with(key(index))).ok_or(Stopped)?;
        let line = team.with_mark(Some(key(index)), || {
            prover.line(root, self.open[index].0, self.mover, moves)
        });
        self.nodes += prover.work.monitor.nodes() - nodes_before;
        match line? {
            Some(line) => {
                self.open.remove(index);
                self.add(request, &line);
            }
            None => self.open[index].1 = moves,
        }

        let is_cleared = |&(_, cleared): &(Move, u32)| cleared >= moves;
        let is_answered = match self.mover {
            Side::Attacker => self.open.iter().all(is_cleared),
            Side::Defender => self.open.iter().any(is_cleared),
        };
        if self.open.is_empty() {
            self.proved = self.horizon;
        } else if is_answered || self.is_finished() {
            (self.proved, self.costs) = (moves, [self.costs[1], self.nodes]);
        }
        Ok(())
    }

    fn add(&mut self, request: &Request, moves: &[Move]) {
        let score = match self.mover {
            Side::Attacker => Score::mating_in(moves.len()),
            Side::Defender => Score::mated_in(moves.len()),
        };
        self.lines.push(Line::new(&request.game, score, moves));
        self.lines.sort_by_key(|line| Reverse(line.score));
    }
}

//! The queue of attempts to close a set: the small, the near and the cheap come first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use trebuchet_movegen::{Color, Position, Role};

use super::candidates::{Candidates, Id};
use super::graph::Outcome;
use super::plan::Plan;
use super::size;
use crate::solver::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Attempt {
    pub id: Id,
    /// Its place in [`Plan::all`].
    plan: u8,
    /// Of the set, as far as can be guessed.
    pub size: u32,
}

impl Attempt {
    /// The perpetual check, and the narrowest other plan.
    pub fn first(id: Id, position: &Position) -> impl Iterator<Item = Self> + use<> {
        let perpetual = Self { id, plan: 0, size: PERPETUAL_SIZE as u32 };
        let waiting =
            is_quiet(position).then(|| Self::waiting(id, position, position.in_check().into()));
        position.in_check().then_some(perpetual).into_iter().chain(waiting.flatten())
    }

    /// With the first plan from this place on that has no hole.
    fn waiting(id: Id, position: &Position, first_plan: u8) -> Option<Self> {
        let size =
            Some(size::estimate(position).max(SMALLEST_SET)).filter(|&it| it <= LARGEST_SET)?;
        let mut plans = (0..u8::MAX).zip(Plan::all(position)).skip(first_plan.into());
        let (place, plan) = plans.find(|(_, plan)| !plan.has_hole(position))?;
        let size = size * plan.width();
        (size <= LARGEST_SET).then_some(Self { id, plan: place, size: size as u32 })
    }

    pub fn plan(self, position: &Position) -> Plan {
        Plan::all(position)[usize::from(self.plan)]
    }

    /// Positions with the same pawns, wall and material mostly lie in one set, so for each plan
    /// they share a record.
    fn kind(self, position: &Position) -> (u64, i32, u8) {
        (position.pawn_key() ^ wall(position), position.material_lead(Color::White), self.plan)
    }
}

#[derive(Clone, Copy)]
struct Record {
    /// For the next attempt.
    nodes: u64,
    /// What the attempts have cost since one last succeeded.
    spent: u64,
}

#[derive(Default)]
pub(super) struct Attempts {
    /// The lowest priority comes first. Positive floats sort as their bits do.
    queue: BinaryHeap<Reverse<(u32, Attempt)>>,
    records: FxHashMap<(u64, i32, u8), Record>,
}

/// What the head of the queue holds.
pub(super) enum Next {
    /// An attempt, its position, and the nodes that it gets.
    Ready(Attempt, Box<Position>, u64),
    /// One that had become dearer, and has gone back.
    Postponed,
    Nothing,
}

impl Attempts {
    pub fn push(&mut self, candidates: &Candidates, position: &Position, attempt: Attempt) {
        self.queue.push(Reverse((self.priority(candidates, position, attempt), attempt)));
    }

    /// Leaves an attempt that needs more than `nodes` for later.
    pub fn pop(&mut self, candidates: &Candidates, nodes: u64) -> Next {
        let Some(&Reverse((priority, attempt))) = self.queue.peek() else { return Next::Nothing };
        let position = candidates.position(attempt.id);
        let needed = self.record(&position, attempt).nodes;
        if self.priority(candidates, &position, attempt) > priority {
            self.queue.pop();
            self.push(candidates, &position, attempt);
            Next::Postponed
        } else if needed <= nodes {
            self.queue.pop();
            Next::Ready(attempt, Box::new(position), needed)
        } else {
            Next::Nothing
        }
    }

    /// Notes what an attempt came to for this many nodes, and queues what to try next.
    pub fn report(
        &mut self,
        candidates: &Candidates,
        attempt: Attempt,
        outcome: Outcome,
        cost: u64,
    ) {
        let position = &candidates.position(attempt.id);
        let mut record = self.record(position, attempt);
        record.spent += cost;
        let next = match outcome {
            Outcome::Closed => {
                self.records.remove(&attempt.kind(position));
                return;
            }
            Outcome::OutOfNodes => {
                record.nodes *= u64::from(GROWTH);
                Some(attempt)
            }
            Outcome::Failed if matches!(attempt.plan(position), Plan::PerpetualCheck) => None,
            Outcome::Failed => Attempt::waiting(attempt.id, position, attempt.plan + 1),
        };
        // Most fail at once, and are not worth the memory.
        if record.spent >= FIRST_SET_NODES / 4 {
            self.records.insert(attempt.kind(position), record);
        }
        next.into_iter().for_each(|next| self.push(candidates, position, next));
    }

    fn priority(&self, candidates: &Candidates, position: &Position, attempt: Attempt) -> u32 {
        let Record { nodes, spent } = self.record(position, attempt);
        let odds = candidates[attempt.id].rarity * (spent + nodes) as f32;
        (attempt.size as f32 * odds.sqrt()).to_bits()
    }

    fn record(&self, position: &Position, attempt: Attempt) -> Record {
        let first = Record { nodes: FIRST_SET_NODES, spent: 0 };
        self.records.get(&attempt.kind(position)).copied().unwrap_or(first)
    }
}

/// Where the pieces of the side that has just moved stand, its king apart.
pub(super) fn wall(position: &Position) -> u64 {
    let defender = !position.side_to_move();
    (position.by_color(defender) ^ position.king(defender).bit()).0
}

/// Whether the mover wins no piece and promotes no pawn at once.
fn is_quiet(position: &Position) -> bool {
    let mut is_quiet = true;
    position
        .for_each_noisy_move(|mv| is_quiet &= !position.exchange_gains(mv, Role::Pawn.value() + 1));
    is_quiet
}

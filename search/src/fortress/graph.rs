//! Growing a closed set, and striking out what loses by backward induction.
//!
//! A node is a position with the attacker to move, and has an edge for each move. The defender
//! gives one reply to each, if possible to a position that is already there. A node is lost once
//! some move has no reply left, and whatever led to it must then find another. So every node counts
//! as held until it is lost, and the set is closed when nothing is left to answer.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use trebuchet_movegen::{Bitboard, Move, Position};

use super::exits::{Exits, is_sure_not_to_lose};
use super::plan::Plan;
use crate::ClosedSet;
use crate::alphabeta::Probe;
use crate::monitor::Stopped;
use crate::solver::*;

/// With its share of the index and of a walk's lists.
const BYTES_PER_NODE: usize = size_of::<Node>() + 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Closed,
    /// The plan loses, or its set is too large for the memory.
    Failed,
    OutOfNodes,
}

/// The index of the node to which the defender's reply leads, or one of the constants.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Edge(u32);

impl Edge {
    const UNANSWERED: Self = Self(u32::MAX);
    const EVALUATED_EXIT: Self = Self(u32::MAX - 1);
    const PROVED_EXIT: Self = Self(u32::MAX - 2);
    const INTO_EARLIER_SET: Self = Self(u32::MAX - 3);

    fn is_evaluated(self) -> bool {
        matches!(self, Self::EVALUATED_EXIT | Self::INTO_EARLIER_SET)
    }
}

struct Node {
    /// The node from which it was first reached, with the two moves. Replaying them takes far less
    /// memory than keeping the position.
    origin: Option<(u32, Move, Move)>,
    first_edge: u32,
    /// `None` until it is expanded.
    edges: Option<u16>,
    is_lost: bool,
}

pub(super) struct Graph {
    root: Position,
    plan: Plan,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    index: FxHashMap<u64, u32>,
    /// For each placement of the defender's pieces, how well it has served.
    placements: FxHashMap<u64, i32>,
    bytes: usize,
    last_node: u64,
    /// Whether a set that was closed before counts as an exit.
    trusts_table: bool,
}

impl Graph {
    /// It may take this many bytes, and grow until the search has counted `last_node`.
    pub fn new(root: Position, plan: Plan, bytes: usize, last_node: u64) -> Self {
        let (index, placements) = Default::default();
        let (nodes, edges) = Default::default();
        let mut graph = Self {
            root,
            plan,
            nodes,
            edges,
            index,
            placements,
            bytes,
            last_node,
            trusts_table: false,
        };
        graph.add(&root, None);
        graph
    }

    /// Closes the set with quick looks at its exits, and then with closer ones.
    pub fn close_and_confirm(
        &mut self,
        search: &mut dyn Probe<'_>,
        trusts_table: bool,
    ) -> Result<Outcome, Stopped> {
        self.trusts_table = trusts_table;
        let (start, mut outcome) = (search.nodes(), self.close(search, Exits::Shallow)?);
        // Starting again later would waste what is nearly done.
        if outcome == Outcome::OutOfNodes && self.is_closing() {
            self.last_node += 3 * (self.last_node - start.min(self.last_node));
            outcome = self.close(search, Exits::Shallow)?;
        }
        if outcome != Outcome::Closed {
            return Ok(outcome);
        }
        // Few sets come this far, and starting again would cost more.
        self.last_node += 3 * (self.last_node - start.min(self.last_node));
        match self.close(search, Exits::Deep)? {
            Outcome::Closed if self.is_guess() => self.close(search, Exits::Proved),
            outcome => Ok(outcome),
        }
    }

    /// In a set that is still spreading, about half of the nodes are not yet expanded.
    fn is_closing(&self) -> bool {
        let members = self.reachable();
        let frontier = members.iter().filter(|&&id| self.nodes[id as usize].edges.is_none());
        3 * frontier.count() < members.len()
    }

    /// Unless the set has a cycle and most moves stay inside, its evaluated exits say no more than
    /// a shallow search does.
    fn is_guess(&self) -> bool {
        let members = self.reachable();
        let edges = members.iter().flat_map(|&id| self.edges_of(id));
        let count = |kind| edges.clone().filter(|&&edge| edge == kind).count();
        let evaluated = count(Edge::EVALUATED_EXIT);
        let inner = edges.clone().count() - evaluated - count(Edge::PROVED_EXIT);
        inner < members.len().max(evaluated) && !self.is_proved(&members)
    }

    fn is_proved(&self, members: &[u32]) -> bool {
        members.iter().all(|&id| !self.edges_of(id).iter().any(|edge| edge.is_evaluated()))
    }

    /// Each call must judge the exits more strictly than the last, since what is lost stays lost.
    pub fn close(&mut self, search: &mut dyn Probe<'_>, exits: Exits) -> Result<Outcome, Stopped> {
        for edge in self.edges.iter_mut().filter(|edge| edge.is_evaluated()) {
            *edge = Edge::UNANSWERED;
        }
        while !self.nodes[0].is_lost {
            let walk_cost = (self.edges.len() / EDGES_PER_NODE) as u64;
            (0..walk_cost).try_for_each(|_| search.monitor().count_node())?;
            let (start, mut has_lost) = (search.nodes(), false);
            let pending = self.pending();
            if pending.is_empty() {
                return Ok(Outcome::Closed);
            }
            for id in pending {
                if self.nodes.len() * BYTES_PER_NODE + size_of_val(&self.edges[..]) > self.bytes {
                    return Ok(Outcome::Failed);
                } else if search.nodes() >= self.last_node {
                    return Ok(Outcome::OutOfNodes);
                }
                has_lost |= self.settle(search, id, exits)?;
                // After a loss the rest may be needless, but finding that out takes a walk.
                if has_lost && search.nodes() - start > 4 * walk_cost {
                    break;
                }
            }
        }
        Ok(Outcome::Failed)
    }

    /// The positions of a set that is closed.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.reachable().into_iter().map(|id| self.position(id))
    }

    pub fn summary(&self) -> ClosedSet {
        let (members, defender) = (self.reachable(), !self.root.side_to_move());
        let is_whole =
            |position: &Position| position.occupied().len() == self.root.occupied().len();
        let squares = self.positions().filter(is_whole).map(|position| position.by_color(defender));
        ClosedSet {
            defender,
            is_perpetual_check: matches!(self.plan, Plan::PerpetualCheck),
            positions: members.len() as u32,
            is_proved: self.is_proved(&members),
            squares: squares.fold(Bitboard::EMPTY, |all, squares| all | squares),
        }
    }

    /// The nodes that the present replies can lead to, the nearest first.
    fn reachable(&self) -> Vec<u32> {
        let mut is_seen: Vec<bool> = self.nodes.iter().map(|node| node.is_lost).collect();
        let (mut order, mut next) = (vec![0], 0);
        is_seen[0] = true;
        while let Some(&id) = order.get(next) {
            for &Edge(target) in self.edges_of(id) {
                if let Some(is_seen @ false) = is_seen.get_mut(target as usize) {
                    *is_seen = true;
                    order.push(target);
                }
            }
            next += 1;
        }
        order
    }

    /// The nodes that need new replies, the farthest first, or else those that are not expanded.
    fn pending(&self) -> Vec<u32> {
        let (expanded, new): (Vec<u32>, _) =
            self.reachable().into_iter().partition(|&id| self.nodes[id as usize].edges.is_some());
        let is_broken = |&id: &u32| self.edges_of(id).iter().any(|&edge| self.is_open(edge));
        let broken: Vec<u32> = expanded.into_iter().rev().filter(is_broken).collect();
        if broken.is_empty() { new } else { broken }
    }

    /// Answers a node's moves, and if it is lost, its origin's. Returns whether it is lost.
    fn settle(
        &mut self,
        search: &mut dyn Probe<'_>,
        id: u32,
        exits: Exits,
    ) -> Result<bool, Stopped> {
        let mut next = Some(id);
        while let Some(id) = next.filter(|&id| !self.nodes[id as usize].is_lost) {
            let position = self.position(id);
            if self.answer(search, id, &position, exits)? {
                break;
            }
            *self.placements.entry(placement(&position)).or_default() -= 2;
            self.nodes[id as usize].is_lost = true;
            next = self.nodes[id as usize].origin.map(|(parent, ..)| parent);
        }
        Ok(self.nodes[id as usize].is_lost)
    }

    /// Finds a reply to each move that has none. Captures come first, as they refute most.
    fn answer(
        &mut self,
        search: &mut dyn Probe<'_>,
        id: u32,
        position: &Position,
        exits: Exits,
    ) -> Result<bool, Stopped> {
        let (mut attacks, node) = (position.legal_moves(), &mut self.nodes[id as usize]);
        attacks.sort_by_key(|attack| !attack.is_noisy());
        if node.edges.is_none() {
            (node.first_edge, node.edges) = (self.edges.len() as u32, Some(attacks.len() as u16));
            self.edges.resize(self.edges.len() + attacks.len(), Edge::UNANSWERED);
        }
        search.monitor().count_node()?;
        for (slot, attack) in (node.first_edge as usize..).zip(attacks) {
            if self.is_open(self.edges[slot]) {
                search.monitor().count_node()?;
                let reply = self.reply(search, id, position, attack, exits)?;
                let Some(edge) = reply else { return Ok(false) };
                self.edges[slot] = edge;
            }
        }
        Ok(true)
    }

    /// What the defender does about `attack` at the node `id`, whose position is `before`.
    fn reply(
        &mut self,
        search: &mut dyn Probe<'_>,
        id: u32,
        before: &Position,
        attack: Move,
        exits: Exits,
    ) -> Result<Option<Edge>, Stopped> {
        let position = &before.play(attack);
        let (defender, replies) = (position.side_to_move(), position.legal_moves());
        if replies.is_empty() {
            return Ok((!position.in_check()).then_some(Edge::PROVED_EXIT));
        }
        if attack.is_noisy() && is_sure_not_to_lose(search.job(), position, defender) {
            return Ok(Some(Edge::PROVED_EXIT));
        }
        // After an exchange a search knows better than the plan, which was made for other material.
        let is_judged = attack.is_noisy()
            || position.officers(!defender).len() < self.root.officers(!defender).len();
        if is_judged && exits.holds(search, position)? {
            return Ok(Some(Edge::EVALUATED_EXIT));
        }
        let (mut best, mut is_exchange) = (None, false);
        for reply in replies.into_iter().filter(|&mv| self.plan.considers(position, attack, mv)) {
            let child = position.play(reply);
            match self.index.get(&child.key()) {
                Some(&known) if self.nodes[known as usize].is_lost => continue,
                Some(&known) => return Ok(Some(Edge(known))),
                None if reply.is_noisy() && is_sure_not_to_lose(search.job(), &child, defender) => {
                    return Ok(Some(Edge::PROVED_EXIT));
                }
                None => {}
            }
            let gains = reply.is_noisy() && position.exchange_gains(reply, 0);
            is_exchange |= gains;
            if !self.plan.admits(before, &child) {
                continue;
            }
            if self.trusts_table && search.job().table.is_held(&child) {
                return Ok(Some(Edge::INTO_EARLIER_SET));
            }
            let is_reversible = child.halfmove_clock() > 0;
            let service = self.placements.get(&placement(&child)).copied().unwrap_or(0);
            let rank = (gains, is_reversible, service, Reverse(self.plan.cost(&child)));
            if best.is_none_or(|(best, _)| rank > best) {
                best = Some((rank, reply));
            }
        }
        if !is_judged && (is_exchange || best.is_none()) && exits.holds(search, position)? {
            return Ok(Some(Edge::EVALUATED_EXIT));
        }
        Ok(best.map(|(_, reply)| self.add(&position.play(reply), Some((id, attack, reply)))))
    }

    fn add(&mut self, position: &Position, origin: Option<(u32, Move, Move)>) -> Edge {
        let id = self.nodes.len() as u32;
        self.nodes.push(Node { origin, first_edge: 0, edges: None, is_lost: false });
        self.index.insert(position.key(), id);
        *self.placements.entry(placement(position)).or_default() += 1;
        Edge(id)
    }

    fn position(&self, id: u32) -> Position {
        let origin = |id: u32| self.nodes[id as usize].origin;
        let steps: Vec<_> = std::iter::successors(origin(id), |step| origin(step.0)).collect();
        let moves = steps.into_iter().rev().flat_map(|(_, attack, reply)| [attack, reply]);
        let mut position = self.root;
        moves.for_each(|mv| position.advance(mv));
        position
    }

    fn edges_of(&self, id: u32) -> &[Edge] {
        let node = &self.nodes[id as usize];
        &self.edges[node.first_edge as usize..][..node.edges.unwrap_or(0).into()]
    }

    /// Whether the move needs a reply, or a new one.
    fn is_open(&self, edge: Edge) -> bool {
        edge == Edge::UNANSWERED || self.nodes.get(edge.0 as usize).is_some_and(|node| node.is_lost)
    }
}

/// Where the pieces of the side that has just moved stand.
fn placement(position: &Position) -> u64 {
    position.by_color(!position.side_to_move()).0
}

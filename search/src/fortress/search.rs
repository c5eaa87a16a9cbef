//! Choosing the positions in which to look for a closed set.
//!
//! The way into a fortress often gives material away, so alpha-beta's best line seldom takes it.
//! Beside that line the candidates are therefore the ends of a tree with all the defender's moves
//! and only the attacker's best. A set that closes is entered in the transposition table, and the
//! attacker must then find another move on the way to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::replace;

use rustc_hash::FxHashSet;
use trebuchet_movegen::{Color, Move, MoveList, Position};

use super::attempts::{Attempt, Attempts, Next, wall};
use super::candidates::{Candidates, Id, ROOT};
use super::graph::{Graph, Outcome};
use super::size;
use crate::Score;
use crate::alphabeta::{Probe, SideSearch, Turn};
use crate::monitor::Stopped;
use crate::solver::*;
use crate::study::budget;

/// The priority of a node at which the attacker must deviate.
const URGENT: u32 = 0;

/// The search for closed sets, as it takes turns with alpha-beta.
#[derive(Default)]
pub(crate) struct FortressSearch {
    bytes: usize,
    /// Started anew when the other side falls behind.
    explorer: Option<Explorer>,
    /// The nodes spent in all, and on the tree.
    spent: u64,
    spent_on_tree: u64,
    /// The nodes that standstills have added, and the count when the last turn ended.
    bonus: u64,
    last_turn: u64,
}

impl FortressSearch {
    pub fn new(bytes: usize) -> Self {
        Self { bytes, ..Self::default() }
    }
}

/// It gets more nodes for each iteration whose line stands still, and forces the lines to new sets.
impl SideSearch for FortressSearch {
    fn take_turn(&mut self, search: &mut dyn Probe<'_>, turn: &Turn) -> Result<bool, Stopped> {
        let (job, report) = (search.job(), &turn.report);
        let (root, score) = (job.request.game.position().with_fresh_clock(), report.score());
        // For the side that is behind, a fortress may be the solution itself.
        let total = budget(
            job,
            turn,
            job.params.study_fortress_share * if score < Score::DRAW { 3 } else { 1 },
        );
        let iteration = search.nodes() - replace(&mut self.last_turn, search.nodes());
        if report.depth < FIRST_DEPTH || score.is_decisive() || score.centipawns().abs() <= DRAWISH
        {
            return Ok(false);
        }
        let defender = if score < Score::DRAW { root.side_to_move() } else { !root.side_to_move() };
        let explorer = match &mut self.explorer {
            Some(explorer) if explorer.defender == defender => explorer,
            other => other.insert(Explorer::new(search, defender, self.bytes)?),
        };
        report.lines.iter().for_each(|line| explorer.add_line(root, &line.moves));
        let end = report.best_line().iter().fold(root, |position, &mv| position.play(mv));
        self.bonus += if end.halfmove_clock() >= STANDSTILL { iteration } else { 0 };

        while let Some(left @ 1..) = (total + self.bonus).checked_sub(self.spent) {
            let start = search.nodes();
            if self.spent_on_tree < total / TREE_DIVISOR && explorer.branch(search)? {
                self.spent_on_tree += search.nodes() - start;
            } else if !explorer.attempt(search, left)? {
                break;
            }
            self.spent += search.nodes() - start;
        }
        self.last_turn = search.nodes();
        job.forced_lines.lock().merge(explorer.steps.drain(..).collect());
        Ok(false)
    }
}

/// The work for one defender.
struct Explorer {
    defender: Color,
    bytes: usize,
    tree: Candidates,
    /// The nodes whose turn it is to grow, by the bits of their rarity.
    branches: BinaryHeap<Reverse<(u32, Id)>>,
    attempts: Attempts,
    /// The walls at the roots of the sets that closed.
    walls: FxHashSet<u64>,
    /// Each position and move on the way to a set that alpha-beta has not yet been told of.
    steps: Vec<(u64, Move)>,
}

impl Explorer {
    fn new(search: &mut dyn Probe<'_>, defender: Color, bytes: usize) -> Result<Self, Stopped> {
        let root = *search.job().request.game.position();
        let (branches, attempts, walls, steps) = Default::default();
        let tree = Candidates::new(root);
        let mut explorer = Self { defender, bytes, tree, branches, attempts, walls, steps };
        explorer.add(&root, None, 1.0);
        if defender == root.side_to_move() {
            explorer.expand(search, ROOT, &root)?;
        } else {
            explorer.add_branch(&root, ROOT, 1.0);
        }
        Ok(explorer)
    }

    fn add(&mut self, position: &Position, origin: Option<(Id, Move)>, rarity: f32) -> Id {
        let (id, is_news) = self.tree.add(position, origin, rarity);
        if is_news && position.side_to_move() != self.defender {
            Attempt::first(id, position)
                .for_each(|it| self.attempts.push(&self.tree, position, it));
        }
        id
    }

    fn add_branch(&mut self, position: &Position, id: Id, rarity: f32) {
        let is_new = !replace(&mut self.tree[id].is_expanded, true);
        if is_new && size::estimate(position) <= LARGEST_BRANCH {
            self.branches.push(Reverse((rarity.to_bits(), id)));
        }
    }

    fn add_line(&mut self, mut position: Position, moves: &[Move]) {
        let mut id = ROOT;
        for (&mv, plies) in moves.iter().zip(1u16..) {
            let rarity = BEST_LINE_RARITY * f32::from(plies);
            position.advance(mv);
            id = self.add(&position, Some((id, mv)), rarity);
            if position.side_to_move() != self.defender {
                self.add_branch(&position, id, rarity);
            }
        }
    }

    /// Grows the tree by a ply. False if it cannot grow.
    fn branch(&mut self, search: &mut dyn Probe<'_>) -> Result<bool, Stopped> {
        let Some(Reverse((priority, id))) = self.branches.pop() else { return Ok(false) };
        let position = self.tree.position(id);
        search.monitor().count_node()?;
        if self.tree[id].holds || priority != URGENT && !self.has_room() {
            return Ok(true);
        }
        if position.side_to_move() == self.defender {
            for defence in moves(search, id, &position) {
                let (child, rarity) = (position.play(defence), f32::from_bits(priority));
                let child_id = self.add(&child, Some((id, defence)), rarity);
                self.add_branch(&child, child_id, rarity);
            }
        } else {
            self.add_attack(search, id, &position, priority)?;
        }
        Ok(true)
    }

    /// Adds the attacker's best move that is not in the tree yet. If it is urgent, that is the best
    /// that has no answer yet.
    fn add_attack(
        &mut self,
        search: &mut dyn Probe<'_>,
        id: Id,
        position: &Position,
        priority: u32,
    ) -> Result<(), Stopped> {
        let (is_urgent, node) = (priority == URGENT, &self.tree[id]);
        let (depth, least_score, rarity) = if is_urgent {
            (URGENT_ATTACK_DEPTH, Score::from_centipawns(DRAWISH), node.rarity)
        } else {
            (ATTACK_DEPTH, node.least_score, f32::from_bits(priority))
        };
        let (mut attacks, mut best, mut best_score) =
            (moves(search, id, position), None, least_score);
        attacks.sort_by_key(|attack| !attack.is_noisy());
        search.jump_to(Some(position));
        for attack in attacks {
            let child = search.enter(position, attack)?;
            if !self.tree.find(&child).is_some_and(|it| it.holds || it.is_expanded && !is_urgent) {
                let score = -search.bound(&child, -best_score, depth)?;
                if score > best_score {
                    (best, best_score) = (Some((attack, child)), score);
                }
            }
            search.leave();
        }
        match best {
            Some((attack, child)) if !best_score.is_win() => {
                let child_id = self.add(&child, Some((id, attack)), rarity);
                self.expand(search, child_id, &child)?;
                // A shallow search often takes the wrong move for the best.
                if !is_urgent && best_score.centipawns() < ROUT {
                    self.tree[id].least_score = least_score.max(best_score - NEXT_BEST_MARGIN);
                    self.branches.push(Reverse(((rarity * NEXT_BEST).to_bits(), id)));
                }
            }
            None if is_urgent => self.hold(id),
            _ => {}
        }
        Ok(())
    }

    /// Adds the defences that are worth an attempt. The others would only take memory until it is
    /// their turn to grow.
    fn expand(
        &mut self,
        search: &mut dyn Probe<'_>,
        id: Id,
        position: &Position,
    ) -> Result<(), Stopped> {
        let (defences, node) = (moves(search, id, position), &self.tree[id]);
        let rarity = node.rarity * defences.len().max(LEAST_CHOICE) as f32;
        let is_promising = node.origin.is_some_and(|(parent, _)| self.tree[parent].is_promising);
        let is_near = |attempt: Attempt| attempt.size as f32 * rarity <= FARTHEST;
        for defence in defences {
            search.monitor().count_node()?;
            let child = position.play(defence);
            // What held against one attack is likely to hold against the next.
            if is_promising && self.walls.contains(&wall(&child)) {
                self.add(&child, Some((id, defence)), rarity.sqrt());
            } else if self.has_room() && Attempt::first(id, &child).any(is_near) {
                self.add(&child, Some((id, defence)), rarity);
            }
        }
        if !replace(&mut self.tree[id].is_expanded, true) {
            self.branches.push(Reverse((rarity.to_bits(), id)));
        }
        Ok(())
    }

    /// Makes the next attempt. False if there is none, or it needs more than `nodes`.
    fn attempt(&mut self, search: &mut dyn Probe<'_>, nodes: u64) -> Result<bool, Stopped> {
        (0..NODES_TO_WEIGH).try_for_each(|_| search.monitor().count_node())?;
        let (attempt, position, nodes) = match self.attempts.pop(&self.tree, nodes) {
            Next::Ready(attempt, ..) if self.tree[attempt.id].holds => return Ok(true),
            Next::Ready(attempt, position, nodes) => (attempt, *position, nodes),
            Next::Postponed => return Ok(true),
            Next::Nothing => return Ok(false),
        };
        if !search.job().table.is_held(&position) {
            if !seems_won(search, &position)? {
                return Ok(true);
            }
            let (start, bytes) = (search.nodes(), self.bytes.saturating_sub(self.tree.bytes()));
            let mut graph = Graph::new(position, attempt.plan(&position), bytes, start + nodes);
            let outcome = graph.close_and_confirm(search, !self.walls.is_empty())?;
            self.attempts.report(&self.tree, attempt, outcome, search.nodes() - start);
            if outcome != Outcome::Closed {
                return Ok(true);
            }
            graph.positions().for_each(|member| search.job().table.hold(&member));
        }
        self.walls.insert(wall(&position));
        self.hold(attempt.id);
        Ok(true)
    }

    /// Notes that the attacker cannot win at `id`, and so must deviate a move earlier.
    fn hold(&mut self, id: Id) {
        self.tree[id].holds = true;
        for (defence, _) in self.tree.parents(id) {
            self.tree[defence].holds = true;
            let attacks = self.tree.parents(defence).into_iter();
            self.branches.extend(attacks.map(|(attack, _)| Reverse((URGENT, attack))));
        }
        let mut open = vec![id];
        while let Some(id) = open.pop() {
            for (parent, mv) in self.tree.parents(id) {
                self.steps.push((self.tree.position(parent).key(), mv));
                if !replace(&mut self.tree[parent].is_promising, true) {
                    open.push(parent);
                }
            }
        }
    }

    fn has_room(&self) -> bool {
        self.tree.bytes() < self.bytes / TREE_DIVISOR as usize
    }
}

fn moves(search: &mut dyn Probe<'_>, id: Id, position: &Position) -> MoveList {
    let (request, mut moves) = (&search.job().request, position.legal_moves());
    moves.retain(|mv| id != ROOT || request.allows(*mv));
    moves
}

/// Where a search sees no win, a set would only hide what a deeper one may find.
fn seems_won(search: &mut dyn Probe<'_>, position: &Position) -> Result<bool, Stopped> {
    let goal = Score::from_centipawns(DRAWISH + 1);
    search.jump_to(Some(position));
    Ok(search.bound(position, goal, ATTACK_DEPTH)? >= goal)
}

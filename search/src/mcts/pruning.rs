//! Making room in a full pool: the least visited nodes keep their values and lose their subtrees.

use super::lines::proving_reply;
use super::node::Node;
use super::node_pool::NodePool;
use crate::monitor::Stopped;

/// Asked now and then whether to go on, since a large pool takes long to walk.
pub(super) type Check<'a> = &'a mut dyn FnMut() -> Result<(), Stopped>;

const NODES_BETWEEN_CHECKS: u32 = 4096;
/// A node's rank is the number of bits in its count of visits.
const RANKS: usize = u32::BITS as usize + 1;

/// Frees at least half of the pool. If it is stopped, the tree is sound and the pool still full.
pub(super) fn prune(pool: &NodePool, root_moves: &[Node], check: Check<'_>) -> Result<(), Stopped> {
    let mut walk = Walk { pool, check, steps: 0, least_rank: 0, blocks_by_rank: [0; RANKS] };
    walk.mark_tree(root_moves)?;
    let mut kept: usize = walk.blocks_by_rank.iter().sum();
    while kept > pool.capacity() / 2 {
        kept -= walk.blocks_by_rank[walk.least_rank];
        walk.least_rank += 1;
    }
    if walk.least_rank > 0 {
        walk.mark_tree(root_moves)?;
    }
    pool.free_unmarked();
    Ok(())
}

struct Walk<'a> {
    pool: &'a NodePool,
    check: Check<'a>,
    steps: u32,
    /// Nodes of a lower rank lose their subtrees.
    least_rank: usize,
    blocks_by_rank: [usize; RANKS],
}

impl Walk<'_> {
    fn mark_tree(&mut self, root_moves: &[Node]) -> Result<(), Stopped> {
        self.pool.unmark_all();
        root_moves.iter().try_for_each(|node| self.mark(node, rank(node, RANKS - 1, true)))
    }

    fn mark(&mut self, node: &Node, own_rank: usize) -> Result<(), Stopped> {
        if own_rank < self.least_rank {
            node.children.cut();
        }
        if self.pool.follow(&node.children).is_none() {
            return Ok(());
        }
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(NODES_BETWEEN_CHECKS) {
            (self.check)()?;
        }
        let (mut link, proof) = (&node.children, proving_reply(self.pool, node));
        while let Some(block) = self.pool.mark(link) {
            self.blocks_by_rank[own_rank] += 1;
            for child in block.nodes() {
                let may_be_shown = proof.is_none_or(|proof| std::ptr::eq(proof, child));
                self.mark(child, rank(child, own_rank, may_be_shown))?;
            }
            link = &block.next;
        }
        Ok(())
    }
}

/// A proven mate gets no more visits, but its line must stay for as long as it may be shown.
fn rank(node: &Node, parent_rank: usize, may_be_shown: bool) -> usize {
    if may_be_shown && node.proof().is_some_and(|proof| proof.is_decisive()) {
        return parent_rank;
    }
    parent_rank.min((u32::BITS - node.visits().leading_zeros()) as usize)
}

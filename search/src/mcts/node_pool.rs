//! The tree's memory: blocks of one size, which are handed out in order and reclaimed by marking
//! those that stay.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU16, AtomicU64, AtomicUsize};

use crossbeam::utils::CachePadded;
use trebuchet_movegen::Move;
use trebuchet_movegen::cpu::prefetch;

use super::node::{Link, Node, Prior};
use crate::pages::Pages;

const NODES_IN_A_BLOCK: usize = 5;
/// The blocks that one word of marks stands for.
const GROUP: usize = u64::BITS as usize;

/// Some moves of one position, the likeliest first. Most positions never need a second block.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Block {
    nodes: [Node; NODES_IN_A_BLOCK],
    pub next: Link,
    /// Of the first move that did not fit, or 0.
    next_prior: AtomicU16,
}

const _: () = assert!(size_of::<Block>() == 128);

impl Block {
    #[inline(always)]
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().take_while(|node| node.mv().is_some())
    }

    /// The prior of the next move, unless the position has no more.
    #[inline(always)]
    pub fn next_prior(&self) -> Option<Prior> {
        Some(Prior(self.next_prior.load(Relaxed))).filter(|prior| prior.0 > 0)
    }
}

pub(super) struct NodePool {
    blocks: Pages<Block>,
    /// A bit for each block that the last pruning kept.
    marks: Pages<AtomicU64>,
    /// Every unmarked block from here on is free.
    cursor: CachePadded<AtomicUsize>,
    used: CachePadded<AtomicUsize>,
}

impl NodePool {
    /// The marks count toward the size.
    pub fn with_megabytes(megabytes: usize, threads: usize) -> Option<Self> {
        let groups = megabytes.checked_mul(1 << 20)? / (GROUP * size_of::<Block>() + 8);
        let groups = groups.clamp(1, u32::MAX as usize / GROUP);
        Some(Self::over(Pages::new(groups * GROUP, threads)?, Pages::new(groups, threads)?))
    }

    /// A pool that works, and takes no memory to speak of.
    pub fn minimal() -> Self {
        Self::over(Pages::few(GROUP), Pages::few(1))
    }

    fn over(blocks: Pages<Block>, marks: Pages<AtomicU64>) -> Self {
        Self { blocks, marks, cursor: AtomicUsize::new(1).into(), used: CachePadded::default() }
    }

    pub fn capacity(&self) -> usize {
        self.blocks.len() - 1
    }

    /// In thousandths.
    pub fn fullness(&self) -> u32 {
        (self.used.load(Relaxed) as u64 * 1000 / self.capacity() as u64) as u32
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.cursor.load(Relaxed) >= self.blocks.len()
    }

    #[inline(always)]
    pub fn follow(&self, link: &Link) -> Option<&Block> {
        let index = link.0.load(Acquire) as usize;
        (index != 0).then(|| &self.blocks[index])
    }

    /// Starts to fetch the block at the end of `link` into the cache.
    #[inline(always)]
    pub fn prefetch(&self, link: &Link) {
        if let Some(block) = self.blocks.get(link.0.load(Relaxed) as usize) {
            prefetch(block);
            prefetch(&block.next);
        }
    }

    #[inline(always)]
    pub fn blocks_of<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Block> {
        std::iter::successors(self.follow(&node.children), |block| self.follow(&block.next))
    }

    /// The replies to `node` that are in the tree.
    pub fn children<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Node> {
        self.blocks_of(node).flat_map(Block::nodes)
    }

    /// Hangs a block with the first of `moves` on `link`, unless another thread is quicker.
    /// Returns the first node of whichever block hangs there, or `None` if the pool is full.
    #[inline(always)]
    pub fn attach(
        &self,
        link: &Link,
        mut moves: impl Iterator<Item = (Prior, Move)>,
    ) -> Option<&Node> {
        let index = self.take_free_block()?;
        let block = &self.blocks[index];
        for node in &block.nodes {
            node.reset(moves.next());
        }
        block.next.cut();
        block.next_prior.store(moves.next().map_or(0, |(prior, _)| prior.0), Relaxed);
        let _ = link.0.compare_exchange(0, index as u32, AcqRel, Acquire);
        self.follow(link)?.nodes().next()
    }

    fn take_free_block(&self) -> Option<usize> {
        loop {
            let index = self.cursor.fetch_add(1, Relaxed);
            if self.marks.get(index / GROUP)?.load(Relaxed) >> (index % GROUP) & 1 == 0 {
                self.used.fetch_add(1, Relaxed);
                return Some(index);
            }
        }
    }

    /// Begins to reclaim, which no playout may overlap. No block is handed out until
    /// [`free_unmarked`](Self::free_unmarked), so the marking can be abandoned at any point.
    pub fn unmark_all(&self) {
        self.cursor.store(self.blocks.len(), Relaxed);
        self.marks.iter().for_each(|word| word.store(0, Relaxed));
    }

    /// Marks the block at the end of `link`, and returns it.
    pub fn mark(&self, link: &Link) -> Option<&Block> {
        let (block, index) = (self.follow(link)?, link.0.load(Relaxed) as usize);
        self.marks[index / GROUP].fetch_or(1 << (index % GROUP), Relaxed);
        Some(block)
    }

    pub fn free_unmarked(&self) {
        let marked = self.marks.iter().map(|word| word.load(Relaxed).count_ones() as usize);
        self.used.store(marked.sum(), Relaxed);
        self.cursor.store(1, Relaxed);
    }
}

//! The memory that `Hash` pays for: the transposition table, and the tree search's tree.

use std::sync::Arc;

use crate::mcts::Tree;
use crate::transposition::TranspositionTable;

/// Beside a tree the table keeps this part of the memory, so a mate search need not reallocate.
const MATE_TABLE_DIVISOR: usize = 8;

pub(crate) struct HashMemory {
    pub table: Arc<TranspositionTable>,
    pub tree: Option<Arc<Tree>>,
    pub megabytes: usize,
}

impl HashMemory {
    /// Works, and takes no memory to speak of.
    pub fn minimal(with_tree: bool) -> Self {
        let tree = with_tree.then(|| Arc::new(Tree::minimal()));
        Self { table: Arc::new(TranspositionTable::minimal()), tree, megabytes: 0 }
    }

    /// Takes `wanted` megabytes, or else as many as before, or else what it can.
    pub fn resize(&mut self, wanted: usize, with_tree: bool) {
        let former = self.megabytes;
        if wanted == former && with_tree == self.tree.is_some() {
            return;
        }
        // The old memory goes first, as there may not be room for both.
        *self = Self::minimal(with_tree);
        let sizes = [wanted, former.min(wanted), 1];
        if let Some(granted) = sizes.into_iter().find_map(|size| Self::allocate(size, with_tree)) {
            *self = granted;
        }
    }

    fn allocate(megabytes: usize, with_tree: bool) -> Option<Self> {
        let (mut for_table, mut tree) = (megabytes, None);
        if with_tree {
            for_table = megabytes.div_ceil(MATE_TABLE_DIVISOR);
            tree = Some(Arc::new(Tree::with_megabytes((megabytes - for_table).max(1))?));
        }
        Some(Self {
            table: Arc::new(TranspositionTable::with_megabytes(for_table)?),
            tree,
            megabytes,
        })
    }

    pub fn clear(&self) {
        self.table.clear();
        self.tree.iter().for_each(|tree| tree.clear());
    }
}

//! The memory that `Hash` pays for: the transposition table, and a search's own structures.

use std::sync::Arc;

use crate::Algorithm;
use crate::mcts::Tree;
use crate::transposition::TranspositionTable;

/// Beside a tree the table keeps this part of the memory, so a mate search need not reallocate.
const MATE_TABLE_DIVISOR: usize = 8;
/// The study search keeps this part for closed sets.
const GRAPH_DIVISOR: usize = 4;

pub(crate) struct HashMemory {
    pub table: Arc<TranspositionTable>,
    pub tree: Option<Arc<Tree>>,
    pub megabytes: usize,
    /// The search that it is divided for.
    pub algorithm: Algorithm,
}

impl HashMemory {
    /// Works, and takes no memory to speak of.
    pub fn minimal(algorithm: Algorithm) -> Self {
        let tree = (algorithm == Algorithm::Mcts).then(|| Arc::new(Tree::minimal()));
        Self { table: Arc::new(TranspositionTable::minimal()), tree, megabytes: 0, algorithm }
    }

    /// Takes `wanted` megabytes, or else as many as before, or else what it can.
    pub fn resize(&mut self, wanted: usize, algorithm: Algorithm, threads: usize) {
        let former = self.megabytes;
        // The old memory goes first, as there may not be room for both.
        *self = Self::minimal(algorithm);
        let mut sizes = [wanted, former.min(wanted), 1].into_iter();
        if let Some(granted) = sizes.find_map(|size| Self::allocate(size, algorithm, threads)) {
            *self = granted;
        }
    }

    fn allocate(megabytes: usize, algorithm: Algorithm, threads: usize) -> Option<Self> {
        let (mut for_table, mut tree) = (megabytes, None);
        if algorithm == Algorithm::Study {
            for_table -= megabytes / GRAPH_DIVISOR;
        } else if algorithm == Algorithm::Mcts {
            for_table = megabytes.div_ceil(MATE_TABLE_DIVISOR);
            tree = Some(Arc::new(Tree::with_megabytes((megabytes - for_table).max(1), threads)?));
        }
        Some(Self {
            table: Arc::new(TranspositionTable::with_megabytes(for_table, threads)?),
            tree,
            megabytes,
            algorithm,
        })
    }

    pub fn graph_bytes(&self) -> usize {
        (self.megabytes << 20) / GRAPH_DIVISOR
    }

    pub fn table_mut(&mut self) -> &mut TranspositionTable {
        Arc::get_mut(&mut self.table).expect("only a running search shares it")
    }

    pub fn clear(&mut self, threads: usize) {
        self.table_mut().clear(threads);
        self.tree.iter().for_each(|tree| tree.clear());
    }
}

//! What all threads of one search share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use crate::alphabeta::ForcedLines;
use crate::mate::Team;
use crate::tablebase::Probing;
use crate::transposition::TranspositionTable;
use crate::{Control, Params, Request, Stats, Tablebases};

pub(crate) struct Job {
    pub request: Request,
    pub params: Params,
    pub table: Arc<TranspositionTable>,
    /// How full the memory is, in thousandths. A strategy with memory of its own replaces this.
    pub fullness: Box<dyn Fn() -> u32 + Send + Sync>,
    pub tablebases: Probing,
    pub control: Control,
    /// What the side searches want every thread to follow.
    pub forced_lines: Mutex<ForcedLines>,
    pub team: Team,
    /// Raised when the main thread is done, or a limit is reached.
    finished: AtomicBool,
    nodes_by_thread: Box<[CachePadded<AtomicU64>]>,
}

impl Job {
    pub fn new(
        request: &Request,
        params: Params,
        table: &Arc<TranspositionTable>,
        tablebases: &Tablebases,
        control: &Control,
        threads: usize,
    ) -> Self {
        let (mut request, gauged) = (request.clone(), Arc::clone(table));
        Self {
            tablebases: Probing::begin(tablebases, &mut request),
            request,
            params,
            table: Arc::clone(table),
            fullness: Box::new(move || gauged.fullness()),
            control: control.clone(),
            forced_lines: Mutex::default(),
            team: Team::new(threads),
            finished: AtomicBool::new(false),
            nodes_by_thread: (0..threads).map(|_| CachePadded::default()).collect(),
        }
    }

    pub fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    pub fn is_finished(&self) -> bool {
        self.finished.load(Relaxed) || self.control.is_stopped()
    }

    pub fn threads(&self) -> usize {
        self.nodes_by_thread.len()
    }

    pub fn publish_nodes(&self, thread: usize, nodes: u64) {
        self.nodes_by_thread[thread].store(nodes, Relaxed);
    }

    pub fn nodes(&self) -> u64 {
        self.nodes_by_thread.iter().map(|nodes| nodes.load(Relaxed)).sum()
    }

    pub fn stats(&self) -> Stats {
        let elapsed = self.control.elapsed();
        let hashfull = (self.fullness)();
        Stats { nodes: self.nodes(), elapsed, hashfull, tablebase_hits: self.tablebases.hits() }
    }
}

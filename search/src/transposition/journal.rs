//! The clusters that were written since the last clearing. After a short search only those need
//! clearing, however large the table.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crossbeam::utils::CachePadded;

/// Clearing a cluster at random costs about as much as this many in a row.
const CLUSTERS_FOR_EACH_NOTE: usize = 16;
/// Threads contend for the journal until it is full, so it must fill within moments.
const MOST_NOTES: usize = 1 << 18;

pub(super) struct Journal {
    clusters: Box<[AtomicUsize]>,
    length: CachePadded<AtomicUsize>,
}

impl Journal {
    pub fn for_clusters(clusters: usize) -> Self {
        let room = (clusters / CLUSTERS_FOR_EACH_NOTE).min(MOST_NOTES);
        Self { clusters: (0..room).map(|_| 0.into()).collect(), length: CachePadded::default() }
    }

    #[inline(always)]
    pub fn note(&self, cluster: usize) {
        if self.length.load(Relaxed) <= self.clusters.len() {
            self.append(cluster);
        }
    }

    #[cold]
    fn append(&self, cluster: usize) {
        if let Some(note) = self.clusters.get(self.length.fetch_add(1, Relaxed)) {
            note.store(cluster, Relaxed);
        }
    }

    /// Starts afresh, and returns the clusters, unless there were too many to note.
    pub fn take(&self) -> Option<impl Iterator<Item = usize>> {
        let notes = self.clusters.get(..self.length.swap(0, Relaxed))?;
        Some(notes.iter().map(|note| note.load(Relaxed)))
    }
}

//! The transposition table that all threads share, without locks.

mod cluster;
mod entry;
mod journal;
mod mate_entry;

use trebuchet_movegen::{Position, cpu};

use cluster::{Cluster, SLOTS};
pub(crate) use entry::Entry;
use entry::{GENERATIONS, Packed};
use journal::Journal;
pub(crate) use mate_entry::MateEntry;

use crate::pages::{self, Pages};
use crate::{Bound, MAX_DEPTH, Score};

/// The clusters from which the fullness is estimated.
const SAMPLE: usize = 40;

pub(crate) struct TranspositionTable {
    clusters: Pages<Cluster>,
    /// How many are in use. Those after them are empty.
    length: usize,
    generation: u8,
    journal: Journal,
}

impl TranspositionTable {
    pub fn with_megabytes(megabytes: usize, threads: usize) -> Option<Self> {
        let length = megabytes.checked_mul((1 << 20) / size_of::<Cluster>())?;
        Pages::new(length.max(1), threads).map(Self::over)
    }

    /// A table that works, and takes no memory to speak of.
    pub fn minimal() -> Self {
        Self::over(Pages::few(1))
    }

    fn over(clusters: Pages<Cluster>) -> Self {
        let (length, journal) = (clusters.len(), Journal::for_clusters(clusters.len()));
        Self { clusters, length, generation: 0, journal }
    }

    pub fn clear(&mut self, threads: usize) {
        self.generation = 0;
        match self.journal.take() {
            Some(written) => written.for_each(|index| self.clusters[index] = Cluster::default()),
            None => pages::clear(&mut self.clusters[..self.length], threads),
        }
    }

    /// Makes an empty table use no more clusters than a search of this many nodes can fill.
    pub fn fit_to(&mut self, nodes: u64) {
        self.length = (nodes / 2).clamp(1, self.clusters.len() as u64) as usize;
    }

    /// Makes the entries so far older, and so quicker to be replaced.
    pub fn begin_search(&mut self) {
        self.generation = (self.generation + 1) % GENERATIONS;
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        cpu::prefetch(self.cluster(key));
    }

    #[inline(always)]
    pub fn probe(&self, position: &Position, ply: usize) -> Option<Entry> {
        let (key, cluster) = (position.key(), self.cluster(position.key()));
        let (_, packed) = cluster.find(key)?;
        cluster.is_trusted(key, packed).then(|| packed.unpack(ply, position.halfmove_clock()))
    }

    /// Stores over the same position, or else over the shallowest and oldest of its cluster.
    #[inline(always)]
    pub fn store(&self, position: &Position, ply: usize, mut entry: Entry) {
        let (key, generation) = (position.key(), self.generation);
        let cluster = self.cluster_to_write(key);
        let found = cluster.find(key);
        if let Some((_, old)) = found
            && cluster.is_trusted(key, old)
        {
            let much_shallower = entry.depth + 4 + 2 * i32::from(entry.was_pv) <= old.depth();
            let is_weaker = much_shallower && entry.bound != Some(Bound::Exact) && !entry.is_held;
            if is_weaker && old.age(generation) == 0 {
                return;
            }
            entry.best_move = entry.best_move.or(old.best_move());
            entry.is_held |= old.is_held();
        }
        let packed = Packed::new(&entry, ply, generation);
        cluster.store(found.map(|(slot, _)| slot), key, packed, packed.is_proof());
    }

    /// Marks a position as one of a closed set, and forgets the score that it had.
    pub fn hold(&self, position: &Position) {
        self.store(position, 0, Entry { bound: Some(Bound::Upper), is_held: true, ..Entry::BLANK });
    }

    /// Gives a position a score that no search looks beyond.
    pub fn fix(&self, position: &Position, score: Score) {
        let (bound, depth) = (Some(Bound::Exact), MAX_DEPTH + 1);
        self.store(position, 0, Entry { score, bound, depth, is_held: true, ..Entry::BLANK });
    }

    pub fn is_held(&self, position: &Position) -> bool {
        self.probe(position, 0).is_some_and(|entry| entry.is_held)
    }

    /// In thousandths, estimated from the first slots.
    pub fn fullness(&self) -> u32 {
        let sample = self.clusters[..self.length].iter().take(SAMPLE).flat_map(Cluster::entries);
        let fresh = sample.filter(|packed| packed.0 != 0 && packed.generation() == self.generation);
        (1000 * fresh.count() / (SAMPLE * SLOTS)) as u32
    }

    #[inline(always)]
    fn cluster(&self, key: u64) -> &Cluster {
        &self.clusters[self.index(key)]
    }

    #[inline(always)]
    fn cluster_to_write(&self, key: u64) -> &Cluster {
        let index = self.index(key);
        self.journal.note(index);
        &self.clusters[index]
    }

    /// Scaling the key instead of masking it allows any size.
    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        ((u128::from(key) * self.length as u128) >> 64) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Score;

    fn entry(position: &Position, depth: i32) -> Entry {
        Entry {
            best_move: position.legal_moves().first().copied(),
            score: Score::mated_in(12),
            bound: Some(Bound::Upper),
            depth,
            raw_eval: Score::from_centipawns(-321),
            was_pv: true,
            is_held: false,
        }
    }

    #[test]
    fn an_entry_comes_back_whole_until_the_table_is_cleared() {
        let (mut table, position) = (TranspositionTable::minimal(), Position::start());
        table.store(&position, 4, entry(&position, 200));
        assert_eq!(table.probe(&position, 4), Some(entry(&position, 200)));
        assert_eq!(table.probe(&Position::chess960(0, 0), 4), None);
        table.clear(1);
        assert_eq!(table.probe(&position, 4), None);
    }

    #[test]
    fn a_full_cluster_gives_up_its_shallowest_entry() {
        let table = TranspositionTable::minimal();
        let positions = [0, 1, 2, 3, 4, 5, 6].map(|number| Position::chess960(number, number));
        for (position, depth) in positions.iter().zip([9, 2, 8, 7, 5, 6, 1]) {
            table.store(position, 0, Entry { score: Score::DRAW, ..entry(position, depth) });
        }
        let kept = positions.map(|position| table.probe(&position, 0).is_some());
        assert_eq!(kept, [true, false, true, true, true, true, true]);
    }

    #[test]
    fn a_proof_is_not_found_by_a_key_that_differs_in_any_bit() {
        let (table, key) = (TranspositionTable::minimal(), Position::start().key());
        let mate = MateEntry { mate: Some(3), ..MateEntry::default() };
        table.store_mate(key, mate);
        assert_eq!(table.probe_mate(key), mate);
        assert!((0..64).all(|bit| table.probe_mate(key ^ 1 << bit) == MateEntry::default()));
    }

    #[test]
    fn a_proof_that_has_changed_under_its_seal_is_not_found() {
        let position = Position::start();
        let held = Entry { is_held: true, ..Entry::BLANK };
        for proof in [entry(&position, 9), held] {
            let table = TranspositionTable::minimal();
            table.store(&position, 0, proof);
            assert_eq!(table.probe(&position, 0), Some(proof));
            let (key, cluster) = (position.key(), &table.clusters[0]);
            let (slot, packed) = cluster.find(key).unwrap();
            cluster.store(Some(slot), key, Packed(packed.0 ^ 1 << 48), false);
            assert_eq!(table.probe(&position, 0), None);
        }
    }

    #[test]
    fn clearing_leaves_nothing_however_much_was_stored() {
        let mut table = TranspositionTable::with_megabytes(1, 1).unwrap();
        for stores in [1, 1023, 1024, 1025, 5000, 3] {
            for number in 1..=stores {
                table.store_mate(crate::SCATTER.wrapping_mul(number), MateEntry::default());
            }
            table.clear(1);
            assert!(table.clusters.iter().flat_map(Cluster::entries).all(|packed| packed.0 == 0));
        }
    }

    #[test]
    fn an_impossible_size_is_refused() {
        assert!(TranspositionTable::with_megabytes(1 << 30, 1).is_none());
        assert!(TranspositionTable::with_megabytes(usize::MAX, 1).is_none());
    }
}

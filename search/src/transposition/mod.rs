//! The transposition table that all threads share, without locks.

mod entry;
mod mate_entry;

use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};

use trebuchet_movegen::{Position, cpu};

pub(crate) use entry::Entry;
use entry::{GENERATIONS, Packed};
pub(crate) use mate_entry::MateEntry;

use crate::{Bound, MAX_DEPTH, Score, pages};

/// A slot holds the entry, and the whole key mixed with it. So neither another position nor a
/// write torn between two threads is mistaken for a hit, and a mate from the table is true.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

impl Slot {
    #[inline(always)]
    fn read(&self) -> (u64, Packed) {
        let data = self.data.load(Relaxed);
        (self.check.load(Relaxed) ^ data, Packed(data))
    }

    #[inline(always)]
    fn write(&self, key: u64, packed: Packed) {
        self.check.store(key ^ packed.0, Relaxed);
        self.data.store(packed.0, Relaxed);
    }
}

/// One cache line.
#[derive(Default)]
#[repr(align(64))]
struct Cluster([Slot; 4]);

const _: () = assert!(size_of::<Cluster>() == 64);

pub(crate) struct TranspositionTable {
    /// Those before `first` are unused, so that the rest begin at a huge page.
    clusters: Vec<Cluster>,
    first: usize,
    /// How many are in use. Those after them are empty.
    length: AtomicUsize,
    generation: AtomicU8,
}

impl TranspositionTable {
    pub fn with_megabytes(megabytes: usize) -> Option<Self> {
        let length = megabytes.checked_mul((1 << 20) / size_of::<Cluster>())?;
        let has_huge_pages = cfg!(target_os = "linux") && megabytes >= 8;
        let slack = usize::from(has_huge_pages) * pages::HUGE_PAGE / size_of::<Cluster>();
        let mut clusters: Vec<Cluster> = pages::allocate(length.max(1).checked_add(slack)?)?;
        let first = clusters.as_ptr().align_offset(pages::HUGE_PAGE).min(slack);
        clusters.truncate(first + length.max(1));
        Some(Self { clusters, first, length: length.max(1).into(), generation: 0.into() })
    }

    /// A table that works, and takes no memory to speak of.
    pub fn minimal() -> Self {
        Self {
            clusters: vec![Cluster::default()],
            first: 0,
            length: 1.into(),
            generation: 0.into(),
        }
    }

    pub fn clear(&self) {
        self.generation.store(0, Relaxed);
        for cluster in self.clusters() {
            cluster.0.iter().for_each(|slot| slot.write(0, Packed(0)));
        }
    }

    /// Makes an empty table use no more clusters than a search of this many nodes can fill.
    pub fn fit_to(&self, nodes: u64) {
        let all = (self.clusters.len() - self.first) as u64;
        self.length.store((nodes / 2).clamp(1, all) as usize, Relaxed);
    }

    /// Makes the entries so far older, and so quicker to be replaced.
    pub fn begin_search(&self) {
        self.generation.store((self.generation.load(Relaxed) + 1) % GENERATIONS, Relaxed);
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        cpu::prefetch(self.cluster(key));
    }

    #[inline(always)]
    pub fn probe(&self, position: &Position, ply: usize) -> Option<Entry> {
        for slot in &self.cluster(position.key()).0 {
            let (key, packed) = slot.read();
            if key == position.key() {
                return Some(packed.unpack(ply, position.halfmove_clock()));
            }
        }
        None
    }

    /// Stores over the same position, or else over the shallowest and oldest of its cluster.
    #[inline(always)]
    pub fn store(&self, position: &Position, ply: usize, mut entry: Entry) {
        let generation = self.generation.load(Relaxed);
        let slots = &self.cluster(position.key()).0;
        let (mut victim, mut least_worth) = (&slots[0], i32::MAX);
        for slot in slots {
            let (key, old) = slot.read();
            if key == position.key() {
                let much_shallower = entry.depth + 4 + 2 * i32::from(entry.was_pv) <= old.depth();
                let is_weaker =
                    much_shallower && entry.bound != Some(Bound::Exact) && !entry.is_held;
                if is_weaker && old.age(generation) == 0 {
                    return;
                }
                entry.best_move = entry.best_move.or(old.best_move());
                entry.is_held |= old.is_held();
                victim = slot;
                break;
            }
            let worth = if key == 0 { i32::MIN } else { old.worth(generation) };
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        victim.write(position.key(), Packed::new(&entry, ply, generation));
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
        let generation = self.generation.load(Relaxed);
        let sample = self.clusters().iter().take(50).flat_map(|cluster| &cluster.0).map(Slot::read);
        5 * sample.filter(|(key, packed)| *key != 0 && packed.age(generation) == 0).count() as u32
    }

    #[inline(always)]
    fn cluster(&self, key: u64) -> &Cluster {
        // Scaling the key instead of masking it allows any size.
        let length = self.length.load(Relaxed);
        &self.clusters[self.first + ((u128::from(key) * length as u128) >> 64) as usize]
    }

    fn clusters(&self) -> &[Cluster] {
        &self.clusters[self.first..][..self.length.load(Relaxed)]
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
        let (table, position) = (TranspositionTable::minimal(), Position::start());
        table.store(&position, 4, entry(&position, 200));
        assert_eq!(table.probe(&position, 4), Some(entry(&position, 200)));
        assert_eq!(table.probe(&Position::chess960(0, 0), 4), None);
        table.clear();
        assert_eq!(table.probe(&position, 4), None);
    }

    #[test]
    fn a_full_cluster_gives_up_its_shallowest_entry() {
        let table = TranspositionTable::minimal();
        let positions = [0, 1, 2, 3, 4].map(|number| Position::chess960(number, number));
        for (position, depth) in positions.iter().zip([9, 2, 8, 7, 1]) {
            table.store(position, 0, entry(position, depth));
        }
        let kept = positions.map(|position| table.probe(&position, 0).is_some());
        assert_eq!(kept, [true, false, true, true, true]);
    }

    #[test]
    fn an_impossible_size_is_refused() {
        assert!(TranspositionTable::with_megabytes(1 << 30).is_none());
        assert!(TranspositionTable::with_megabytes(usize::MAX).is_none());
    }
}

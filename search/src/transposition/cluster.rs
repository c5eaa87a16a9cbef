//! One cache line of the table: six entries, each found by a short tag of its key.
//!
//! A tag can match by chance, or after a race between threads. A guess survives that, but a proof
//! must not. So a proof takes a second slot, its seal, which checks the rest of the key and the
//! entry itself.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::entry::Packed;

pub(super) const SLOTS: usize = 6;
const TAG_BITS: usize = 21;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;
/// The lowest bit of each tag in a word.
const LOWEST_BITS: u64 = 1 | 1 << TAG_BITS | 1 << (2 * TAG_BITS);

#[derive(Default)]
#[repr(align(64))]
pub(super) struct Cluster {
    /// Those of the even slots, and those of the odd ones.
    tags: [AtomicU64; 2],
    slots: [AtomicU64; SLOTS],
}

const _: () = assert!(size_of::<Cluster>() == 64);

impl Cluster {
    /// The slot whose tag is that of `key`, and what it holds.
    #[inline(always)]
    pub fn find(&self, key: u64) -> Option<(usize, Packed)> {
        self.find_tag(entry_tag(key))
    }

    /// Whether `entry`, found for `key`, is a guess or else has its seal.
    #[inline(always)]
    pub fn is_trusted(&self, key: u64, entry: Packed) -> bool {
        !entry.is_proof() || self.is_sealed(key, entry)
    }

    /// Whether `entry` was certainly stored for `key`.
    #[inline(always)]
    pub fn is_sealed(&self, key: u64, entry: Packed) -> bool {
        self.find_tag(seal_tag(key)).is_some_and(|(_, seal)| seal.0 == entry.seal(key).0)
    }

    /// Puts `entry` into `slot`, or else over the entry that is worth least.
    #[inline(always)]
    pub fn store(&self, slot: Option<usize>, key: u64, entry: Packed, is_proof: bool) {
        let slot = slot.unwrap_or_else(|| self.victim(entry.generation(), SLOTS));
        self.write(slot, entry_tag(key), entry);
        if is_proof {
            self.seal(slot, key, entry);
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = Packed> {
        self.slots.iter().map(|slot| Packed(slot.load(Relaxed)))
    }

    #[inline]
    fn seal(&self, entry_slot: usize, key: u64, entry: Packed) {
        let slot = match self.find_tag(seal_tag(key)) {
            Some((slot, _)) => slot,
            None => self.victim(entry.generation(), entry_slot),
        };
        self.write(slot, seal_tag(key), entry.seal(key));
    }

    /// Compares three tags at once, since a loop's exit could not be predicted.
    #[inline(always)]
    fn find_tag(&self, tag: u64) -> Option<(usize, Packed)> {
        let matches = |word: &AtomicU64| {
            let differences = word.load(Relaxed) ^ (tag * LOWEST_BITS);
            // Only a difference of 0 borrows. It may spoil the later ones, but the first counts.
            differences.wrapping_sub(LOWEST_BITS) & !differences & LOWEST_BITS << (TAG_BITS - 1)
        };
        // This sets bit 0, 11, 21, 32, 42 or 53, whose tens number the slots.
        let found = matches(&self.tags[0]) >> 20 | matches(&self.tags[1]) >> 9;
        let slot = found.trailing_zeros() as usize / 10;
        Some((slot, Packed(self.slots.get(slot)?.load(Relaxed))))
    }

    #[inline(always)]
    fn victim(&self, generation: u8, spared: usize) -> usize {
        let mut least = i32::MAX;
        for (slot, entry) in self.entries().enumerate() {
            let rank = entry.worth(generation) << 3 | slot as i32;
            least = least.min(if slot == spared { i32::MAX } else { rank });
        }
        least as usize & 7
    }

    #[inline(always)]
    fn write(&self, slot: usize, tag: u64, entry: Packed) {
        let (word, shift) = (&self.tags[slot % 2], slot / 2 * TAG_BITS);
        word.store(word.load(Relaxed) & !(TAG_MASK << shift) | tag << shift, Relaxed);
        self.slots[slot].store(entry.0, Relaxed);
    }
}

/// Odd, and so neither a seal's nor an empty slot's. The key's high bits have chosen the cluster.
#[inline(always)]
fn entry_tag(key: u64) -> u64 {
    seal_tag(key) | 1
}

#[inline(always)]
fn seal_tag(key: u64) -> u64 {
    key << 1 & TAG_MASK
}

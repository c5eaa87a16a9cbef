//! The entries of the searches for mate. They have keys of their own but take their room in the
//! same table, so that `Hash` bounds the memory of all searches together.

use trebuchet_movegen::Move;

use super::{Cluster, Entry, Packed, TranspositionTable};
use crate::{Depth, MAX_DEPTH};

/// What is known of a position, in the attacker's moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MateEntry {
    /// A mate within so many is proved.
    pub mate: Option<u32>,
    /// The move that mates, or else the defence that last held.
    pub best_move: Option<Move>,
    /// None was found within so many...
    pub searched: u32,
    /// ...with this budget of the finder's. The prover has none.
    pub budget: i32,
}

impl MateEntry {
    pub const MOST_BUDGET: i32 = i16::MAX as i32;

    /// The fields that replacement reads are laid out as in any entry.
    #[inline(always)]
    fn pack(&self, generation: u8) -> Packed {
        let common = Entry { best_move: self.best_move, depth: self.worth(), ..Entry::BLANK };
        let own = u64::from(self.mate.unwrap_or(0) as u8) << 16
            | u64::from(self.searched as u8) << 24
            | (self.budget.clamp(0, Self::MOST_BUDGET) as u64) << 32;
        Packed(Packed::new(&common, 0, generation).0 | own)
    }

    #[inline(always)]
    fn unpack(packed: Packed) -> Self {
        let byte = |index: usize| u32::from(packed.0.to_le_bytes()[index]);
        Self {
            mate: Some(byte(2)).filter(|&moves| moves > 0),
            best_move: packed.best_move(),
            searched: byte(3),
            budget: i32::from((packed.0 >> 32) as u16),
        }
    }

    /// The slot of `key` if it has one, and its entry. An unknown position has the default one.
    #[inline(always)]
    fn find(cluster: &Cluster, key: u64) -> (Option<usize>, Self) {
        let found = cluster.find(key);
        let sealed = found.filter(|&(_, packed)| cluster.is_sealed(key, packed));
        (found.map(|(slot, _)| slot), Self::unpack(sealed.map_or(Packed(0), |(_, packed)| packed)))
    }

    /// The plies of alpha-beta that cost about as much.
    #[inline(always)]
    fn worth(&self) -> Depth {
        let effort = if self.budget > 0 { self.budget / 24 } else { 3 * self.searched as Depth };
        effort.max(self.mate.map_or(0, |moves| 4 + 2 * moves as Depth)).min(MAX_DEPTH)
    }
}

impl TranspositionTable {
    #[inline(always)]
    pub fn probe_mate(&self, key: u64) -> MateEntry {
        MateEntry::find(self.cluster(key), key).1
    }

    /// A quicker mate that is there already stays: another thread may have found it meanwhile.
    #[inline(always)]
    pub fn store_mate(&self, key: u64, mut new: MateEntry) {
        let cluster = self.cluster_to_write(key);
        let (slot, old) = MateEntry::find(cluster, key);
        if old.mate.is_some_and(|moves| new.mate.is_none_or(|it| it > moves)) {
            (new.mate, new.best_move) = (old.mate, old.best_move);
        }
        // That there is no mate is a proof too.
        cluster.store(slot, key, new.pack(self.generation), true);
    }
}

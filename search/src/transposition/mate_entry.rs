//! The mate solver's entries. They have keys of their own but take their room in the same table,
//! so that `Hash` bounds the memory of both searches together.

use std::sync::atomic::Ordering::Relaxed;

use trebuchet_movegen::Move;

use super::{Entry, Packed, TranspositionTable};
use crate::{Bound, Depth, Score};

/// What an exhaustive search has proved of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MateEntry {
    /// A number of the attacker's moves.
    pub moves: u32,
    /// Whether the mate takes exactly `moves`. If not, there is none within them.
    pub is_mate: bool,
    pub best_move: Option<Move>,
}

/// One more move of proof costs about as much as this many plies of selective search.
const PLIES_PER_MOVE: Depth = 3;

impl TranspositionTable {
    #[inline(always)]
    pub fn probe_mate(&self, key: u64) -> Option<MateEntry> {
        let mut slots = self.cluster(key).0.iter().map(|slot| slot.read());
        let Entry { score, bound, best_move, .. } =
            slots.find(|slot| slot.0 == key)?.1.unpack(0, 0);
        Some(MateEntry { moves: score.centipawns() as u32, is_mate: bound.is_some(), best_move })
    }

    pub fn store_mate(&self, key: u64, mate: MateEntry) {
        let generation = self.generation.load(Relaxed);
        let entry = Entry {
            best_move: mate.best_move,
            score: Score::from_centipawns(mate.moves as i32),
            bound: mate.is_mate.then_some(Bound::Exact),
            depth: (PLIES_PER_MOVE * mate.moves as Depth).min(crate::MAX_DEPTH),
            ..Entry::BLANK
        };
        let victim = self.cluster(key).0.iter().min_by_key(|slot| match slot.read() {
            (old_key, _) if old_key == key => i32::MIN,
            (_, old) => old.worth(generation),
        });
        if let Some(slot) = victim {
            slot.write(key, Packed::new(&entry, 0, generation));
        }
    }
}

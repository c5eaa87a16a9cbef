//! Moves in the order of their ratings, found one at a time since most are never asked for.

use arrayvec::ArrayVec;
use trebuchet_movegen::{MAX_MOVES, Move};

/// This many entries are compared at once.
const LANES: usize = 8;

/// Fill it with `add`, then `rate` it, then take the moves with `next`.
pub(super) struct Ranking {
    /// A move in the low half and its rating in the high half, so that one comparison ranks it.
    /// Zeros pad the last lanes.
    entries: ArrayVec<u32, { MAX_MOVES + LANES }>,
    /// The best entry not yet taken, or 0. It is found a turn ahead, so that the search need not
    /// wait for it.
    upcoming: u32,
}

impl Ranking {
    #[inline(always)]
    pub fn new() -> Self {
        Self { entries: ArrayVec::new(), upcoming: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.entries.clear();
    }

    #[inline(always)]
    pub fn add(&mut self, mv: Move) {
        self.entries.push(mv.bits().into());
    }

    /// Ratings must stay within ±2^17, and lose their last two bits.
    #[inline(always)]
    pub fn rate(&mut self, rating: impl Fn(Move) -> i32) {
        let mut best = 0;
        for entry in &mut self.entries {
            let Some(mv) = move_in(*entry) else { continue };
            *entry |= ((rating(mv) + (1 << 17)) as u32) >> 2 << 16;
            best = best.max(*entry);
        }
        self.upcoming = best;
        let _ = self.entries.try_extend_from_slice(&[0; LANES - 1]);
    }

    #[inline(always)]
    pub fn retain(&mut self, is_wanted: impl Fn(Move) -> bool) {
        for entry in &mut self.entries {
            let Some(mv) = move_in(*entry) else { continue };
            *entry = std::hint::select_unpredictable(is_wanted(mv), *entry, 0);
        }
        self.upcoming = self.best_below(self.upcoming + 1);
    }

    /// The best move not yet taken.
    #[inline(always)]
    pub fn peek(&self) -> Option<Move> {
        move_in(self.upcoming)
    }

    /// Takes that move.
    #[inline(always)]
    pub fn next(&mut self) -> Option<Move> {
        let mv = self.peek()?;
        self.upcoming = self.best_below(self.upcoming);
        Some(mv)
    }

    /// Subtracting the ceiling wraps what is below it to the top.
    #[inline(always)]
    fn best_below(&self, ceiling: u32) -> u32 {
        let mut best = ceiling.wrapping_neg();
        for entries in self.entries.as_chunks::<LANES>().0 {
            best = entries.iter().fold(best, |best, entry| best.max(entry.wrapping_sub(ceiling)));
        }
        best.wrapping_add(ceiling)
    }
}

#[inline(always)]
fn move_in(entry: u32) -> Option<Move> {
    Move::from_bits(entry as u16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_move_comes_once_and_best_first_whatever_their_number() {
        let rating = |mv: Move| [-131_072, 131_067, 0, 8, 8][usize::from(mv.bits()) % 5];
        for count in (0..20).chain([MAX_MOVES as u16]) {
            let mut moves: Vec<_> = (1..=count).filter_map(Move::from_bits).collect();
            let mut ranking = Ranking::new();
            moves.iter().for_each(|&mv| ranking.add(mv));
            ranking.rate(rating);
            moves.sort_by_key(|&mv| std::cmp::Reverse((rating(mv), mv.bits())));
            assert_eq!(std::iter::from_fn(|| ranking.next()).collect::<Vec<_>>(), moves);
            assert_eq!(ranking.next(), None);
        }
    }
}

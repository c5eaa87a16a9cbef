//! What the table remembers about a position, and its packing into one word.

use trebuchet_movegen::Move;

use crate::{Bound, Depth, Score};

/// What a search found out about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub best_move: Option<Move>,
    pub score: Score,
    /// `None` if the position was only evaluated, and `score` means nothing.
    pub bound: Option<Bound>,
    pub depth: Depth,
    /// The evaluator's own verdict, before corrections. Meaningless in check.
    pub raw_eval: Score,
    /// Whether the position has ever been on a principal variation.
    pub was_pv: bool,
    /// Whether it belongs to a closed set, so that the mover cannot win. Its evaluation is then a
    /// draw's. Later results for the position keep the mark.
    pub is_held: bool,
}

impl Entry {
    /// Says nothing of its position.
    pub const BLANK: Self = Self {
        best_move: None,
        score: Score::DRAW,
        bound: None,
        depth: 0,
        raw_eval: Score::DRAW,
        was_pv: false,
        is_held: false,
    };

    /// The score, if it settles on which side of `threshold` the true value lies.
    #[inline(always)]
    pub fn score_settling(&self, threshold: Score) -> Option<Score> {
        self.bound.is_some_and(|bound| bound.settles(self.score, threshold)).then_some(self.score)
    }
}

/// Searches are numbered modulo this.
pub(super) const GENERATIONS: u8 = 32;

/// In place of the evaluation, which is never so low, this marks a position as held.
const HELD: i16 = i16::MIN;
/// A closed set is dear to find again, so its positions are kept like entries this much deeper.
const WORTH_OF_HELD: Depth = 64;
const WORTH_OF_EMPTY: Depth = -1000;

/// From the lowest bit: move 16, score 16, evaluation 16, depth 8, bound 2, pv 1, generation 5.
#[derive(Clone, Copy)]
pub(super) struct Packed(pub u64);

impl Packed {
    #[inline(always)]
    pub fn new(entry: &Entry, ply: usize, generation: u8) -> Self {
        let raw_eval = if entry.is_held { HELD } else { entry.raw_eval.centipawns() as i16 };
        Self(
            u64::from(entry.best_move.map_or(0, Move::bits))
                | u64::from(entry.score.to_stored(ply) as u16) << 16
                | u64::from(raw_eval as u16) << 32
                | u64::from(entry.depth as u8) << 48
                | entry.bound.map_or(0, |bound| bound as u64) << 56
                | u64::from(entry.was_pv) << 58
                | u64::from(generation) << 59,
        )
    }

    #[inline(always)]
    pub fn unpack(self, ply: usize, halfmove_clock: u8) -> Entry {
        let score = Score::from_stored((self.0 >> 16) as i16, ply, halfmove_clock);
        let raw_eval = if self.is_held() { 0 } else { (self.0 >> 32) as i16 };
        Entry {
            best_move: self.best_move(),
            score: score.unwrap_or(Score::DRAW),
            raw_eval: Score::from_centipawns(raw_eval.into()),
            depth: self.depth(),
            bound: match self.0 >> 56 & 3 {
                _ if score.is_none() => None,
                0 => None,
                1 => Some(Bound::Lower),
                2 => Some(Bound::Upper),
                _ => Some(Bound::Exact),
            },
            was_pv: self.0 >> 58 & 1 == 1,
            is_held: self.is_held(),
        }
    }

    /// Whether a claim could rest on it: a mate, a win or loss by the tables, or a closed set.
    #[inline(always)]
    pub fn is_proof(self) -> bool {
        (Score::DRAW + i32::from((self.0 >> 16) as i16)).is_decisive() | self.is_held()
    }

    /// The key's bits that a tag lacks, mixed with the entry. Replacement finds it worth as much.
    #[inline(always)]
    pub fn seal(self, key: u64) -> Self {
        let check = (key >> 16 ^ self.0 ^ self.0 >> 48) & ((1 << 48) - 1);
        let depth = self.worth(self.generation()).clamp(0, u8::MAX.into()) as u64;
        Self(check | depth << 48 | self.0 >> 56 << 56)
    }

    #[inline(always)]
    pub fn is_held(self) -> bool {
        (self.0 >> 32) as i16 == HELD
    }

    #[inline(always)]
    pub fn best_move(self) -> Option<Move> {
        Move::from_bits(self.0 as u16)
    }

    #[inline(always)]
    pub fn depth(self) -> Depth {
        Depth::from((self.0 >> 48) as u8)
    }

    /// How much it deserves its slot: more if it is deep, and less if it is old.
    #[inline(always)]
    pub fn worth(self, generation: u8) -> i32 {
        let worth = self.depth() + WORTH_OF_HELD * Depth::from(self.is_held());
        if self.0 == 0 { WORTH_OF_EMPTY } else { worth - 4 * self.age(generation) }
    }

    #[inline(always)]
    pub fn generation(self) -> u8 {
        (self.0 >> 59) as u8
    }

    /// How many searches ago it was written.
    #[inline(always)]
    pub fn age(self, generation: u8) -> i32 {
        i32::from(generation.wrapping_sub(self.generation()) % GENERATIONS)
    }
}

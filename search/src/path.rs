//! The line from the start of the game, through the root, to the node being searched.

use arrayvec::ArrayVec;
use trebuchet_movegen::{Bitboard, Move, Position};

use crate::Score;
use crate::history::{PieceTo, QuietKey};
use crate::score::MAX_PLY;

/// Frames are indexed by a wrapping byte. Those beyond `MAX_PLY` stand in for the plies before
/// the root, so looking back needs no test.
const FRAMES: usize = 256;
const _: () = assert!(MAX_PLY + 2 + 4 < FRAMES);

/// What a node leaves for its relatives to read.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// The move being searched: `None` for a pass.
    pub played: Option<Move>,
    pub piece_to: PieceTo,
    /// Where that move's history is, if it is quiet.
    pub quiet_key: Option<QuietKey>,
    /// Its place in the order, from 1.
    pub number: i32,
    /// By how many plies it is reduced.
    pub reduction: i32,
    /// The corrected static evaluation: `None` in check.
    pub eval: Option<Score>,
    /// The quiet move that last refuted a sibling.
    pub killer: Option<Move>,
    /// How many siblings and cousins have failed high.
    pub cutoffs: u32,
    /// Whether every move from the root to here is forced on the search.
    pub is_forced: bool,
    /// No position before this index of `keys` can be repeated, because of a pass.
    first_repeatable: usize,
    /// The squares that the pieces stand on, before the move.
    occupied: Bitboard,
}

impl Frame {
    const BLANK: Self = Self {
        played: None,
        piece_to: PieceTo::NONE,
        quiet_key: None,
        reduction: 0,
        eval: None,
        killer: None,
        cutoffs: 0,
        is_forced: false,
        first_repeatable: 0,
        occupied: Bitboard::EMPTY,
        number: 0,
    };
}

pub(crate) struct Path {
    ply: u8,
    frames: [Frame; FRAMES],
    /// The keys of the positions before this one, the game's included.
    keys: Vec<u64>,
    /// By ply, the best line found from there.
    variations: Vec<ArrayVec<Move, MAX_PLY>>,
}

impl Path {
    pub fn new() -> Box<Self> {
        let variations = vec![ArrayVec::new(); FRAMES];
        Box::new(Self { ply: 0, frames: [Frame::BLANK; FRAMES], keys: Vec::new(), variations })
    }

    /// Starts from a position that follows those with `earlier_keys`.
    pub fn begin(&mut self, earlier_keys: &[u64]) {
        self.ply = 0;
        self.frames.fill(Frame::BLANK);
        self.keys.clear();
        self.keys.extend(earlier_keys);
    }

    /// The distance from the root.
    #[inline(always)]
    pub fn ply(&self) -> usize {
        self.ply.into()
    }

    #[inline(always)]
    pub fn ago(&self, plies: u8) -> &Frame {
        &self.frames[usize::from(self.ply.wrapping_sub(plies))]
    }

    #[inline(always)]
    pub fn here(&mut self) -> &mut Frame {
        self.ahead(0)
    }

    #[inline(always)]
    pub fn ahead(&mut self, plies: u8) -> &mut Frame {
        &mut self.frames[usize::from(self.ply.wrapping_add(plies))]
    }

    #[inline(always)]
    pub fn push(&mut self, position: &Position, mv: Move, quiet_key: Option<QuietKey>) {
        let (frame, piece_to) = (self.here(), PieceTo::new(position.mover(mv), mv));
        (frame.played, frame.piece_to, frame.quiet_key) = (Some(mv), piece_to, quiet_key);
        let first_repeatable = frame.first_repeatable;
        self.descend(position, first_repeatable);
    }

    #[inline(always)]
    pub fn push_pass(&mut self, position: &Position) {
        let frame = self.here();
        (frame.played, frame.piece_to, frame.quiet_key) = (None, PieceTo::NONE, None);
        self.descend(position, self.keys.len() + 1);
    }

    #[inline(always)]
    fn descend(&mut self, position: &Position, first_repeatable: usize) {
        let frame = self.here();
        (frame.reduction, frame.occupied) = (0, position.occupied());
        self.keys.push(position.key());
        self.ply += 1;
        let frame = self.here();
        (frame.first_repeatable, frame.is_forced) = (first_repeatable, false);
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.keys.pop();
        self.ply -= 1;
    }

    /// Records by how many plies the move just pushed is being reduced.
    #[inline(always)]
    pub fn set_last_reduction(&mut self, plies: i32) {
        self.frames[usize::from(self.ply.wrapping_sub(1))].reduction = plies;
    }

    /// Whether the rules make `position` a draw. Checkmate outranks the fifty-move rule.
    #[inline(always)]
    pub fn is_draw(&self, position: &Position) -> bool {
        self.is_repetition(position)
            || position.has_insufficient_material()
            || position.halfmove_clock() >= Position::FIFTY_MOVES && !position.is_checkmate()
    }

    /// One repetition inside the tree is enough, since whoever wanted it can repeat again.
    /// A position from the game must really stand for the third time.
    #[inline(always)]
    fn is_repetition(&self, position: &Position) -> bool {
        let reach = self.reach(position);
        let (mut distance, mut seen_before) = (4, false);
        while distance <= reach {
            if self.keys[self.keys.len() - distance] == position.key() {
                if distance < self.ply() || seen_before {
                    return true;
                }
                seen_before = true;
            }
            distance += 2;
        }
        false
    }

    /// Whether the mover can return to a position inside the tree, and so claim a draw.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position) -> bool {
        let reach = self.reach(position).min(self.ply().saturating_sub(1));
        let mut distance = 3;
        while distance <= reach {
            let key = self.keys[self.keys.len() - distance];
            if position.is_one_step_from(self.ago(distance as u8).occupied, key) {
                return true;
            }
            distance += 2;
        }
        false
    }

    /// How many plies back a position may be the same as this one.
    #[inline(always)]
    fn reach(&self, position: &Position) -> usize {
        (self.keys.len() - self.ago(0).first_repeatable).min(position.halfmove_clock().into())
    }

    /// The best line from the node last searched this many plies ahead.
    pub fn variation(&self, plies_ahead: usize) -> &[Move] {
        &self.variations[self.ply() + plies_ahead]
    }

    #[inline(always)]
    pub fn clear_variation(&mut self) {
        self.variations[usize::from(self.ply)].clear();
    }

    /// The best line from here is now `mv` and the child's line.
    #[inline(never)]
    pub fn extend_variation(&mut self, mv: Move) {
        if let [here, child, ..] = &mut self.variations[usize::from(self.ply)..] {
            here.clear();
            here.push(mv);
            here.extend(child.iter().copied());
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn a_repetition_is_foreseen_exactly_when_some_move_makes_one() {
        let (mut rng, mut path, mut foreseen) = (StdRng::seed_from_u64(1), Path::new(), 0);
        for _ in 0..300 {
            let mut position: Position = "k7/pp6/7r/6p1/6P1/1B6/PP6/K6N w".parse().unwrap();
            path.begin(&[]);
            let mut keys = Vec::new();
            while let Some(&mv) =
                position.legal_moves().choose(&mut rng).filter(|_| keys.len() < 24)
            {
                path.push(&position, mv, None);
                position.advance(mv);
                let repeats = |&mv: &Move| keys.contains(&position.play(mv).key());
                let expected = position.legal_moves().iter().any(repeats);
                assert_eq!(path.can_repeat(&position), expected, "{position}");
                foreseen += u32::from(expected);
                keys.push(position.key());
            }
        }
        assert!(foreseen > 30, "{foreseen}");
    }
}

//! How often each move has caused a cut-off, alone and in answer to other moves.

use bytemuck::Zeroable;
use trebuchet_movegen::cpu::prefetch;
use trebuchet_movegen::{Bitboard, Color, Destinations, Move, Piece, Position, Role};

use super::{PieceTo, Stat};

/// What a node's quiet moves are judged against.
#[derive(Clone, Copy)]
pub(crate) struct QuietContext {
    /// The squares that the opponent attacks.
    pub threats: Bitboard,
    /// By role, the squares from which the mover would give check.
    pub checks: Destinations,
    /// The moves one, two and four plies ago.
    pub earlier: [PieceTo; 3],
}

/// Where a quiet move's stats are.
#[derive(Clone, Copy)]
pub(crate) struct QuietKey {
    /// The mover's colour, whether the move leaves or enters an attack, and its two squares.
    alone: u16,
    piece_to: PieceTo,
    earlier: [PieceTo; 3],
}

impl QuietContext {
    /// Enough for captures.
    pub const UNKNOWN: Self =
        Self { threats: Bitboard::EMPTY, checks: Destinations::NONE, earlier: [PieceTo::NONE; 3] };

    #[inline(always)]
    pub fn new(position: &Position, earlier: [PieceTo; 3]) -> Self {
        Self {
            threats: position.attacked_by(!position.side_to_move()),
            checks: position.checking_squares(),
            earlier,
        }
    }

    #[inline(always)]
    pub fn gives_check(&self, position: &Position, mv: Move) -> bool {
        self.checks.are_reached_by(position, mv)
    }

    #[inline(always)]
    pub fn key(&self, position: &Position, mv: Move) -> QuietKey {
        let [flees, dares] = [mv.from(), mv.to()].map(|square| self.threats.contains(square));
        let situation =
            4 * position.side_to_move() as u16 + 2 * u16::from(flees) + u16::from(dares);
        QuietKey {
            alone: situation << 12 | (64 * mv.from().index() + mv.to().index()) as u16,
            piece_to: PieceTo::new(position.mover(mv), mv),
            earlier: self.earlier,
        }
    }
}

#[derive(Zeroable)]
pub(crate) struct MoveHistory {
    quiet: [Stat; 8 * 64 * 64],
    continuation: [[Stat; PieceTo::COUNT]; PieceTo::COUNT],
    /// By what is taken, with promotions in the king's row.
    noisy: [[Stat; PieceTo::COUNT]; 6],
}

impl MoveHistory {
    /// Fades the quiet moves' own records, which the last search made in another position.
    pub fn age(&mut self, kept_percent: i32) {
        if kept_percent == 100 {
            return;
        }
        // In 128ths, so that the loop divides by shifting.
        let kept = kept_percent * 128 / 100;
        for stat in &mut self.quiet {
            stat.0 = (stat.get() * kept / 128) as i16;
        }
    }

    /// Adds noise just large enough to reorder moves that look alike.
    pub fn perturb(&mut self, seed: u64) {
        let mut state = seed;
        for stat in &mut self.quiet {
            state = (state ^ state >> 29).wrapping_mul(crate::SCATTER).wrapping_add(1);
            stat.add((state >> 57) as i32 - 64);
        }
    }

    #[inline(always)]
    pub fn quiet(&self, key: QuietKey) -> i32 {
        self.quiet_after(key.earlier)(key)
    }

    /// Starts to fetch the records of `mover`'s quiet moves after these `earlier` ones.
    #[inline(always)]
    pub fn prefetch_quiets(&self, mover: Color, earlier: [PieceTo; 3]) {
        for earlier in earlier {
            let by_piece = self.continuation[earlier.index()].as_chunks::<64>().0;
            for role in Role::ALL {
                let squares = &by_piece[Piece::new(mover, role).index()];
                // They fill two cache lines.
                prefetch(&squares[0]);
                prefetch(&squares[32]);
            }
        }
    }

    /// Gives the records of many quiet moves of one node, whose rows are then looked up only once.
    #[inline(always)]
    pub fn quiet_after(&self, earlier: [PieceTo; 3]) -> impl Fn(QuietKey) -> i32 {
        let row = |ago: usize| &self.continuation[earlier[ago].index()];
        let rows = [row(0), row(1), row(2)];
        #[inline(always)]
        move |key| {
            let after = |ago: usize| rows[ago][key.piece_to.index()].get();
            self.quiet[usize::from(key.alone)].get() + after(0) + after(1) + (after(2) >> 1)
        }
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, key: QuietKey, bonus: i32) {
        self.reward_quiet_alone(key, bonus);
        self.reward_continuations(key, bonus);
    }

    #[inline(always)]
    pub fn reward_quiet_alone(&mut self, key: QuietKey, bonus: i32) {
        self.quiet[usize::from(key.alone)].add(bonus);
    }

    #[inline(always)]
    pub fn reward_continuations(&mut self, key: QuietKey, bonus: i32) {
        for earlier in key.earlier {
            if earlier != PieceTo::NONE {
                self.continuation[earlier.index()][key.piece_to.index()].add(bonus);
            }
        }
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        let (victim, piece_to) = noisy_key(position, mv);
        self.noisy[victim][piece_to].get()
    }

    #[inline(always)]
    pub fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        let (victim, piece_to) = noisy_key(position, mv);
        self.noisy[victim][piece_to].add(bonus);
    }
}

#[inline(always)]
fn noisy_key(position: &Position, mv: Move) -> (usize, usize) {
    let victim = position.victim(mv).map_or(5, |role| role.index());
    (victim, PieceTo::new(position.mover(mv), mv).index())
}

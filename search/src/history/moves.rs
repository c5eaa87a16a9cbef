//! How often each move has caused a cut-off, alone and in answer to other moves.

use trebuchet_movegen::{Bitboard, Move, Position};

use super::{Arrival, Tally, blank_rows};

/// What a node's quiet moves are judged against.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings {
    /// The squares that the opponent attacks.
    pub threats: Bitboard,
    /// The moves one, two and four plies ago.
    pub earlier: [Arrival; 3],
}

/// Where a quiet move's tallies are.
#[derive(Clone, Copy)]
pub(crate) struct QuietKey {
    /// The mover's colour, and whether the move leaves or enters an attack.
    situation: u8,
    squares: u16,
    arrival: Arrival,
    earlier: [Arrival; 3],
}

impl Surroundings {
    #[inline(always)]
    pub fn key(&self, position: &Position, mv: Move) -> QuietKey {
        let [flees, dares] = [mv.from(), mv.to()].map(|square| self.threats.contains(square));
        QuietKey {
            situation: 4 * position.side_to_move() as u8 + 2 * u8::from(flees) + u8::from(dares),
            squares: (64 * mv.to().index() + mv.from().index()) as u16,
            arrival: Arrival::new(position.mover(mv), mv),
            earlier: self.earlier,
        }
    }
}

pub(crate) struct MoveHistory {
    quiet: Box<[[Tally; 64 * 64]; 8]>,
    continuation: Box<[[Tally; Arrival::COUNT]; Arrival::COUNT]>,
    /// By what is taken, with promotions in the king's row.
    noisy: Box<[[Tally; Arrival::COUNT]; 6]>,
}

impl MoveHistory {
    pub fn new() -> Self {
        Self { quiet: blank_rows(), continuation: blank_rows(), noisy: blank_rows() }
    }

    pub fn clear(&mut self) {
        self.quiet.as_flattened_mut().fill(Tally::default());
        self.continuation.as_flattened_mut().fill(Tally::default());
        self.noisy.as_flattened_mut().fill(Tally::default());
    }

    /// Adds noise just large enough to reorder moves that look alike.
    pub fn perturb(&mut self, seed: u64) {
        let mut state = seed;
        for tally in self.quiet.as_flattened_mut() {
            state = (state ^ state >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
            tally.add((state >> 57) as i32 - 64);
        }
    }

    #[inline(always)]
    pub fn quiet(&self, key: QuietKey) -> i32 {
        let after = |ago: usize| self.continuation[key.earlier[ago].index()][key.arrival.index()];
        let alone = self.quiet[usize::from(key.situation)][usize::from(key.squares)];
        alone.get() + after(0).get() + after(1).get() + after(2).get() / 2
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, key: QuietKey, bonus: i32) {
        self.reward_quiet_alone(key, bonus);
        self.reward_continuations(key, bonus);
    }

    #[inline(always)]
    pub fn reward_quiet_alone(&mut self, key: QuietKey, bonus: i32) {
        self.quiet[usize::from(key.situation)][usize::from(key.squares)].add(bonus);
    }

    #[inline(always)]
    pub fn reward_continuations(&mut self, key: QuietKey, bonus: i32) {
        for earlier in key.earlier {
            if earlier != Arrival::NONE {
                self.continuation[earlier.index()][key.arrival.index()].add(bonus);
            }
        }
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        let (victim, arrival) = noisy_key(position, mv);
        self.noisy[victim][arrival].get()
    }

    #[inline(always)]
    pub fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        let (victim, arrival) = noisy_key(position, mv);
        self.noisy[victim][arrival].add(bonus);
    }
}

#[inline(always)]
fn noisy_key(position: &Position, mv: Move) -> (usize, usize) {
    let victim = position.victim(mv).map_or(5, |role| role.index());
    (victim, Arrival::new(position.mover(mv), mv).index())
}

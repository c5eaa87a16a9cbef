//! Inputs that tell how the pieces bear on each other: mobility, tactics, king danger, passed
//! pawns and material. Squares alone would need billions of positions to teach as much.
//!
//! Any move may change many of them, so they are found afresh for each evaluation. To keep that
//! cheap they name no squares, and feed only the mover's first neurons.

mod ending;
mod kinds;
mod king;
mod mobility;
mod tactics;
#[cfg(test)]
mod tests;

use trebuchet_movegen::{Bitboard, Color, Position, Square};

use crate::attack_map::AttackMap;
use kinds::Kind;
pub use kinds::RELATION_ROWS;

/// Calls `visit` with the row of each relation in `position`.
#[inline(always)]
pub fn for_each_relation(position: &Position, visit: impl FnMut(usize)) {
    let mut finder = Finder { position, visit, reach: &mut [Bitboard::EMPTY; 64] };
    let white = finder.mobility(Color::White);
    let black = finder.mobility(Color::Black);
    finder.side(Color::White, &white, &black);
    finder.side(Color::Black, &black, &white);
    finder.balance();
}

struct Finder<'a, F> {
    position: &'a Position,
    visit: F,
    /// What the slider on each square attacks. Inside the finder it would keep that out of registers.
    reach: &'a mut [Bitboard; 64],
}

impl<F: FnMut(usize)> Finder<'_, F> {
    #[inline(always)]
    fn note<const N: usize>(&mut self, owner: Color, kind: Kind<N>, measurements: [u32; N]) {
        let row = 2 * kind.number(measurements) + usize::from(self.waits(owner));
        (self.visit)(row);
    }

    #[inline(always)]
    fn waits(&self, side: Color) -> bool {
        side != self.position.side_to_move()
    }

    #[inline(always)]
    fn side(&mut self, us: Color, ours: &AttackMap, theirs: &AttackMap) {
        let screens = self.x_rays(us, ours, theirs);
        self.threats(us, ours, theirs, screens);
        self.forks(us, ours, theirs);
        self.chases(us, ours, theirs);
        self.king_attack(us, theirs);
        self.checks(us, ours, theirs);
        self.passers(us, ours, theirs);
    }

    /// The number of the role of the piece on `square`.
    #[inline(always)]
    fn role_on(&self, square: Square) -> u32 {
        self.position.piece_at(square).map_or(0, |piece| piece.role() as u32)
    }
}

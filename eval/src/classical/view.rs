//! The board from one side, once the attacks of both are known.

use trebuchet_movegen::{Bitboard, Color, Position};

use super::officers::{self, Reach};
use super::sink::Sink;
use super::terms::TEMPO;

pub(super) struct View<'a> {
    pub(super) position: &'a Position,
    pub(super) us: Color,
    pub(super) ours: &'a Reach,
    pub(super) theirs: &'a Reach,
}

/// Reports all but the skeleton: each side's `worth`, and the `danger` to its king.
#[inline(always)]
pub(super) fn survey<S: Sink>(
    position: &Position,
    passed: Bitboard,
    worth: &mut [S; 2],
    danger: &mut [S; 2],
) {
    let white = officers::survey(position, Color::White, &mut worth[0], &mut danger[1]);
    let black = officers::survey(position, Color::Black, &mut worth[1], &mut danger[0]);
    let view = |us, ours, theirs| View { position, us, ours, theirs };
    view(Color::White, &white, &black).survey(passed, &mut worth[0], &mut danger[0]);
    view(Color::Black, &black, &white).survey(passed, &mut worth[1], &mut danger[1]);
}

impl View<'_> {
    #[inline(always)]
    fn survey<S: Sink>(&self, passed: Bitboard, worth: &mut S, danger: &mut S) {
        worth.add_if(TEMPO.at(0), self.position.side_to_move() == self.us);
        self.threats(worth);
        self.passed_pawns(passed & self.position.by_color(self.us), worth);
        self.king(worth, danger);
    }
}

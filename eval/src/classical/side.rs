//! The board from one side, once the attacks of both are known.

use trebuchet_movegen::{Bitboard, Color, Position};

use super::pieces;
use super::sink::Sink;
use super::terms::TEMPO;
use crate::attack_map::AttackMap;

pub(super) struct Side<'a> {
    pub(super) position: &'a Position,
    pub(super) us: Color,
    pub(super) ours: &'a AttackMap,
    pub(super) theirs: &'a AttackMap,
}

/// Reports all but the skeleton: each side's `worth`, and the `danger` to its king.
#[inline(always)]
pub(super) fn survey<S: Sink>(
    position: &Position,
    passed: Bitboard,
    worth: &mut [S; 2],
    danger: &mut [S; 2],
) {
    let white = pieces::survey(position, Color::White, &mut worth[0], &mut danger[1]);
    let black = pieces::survey(position, Color::Black, &mut worth[1], &mut danger[0]);
    let side = |us, ours, theirs| Side { position, us, ours, theirs };
    side(Color::White, &white, &black).survey(passed, &mut worth[0], &mut danger[0]);
    side(Color::Black, &black, &white).survey(passed, &mut worth[1], &mut danger[1]);
}

impl Side<'_> {
    #[inline(always)]
    fn survey<S: Sink>(&self, passed: Bitboard, worth: &mut S, danger: &mut S) {
        worth.add_if(TEMPO.at(0), self.position.side_to_move() == self.us);
        self.threats(worth);
        self.passed_pawns(passed & self.position.by_color(self.us), worth);
        self.king(worth, danger);
    }
}

//! Endings against a bare king, where the result is known and the only task is to reach it.

use trebuchet_movegen::{Bitboard, Color, Position, Role, Square};

use super::king_and_pawn;
use super::material::{can_force_mate, has_wrong_corner};
use crate::MAX_SCORE;
use crate::geometry::{from_edge, rank_for};

/// What a certain win adds to the material, so that it is preferred to a likely one.
const CERTAINTY: i32 = 400;
const PAWN_STEP: i32 = 20;
const STEP_TO_EDGE: i32 = 20;
const STEP_TO_CORNER: i32 = 40;
const STEP_CLOSER: i32 = 10;

/// The result of an ending that needs no weighing.
#[derive(Clone, Copy)]
pub(crate) enum Known {
    Draw,
    WinFor(Color),
}

impl Known {
    #[inline(always)]
    pub(crate) fn of(position: &Position) -> Option<Self> {
        let bare = Color::ALL.into_iter().find(|&color| !position.by_color(color).has_many())?;
        Self::against_bare_king(position, !bare)
    }

    fn against_bare_king(position: &Position, strong: Color) -> Option<Self> {
        let pawns = position.by_role(Role::Pawn);
        if can_force_mate(position, strong) {
            return Some(Self::WinFor(strong));
        }
        let Some(pawn) = pawns.first() else { return Some(Self::Draw) };
        if position.occupied().len() == 3 {
            let wins = king_and_pawn::wins(position, strong, pawn);
            return Some(if wins { Self::WinFor(strong) } else { Self::Draw });
        }
        has_wrong_corner(position, strong).then_some(Self::Draw)
    }

    /// In centipawns, from White's side. `values` are those of a pawn to a queen, in tenths of a
    /// centipawn.
    pub(crate) fn score(self, position: &Position, values: [i32; 5]) -> i32 {
        let Self::WinFor(strong) = self else { return 0 };
        let material = Role::ALL.into_iter().zip(values);
        let material =
            material.map(|(role, value)| position.by_role(role).len() as i32 * value / 10);
        let advance: usize = position.by_role(Role::Pawn).map(|pawn| rank_for(strong, pawn)).sum();
        let progress = PAWN_STEP * advance as i32 + mating_net(position, strong);
        strong.sign() * MAX_SCORE.min(CERTAINTY + material.sum::<i32>() + progress)
    }
}

/// Rewards driving the other king to where it can be mated, and following it there.
pub(super) fn mating_net(position: &Position, strong: Color) -> i32 {
    let (attacker, defender) = (position.king(strong), position.king(!strong));
    let non_pawns = position.officers(strong);
    if non_pawns.is_empty() {
        return 0;
    }
    let apart =
        attacker.file().abs_diff(defender.file()) + attacker.rank().abs_diff(defender.rank());
    let closeness = STEP_CLOSER * (14 - i32::from(apart));
    let (bishops, knights) = (position.by_role(Role::Bishop), position.by_role(Role::Knight));
    if non_pawns.len() == 2 && bishops.any() && knights.any() {
        let defender =
            if (bishops & Bitboard::DARK).any() { defender } else { defender.mirrored() };
        return closeness + STEP_TO_CORNER * toward_dark_corner(defender);
    }
    closeness + STEP_TO_EDGE * (6 - from_edge(defender.file()) - from_edge(defender.rank())) as i32
}

/// From 0 on the long light diagonal to 7 on a1 and h8: bishop and knight mate only in a corner
/// of the bishop's colour.
fn toward_dark_corner(square: Square) -> i32 {
    (square.file() + square.rank()).abs_diff(7).into()
}

//! Endings against a bare king, where the result is known and the only task is to reach it.

use trebuchet_movegen::{Bitboard, Color, Position, Role, Square};

use super::drawishness::{can_force_mate, has_wrong_corner};
use super::geometry::{from_edge, rank_for};
use super::pair::CENTIPAWN;
use super::terms::MATERIAL;
use super::{MAX_SCORE, Weights, king_and_pawn};

/// What a certain win adds to the material, so that it is preferred to a likely one.
const CERTAINTY: i32 = 400;
const PAWN_STEP: i32 = 20;
const STEP_TO_EDGE: i32 = 20;
const STEP_TO_CORNER: i32 = 40;
const STEP_CLOSER: i32 = 10;

/// The result of an ending that needs no weighing.
#[derive(Clone, Copy)]
pub(super) enum Known {
    Draw,
    WinFor(Color),
}

impl Known {
    #[inline(always)]
    pub(super) fn of(position: &Position) -> Option<Self> {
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

    /// In centipawns, from White's side.
    pub(super) fn score(self, position: &Position, weights: &Weights) -> i32 {
        let Self::WinFor(strong) = self else { return 0 };
        let material = Role::ALL.into_iter().zip(MATERIAL.weights()).map(|(role, weight)| {
            position.by_role(role).len() as i32 * weights.pair(weight).endgame().max(0) / CENTIPAWN
        });
        let advance: usize = position.by_role(Role::Pawn).map(|pawn| rank_for(strong, pawn)).sum();
        let progress = PAWN_STEP * advance as i32 + mating_net(position, strong);
        strong.sign() * MAX_SCORE.min(CERTAINTY + material.sum::<i32>() + progress)
    }
}

/// Rewards driving the other king to where it can be mated, and following it there.
pub(super) fn mating_net(position: &Position, strong: Color) -> i32 {
    let (hunter, prey) = (position.king(strong), position.king(!strong));
    let officers = position.officers(strong);
    if officers.is_empty() {
        return 0;
    }
    let apart = hunter.file().abs_diff(prey.file()) + hunter.rank().abs_diff(prey.rank());
    let closeness = STEP_CLOSER * (14 - i32::from(apart));
    let (bishops, knights) = (position.by_role(Role::Bishop), position.by_role(Role::Knight));
    if officers.len() == 2 && bishops.any() && knights.any() {
        let prey = if (bishops & Bitboard::DARK).any() { prey } else { prey.mirrored() };
        return closeness + STEP_TO_CORNER * toward_dark_corner(prey);
    }
    closeness + STEP_TO_EDGE * (6 - from_edge(prey.file()) - from_edge(prey.rank())) as i32
}

/// From 0 on the long light diagonal to 7 on a1 and h8: bishop and knight mate only in a corner
/// of the bishop's colour.
fn toward_dark_corner(square: Square) -> i32 {
    (square.file() + square.rank()).abs_diff(7).into()
}

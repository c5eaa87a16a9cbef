//! King and pawn against king, solved backward from promotion on first use.

use std::sync::LazyLock;

use trebuchet_movegen::{Bitboard, Color, Position, Square, attacks};

use crate::geometry::around;

/// By the square of White's king and by who moves, the squares on which Black's king loses.
type Losses = [[Bitboard; 2]; 64];

const WHITE: usize = Color::White.index();
const BLACK: usize = Color::Black.index();

/// By the square of White's pawn.
static TABLE: LazyLock<Vec<Losses>> = LazyLock::new(|| {
    let mut table = vec![[[Bitboard::EMPTY; 2]; 64]; 64];
    for pawn in (8..64).rev().map(Square::from_index) {
        table[pawn.index()] = if pawn.rank() == 7 { promoted(pawn) } else { solve(pawn, &table) };
    }
    table
});

/// Whether `strong` wins with its only `pawn`.
pub(super) fn wins(position: &Position, strong: Color, pawn: Square) -> bool {
    let king = |color| position.king(color).relative_to(strong);
    let mover = if position.side_to_move() == strong { WHITE } else { BLACK };
    TABLE[pawn.relative_to(strong).index()][king(strong).index()][mover].contains(king(!strong))
}

/// Where Black's king may stand.
fn room(king: Square, pawn: Square) -> Bitboard {
    if king == pawn { Bitboard::EMPTY } else { !(attacks::king(king) | king.bit() | pawn.bit()) }
}

/// The new queen wins unless it is taken. Stalemate can always be avoided by a rook or by waiting.
fn promoted(queen: Square) -> Losses {
    std::array::from_fn(|index| {
        let king = Square::from_index(index);
        let takers = if king.distance(queen) == 1 { Bitboard::EMPTY } else { attacks::king(queen) };
        [Bitboard::EMPTY, room(king, queen) & !takers]
    })
}

/// Grows the losses until no more are found, given those with the pawn `further` ahead.
fn solve(pawn: Square, further: &[Losses]) -> Losses {
    let checked = attacks::pawn(Color::White, pawn);
    let mut losses = [[Bitboard::EMPTY; 2]; 64];
    loop {
        let before = losses;
        for king in !pawn.bit() {
            let after_step = attacks::king(king).map(|to| losses[to.index()][BLACK]);
            let won = after_step.fold(after_push(king, pawn, further), |all, more| all | more);
            let won = won & room(king, pawn) & !checked;
            let targets = !(attacks::king(king) | checked);
            let lost = room(king, pawn) & around(targets) & !around(targets & !won);
            losses[king.index()] = [won, lost];
        }
        if losses == before {
            return losses;
        }
    }
}

fn after_push(king: Square, pawn: Square, further: &[Losses]) -> Bitboard {
    let losses = |square: Square| further[square.index()][king.index()][BLACK];
    let step = pawn.forward(Color::White);
    if pawn.rank() == 1 && king != step {
        losses(step) | losses(step.forward(Color::White)) & !step.bit()
    } else {
        losses(step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn as_many_positions_are_won_as_endgame_tables_count() {
        let won =
            |mover: usize| TABLE[8..56].iter().flatten().map(|sets| sets[mover].len()).sum::<u32>();
        assert_eq!([won(WHITE), won(BLACK)], [124_960, 97_604]);
    }
}

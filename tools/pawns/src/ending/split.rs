//! Splits the pawns into groups that can never touch each other.

use trebuchet_movegen::{Bitboard, Color, Position, attacks};

use super::pawns::Pawns;

/// The files of each group, from the a-file on.
pub(super) fn split(position: &Position) -> Vec<Bitboard> {
    let has_pawns = |&file: &Bitboard| Pawns::within(position, file).all().any();
    let mut groups: Vec<_> = (0..8).map(Bitboard::file).filter(has_pawns).collect();
    while let Some(index) = groups.windows(2).position(|pair| touch(position, pair[0], pair[1])) {
        let neighbour = groups.remove(index + 1);
        groups[index] |= neighbour;
    }
    groups
}

fn touch(position: &Position, one: Bitboard, other: Bitboard) -> bool {
    Color::ALL.into_iter().any(|side| {
        (attacks::pawns(side, reach(position, side, one)) & reach(position, !side, other)).any()
    })
}

/// The squares on which `side`'s pawns on these files may ever stand.
fn reach(position: &Position, side: Color, files: Bitboard) -> Bitboard {
    let pawns = Pawns::within(position, files);
    let is_one_file = files.len() == 8;
    let walls = if is_one_file { position.occupied() & !pawns.of(side) } else { Bitboard::EMPTY };
    // A pawn that has just made its double step can still be taken on the square behind it.
    let skipped = position.en_passant().filter(|_| side != position.side_to_move());
    let start = pawns.of(side) | skipped.into_iter().collect::<Bitboard>() & files;
    (0..6).fold(start, |reach, _| {
        reach | reach.forward(side) & !walls | attacks::pawns(side, reach) & files
    })
}

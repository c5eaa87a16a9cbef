//! Counting moves to a new queen, and the positions that are won by that count alone.

use trebuchet_movegen::{Bitboard, Color, Position, Role, Square, attacks};

/// A queen with the move stops any pawns that are this many moves from promoting.
const SAFE_LEAD: u8 = 3;

/// Whether the side to move has a queen that beats the pawns, or cannot be kept from one.
pub(super) fn is_won(position: &Position) -> bool {
    let side = position.side_to_move();
    if position.in_check() || position.officers(!side).any() {
        return false;
    }
    if let Some(queen) = position.pieces(side, Role::Queen).first() {
        let loose = !held_by_the_king(position, side);
        let is_the_only_danger =
            |pawn: &Square| is_too_slow(position, !side, loose & !pawn.bit(), 0);
        let mut dangers = position.pieces(!side, Role::Pawn).filter(is_the_only_danger);
        return is_too_slow(position, !side, loose, 0)
            || dangers.any(|pawn| queen_stops(position, queen, pawn));
    }
    let runners = position.passed_pawns(side).filter(|&pawn| is_unstoppable(position, side, pawn));
    let moves = runners.map(|pawn| steps(side, pawn)).min();
    moves.is_some_and(|moves| is_too_slow(position, !side, Bitboard::FULL, moves))
}

/// The files whose queening squares `side`'s king guards, if the other king is too far to help.
fn held_by_the_king(position: &Position, side: Color) -> Bitboard {
    let king = position.king(side);
    let guarded = (attacks::king(king) | king.bit()) & Bitboard::relative_rank(side, 0);
    if king.distance(position.king(!side)) > SAFE_LEAD {
        guarded.fill_files()
    } else {
        Bitboard::EMPTY
    }
}

/// Queen against a pawn on its sixth or seventh rank. She wins by getting in front of it, or else
/// by a series of checks. Taking it is left to the search, as that may be stalemate.
fn queen_stops(position: &Position, queen: Square, pawn: Square) -> bool {
    let defender = !position.side_to_move();
    let occupied = position.occupied();
    let landings = attacks::queen(queen, occupied)
        & !position.by_color(!defender)
        & !position.attacked_by(defender);
    if (landings & path(defender, pawn)).any() {
        return true;
    }
    // The checks drive the king in front of its pawn, which gives the queen a free move.
    let king = position.king(defender);
    // A check that the pawn can block by advancing is no use.
    let can_check =
        (landings & attacks::queen(king, occupied | pawn.forward(defender).bit())).any();
    can_check
        && !has_stalemate(position, defender, pawn)
        && (king == goal(defender, pawn) || !has_shelter(position, defender, pawn))
}

/// Whether other pawns are near enough to spoil the checks.
fn has_shelter(position: &Position, side: Color, pawn: Square) -> bool {
    let seventh = goal(side, pawn).forward(!side);
    let is_near = |other: Square| {
        other.distance(seventh) <= 2 + u8::from(position.by_color(side).contains(other))
    };
    !(position.by_role(Role::Pawn) & !pawn.bit()).all(|other| !is_near(other))
}

/// With a rook's or bishop's pawn, the king can answer the checks by hiding in the corner.
fn has_stalemate(position: &Position, side: Color, pawn: Square) -> bool {
    let others = position.pieces(side, Role::Pawn) & !pawn.bit();
    let from_edge = pawn.file().min(pawn.mirrored().file());
    let king = position.king(side).relative_to(side);
    match (steps(side, pawn), from_edge) {
        (1, 0 | 2) => (others.forward(side) & !position.occupied()).is_empty(),
        // A bishop's pawn gains the seventh rank if its king is there already.
        (2, 2) => king.rank() >= 6,
        _ => false,
    }
}

/// A guess at how many moves `side` needs for a queen, if the enemy king stays where it is.
pub(super) fn moves_to_queen(position: &Position, side: Color) -> u8 {
    if position.officers(side).any() {
        return 0;
    }
    let king = position.king(side);
    let moves = |pawn: Square| {
        let blockers = path(side, pawn) & position.pieces(!side, Role::Pawn);
        let help = match blockers.map(|blocker| king.distance(blocker)).max() {
            Some(distance) => distance + 1,
            None if is_in_the_square(position, side, pawn) => {
                king.distance(goal(side, pawn)).max(1) - 1
            }
            None => u8::from(path(side, pawn).contains(king)),
        };
        steps(side, pawn) + help
    };
    position.pieces(side, Role::Pawn).map(moves).min().unwrap_or(u8::MAX)
}

/// Whether the passed pawn promotes in safety if `side` does nothing but push it, starting now.
fn is_unstoppable(position: &Position, side: Color, pawn: Square) -> bool {
    let path = path(side, pawn);
    // By capturing one of these, an enemy pawn could come to guard the path.
    let stepping_stones = path.beside() & position.pieces(side, Role::Pawn);
    let is_escorted = (path & !attacks::king(position.king(side))).is_empty();
    (path & position.occupied() | stepping_stones).is_empty()
        && (is_escorted || !is_in_the_square(position, side, pawn))
}

/// The rule of the square, with the pawn to move.
fn is_in_the_square(position: &Position, side: Color, pawn: Square) -> bool {
    position.king(!side).distance(goal(side, pawn)) <= steps(side, pawn)
}

/// Whether `side`, given `moves` in a row, can neither gain time by a check nor bring one of its
/// pawns in `region` near to promoting. Its king may clear the way. Every doubt is in its favour.
fn is_too_slow(position: &Position, side: Color, region: Bitboard, moves: u8) -> bool {
    let enemies = position.pieces(!side, Role::Pawn);
    let mut reach = position.pieces(side, Role::Pawn) & region;
    let mut blockers = enemies;
    let mut king_reach = position.king(side).bit();
    for moved in 1..moves + SAFE_LEAD {
        let step = |pawns: Bitboard| pawns.forward(side) & !blockers;
        reach |= step(reach | step(reach & Bitboard::relative_rank(side, 1)))
            | attacks::pawns(side, reach) & enemies;
        if moved <= moves && attacks::pawns(side, reach).contains(position.king(!side)) {
            return false;
        }
        // The king takes a blocker, and needs one more move to get out of the way.
        blockers &= !king_reach;
        king_reach |= king_reach.beside();
        king_reach |= king_reach.forward(side) | king_reach.forward(!side);
    }
    (reach & Bitboard::BACK_RANKS).is_empty()
}

fn path(side: Color, pawn: Square) -> Bitboard {
    pawn.bit().forward(side).fill_forward(side)
}

fn goal(side: Color, pawn: Square) -> Square {
    Square::new(pawn.file(), 7).relative_to(side)
}

fn steps(side: Color, pawn: Square) -> u8 {
    (7 - pawn.relative_to(side).rank()).min(5)
}

//! Straight lines on an empty board.

use crate::{Bitboard, Square};

/// Files to the east and ranks to the north.
pub(super) type Step = (i32, i32);

/// A rook's four directions, then a bishop's. In each four, the first two lead to higher
/// squares, and directions two apart are opposite.
pub(super) const DIRECTIONS: [Step; 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
const STRAIGHT: usize = 0;
pub(super) const DIAGONAL: usize = 4;

/// By square and direction, the squares from there to the edge.
pub(super) static RAYS: [[u64; 8]; 64] = {
    let mut rays = [[0; 8]; 64];
    let mut entry = 0;
    while entry < 64 * 8 {
        let mut square = entry / 8;
        while let Some(next) = step(square, DIRECTIONS[entry % 8]) {
            rays[entry / 8][entry % 8] |= 1 << next;
            square = next;
        }
        entry += 1;
    }
    rays
};

static STRAIGHTS: [Bitboard; 64] = crosses(STRAIGHT);
static DIAGONALS: [Bitboard; 64] = crosses(DIAGONAL);
static BETWEEN: [[Bitboard; 64]; 64] = segments(false);
static LINE: [[Bitboard; 64]; 64] = segments(true);

/// The squares strictly between two that share a rank, file or diagonal, and otherwise none.
#[inline(always)]
pub fn between(one: Square, other: Square) -> Bitboard {
    BETWEEN[one.index()][other.index()]
}

/// The whole rank, file or diagonal through two squares, if they share one.
#[inline(always)]
pub fn line(one: Square, other: Square) -> Bitboard {
    LINE[one.index()][other.index()]
}

#[inline(always)]
pub(crate) fn straights(square: Square) -> Bitboard {
    STRAIGHTS[square.index()]
}

#[inline(always)]
pub(crate) fn diagonals(square: Square) -> Bitboard {
    DIAGONALS[square.index()]
}

pub(super) const fn step(square: usize, (east, north): Step) -> Option<usize> {
    match (square as i32 % 8 + east, square as i32 / 8 + north) {
        (file @ 0..8, rank @ 0..8) => Some((8 * rank + file) as usize),
        _ => None,
    }
}

const fn crosses(first_direction: usize) -> [Bitboard; 64] {
    let mut table = [Bitboard::EMPTY; 64];
    let mut entry = 0;
    while entry < 64 * 4 {
        table[entry / 4].0 |= RAYS[entry / 4][first_direction + entry % 4];
        entry += 1;
    }
    table
}

const fn segments(edge_to_edge: bool) -> [[Bitboard; 64]; 64] {
    let mut table = [[Bitboard::EMPTY; 64]; 64];
    let mut entry = 0;
    while entry < 64 * 8 {
        let (from, direction) = (entry / 8, entry % 8);
        let mut to = from;
        while let Some(next) = step(to, DIRECTIONS[direction]) {
            to = next;
            let (out, back) = (RAYS[from][direction], RAYS[to][direction ^ 2]);
            table[from][to].0 = if edge_to_edge { out | back } else { out & back };
        }
        entry += 1;
    }
    table
}

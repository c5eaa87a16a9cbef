//! Regions and distances on the board.

use trebuchet_movegen::{Bitboard, Color, Square, attacks};

pub(crate) const CENTRE: Bitboard = Bitboard(0x0000_0018_1800_0000);
pub(crate) const QUEENSIDE: Bitboard = files(0, 3);

/// The files from `first` to `last`.
#[inline(always)]
pub(crate) const fn files(first: u8, last: u8) -> Bitboard {
    Bitboard(Bitboard::file(0).0 * ((2 << last) - (1 << first)))
}

/// The ranks from `first` to `last`, counted from 0 at `color`'s back rank.
#[inline(always)]
pub(crate) const fn ranks(color: Color, first: u8, last: u8) -> Bitboard {
    let for_white = u64::MAX << (8 * first) & u64::MAX >> (8 * (7 - last));
    Bitboard(if matches!(color, Color::White) { for_white } else { for_white.swap_bytes() })
}

/// The squares in front of each of `squares`, up to the edge.
#[inline(always)]
pub(crate) fn ahead(color: Color, squares: Bitboard) -> Bitboard {
    squares.forward(color).fill_forward(color)
}

/// The squares of the same colour as `square`.
#[inline(always)]
pub(crate) fn same_colour(square: Square) -> Bitboard {
    if Bitboard::DARK.contains(square) { Bitboard::DARK } else { !Bitboard::DARK }
}

/// The one of `squares` that is nearest to `color`'s back rank.
#[inline(always)]
pub(crate) fn rearmost(color: Color, squares: Bitboard) -> Option<Square> {
    match color {
        Color::White => squares.first(),
        Color::Black => squares.last(),
    }
}

/// The rank of `square`, counted from 0 at `color`'s back rank.
#[inline(always)]
pub(crate) fn rank_for(color: Color, square: Square) -> usize {
    square.relative_to(color).rank().into()
}

/// How many files or ranks lie between this one and the nearer edge.
#[inline(always)]
pub(crate) fn from_edge(line: u8) -> usize {
    line.min(7 - line).into()
}

/// The steps of a king between two squares, less the three that are usual. Counting from there
/// keeps a weight for distance apart from the value of the piece itself.
#[inline(always)]
pub(crate) fn remoteness(one: Square, other: Square) -> i32 {
    static STEPS: [[i8; 64]; 64] = {
        let mut steps = [[0; 64]; 64];
        let mut entry = 0_usize;
        while entry < 64 * 64 {
            let (one, other) = (entry / 64, entry % 64);
            let (across, along) = ((one % 8).abs_diff(other % 8), (one / 8).abs_diff(other / 8));
            steps[one][other] = if across > along { across } else { along } as i8 - 3;
            entry += 1;
        }
        steps
    };
    STEPS[one.index()][other.index()].into()
}

/// The squares a king's step away from any of `squares`.
#[inline(always)]
pub(crate) fn around(squares: Bitboard) -> Bitboard {
    let row = squares | squares.beside();
    squares.beside() | row.forward(Color::White) | row.forward(Color::Black)
}

/// Where a pawn of `color` on `square` promotes.
#[inline(always)]
pub(crate) fn promotion_square(color: Color, square: Square) -> Square {
    Square::new(square.file(), 7).relative_to(color)
}

/// Whether there are light and dark ones among `squares`.
#[inline(always)]
pub(crate) fn on_both_colours(squares: Bitboard) -> bool {
    (squares & Bitboard::DARK).any() & (squares & !Bitboard::DARK).any()
}

/// Nine squares around the king, moved inward from the edge.
#[inline(always)]
pub(crate) fn king_zone(king: Square) -> Bitboard {
    let middle = Square::new(king.file().clamp(1, 6), king.rank().clamp(1, 6));
    attacks::king(middle) | middle.bit()
}

//! Rook attacks, a line at a time. Magic tables for both lines at once take 800 kB, and in a
//! search their cache misses cost more than these few instructions.

use crate::{Bitboard, Square};

const FIRST_FILE: u64 = Bitboard::file(0).0;
/// Multiplying by this gathers the first file's six inner squares in the top six bits.
const GATHER: u64 = 1 << 50 | 1 << 43 | 1 << 36 | 1 << 29 | 1 << 22 | 1 << 15;

/// By the rook's place in a line and the line's six inner squares, the squares that it attacks.
static ALONG_RANK: [[u8; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut entry = 0;
    while entry < 8 * 64 {
        table[entry / 64][entry % 64] = along_line(entry / 64, (entry % 64) as u8 * 2);
        entry += 1;
    }
    table
};

/// The same, spread along the first file.
static ALONG_FILE: [[u64; 64]; 8] = {
    let mut table = [[0; 64]; 8];
    let mut entry = 0;
    while entry < 8 * 64 * 8 {
        let (place, inner, rank) = (entry / 512, entry / 8 % 64, entry % 8);
        table[place][inner] |= (ALONG_RANK[place][inner] as u64 >> rank & 1) << (8 * rank);
        entry += 1;
    }
    table
};

/// The squares that a rook attacks, up to and including the first `occupied` one each way.
#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = (square.index() % 8, square.index() / 8);
    let in_rank = occupied.0 >> (8 * rank + 1) & 63;
    let in_file =
        (occupied.0 >> file & FIRST_FILE & !Bitboard::BACK_RANKS.0).wrapping_mul(GATHER) >> 58;
    let along_rank = u64::from(ALONG_RANK[file][in_rank as usize]) << (8 * rank);
    Bitboard(along_rank | ALONG_FILE[rank][in_file as usize] << file)
}

const fn along_line(place: usize, occupied: u8) -> u8 {
    let (mut attacks, mut target) = (0, 0);
    while target < 8 {
        let (low, high) = if target < place { (target, place) } else { (place, target) };
        if target != place && occupied & ((1 << high) - (2 << low)) == 0 {
            attacks |= 1 << target;
        }
        target += 1;
    }
    attacks
}

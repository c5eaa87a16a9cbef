//! Bishop and rook attacks by magic multiplication. PEXT would crawl on older AMD processors.

use super::magics;
use super::rays::{DIAGONAL, RAYS, STRAIGHT};
use crate::{Bitboard, Square};

const BISHOP_SLOTS: usize = 5_248;
const ROOK_SLOTS: usize = 102_400;

static BISHOPS: Slider<BISHOP_SLOTS> = Slider::new(DIAGONAL, magics::BISHOP);
#[allow(long_running_const_eval)]
static ROOKS: Slider<ROOK_SLOTS> = Slider::new(STRAIGHT, magics::ROOK);

/// The squares that a bishop attacks, up to and including the first `occupied` one each way.
#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    BISHOPS.attacks(square, occupied)
}

/// The squares that a rook attacks, up to and including the first `occupied` one each way.
#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    ROOKS.attacks(square, occupied)
}

#[derive(Clone, Copy)]
struct Magic {
    blockers: u64,
    multiplier: u64,
    shift: u32,
    first_slot: u32,
}

impl Magic {
    #[inline(always)]
    const fn slot(&self, occupied: u64) -> usize {
        let hash = (occupied & self.blockers).wrapping_mul(self.multiplier) >> self.shift;
        self.first_slot as usize + hash as usize
    }
}

struct Slider<const SLOTS: usize> {
    magics: [Magic; 64],
    attacks: [u64; SLOTS],
}

impl<const SLOTS: usize> Slider<SLOTS> {
    const fn new(first_direction: usize, multipliers: [u64; 64]) -> Self {
        let mut magics = [Magic { blockers: 0, multiplier: 0, shift: 0, first_slot: 0 }; 64];
        let mut attacks = [0; SLOTS];
        let mut first_slot = 0;
        let mut square = 0;
        while square < 64 {
            let blockers = slide(square, first_direction, 0) & !far_edges(square);
            let shift = blockers.count_zeros();
            let magic = Magic { blockers, multiplier: multipliers[square], shift, first_slot };
            let mut occupied = blockers;
            loop {
                attacks[magic.slot(occupied)] = slide(square, first_direction, occupied);
                if occupied == 0 {
                    break;
                }
                occupied = (occupied - 1) & blockers;
            }
            magics[square] = magic;
            first_slot += 1 << blockers.count_ones();
            square += 1;
        }
        assert!(first_slot as usize == SLOTS);
        Self { magics, attacks }
    }

    #[inline(always)]
    fn attacks(&self, square: Square, occupied: Bitboard) -> Bitboard {
        Bitboard(self.attacks[self.magics[square.index()].slot(occupied.0)])
    }
}

/// A piece at the end of a ray hides nothing.
const fn far_edges(square: usize) -> u64 {
    let square = Square::from_index(square);
    let files = (Bitboard::file(0).0 | Bitboard::file(7).0) & !Bitboard::file(square.file()).0;
    files | Bitboard::BACK_RANKS.0 & !Bitboard::rank(square.rank()).0
}

/// Four rays, each less what lies behind its nearest blocker.
const fn slide(square: usize, first_direction: usize, occupied: u64) -> u64 {
    let mut attacks = 0;
    let mut direction = first_direction;
    while direction < first_direction + 4 {
        let blockers = RAYS[square][direction] & occupied;
        attacks |= RAYS[square][direction];
        if blockers != 0 {
            let upward = direction & 2 == 0;
            let nearest =
                if upward { blockers.trailing_zeros() } else { 63 - blockers.leading_zeros() };
            attacks ^= RAYS[nearest as usize][direction];
        }
        direction += 1;
    }
    attacks
}

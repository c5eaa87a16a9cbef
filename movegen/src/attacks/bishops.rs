//! Bishop attacks by magic multiplication. PEXT would crawl on older AMD processors.

use super::rays::{DIAGONAL, RAYS};
use crate::{Bitboard, Square};

/// Found by trying sparse random numbers until one hashed a square's blockers without a clash.
#[rustfmt::skip]
const MULTIPLIERS: [u64; 64] = [
    0x0010_1090_0110_2020, 0x0210_5002_0149_5208, 0x3410_0100_6500_0004, 0x8034_3502_0300_0000,
    0x0008_4840_0104_8431, 0x1002_0802_0800_0202, 0x0802_0110_6884_0004, 0x0082_0044_0c01_4800,
    0x0010_2008_0208_0050, 0x8240_8448_2800_4080, 0x04c1_1000_8a12_4080, 0x0040_0410_4204_0a00,
    0x0014_0212_1000_0145, 0x10c2_0444_0240_0010, 0x0102_4084_01a0_1000, 0x8008_0080_4110_5020,
    0x0010_0008_5010_2082, 0x8024_0008_0808_2060, 0x0590_2028_0040_42c8, 0x8208_0840_8208_4020,
    0x0804_0194_80e0_0108, 0x0000_8004_1004_0103, 0x2002_0000_581a_0808, 0x0008_9003_0048_0a24,
    0x8082_4000_1090_0204, 0x0010_2804_1021_1130, 0xc214_1013_0100_4080, 0x0310_4100_2801_0900,
    0x1001_0050_0300_c008, 0x0030_9200_4108_0200, 0x0008_1050_0104_0284, 0x8004_142c_0041_0c00,
    0x0c84_2088_00a0_8200, 0x0008_2404_9002_0800, 0x0042_0311_0450_0042, 0x0408_4008_20c2_0200,
    0x8048_0100_1084_0204, 0x1230_0212_0100_2080, 0x0050_0210_4002_0102, 0x000c_0080_3052_0900,
    0x042c_1008_4500_0800, 0x0002_0216_0a05_2040, 0x80b0_2094_4800_1000, 0x801a_0010_4400_2022,
    0x8010_8142_1200_0400, 0x00c4_4100_4900_0200, 0x2102_0c04_1402_04a2, 0x0602_8c01_0026_4200,
    0x0602_010c_2f40_0008, 0x22a8_4208_0402_0084, 0x000a_2d10_8c90_0840, 0x4190_0000_4110_8000,
    0x0040_0060_0204_8400, 0xd022_0420_4401_0440, 0x0028_3850_0420_4000, 0x0002_0208_0a10_8200,
    0x0000_2524_0218_4002, 0x0882_0022_0804_0484, 0x0820_0002_084a_0800, 0x0088_8089_4042_0208,
    0x0000_0000_0420_8206, 0x8011_0044_0418_2202, 0x0308_6002_1248_0102, 0x0040_0204_0410_3041,
];

const SLOTS: usize = 5_248;
const EDGES: u64 = Bitboard::file(0).0 | Bitboard::file(7).0 | Bitboard::BACK_RANKS.0;

static TABLE: MagicTable = MagicTable::new();

/// The squares that a bishop attacks, up to and including the first `occupied` one each way.
#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(TABLE.attacks[TABLE.magics[square.index()].slot(occupied.0)])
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

struct MagicTable {
    magics: [Magic; 64],
    attacks: [u64; SLOTS],
}

impl MagicTable {
    const fn new() -> Self {
        let mut magics = [Magic { blockers: 0, multiplier: 0, shift: 0, first_slot: 0 }; 64];
        let mut attacks = [0; SLOTS];
        let mut first_slot = 0;
        let mut square = 0;
        while square < 64 {
            // A piece at the end of a ray hides nothing.
            let blockers = slide(square, 0) & !EDGES;
            let shift = blockers.count_zeros();
            let magic = Magic { blockers, multiplier: MULTIPLIERS[square], shift, first_slot };
            let mut occupied = blockers;
            loop {
                attacks[magic.slot(occupied)] = slide(square, occupied);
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
}

/// Four rays, each less what lies behind its nearest blocker.
const fn slide(square: usize, occupied: u64) -> u64 {
    let mut attacks = 0;
    let mut direction = DIAGONAL;
    while direction < DIAGONAL + 4 {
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

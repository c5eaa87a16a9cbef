//! The checksum in the last 16 bytes of a Syzygy file.
//!
//! The bytes before it are cut into pieces of 16 MiB. Each piece is hashed with `CityHashCrc256`,
//! and those hashes together with `CityHashCrc128`, both of CityHash 1.0.3.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const PIECE: u64 = 1 << 24;
/// One round takes in a word for each of five lanes.
const ROUND: usize = 40;
const SIX_ROUNDS: usize = 6 * ROUND;
const K0: u64 = 0xc3a5_c85c_97cb_3127;

/// Reads the whole file, and tells whether its checksum is right. `may_go_on` gets the bytes read
/// so far, and if it says no, the error is [`io::ErrorKind::Interrupted`].
pub(super) fn is_intact(path: &Path, mut may_go_on: impl FnMut(u64) -> bool) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let mut stored = [0; 16];
    let length = file.metadata()?.len().saturating_sub(stored.len() as u64);
    let (mut piece, mut hashes) = (Vec::new(), Vec::new());
    for read in (0..length).step_by(PIECE as usize) {
        if !may_go_on(read) {
            return Err(io::ErrorKind::Interrupted.into());
        }
        piece.resize((length - read).min(PIECE) as usize, 0);
        file.read_exact(&mut piece)?;
        hashes.extend(crc_256(&piece).map(u64::to_le_bytes).as_flattened());
    }
    file.read_exact(&mut stored)?;
    Ok(crc_128(&hashes).map(u64::to_le_bytes).as_flattened() == stored)
}

fn crc_128(bytes: &[u8]) -> [u64; 2] {
    const LONGEST_WITHOUT_CRC: usize = 900;
    if bytes.len() <= LONGEST_WITHOUT_CRC {
        let hash = cityhash_rs::cityhash_103_128(bytes);
        return [(hash >> 64) as u64, hash as u64];
    }
    let [_, _, low, high] = crc_256(bytes);
    [low, high]
}

fn crc_256(bytes: &[u8]) -> [u64; 4] {
    if bytes.len() >= SIX_ROUNDS {
        return seeded_crc_256(bytes, 0);
    }
    let mut padded = [0; SIX_ROUNDS];
    padded[..bytes.len()].copy_from_slice(bytes);
    seeded_crc_256(&padded, !(bytes.len() as u32))
}

fn seeded_crc_256(bytes: &[u8], seed: u32) -> [u64; 4] {
    let (length, at) = (bytes.len() as u64, |offset| word(bytes, offset));
    let (first, second) = (at(56).wrapping_add(K0), at(96).wrapping_add(K0));
    let start = [mix(second, length), at(120).wrapping_mul(K0).wrapping_add(length)];
    let mut lanes = Lanes {
        words: [first, second, start[0], start[1], at(184).wrapping_add(seed.into())],
        carry: start[0].wrapping_add(start[1]),
        crcs: [seed, 0, 0, 0, 0],
        pending: Default::default(),
    };
    let alternating = bytes.len() / SIX_ROUNDS * 6;
    for (index, round) in bytes.chunks_exact(ROUND).enumerate() {
        lanes.absorb(round, index < alternating && index % 2 == 0);
    }
    if !bytes.len().is_multiple_of(ROUND) {
        lanes.absorb(&bytes[bytes.len() - ROUND..], false);
    }
    lanes.finish(start)
}

/// Five words that feed each other, and the CRC-32C of the values that each has held.
struct Lanes {
    words: [u64; 5],
    carry: u64,
    crcs: [u32; 5],
    /// The values that are not yet in the CRCs, which are quicker in batches.
    pending: [Vec<u8>; 5],
}

impl Lanes {
    /// A light round does not multiply, and flips the lowest bit of each rotation.
    #[inline(always)]
    fn absorb(&mut self, round: &[u8], is_light: bool) {
        const ROTATIONS: [u32; 5] = [41, 27, 41, 33, 25];
        const BATCH: usize = 4096;
        let [a, b, c, d, e] = self.words;
        for (lane, source) in [b, c, d, e, self.carry].into_iter().enumerate() {
            let rotated = source.rotate_right(ROTATIONS[lane] ^ u32::from(is_light));
            let scaled = if is_light { rotated } else { rotated.wrapping_mul(K0) };
            self.words[lane] = scaled.wrapping_add(word(round, 8 * lane));
            self.pending[lane].extend_from_slice(&self.words[lane].to_le_bytes());
        }
        self.carry = a;
        if self.pending[0].len() >= BATCH {
            self.flush();
        }
    }

    fn flush(&mut self) {
        for (crc, pending) in self.crcs.iter_mut().zip(&mut self.pending) {
            // CityHash uses the bare CRC, without the usual inversion before and after.
            *crc = !crc32c::crc32c_append(!*crc, pending);
            pending.clear();
        }
    }

    fn finish(mut self, start: [u64; 2]) -> [u64; 4] {
        self.flush();
        let ([a, b, c, d, e], crcs) = (self.words, self.crcs.map(u64::from));
        let (inner, outer) = (crcs[1] << 32 | crcs[2], crcs[3] << 32 | crcs[4]);
        let (a, b) = (mix(a, outer), sum([b, inner]));
        let (c, d) = (sum([mix(c, crcs[0]), crcs[3]]), mix(d, sum([e, start[0]])));
        let (outer, carried) = (sum([outer, e]), sum([crcs[3], mix(inner, self.carry)]));
        let (x, y, z) =
            (sum([mix(a, d), outer]), sum([mix(b, c), a]), sum([mix(outer, carried), c]));

        let spread = |value: u64| shift_mix(value.wrapping_mul(K0)).wrapping_mul(K0);
        let first = sum([x, y, z, inner]);
        let step = sum([spread(sum([a, z])), b]);
        let second = sum([start[1], step, first]);
        let step = sum([spread(step), c]);
        let third = sum([step, second]);
        [first, second, third, sum([spread(sum([step, x])), third])]
    }
}

#[inline(always)]
fn word(bytes: &[u8], offset: usize) -> u64 {
    u64::from_le(bytemuck::pod_read_unaligned(&bytes[offset..offset + 8]))
}

fn sum<const N: usize>(terms: [u64; N]) -> u64 {
    terms.into_iter().fold(0, u64::wrapping_add)
}

fn shift_mix(value: u64) -> u64 {
    value ^ value >> 47
}

/// Two words hashed into one.
fn mix(low: u64, high: u64) -> u64 {
    const MULTIPLIER: u64 = 0x9ddf_ea08_eb38_2d69;
    let once = shift_mix((low ^ high).wrapping_mul(MULTIPLIER));
    shift_mix((high ^ once).wrapping_mul(MULTIPLIER)).wrapping_mul(MULTIPLIER)
}

/// The tables of the public data check the short hashes. These values, from CityHash 1.0.3, are for
/// the lengths that only larger tables have.
#[cfg(test)]
mod tests {
    use super::*;

    fn sample(length: usize) -> Vec<u8> {
        (0..length).map(|index| (index % 251) as u8).collect()
    }

    #[test]
    fn the_hashes_of_many_pieces_are_hashed_as_by_cityhash() {
        assert_eq!(crc_128(&sample(160)), [0x8e3a_649b_36e8_8f03, 0x65c8_c4d1_f6e0_4bfe]);
        assert_eq!(crc_128(&sample(896)), [0x2110_cbf4_f82b_6cda, 0x6d76_310e_2c4a_1d12]);
        assert_eq!(crc_128(&sample(928)), [0x2e5a_ad18_0816_eba8, 0xe038_8258_9c70_3acd]);
    }

    #[test]
    fn a_file_of_two_pieces_is_intact_until_a_bit_of_the_second_flips() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let checksum = [0xb321_f519_3131_f5be, 0xc91f_b626_c0d0_cfd6].map(u64::to_le_bytes);
        let mut bytes = [&sample(PIECE as usize + 640), checksum.as_flattened()].concat();
        for expected in [true, false] {
            std::fs::write(&file, &bytes).unwrap();
            assert_eq!(is_intact(file.path(), |_| true).unwrap(), expected);
            bytes[PIECE as usize + 639] ^= 1;
        }
    }
}

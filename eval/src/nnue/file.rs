//! A network as a file. `docs/training.md` describes the layout.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Network;
use super::layout::{BLOCK, BUCKETS, INPUTS, MAX_WIDTH, Quantised, RELATION_ROWS, is_valid_width};

const MAGIC: &[u8; 4] = b"TBNN";
const VERSION: u16 = 3;
const HEADER: usize = 8;
const CHECKSUM: usize = 4;

/// Why a file is not a usable network.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file, or another engine's network.
    #[error("not a Trebuchet network")]
    Foreign,
    /// A later release wrote it.
    #[error("the network has format version {0}, which needs a newer Trebuchet")]
    Version(u16),
    /// Its width is not supported.
    #[error("the width {0} is not a multiple of {BLOCK} up to {MAX_WIDTH}")]
    Width(usize),
    /// It ends too soon.
    #[error("the network is cut short after {0} bytes")]
    Truncated(usize),
    /// Its checksum or its length is wrong.
    #[error("the network is corrupt: its checksum does not match")]
    Corrupt,
    /// A weight is so large that the arithmetic could overflow.
    #[error("a weight of the network is out of range")]
    Range,
}

/// Earlier versions know fewer relations, and are read as if the others' weights were zero.
const fn relation_bytes(version: u16) -> usize {
    let rows = match version {
        1 => 0,
        2 => 1174,
        _ => RELATION_ROWS,
    };
    2 * rows * BLOCK
}

const fn file_length(version: u16, width: usize) -> usize {
    let weights = 2 * (INPUTS + 1 + 2 * BUCKETS) * width + relation_bytes(version);
    HEADER + weights + 4 * BUCKETS + CHECKSUM
}

impl Network {
    /// Reads a file that `trebuchet train` wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, NetworkError> {
        let mut bytes = Vec::new();
        File::open(path)?
            .take(file_length(VERSION, MAX_WIDTH) as u64 + 1)
            .read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Reads the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let header = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
        let &[a, b, c, d] = header.first_chunk().ok_or(NetworkError::Truncated(bytes.len()))?;
        let (version, width) =
            (u16::from_le_bytes([a, b]), usize::from(u16::from_le_bytes([c, d])));
        if !(1..=VERSION).contains(&version) {
            return Err(NetworkError::Version(version));
        }
        if !is_valid_width(width) {
            return Err(NetworkError::Width(width));
        }
        if bytes.len() < file_length(version, width) {
            return Err(NetworkError::Truncated(bytes.len()));
        }
        let (body, checksum) = bytes.split_at(file_length(version, width) - CHECKSUM);
        if checksum != crc32fast::hash(body).to_le_bytes() {
            return Err(NetworkError::Corrupt);
        }

        let (hidden, rest) = body[HEADER..].split_at(2 * (INPUTS + 1) * width);
        let (relations, rest) = rest.split_at(relation_bytes(version));
        let (output, biases) = rest.split_at(2 * 2 * BUCKETS * width);
        let numbers =
            |bytes: &[u8]| bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        let output_biases = std::array::from_fn(|i| i32::from_le_bytes(biases.as_chunks().0[i]));
        let mut relations: Vec<_> = numbers(relations);
        relations.resize(RELATION_ROWS * BLOCK, 0);
        Self::from_quantised(&Quantised {
            width,
            hidden: numbers(hidden),
            relations,
            output: numbers(output),
            output_biases,
        })
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Quantised { width, hidden, relations, output, output_biases } = self.to_quantised();
        let mut bytes =
            [&MAGIC[..], &VERSION.to_le_bytes(), &(width as u16).to_le_bytes()].concat();
        bytes.extend([hidden, relations, output].into_iter().flatten().flat_map(i16::to_le_bytes));
        bytes.extend(output_biases.into_iter().flat_map(i32::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

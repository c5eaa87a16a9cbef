//! Why a network cannot be used.

use std::io;

use super::{BLOCK, MAX_WIDTH};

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
    /// Its format is that of a later release, or of none.
    #[error("the network has format version {0}, which this Trebuchet does not read")]
    Version(u16),
    /// Its width is not supported.
    #[error("the width {0} is not a multiple of {BLOCK} up to {MAX_WIDTH}")]
    Width(usize),
    /// The number of its neurons that take in relations is not supported.
    #[error("the relation width {0} is not a multiple of {BLOCK} up to the width")]
    RelationWidth(usize),
    /// The number of its king buckets is not supported.
    #[error("a network has 1, 2, 4 or 8 king buckets, and not {0}")]
    KingBuckets(usize),
    /// The size of its first hidden layer is not supported.
    #[error("a network's first hidden layer has 0, 16 or 32 neurons, and not {0}")]
    Hidden(usize),
    /// It ends too soon.
    #[error("the network is cut short after {0} bytes")]
    Truncated(usize),
    /// Its checksum or its length is wrong.
    #[error("the network is corrupt: its checksum or its length is wrong")]
    Corrupt,
    /// A weight is so large that the arithmetic could overflow.
    #[error("a weight of the network is out of range")]
    Range,
}

//! The frame around every file of weights: a magic number, a version, the body and a checksum.

use std::ops::RangeInclusive;

/// A kind of file.
pub struct Format {
    /// Its first bytes.
    pub magic: &'static [u8; 4],
    /// The versions that can be read. The last is written.
    pub versions: RangeInclusive<u16>,
}

/// Why bytes are not a whole file of some kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FrameError {
    /// They are something else.
    #[error("it is another kind of file")]
    Foreign,
    /// Their format is that of a later release, or of none.
    #[error("it has format version {0}, which this Trebuchet does not read")]
    Version(u16),
    /// The checksum or the length is wrong.
    #[error("it is corrupt or cut short")]
    Corrupt,
}

impl Format {
    /// The contents of a file.
    pub fn frame(&self, body: impl IntoIterator<Item = u8>) -> Vec<u8> {
        let mut bytes = [&self.magic[..], &self.versions.end().to_le_bytes()].concat();
        bytes.extend(body);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The version and the body.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<(u16, &'a [u8]), FrameError> {
        let mut rest = bytes.strip_prefix(self.magic).ok_or(FrameError::Foreign)?;
        let version = u16::from_le_bytes(take(&mut rest)?);
        if !self.versions.contains(&version) {
            return Err(FrameError::Version(version));
        }
        let (body, checksum) = rest.split_last_chunk().ok_or(FrameError::Corrupt)?;
        let is_whole = crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() == *checksum;
        is_whole.then_some((version, body)).ok_or(FrameError::Corrupt)
    }
}

/// Splits off the first `N` bytes.
pub fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], FrameError> {
    let taken;
    (taken, *bytes) = bytes.split_first_chunk().ok_or(FrameError::Corrupt)?;
    Ok(*taken)
}

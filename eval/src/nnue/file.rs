//! A network as a file. `docs/formats.md` describes the layout.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::layout::*;
use super::{Network, NetworkError};
use crate::stored::{Format, FrameError, take};

const FORMAT: Format = Format { magic: b"TBNN", versions: 3..=6 };
/// The magic number, the version, the shape and the checksum.
const FRAME: usize = 18;

/// The bytes between the header and the checksum.
fn body_length(shape: Shape) -> usize {
    let [pieces, relations, fronts, tails] = shape.lengths();
    2 * (pieces + relations + fronts) + 4 * tails
}

impl Network {
    /// Reads a file that `trebuchet train` wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, NetworkError> {
        let largest = Shape {
            width: MAX_WIDTH,
            relation_width: MAX_WIDTH,
            king_buckets: MAX_KING_BUCKETS,
            hidden: MAX_GROUPS * GROUP,
        };
        let longest = FRAME + body_length(largest);
        let mut bytes = Vec::new();
        File::open(path)?.take(longest as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    /// Reads the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let refusal = |error| match error {
            FrameError::Foreign => NetworkError::Foreign,
            FrameError::Version(version) => NetworkError::Version(version),
            FrameError::Corrupt if is_cut_short(bytes) => NetworkError::Truncated(bytes.len()),
            FrameError::Corrupt => NetworkError::Corrupt,
        };
        let (version, mut body) = FORMAT.open(bytes).map_err(refusal)?;
        if version == 4 {
            return Err(NetworkError::Version(version));
        }
        let shape = take_shape(version, &mut body).map_err(refusal)?.check()?;
        if body.len() != body_length(shape) {
            return Err(NetworkError::Corrupt);
        }

        let [short_lists @ .., _] = shape.lengths();
        let [pieces, relations, fronts] = short_lists.map(|length| {
            let weights;
            (weights, body) = body.split_at(2 * length);
            weights.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect()
        });
        let tails = body.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect();
        Self::from_quantised(&Quantised { shape, pieces, relations, fronts, tails })
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Quantised { shape, pieces, relations, fronts, tails } = self.to_quantised();
        let sizes = [shape.width, shape.relation_width, shape.king_buckets, shape.hidden];
        // The lowest version that can hold it, since a checkpoint knows its start by the checksum.
        let (version, sizes) = if shape.hidden == 0 { (5, &sizes[..3]) } else { (6, &sizes[..]) };
        let numbers =
            sizes.iter().map(|&size| size as i16).chain(pieces).chain(relations).chain(fronts);
        let tails = tails.into_iter().flat_map(i32::to_le_bytes);
        Format { versions: version..=version, ..FORMAT }
            .frame(numbers.flat_map(i16::to_le_bytes).chain(tails))
    }
}

fn take_shape(version: u16, body: &mut &[u8]) -> Result<Shape, FrameError> {
    let mut number = || take(body).map(|bytes| usize::from(u16::from_le_bytes(bytes)));
    Ok(Shape {
        width: number()?,
        relation_width: if version < 5 { BLOCK } else { number()? },
        king_buckets: if version < 5 { 1 } else { number()? },
        hidden: if version < 6 { 0 } else { number()? },
    })
}

/// Whether a file that fails its checksum is shorter than its header says.
fn is_cut_short(bytes: &[u8]) -> bool {
    let [_, _, _, _, version, _, rest @ ..] = bytes else { return true };
    let mut rest = rest;
    let shape = take_shape((*version).into(), &mut rest).map(Shape::check);
    shape.map_or(true, |shape| shape.is_ok_and(|shape| rest.len() < body_length(shape) + 4))
}

//! A model as a file: a magic number, a version, 16-bit weights and a checksum.

const VERSION: u16 = 1;
/// The integer that stands for a weight of 1.
const UNIT: f32 = 2048.0;

/// Why bytes are not a usable model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// They are some other kind of file.
    #[error("not a model of this kind")]
    Foreign,
    /// Another release wrote them.
    #[error("the model has format version {0}, and this Trebuchet reads version {VERSION}")]
    Version(u16),
    /// The checksum or the length is wrong.
    #[error("the model is corrupt or cut short")]
    Corrupt,
}

/// A fixed number of weights that can be stored.
pub trait Model: Clone {
    /// The first bytes of its file.
    const MAGIC: &[u8; 4];

    /// The model whose weights are all zero.
    fn blank() -> Self;

    /// Every weight, in the order of the file.
    fn weights_mut(&mut self) -> impl Iterator<Item = &mut f32>;

    /// Reads the contents of a file.
    fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let rest = bytes.strip_prefix(Self::MAGIC).ok_or(ModelError::Foreign)?;
        let (&version, rest) = rest.split_first_chunk().ok_or(ModelError::Corrupt)?;
        if version != VERSION.to_le_bytes() {
            return Err(ModelError::Version(u16::from_le_bytes(version)));
        }
        let (numbers, &checksum) = rest.split_last_chunk().ok_or(ModelError::Corrupt)?;
        let mut model = Self::blank();
        if numbers.len() != 2 * model.weights_mut().count()
            || checksum != crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes()
        {
            return Err(ModelError::Corrupt);
        }
        for (weight, &number) in model.weights_mut().zip(numbers.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(number)) / UNIT;
        }
        Ok(model)
    }

    /// The model with its weights as a file would hold them.
    fn rounded(&self) -> Self {
        let mut model = self.clone();
        model.weights_mut().for_each(|weight| *weight = f32::from(quantise(*weight)) / UNIT);
        model
    }

    /// The contents of its file.
    fn into_bytes(mut self) -> Vec<u8> {
        let mut bytes = [&Self::MAGIC[..], &VERSION.to_le_bytes()].concat();
        bytes.extend(self.weights_mut().flat_map(|weight| quantise(*weight).to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

fn quantise(weight: f32) -> i16 {
    (weight * UNIT).round() as i16
}

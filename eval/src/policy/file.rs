//! A model as a file: its weights, in 16 bits each.

use crate::stored::{Format, FrameError};

/// The integer that stands for a weight of 1.
const UNIT: f32 = 2048.0;

/// A fixed number of weights that can be stored.
pub trait StoredModel: Clone {
    /// The frame of its file.
    const FORMAT: Format;

    /// The model whose weights are all zero.
    fn blank() -> Self;

    /// Every weight, in the order of the file.
    fn weights_mut(&mut self) -> impl Iterator<Item = &mut f32>;

    /// Reads the contents of a file.
    fn from_bytes(bytes: &[u8]) -> Result<Self, FrameError> {
        let ((_, numbers), mut model) = (Self::FORMAT.open(bytes)?, Self::blank());
        if numbers.len() != 2 * model.weights_mut().count() {
            return Err(FrameError::Corrupt);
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
        Self::FORMAT.frame(self.weights_mut().flat_map(|weight| quantise(*weight).to_le_bytes()))
    }
}

fn quantise(weight: f32) -> i16 {
    (weight * UNIT).round() as i16
}

//! A trainer's state as a file: the magic number, the version, a fingerprint of the job, each
//! epoch's losses, every weight and moment, and a checksum.

use std::path::Path;
use std::{fs, io};

use super::{Losses, TrainError, Trainer};
use crate::files;

const HEADER: &[u8; 6] = b"TBCP\x03\x00";

impl Trainer<'_> {
    /// Stores all that is needed to go on from the end of the last epoch.
    pub fn save_checkpoint(&mut self, path: &Path) -> io::Result<()> {
        let mut bytes = HEADER.to_vec();
        bytes.extend(self.fingerprint().to_le_bytes());
        bytes.extend((self.history.len() as u32).to_le_bytes());
        let losses = self.history.iter().flat_map(|losses| [losses.training, losses.held_out]);
        bytes.extend(losses.flat_map(f32::to_le_bytes));
        bytes.extend(self.numbers_mut().flat_map(|number| number.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        files::replace(path, |writer| writer.write_all(&bytes))
    }

    /// Goes on from a checkpoint of the same games and settings.
    pub fn load_checkpoint(&mut self, path: &Path) -> Result<(), TrainError> {
        let refuse =
            |reason: &str| TrainError::Checkpoint { path: path.into(), reason: reason.into() };
        let bytes = fs::read(path).map_err(|cause| refuse(&cause.to_string()))?;
        let (body, checksum) = bytes.split_last_chunk().ok_or_else(|| refuse("it is cut short"))?;
        let words =
            body.strip_prefix(HEADER).ok_or_else(|| refuse("not a checkpoint of this version"))?;
        if crc32fast::hash(body).to_le_bytes() != *checksum {
            return Err(refuse("it is corrupt or cut short"));
        }
        let other_job = || refuse("it was made from other games or with other settings");
        let [fingerprint, epochs, rest @ ..] = words.as_chunks().0 else { return Err(other_job()) };
        let losses = (u32::from_le_bytes(*epochs) as usize).saturating_mul(2);
        let (losses, numbers) = rest.split_at_checked(losses).ok_or_else(other_job)?;
        if *fingerprint != self.fingerprint().to_le_bytes()
            || numbers.len() != self.numbers_mut().count()
        {
            return Err(other_job());
        }

        let pairs = losses.as_chunks().0.iter().map(|pair: &[_; 2]| pair.map(f32::from_le_bytes));
        self.history = pairs.map(|[training, held_out]| Losses { training, held_out }).collect();
        self.numbers_mut()
            .zip(numbers)
            .for_each(|(number, bytes)| *number = f32::from_le_bytes(*bytes));
        Ok(())
    }

    fn numbers_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.model.numbers_mut().chain(self.optimiser.numbers_mut())
    }

    /// The number of threads is left out, so that a job can move to another machine.
    fn fingerprint(&self) -> u32 {
        let (settings, examples) = (&self.settings, &self.dataset.training);
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&self.origin);
        let rates = [settings.rate, settings.decay].map(|number| number.to_bits().into());
        for number in
            [examples.len() as u64, settings.seed, settings.epochs.into(), rates[0], rates[1]]
        {
            hasher.update(&number.to_le_bytes());
        }
        examples.iter().step_by(997).for_each(|example| hasher.update(&example.to_bytes()));
        hasher.finalize()
    }
}

//! A trainer's state as a file. `docs/formats.md` describes the layout.

mod migration;

use serde::{Deserialize, Serialize};
use trebuchet_eval::Network;
use trebuchet_eval::layout::Scale;
use trebuchet_eval::stored::{Format, FrameError};

use super::model::{Lane, largest};
use super::optimiser::GREATEST_GAIN;
use super::{Dataset, Progress, Settings, TrainError, Trainer, checksum};

const FORMAT: Format = Format { magic: b"TBCP", versions: 3..=5 };

/// Why training cannot go on from a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// It is no whole checkpoint.
    #[error(transparent)]
    Frame(#[from] FrameError),
    /// It is whole, but not of this job.
    #[error("it was made from other games or with other settings")]
    OtherJob,
}

#[derive(Serialize, Deserialize)]
struct Header {
    settings: Settings,
    /// Of the games and the network of a warm start.
    fingerprint: u32,
    progress: Progress,
}

/// Training that was stopped part of the way.
pub struct Checkpoint {
    version: u16,
    header: Header,
    numbers: Vec<f32>,
}

impl Checkpoint {
    /// Reads the contents of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CheckpointError> {
        let (version, mut body) = FORMAT.open(bytes)?;
        let header = if version < 5 {
            migration::take_header(version, &mut body)?
        } else {
            let end = body.iter().position(|&byte| byte == b'\n').ok_or(FrameError::Corrupt)?;
            let header = serde_json::from_slice(&body[..end]).map_err(|_| FrameError::Corrupt)?;
            body = &body[end + 1..];
            header
        };
        let numbers: Vec<_> = body.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let is_sound = numbers.iter().all(|number| number.is_finite());
        is_sound.then_some(Self { version, header, numbers }).ok_or(FrameError::Corrupt.into())
    }

    /// What it was made with, where flags did not say otherwise. So the same command resumes it,
    /// although the defaults may have changed since.
    pub fn defaults(&self, start: Option<&Network>) -> Settings {
        let settings = self.header.settings;
        if self.version < 5 && start.is_some() { migration::warm(settings) } else { settings }
    }
}

impl<'a> Trainer<'a> {
    /// All that is needed to go on from the last step.
    pub fn checkpoint(&mut self) -> Vec<u8> {
        let (settings, fingerprint) = (self.settings, self.fingerprint(self.origin).finalize());
        let header = Header { settings, fingerprint, progress: self.progress.clone() };
        let mut bytes = serde_json::to_vec(&header).unwrap_or_default();
        bytes.push(b'\n');
        self.for_each_number(|number| bytes.extend(number.to_le_bytes()));
        FORMAT.frame(bytes)
    }

    /// Goes on from a checkpoint of the same games and settings. The number of threads may differ.
    pub fn resume(
        dataset: &'a Dataset,
        settings: Settings,
        start: Option<&Network>,
        checkpoint: &Checkpoint,
    ) -> Result<Self, TrainError> {
        let mut trainer = Self { origin: checksum(start), ..Self::new(dataset, settings, None)? };
        trainer.restore(checkpoint)?;
        Ok(trainer)
    }

    fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        let Checkpoint { version, header: Header { settings, fingerprint, progress }, numbers } =
            checkpoint;
        let is_same_job = match version {
            5.. => {
                Settings { threads: self.settings.threads, ..*settings } == self.settings
                    && *fingerprint == self.fingerprint(self.origin).finalize()
            }
            _ => {
                settings.shape == self.settings.shape
                    && self.could_have_made(*version, *fingerprint)
            }
        };
        if !is_same_job
            || progress.history.len() > self.settings.epochs as usize
            || progress.positions >= self.dataset.positions()
        {
            return Err(CheckpointError::OtherJob);
        }
        let (mut rest, mut count) = (numbers.iter(), 0);
        let read = |number: &mut f32| {
            (*number, count) = (rest.next().copied().unwrap_or_default(), count + 1)
        };
        self.progress = progress.clone();
        if *version < 5 {
            self.migrate(*version, read)
        } else {
            self.for_each_number(read)
        }
        if count != numbers.len() || !self.is_in_range() {
            return Err(FrameError::Corrupt.into());
        }
        self.model.round();
        Ok(())
    }

    /// Visits every weight and then every moment and gain, in the order of the file.
    fn for_each_number(&mut self, visit: impl FnMut(&mut f32)) {
        let Self { model, optimiser, .. } = self;
        let weights = model.exact.iter_mut().flatten();
        let moments = optimiser.rows.iter_mut().flatten().chain(&mut optimiser.factors).flatten();
        let lanes = weights.chain(moments).chain(&mut optimiser.gains).flat_map(|Lane(lane)| lane);
        let heads = model.exact_heads.iter_mut().flatten();
        lanes.chain(heads).chain(optimiser.heads.iter_mut().flatten().flatten()).for_each(visit);
    }

    fn is_in_range(&self) -> bool {
        let fit =
            |weights: &[f32], scale| weights.iter().all(|weight| weight.abs() <= largest(scale));
        let mut heads = self.model.exact_heads.iter().zip(self.model.shape.head());
        self.model.exact.iter().flatten().all(|row| fit(&row.0, Scale::INPUT))
            && heads.all(|(weights, (_, scale))| fit(weights, scale))
            && self
                .optimiser
                .gains
                .iter()
                .flat_map(|lane| lane.0)
                .all(|gain| (1.0..=GREATEST_GAIN).contains(&gain))
    }

    fn fingerprint(&self, origin: [u8; 4]) -> crc32fast::Hasher {
        let mut hasher = self.dataset.fingerprint.clone();
        hasher.update(&origin);
        hasher
    }
}

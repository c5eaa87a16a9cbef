//! A trainer's state as a file. `docs/training.md` describes the layout.

use trebuchet_eval::stored::{Format, FrameError, take};

use super::model::{Tiling, relation_rows};
use super::{BATCH, Losses, Progress, Trainer};

const FORMAT: Format = Format { magic: b"TBCP", versions: 3..=4 };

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

impl Trainer<'_> {
    /// All that is needed to go on from the last step.
    pub fn checkpoint(&mut self) -> Vec<u8> {
        let Progress { history, steps, positions, loss } = &self.progress;
        let mut bytes = self.fingerprint().to_le_bytes().to_vec();
        bytes.extend([*steps, *positions, loss.to_bits()].into_iter().flat_map(u64::to_le_bytes));
        bytes.extend((history.len() as u32).to_le_bytes());
        let losses = history.iter().flat_map(|losses| [losses.training, losses.held_out]);
        bytes.extend(losses.flat_map(f32::to_le_bytes));
        self.for_each_number(|number| bytes.extend(number.to_le_bytes()));
        FORMAT.frame(bytes)
    }

    /// Goes on from a checkpoint of the same games and settings.
    pub fn resume(&mut self, checkpoint: &[u8]) -> Result<(), CheckpointError> {
        let (version, mut rest) = FORMAT.open(checkpoint)?;
        let progress = self.read_progress(version, &mut rest)?;
        let mut count = 0;
        self.for_each_number(|_| count += 1);
        if rest.len() != 4 * count || progress.positions >= self.dataset.positions() {
            return Err(CheckpointError::OtherJob);
        }

        let mut numbers = rest.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        self.for_each_number(|number| *number = numbers.next().unwrap_or_default());
        self.model.round();
        (self.progress, self.window) = (progress, 0..0);
        Ok(())
    }

    fn read_progress(&self, version: u16, bytes: &mut &[u8]) -> Result<Progress, CheckpointError> {
        let mut progress = Progress::default();
        let fingerprint = u32::from_le_bytes(take(bytes)?);
        // Version 3 stops only between epochs, and its fingerprint is of positions in memory.
        if version > 3 {
            if fingerprint != self.fingerprint() {
                return Err(CheckpointError::OtherJob);
            }
            progress.steps = u64::from_le_bytes(take(bytes)?);
            progress.positions = u64::from_le_bytes(take(bytes)?);
            progress.loss = f64::from_le_bytes(take(bytes)?);
        }
        let epochs = u32::from_le_bytes(take(bytes)?);
        if epochs > self.settings.epochs {
            return Err(CheckpointError::OtherJob);
        }
        for _ in 0..epochs {
            let [training, held_out] = [take(bytes)?, take(bytes)?].map(f32::from_le_bytes);
            progress.history.push(Losses { training, held_out });
        }
        if version == 3 {
            progress.steps = u64::from(epochs) * self.dataset.positions().div_ceil(BATCH);
        }
        Ok(progress)
    }

    /// Visits every weight and then every moment, in the order of the file.
    fn for_each_number(&mut self, mut visit: impl FnMut(&mut f32)) {
        let Self { model, optimiser, .. } = self;
        let (shape, tiles) = (model.shape, 0..model.shape.blocks());
        let rows_of = |tile: usize| tile * shape.tile()..tile * shape.tile() + shape.used_rows();
        for row in tiles.clone().flat_map(rows_of).chain(relation_rows(shape)) {
            model.exact[row].0.iter_mut().for_each(&mut visit);
        }
        model.output_biases.iter_mut().for_each(&mut visit);
        for (tile, factors) in tiles.zip(optimiser.factors.chunks_mut(shape.tile() / shape.group()))
        {
            let moments =
                optimiser.rows[rows_of(tile)].iter_mut().chain(factors.iter_mut().flatten());
            moments.flatten().flat_map(|lane| &mut lane.0).for_each(&mut visit);
        }
        for row in relation_rows(shape) {
            optimiser.rows[row].iter_mut().flat_map(|lane| &mut lane.0).for_each(&mut visit);
        }
        optimiser.output_biases.as_flattened_mut().iter_mut().for_each(visit);
    }

    /// The number of threads is left out, so that a job can move to another machine.
    fn fingerprint(&self) -> u32 {
        let (settings, mut hasher) = (&self.settings, self.dataset.fingerprint.clone());
        hasher.update(&self.origin);
        let target = settings.target;
        for share in [settings.rate, settings.decay, target.lookahead, target.result_share] {
            hasher.update(&share.to_le_bytes());
        }
        for number in [settings.seed, settings.epochs.into(), settings.buffer] {
            hasher.update(&number.to_le_bytes());
        }
        hasher.finalize()
    }
}

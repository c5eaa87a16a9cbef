//! The checkpoints of releases 0.1 and 0.2, which are versions 3 and 4. They do not state their
//! settings, and list all the rows of one block of neurons together.

use itertools::iproduct;
use trebuchet_eval::layout::*;
use trebuchet_eval::stored::{FrameError, take};

use super::super::model::relation_place;
use super::super::optimiser::factor_count;
use super::super::{Epoch, Progress, Settings, Target, Trainer};
use super::Header;

/// The checksum of 0.2's built-in network, which was the start of a plain `--warm`.
const BUILT_IN: [u8; 4] = [0x91, 0xd5, 0x6f, 0x1b];

pub(super) fn take_header(version: u16, bytes: &mut &[u8]) -> Result<Header, FrameError> {
    let (fingerprint, mut progress) = (u32::from_le_bytes(take(bytes)?), Progress::default());
    // Version 3 stops only between epochs.
    if version > 3 {
        progress.steps = u64::from_le_bytes(take(bytes)?);
        progress.positions = u64::from_le_bytes(take(bytes)?);
        progress.loss = f64::from_le_bytes(take(bytes)?);
    }
    for _ in 0..u32::from_le_bytes(take(bytes)?) {
        let [training, held_out] = [take(bytes)?, take(bytes)?].map(f32::from_le_bytes);
        progress.history.push(Epoch { training, held_out, yardstick: None, firing: None });
    }
    let shape = shapes().find(|&shape| 4 * number_count(shape) == bytes.len());
    let settings = Settings {
        shape: shape.ok_or(FrameError::Corrupt)?,
        target: Target { lookahead: 0.8, result_share: 0.0 },
        epochs: 6,
        rate: 0.003,
        decay: 0.05,
        batch: 8192,
        buffer: 4_000_000,
        seed: 1,
        threads: 1,
    };
    Ok(Header { settings, fingerprint, progress })
}

/// The defaults of a warm start.
pub(super) fn warm(settings: Settings) -> Settings {
    Settings { epochs: 3, rate: 0.0006, ..settings }
}

fn shapes() -> impl Iterator<Item = Shape> {
    let widths = (BLOCK..=MAX_WIDTH).step_by(BLOCK);
    iproduct!([1, 2, 4, 8], widths.clone(), widths).filter_map(
        |(king_buckets, width, relation_width)| {
            Shape { width, relation_width, king_buckets, hidden: 0 }.check().ok()
        },
    )
}

/// Each weight has two moments, and so has each factor, of which the output has two.
fn number_count(shape: Shape) -> usize {
    3 * shape.lengths().iter().sum::<usize>() + 2 * shape.width * (factor_count(shape) + 2)
}

impl Trainer<'_> {
    /// Version 3's fingerprint is of positions in memory, and cannot be checked.
    pub(super) fn could_have_made(&self, version: u16, fingerprint: u32) -> bool {
        let Settings { rate, decay, target, seed, epochs, buffer, .. } = self.settings;
        let shares = [rate, decay, target.lookahead, target.result_share].map(f32::to_le_bytes);
        let counts = [seed, epochs.into(), buffer].map(u64::to_le_bytes);
        let matches = |origin| {
            let mut hasher = self.fingerprint(origin);
            hasher.update(&[shares.as_flattened(), counts.as_flattened()].concat());
            hasher.finalize() == fingerprint
        };
        version == 3 || matches(self.origin) || matches(BUILT_IN)
    }

    /// Has `read` fill in every weight and then every moment, in the order of those files.
    pub(super) fn migrate(&mut self, version: u16, mut read: impl FnMut(&mut f32)) {
        let Self { model, optimiser, progress, dataset, .. } = self;
        if version == 3 {
            progress.steps = progress.history.len() as u64 * dataset.positions().div_ceil(8192);
        }
        let (shape, blocks) = (model.shape, model.shape.blocks());
        let relations =
            || (0..RELATION_ROWS * shape.relation_blocks()).map(|at| relation_place(shape, at));
        let [fronts, biases] = &mut model.exact_heads;
        for block in 0..blocks {
            model.exact[0].chunks_mut(blocks).flat_map(|row| &mut row[block].0).for_each(&mut read);
            fronts
                .as_chunks_mut::<BLOCK>()
                .0
                .chunks_mut(blocks)
                .flat_map(|row| &mut row[block])
                .for_each(&mut read);
        }
        relations().for_each(|at| model.exact[1][at].0.iter_mut().for_each(&mut read));
        biases.iter_mut().for_each(&mut read);

        let ([fronts, biases], [pieces, relation_moments]) =
            (&mut optimiser.heads, &mut optimiser.rows);
        let (own, shared) = fronts.split_at_mut(2 * BUCKETS * shape.width);
        for block in 0..blocks {
            for (rows, fronts) in
                [(&mut *pieces, &mut *own), (&mut optimiser.factors, &mut *shared)]
            {
                rows.chunks_mut(blocks)
                    .flat_map(|row| &mut row[block])
                    .flat_map(|lane| &mut lane.0)
                    .for_each(&mut read);
                for (row, moment, lane) in iproduct!(0..fronts.len() / shape.width, 0..2, 0..BLOCK)
                {
                    read(&mut fronts[row * shape.width + block * BLOCK + lane][moment]);
                }
            }
        }
        relations().for_each(|at| {
            relation_moments[at].iter_mut().flat_map(|lane| &mut lane.0).for_each(&mut read)
        });
        biases[..BUCKETS].as_flattened_mut().iter_mut().for_each(read);
    }
}

#[test]
fn the_length_of_a_checkpoint_tells_its_shape() {
    use itertools::Itertools;
    assert!(shapes().map(number_count).all_unique());
}

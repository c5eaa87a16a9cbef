//! An index of the games, which stay on disk and are read a stretch at a time.

use std::ops::Range;
use std::path::{Path, PathBuf};

use rand::prelude::*;

use crate::data::{DataError, GameReader, GameRecord, chained, read_stretch};

/// The games for each one that is held out. Its positions are alike, so it goes as a whole.
const HELD_OUT_RATIO: u32 = 50;
/// More would make the held-out loss no clearer.
const MOST_HELD_OUT_GAMES: usize = 8192;
/// Long enough to read quickly, and short enough that a buffer mixes hundreds from all files.
const STRETCH_BYTES: u64 = 1 << 16;

/// Whole games that lie one after another in a file.
pub(super) struct Stretch {
    file: usize,
    bytes: Range<u64>,
    /// The usable positions of the games that are not held out.
    pub positions: u64,
    /// Shows that they are still the same.
    checksum: u32,
}

/// The games to train on, and those to validate on.
#[derive(Default)]
pub struct Dataset {
    files: Vec<PathBuf>,
    stretches: Vec<Stretch>,
    /// An even sample of the games that are held out.
    pub(super) held_out: Vec<GameRecord>,
    /// Positions with scores from a deep search, which are measured and not trained on.
    pub(super) yardstick: Vec<GameRecord>,
    /// All the games that are held out, and how often the sample has been halved.
    thinning: (u64, u32),
    pub(super) fingerprint: crc32fast::Hasher,
}

impl Dataset {
    /// Reads a file through once. Unusable records are passed to `warn`, and left out.
    pub fn add_file(
        &mut self,
        path: &Path,
        mut warn: impl FnMut(DataError),
    ) -> Result<(), DataError> {
        if path.exists() && !path.is_file() {
            return Err(DataError::NotAFile(path.into()));
        }
        let (mut reader, mut start) = (GameReader::open(path)?, 0);
        self.files.push(path.into());
        while let Some(game) = reader.next() {
            match game {
                Ok(game) => self.add_game(game, start..reader.offset(), reader.last_checksum()),
                Err(error @ DataError::Record { .. }) => warn(error),
                Err(error) => return Err(error),
            }
            start = reader.offset();
        }
        Ok(())
    }

    /// Adds a game to those whose scores every epoch is measured against. They stay in memory.
    pub fn add_to_yardstick(&mut self, game: GameRecord) {
        self.yardstick.push(game);
    }

    fn add_game(&mut self, game: GameRecord, bytes: Range<u64>, checksum: u32) {
        let (file, positions) = (self.files.len() - 1, training_positions(&game));
        for number in [game.seed, game.index.into(), game.start.key(), positions] {
            self.fingerprint.update(&number.to_le_bytes());
        }
        let goes_on = |last: &Stretch| {
            (last.file, last.bytes.end) == (file, bytes.start)
                && bytes.end - last.bytes.start <= STRETCH_BYTES
        };
        if !self.stretches.last().is_some_and(goes_on) {
            self.stretches.push(Stretch { file, bytes: bytes.clone(), positions: 0, checksum: 0 });
        }
        if let Some(last) = self.stretches.last_mut() {
            (last.bytes.end, last.positions) = (bytes.end, last.positions + positions);
            last.checksum = chained(last.checksum, checksum);
        }
        if is_held_out(&game) {
            self.hold_out(game);
        }
    }

    fn hold_out(&mut self, game: GameRecord) {
        let (seen, halvings) = &mut self.thinning;
        if seen.trailing_zeros() >= *halvings {
            self.held_out.push(game);
        }
        *seen += 1;
        if self.held_out.len() > MOST_HELD_OUT_GAMES {
            self.held_out = self.held_out.drain(..).step_by(2).collect();
            *halvings += 1;
        }
    }

    /// The number of positions to train on.
    pub fn positions(&self) -> u64 {
        self.stretches.iter().map(|stretch| stretch.positions).sum()
    }

    /// The number of positions on which the held-out loss is measured.
    pub fn held_out_positions(&self) -> usize {
        self.held_out.iter().map(|game| game.samples().count()).sum()
    }

    /// All stretches in a random order, cut into even windows of about `buffer` positions at most.
    pub(super) fn windows(&self, buffer: u64, rng: &mut impl Rng) -> Vec<Vec<&Stretch>> {
        let mut stretches: Vec<_> = self.stretches.iter().collect();
        stretches.shuffle(rng);
        let windows = self.positions().div_ceil(buffer.max(1)).max(1) as usize;
        stretches.chunks(stretches.len().div_ceil(windows).max(1)).map(<[_]>::to_vec).collect()
    }

    pub(super) fn read(&self, stretch: &Stretch) -> Result<Vec<GameRecord>, DataError> {
        read_stretch(&self.files[stretch.file], stretch.bytes.clone(), stretch.checksum)
    }
}

pub(super) fn is_held_out(game: &GameRecord) -> bool {
    game.is_held_out(HELD_OUT_RATIO)
}

fn training_positions(game: &GameRecord) -> u64 {
    if is_held_out(game) { 0 } else { game.samples().count() as u64 }
}

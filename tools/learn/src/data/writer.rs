//! Appending games, a whole record at a time.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{DataError, Fault, GameReader, GameRecord, format};

/// Adds games to the end of a file. A kill or a full disk loses at most the one being written.
pub struct GameWriter {
    path: PathBuf,
    file: File,
}

impl GameWriter {
    /// Opens or creates a file, and shows `visit` what it holds already. A last record that was
    /// cut short is removed.
    pub fn resume(
        path: &Path,
        mut visit: impl FnMut(Result<GameRecord, DataError>),
    ) -> Result<Self, DataError> {
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let mut file = opened.map_err(DataError::io(path))?;
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(DataError::Busy(path.into()));
        }
        let mut torn_tail = None;
        for game in GameReader::over(file.try_clone().map_err(DataError::io(path))?, path)? {
            torn_tail = match game {
                Err(DataError::Record { offset, fault: Fault::Truncated, .. }) => Some(offset),
                Err(error @ DataError::Io { .. }) => return Err(error),
                _ => None,
            };
            visit(game);
        }
        if let Some(length) = torn_tail {
            file.set_len(length).map_err(DataError::io(path))?;
        }
        file.seek(SeekFrom::End(0)).map_err(DataError::io(path))?;
        Ok(Self { path: path.into(), file })
    }

    /// Adds one game.
    pub fn append(&mut self, game: &GameRecord) -> Result<(), DataError> {
        let record = format::encode(game).ok_or_else(|| io::Error::other("the game is too long"));
        record.and_then(|record| self.file.write_all(&record)).map_err(DataError::io(&self.path))
    }
}

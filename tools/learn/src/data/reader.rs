//! Streaming the games of a file, past any damage.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::format::{self, LONGEST_RECORD, MAGIC};
use super::{DataError, GameRecord};

const READ_AHEAD: u64 = 1 << 20;

/// Yields each game of a file, or a [`DataError::Record`] for each stretch that is unusable.
pub struct GameReader {
    path: PathBuf,
    /// `None` once the end is reached.
    file: Option<File>,
    buffer: Vec<u8>,
    consumed: usize,
    offset: u64,
}

impl GameReader {
    /// Opens a file of games, which may be empty.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, DataError> {
        let path = path.as_ref();
        Self::over(File::open(path).map_err(DataError::io(path))?, path)
    }

    pub(super) fn over(file: File, path: &Path) -> Result<Self, DataError> {
        let mut reader = Self {
            path: path.into(),
            file: Some(file),
            buffer: Vec::new(),
            consumed: 0,
            offset: 0,
        };
        let start = reader.upcoming().map_err(DataError::io(path))?;
        let has_whole_game = || (0..start.len()).any(|at| format::decode(&start[at..]).is_ok());
        if MAGIC.starts_with(&start[..start.len().min(MAGIC.len())]) || has_whole_game() {
            Ok(reader)
        } else {
            Err(DataError::Foreign(path.into()))
        }
    }

    /// Where in the file the next record starts.
    pub(crate) fn offset(&self) -> u64 {
        self.offset
    }

    /// The bytes from here on: the longest record at least, or all that is left.
    fn upcoming(&mut self) -> io::Result<&[u8]> {
        if self.buffer.len() - self.consumed < LONGEST_RECORD
            && let Some(file) = self.file.take()
        {
            self.buffer.drain(..std::mem::take(&mut self.consumed));
            if (&file).take(READ_AHEAD).read_to_end(&mut self.buffer)? as u64 == READ_AHEAD {
                self.file = Some(file);
            }
        }
        Ok(&self.buffer[self.consumed..])
    }

    fn advance(&mut self, bytes: usize) {
        self.consumed += bytes;
        self.offset += bytes as u64;
    }

    fn read_game(&mut self) -> io::Result<Option<Result<GameRecord, DataError>>> {
        let offset = self.offset;
        let fault = match self.upcoming()? {
            [] => return Ok(None),
            bytes => match format::decode(bytes) {
                Ok((game, length)) => {
                    self.advance(length);
                    return Ok(Some(Ok(game)));
                }
                Err(fault) => fault,
            },
        };
        self.advance(1);
        while self.upcoming().map(|bytes| !bytes.is_empty() && !bytes.starts_with(&MAGIC))? {
            self.advance(1);
        }
        Ok(Some(Err(DataError::Record { path: self.path.clone(), offset, fault })))
    }
}

/// The games in a stretch of a file that a [`GameReader`] has found to hold only whole ones.
pub(crate) fn read_stretch(path: &Path, stretch: Range<u64>) -> Result<Vec<GameRecord>, DataError> {
    let mut bytes = vec![0; (stretch.end - stretch.start) as usize];
    let read = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::Start(stretch.start))?;
        file.read_exact(&mut bytes)
    });
    read.map_err(DataError::io(path))?;
    let (mut games, mut done) = (Vec::new(), 0);
    while done < bytes.len() {
        let (game, length) =
            format::decode(&bytes[done..]).map_err(|_| DataError::Changed(path.into()))?;
        games.push(game);
        done += length;
    }
    Ok(games)
}

impl Iterator for GameReader {
    type Item = Result<GameRecord, DataError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_game().unwrap_or_else(|cause| Some(Err(DataError::io(&self.path)(cause))))
    }
}

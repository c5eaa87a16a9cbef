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

    /// The checksum of the game that was just read.
    pub(crate) fn last_checksum(&self) -> u32 {
        checksum_before(&self.buffer, self.consumed)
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

fn checksum_before(bytes: &[u8], end: usize) -> u32 {
    bytes[..end].last_chunk().copied().map_or(0, u32::from_le_bytes)
}

/// The checksum of some games, from that of all but the last, and that of the last.
pub(crate) fn chained(earlier: u32, last: u32) -> u32 {
    earlier.rotate_left(1).wrapping_add(last)
}

/// The games in a stretch of a file, which a [`GameReader`] has found whole and legal. They are not
/// played through again, if they still have their [`chained`] checksum.
pub(crate) fn read_stretch(
    path: &Path,
    stretch: Range<u64>,
    checksum: u32,
) -> Result<Vec<GameRecord>, DataError> {
    let mut bytes = vec![0; (stretch.end - stretch.start) as usize];
    let read = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::Start(stretch.start))?;
        file.read_exact(&mut bytes)
    });
    read.map_err(DataError::io(path))?;
    let (mut games, mut done, mut sum) = (Vec::new(), 0, 0);
    while done < bytes.len() {
        let (game, length) =
            format::decode_unplayed(&bytes[done..]).map_err(|_| DataError::Changed(path.into()))?;
        games.push(game);
        done += length;
        sum = chained(sum, checksum_before(&bytes, done));
    }
    (sum == checksum).then_some(games).ok_or_else(|| DataError::Changed(path.into()))
}

impl Iterator for GameReader {
    type Item = Result<GameRecord, DataError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_game().unwrap_or_else(|cause| Some(Err(DataError::io(&self.path)(cause))))
    }
}

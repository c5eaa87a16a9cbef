//! The records of the input, each with the operations that it has as a line of EPD.

use std::io::{self, Cursor, Write};
use std::sync::Arc;

use parking_lot::Mutex;
use trebuchet_movegen::notation::epd;
use trebuchet_movegen::notation::starts::{Reader, Start};
use trebuchet_movegen::notation::text::{Lines, ReadError};

pub(super) type Record = (Start, Option<epd::Record>);
pub(super) type Reading = Result<Record, ReadError>;

/// A [`Start`] has no operations, so its line is read a second time.
pub(super) struct Records {
    pub(super) starts: Reader,
    last_line: Arc<Mutex<Vec<u8>>>,
    chess960: bool,
}

impl Records {
    /// The text that is read also goes to `copy`.
    pub(super) fn new(
        lines: Lines,
        copy: Option<impl Write + Send + 'static>,
        chess960: bool,
    ) -> Self {
        let last_line = Arc::default();
        let lines = lines.copy_to(Tee { copy, last_line: Arc::clone(&last_line) });
        Self { starts: Reader::new(lines).chess960(chess960), last_line, chess960 }
    }

    fn last_record(&self) -> Option<epd::Record> {
        let lines = Lines::new("", Cursor::new(self.last_line.lock().clone())).ok()?;
        epd::Reader::new(lines).chess960(self.chess960).next()?.ok()
    }
}

impl Iterator for Records {
    type Item = Reading;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.starts.next()?.map(|start| {
            let record = start.pgn.is_none().then(|| self.last_record()).flatten();
            (start, record)
        }))
    }
}

/// [`Lines`] copies a line in one write.
struct Tee<W> {
    copy: Option<W>,
    last_line: Arc<Mutex<Vec<u8>>>,
}

impl<W: Write> Write for Tee<W> {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        line.clone_into(&mut self.last_line.lock());
        self.copy.iter_mut().try_for_each(|copy| copy.write_all(line)).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.copy.iter_mut().try_for_each(Write::flush)
    }
}

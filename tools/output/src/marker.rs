//! The last line of a file that people may write in. It is a comment that names the generator and
//! the kind of file, with a checksum of all that comes before it.

use std::io::{self, BufRead, BufReader, Read, Write};

use crc32fast::Hasher;

use crate::Kind;

/// A longer line is no marker, and is read in pieces.
const PIECE: u64 = 1 << 16;

pub(crate) enum State {
    Unmarked,
    Intact,
    Edited,
}

/// Whether `line` is the marker of a PGN, which a copy of that file should leave out.
pub fn is_pgn_marker(line: &[u8]) -> bool {
    checksum_in(line, Kind::AnalysedGames).is_some()
}

fn checksum_in(line: &[u8], kind: Kind) -> Option<u32> {
    let [before, after] = kind.marker()?;
    let digits =
        line.strip_prefix(before.as_bytes())?.trim_ascii_end().strip_suffix(after.as_bytes())?;
    u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

pub(crate) fn state(kind: Kind, file: impl Read) -> io::Result<State> {
    let (mut file, mut line) = (BufReader::new(file), Vec::new());
    let (mut hasher, mut state) = (Hasher::new(), State::Unmarked);
    while kind.marker().is_some() && (&mut file).take(PIECE).read_until(b'\n', &mut line)? > 0 {
        state = match (checksum_in(&line, kind), state) {
            (Some(sum), _) if sum == hasher.clone().finalize() => State::Intact,
            (None, State::Unmarked) => State::Unmarked,
            _ => State::Edited,
        };
        hasher.update(&line);
        line.clear();
    }
    Ok(state)
}

/// Writes what `write` writes to `file`, and then the marker if the kind has one.
pub fn write_marked(
    kind: Kind,
    file: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let Some([before, after]) = kind.marker() else { return write(file) };
    let mut summed = Summed { file, hasher: Hasher::new(), ends_a_line: true };
    write(&mut summed)?;
    if !summed.ends_a_line {
        writeln!(summed)?;
    }
    writeln!(summed.file, "{before}{:08x}{after}", summed.hasher.finalize())
}

struct Summed<'a> {
    file: &'a mut dyn Write,
    hasher: Hasher,
    ends_a_line: bool,
}

impl Write for Summed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = &bytes[..self.file.write(bytes)?];
        self.hasher.update(written);
        self.ends_a_line = written.last().map_or(self.ends_a_line, |&last| last == b'\n');
        Ok(written.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

//! Reads a file as lines of text, in any encoding. Every reader is built on it.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;

pub use encoding_rs::Encoding;
use encoding_rs::UTF_8;

use super::decoding::{self, Bytes};

/// The longest line, in bytes. A longer one ends the reading.
pub const MAX_LINE: usize = 16 << 20;
const NOT_TEXT: &str = "the file is not text: if it is compressed, unpack it first";

/// What is wrong with a file, and where. It displays as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    file: Arc<str>,
    line: Option<u64>,
    cause: String,
    fatal: bool,
}

impl ReadError {
    /// A fault in one record. Control characters and the middle of a long cause are left out,
    /// since it may quote anything.
    pub fn new(file: &str, line: u64, cause: impl Display) -> Self {
        const KEPT: usize = 100;
        let cause = cause.to_string();
        let left_out = KEPT..cause.chars().count().saturating_sub(KEPT);
        let shown = cause.chars().enumerate().filter_map(|(index, sign)| match index {
            _ if left_out.contains(&index) => (index == KEPT).then_some('…'),
            _ => Some(if sign.is_control() { ' ' } else { sign }),
        });
        Self { file: file.into(), line: Some(line), cause: shown.collect(), fatal: false }
    }

    fn fatal(file: &str, line: Option<u64>, cause: impl Display) -> Self {
        Self { file: file.into(), line, cause: cause.to_string(), fatal: true }
    }

    /// The line, counted from 1, unless the file could not be opened.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// Whether the rest of the file is lost, and not only one record.
    pub fn is_fatal(&self) -> bool {
        self.fatal
    }
}

impl Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

/// One line, without its ending, invisible characters or white space at its end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its number, from 1.
    pub number: u64,
    /// Its text. Every kind of space but the tab has become a plain one.
    pub text: String,
    /// The line as it was, with its ending, and the bytes of all the lines before it.
    pub(super) raw: String,
    pub(super) offset: usize,
}

impl Line {
    /// Whether it is empty or a comment, which starts with `#`, `%`, `;` or `//`.
    pub fn is_blank_or_comment(&self) -> bool {
        is_escaped(&self.text)
    }
}

pub(super) fn is_escaped(line: &str) -> bool {
    let text = line.trim_start();
    text.is_empty() || text.starts_with(['#', '%', ';']) || text.starts_with("//")
}

/// Streams the lines of text in UTF-8, UTF-16 or a legacy code page, ended by LF, CRLF or CR.
/// Any error that it yields is [fatal](ReadError::is_fatal) and is its last item.
pub struct Lines {
    name: String,
    source: Bytes,
    /// Unknown while the text is ASCII, which reads the same in all that can be detected.
    encoding: Option<&'static Encoding>,
    on_doubt: Option<Box<dyn FnOnce(ReadError) + Send>>,
    copy: Box<dyn Write + Send>,
    has_mark: bool,
    count: u64,
    offset: usize,
    peeked: Option<Result<Line, ReadError>>,
}

impl Lines {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let name = path.as_ref().display().to_string();
        if name == "-" {
            return Self::new("standard input", io::stdin());
        }
        Self::new(&name, File::open(path).map_err(|error| ReadError::fatal(&name, None, error))?)
    }

    /// Reads `source`, which errors will call `name`.
    pub fn new(name: &str, source: impl Read + Send + 'static) -> Result<Self, ReadError> {
        let mut source: Bytes = Box::new(BufReader::new(source));
        let marked =
            decoding::marked(&mut source).map_err(|error| ReadError::fatal(name, None, error))?;
        let lines = Self { name: name.into(), has_mark: marked.is_some(), ..Self::over(source) };
        Ok(lines.encoding(marked))
    }

    /// Reads a part of a file that is already decoded.
    pub(super) fn of(text: String) -> Self {
        Self { encoding: Some(UTF_8), count: 1, ..Self::over(Box::new(io::Cursor::new(text))) }
    }

    fn over(source: Bytes) -> Self {
        let (name, encoding, on_doubt, has_mark, count, offset, peeked) = Default::default();
        let copy = Box::new(io::sink());
        Self { name, source, encoding, on_doubt, copy, has_mark, count, offset, peeked }
    }

    /// Also writes all that is read to `copy`, in UTF-8 and otherwise as it was.
    #[must_use]
    pub fn copy_to(self, copy: impl Write + Send + 'static) -> Self {
        Self { copy: Box::new(copy), ..self }
    }

    /// Names the encoding, unless a byte-order mark has. Without either it is detected.
    #[must_use]
    pub fn encoding(mut self, encoding: Option<&'static Encoding>) -> Self {
        if let (None, Some(named)) = (self.encoding, encoding) {
            decoding::decode(&mut self.source, named);
            self.encoding = encoding;
        }
        self
    }

    /// Tells `listener`, once, if a legacy code page is assumed or a line does not fit the encoding.
    #[must_use]
    pub fn on_doubt(self, listener: impl FnOnce(ReadError) + Send + 'static) -> Self {
        Self { on_doubt: Some(Box::new(listener)), ..self }
    }

    /// What errors call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Skips blank lines and comments, and shows the line that will come next.
    pub fn peek_content(&mut self) -> Option<&Line> {
        self.peeked = self.next_content();
        self.peeked.as_ref()?.as_ref().ok()
    }

    pub(super) fn peek(&mut self) -> Option<&Line> {
        self.peeked = self.next();
        self.peeked.as_ref()?.as_ref().ok()
    }

    /// The next line that is neither blank nor a comment.
    pub fn next_content(&mut self) -> Option<Result<Line, ReadError>> {
        self.find(|line| !line.as_ref().is_ok_and(Line::is_blank_or_comment))
    }

    /// The next line with its ending. NUL is dropped, so that Western UTF-16 needs no mark.
    fn read_bytes(&mut self) -> io::Result<Vec<u8>> {
        let (mut bytes, mut length) = (Vec::new(), 0);
        loop {
            let chunk = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                chunk => chunk?,
            };
            let taken = match (bytes.last(), chunk) {
                (Some(b'\r'), [b'\n' | 0, ..]) => 1,
                (Some(b'\r'), _) | (_, []) => return Ok(bytes),
                _ => {
                    let end = chunk.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
                    length += end.unwrap_or(chunk.len());
                    end.map_or(chunk.len(), |end| end + 1)
                }
            };
            if length > MAX_LINE {
                let cause = format!("the line is longer than {} MiB", MAX_LINE >> 20);
                return Err(io::Error::other(cause));
            }
            bytes.extend(chunk[..taken].iter().filter(|&&byte| byte != 0));
            self.source.consume(taken);
            if bytes.ends_with(b"\n") {
                return Ok(bytes);
            }
        }
    }

    fn read_line(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = self.read_bytes()?;
        let is_control = |byte: &u8| *byte < b' ' && !b"\t\n\x0b\x0c\r\x1a\x1b".contains(byte);
        if self.count == 1 && bytes.iter().any(is_control) {
            return Err(io::Error::other(NOT_TEXT));
        }
        if self.encoding.is_none() && !bytes.is_ascii() {
            let encoding = *self.encoding.insert(decoding::detect(bytes, &mut self.source)?);
            decoding::decode(&mut self.source, encoding);
            if encoding != UTF_8 {
                self.doubt(format!("the file is not UTF-8, and is read as {}", encoding.name()));
            }
            bytes = self.read_bytes()?;
        }
        if bytes.is_empty() {
            return self.copy.flush().map(|()| None);
        }
        let mark = if std::mem::take(&mut self.has_mark) { "\u{feff}" } else { "" };
        let raw = [mark, &String::from_utf8_lossy(&bytes)].concat();
        if let Some(encoding) = self.encoding.filter(|_| raw.contains('\u{fffd}')) {
            self.doubt(format!("a character is unreadable as {}", encoding.name()));
        }
        self.copy.write_all(raw.as_bytes())?;
        let offset = self.offset;
        self.offset += raw.len();
        Ok(Some(Line { number: self.count, text: clean(&raw), raw, offset }))
    }

    fn doubt(&mut self, cause: String) {
        if let Some(listener) = self.on_doubt.take() {
            listener(ReadError::new(&self.name, self.count, cause));
        }
    }
}

impl Iterator for Lines {
    type Item = Result<Line, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.peeked.is_some() {
            return self.peeked.take();
        }
        self.count += 1;
        Some(self.read_line().transpose()?.map_err(|error| {
            self.source = Box::new(io::empty());
            ReadError::fatal(&self.name, Some(self.count), error)
        }))
    }
}

fn clean(raw: &str) -> String {
    let plain = |sign: char| if sign.is_whitespace() && sign != '\t' { ' ' } else { sign };
    let mut text = String::with_capacity(raw.len());
    text.extend(raw.chars().filter(|&sign| !is_invisible(sign)).map(plain));
    text.truncate(text.trim_end().len());
    text
}

pub(super) fn is_invisible(sign: char) -> bool {
    matches!(sign, '\x1a' | '\u{200b}' | '\u{200e}' | '\u{2060}' | '\u{feff}')
}

/// The hyphen, and what word processors make of it.
pub fn is_dash(sign: char) -> bool {
    matches!(sign, '-' | '\u{2010}'..='\u{2015}' | '−')
}

/// The quotation mark, and what word processors make of it.
pub(super) fn is_quote(sign: char) -> bool {
    matches!(sign, '"' | '“' | '”' | '„')
}

/// What ends the string that `quoted` opens. Between plain quotes, curly ones are text.
pub(super) fn closing_quote(quoted: &str) -> fn(char) -> bool {
    if quoted.starts_with('"') { |sign| sign == '"' } else { is_quote }
}

//! Reads a file as lines of text, in any encoding. Every reader is built on it.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The longest line, in bytes. A longer one ends the reading.
pub const MAX_LINE: usize = 16 << 20;
/// The detector takes its prior from a web domain. Without a European one it would take `±}` in
/// Windows-1252, which ChessBase writes, for one Chinese character, and the comment would not end.
const EUROPEAN_DOMAIN: &[u8] = b"eu";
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
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its number, from 1.
    pub number: u64,
    /// Its text. Every kind of space but the tab has become a plain one.
    pub text: String,
}

impl Line {
    /// Whether it is empty or a comment, which starts with `#`, `%`, `;` or `//`.
    pub fn is_blank_or_comment(&self) -> bool {
        let text = self.text.trim_start();
        text.is_empty() || text.starts_with(['#', '%', ';']) || text.starts_with("//")
    }
}

/// Streams the lines of text in UTF-8, UTF-16 or a legacy code page, ended by LF, CRLF or CR.
/// Any error that it yields is [fatal](ReadError::is_fatal) and is its last item.
pub struct Lines {
    name: String,
    source: Box<dyn BufRead + Send>,
    count: u64,
    after_carriage_return: bool,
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
        let mut source =
            BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source));
        source.fill_buf().map_err(|error| ReadError::fatal(name, None, error))?;
        Ok(Self {
            name: name.into(),
            source: Box::new(source),
            count: 0,
            after_carriage_return: false,
            peeked: None,
        })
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

    /// The next line that is neither blank nor a comment.
    pub fn next_content(&mut self) -> Option<Result<Line, ReadError>> {
        self.find(|line| !line.as_ref().is_ok_and(Line::is_blank_or_comment))
    }

    fn read_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        loop {
            let chunk = match self.source.fill_buf() {
                Ok([]) => return Ok((!bytes.is_empty()).then_some(bytes)),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                chunk => chunk?,
            };
            if std::mem::take(&mut self.after_carriage_return) && matches!(chunk[0], b'\n' | 0) {
                self.after_carriage_return = chunk[0] == 0;
                self.source.consume(1);
                continue;
            }
            let end = chunk.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(chunk.len());
            if bytes.len() + length > MAX_LINE {
                let cause = format!("the line is longer than {} MiB", MAX_LINE >> 20);
                return Err(io::Error::other(cause));
            }
            bytes.extend_from_slice(&chunk[..length]);
            self.after_carriage_return = chunk.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some(bytes));
            }
        }
    }
}

impl Iterator for Lines {
    type Item = Result<Line, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.peeked.is_some() {
            return self.peeked.take();
        }
        let bytes = self.read_bytes().transpose()?;
        self.count += 1;
        let text = bytes.map(|bytes| clean(decode(&bytes))).and_then(|text| {
            let is_binary = self.count == 1 && text.contains(|sign| sign < ' ' && sign != '\t');
            if is_binary { Err(io::Error::other(NOT_TEXT)) } else { Ok(text) }
        });
        Some(text.map(|text| Line { number: self.count, text }).map_err(|error| {
            self.source = Box::new(io::empty());
            ReadError::fatal(&self.name, Some(self.count), error)
        }))
    }
}

/// Each line is decoded alone, because collections are joined from files in several encodings.
fn decode(line: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(line, true);
    let encoding = detector.guess(Some(EUROPEAN_DOMAIN), Utf8Detection::Allow);
    encoding.decode_without_bom_handling(line).0.into_owned()
}

fn clean(mut text: String) -> String {
    if !text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        let is_invisible = |sign| {
            matches!(sign, '\0' | '\x1a' | '\u{200b}' | '\u{200e}' | '\u{2060}' | '\u{feff}')
        };
        let plain = |sign: char| if sign.is_whitespace() && sign != '\t' { ' ' } else { sign };
        text = text.chars().filter(|&sign| !is_invisible(sign)).map(plain).collect();
    }
    text.truncate(text.trim_end().len());
    text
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

//! Files with a position a line: EPD with its operations, or plain FEN.
//!
//! ```
//! use trebuchet_movegen::notation::{epd, text::Lines};
//!
//! let file = "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id \"back rank\";";
//! for record in epd::Reader::new(Lines::new("mates.epd", file.as_bytes())?) {
//!     assert_eq!(record?.text("id").as_deref(), Some("back rank"));
//! }
//! # Ok::<(), trebuchet_movegen::notation::text::ReadError>(())
//! ```

use std::path::Path;

use super::castling;
use super::text::{Line, Lines, ReadError, closing_quote, is_dash, is_quote};
use crate::Position;

/// The most opcodes and operands in one record.
const MAX_WORDS: usize = 100_000;
/// The opcodes that are recognised even where a semicolon is missing.
const OPCODES: [&str; 16] = [
    "bm", "am", "dm", "id", "pv", "pm", "sm", "ce", "acd", "acn", "acs", "hmvc", "fmvn", "c0",
    "wdl", "draw",
];

/// One line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The number of the line, from 1.
    pub line: u64,
    /// The position, with the counters of `hmvc` and `fmvn` if it has none of its own.
    pub position: Position,
    /// Whether it must be played as Chess960, or the reader was told so.
    pub chess960: bool,
    /// Whether the FEN goes on as far as the rights to castle.
    pub has_castling_field: bool,
    /// What follows the position, in order.
    pub operations: Vec<Operation>,
    /// What was dropped to make the record usable.
    pub warnings: Vec<ReadError>,
}

/// An operation such as `bm e4 d4;`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operation {
    /// The first word.
    pub opcode: String,
    /// The other words. A quoted string is one, without its quotes.
    pub operands: Vec<String>,
}

impl Record {
    /// The operands of the first operation with this opcode, in either case.
    pub fn operands(&self, opcode: &str) -> Option<&[String]> {
        find(&self.operations, opcode)
    }

    /// The same, joined by spaces, since files often leave out the quotes.
    pub fn text(&self, opcode: &str) -> Option<String> {
        self.operands(opcode).map(|operands| operands.join(" "))
    }
}

fn find<'a>(operations: &'a [Operation], opcode: &str) -> Option<&'a [String]> {
    let found = operations.iter().find(|operation| operation.opcode.eq_ignore_ascii_case(opcode));
    found.map(|operation| operation.operands.as_slice())
}

/// Streams records. It goes on after an error that is not [fatal](ReadError::is_fatal).
pub struct Reader {
    pub(super) lines: Lines,
    chess960: bool,
}

impl Reader {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Lines::open(path).map(Self::new)
    }

    /// Reads `lines`.
    pub fn new(lines: Lines) -> Self {
        Self { lines, chess960: false }
    }

    /// Declares every position Chess960, so that `KQkq` always names the outermost rooks.
    #[must_use]
    pub fn chess960(self, chess960: bool) -> Self {
        Self { chess960, ..self }
    }

    pub(super) fn parse(&self, line: &Line) -> Result<Record, ReadError> {
        let fault = |cause: String| ReadError::new(self.lines.name(), line.number, cause);
        let (mut fields, rest) = split_fen(&line.text);
        let operations = parse_operations(rest).map_err(fault)?;
        if fields.len() == 4 {
            let counter = |opcode| find(&operations, opcode)?.first().map(String::as_str);
            fields.extend([counter("hmvc").unwrap_or("0"), counter("fmvn").unwrap_or("1")]);
        }
        let settled = castling::read_fen(&fields.join(" "), self.chess960)
            .map_err(|error| fault(error.to_string()))?;
        Ok(Record {
            line: line.number,
            position: settled.position,
            chess960: settled.chess960,
            has_castling_field: fields.len() > 2,
            operations,
            warnings: settled.warning.map(fault).into_iter().collect(),
        })
    }
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.lines.next_content()?.and_then(|line| self.parse(&line)))
    }
}

/// The fields of the FEN, of which the last may be missing, and the text after them.
fn split_fen(mut rest: &str) -> (Vec<&str>, &str) {
    let mut fields = Vec::new();
    loop {
        rest = rest.trim_start();
        let end = rest.find(|sign: char| sign == ';' || sign.is_whitespace());
        // Some files lose the space between the en-passant dash and the clock.
        let end = if fields.len() == 3 && rest.starts_with('-') { Some(1) } else { end };
        let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
        let is_field = match fields.len() {
            // Only a known opcode ends the FEN early, so that a mistyped field is an error.
            0..4 => word != "#" && !is_known_opcode(word),
            4..6 => word.trim_start_matches(is_dash).bytes().all(|byte| byte.is_ascii_digit()),
            _ => false,
        };
        if word.is_empty() || !is_field {
            return (fields, rest);
        }
        fields.push(word);
        rest = after;
    }
}

fn parse_operations(mut rest: &str) -> Result<Vec<Operation>, String> {
    let mut operations: Vec<Operation> = Vec::new();
    let (mut expects_opcode, mut after_string) = (true, false);
    for _ in 0..=MAX_WORDS {
        let word_start = rest.trim_start_matches(|sign: char| sign == ';' || sign.is_whitespace());
        expects_opcode |= rest[..rest.len() - word_start.len()].contains(';');
        if word_start.is_empty() {
            return Ok(operations);
        }
        let word;
        (word, rest) = split_word(word_start);
        let is_string = word_start.starts_with(is_quote);
        let beside_string = after_string || rest.trim_start().starts_with(is_quote);
        let opcode = word.trim_matches(is_stray);
        match operations.last_mut() {
            _ if opcode.is_empty() && !is_string && (expects_opcode || after_string) => continue,
            Some(last)
                if !expects_opcode && (is_string || !last.ends_at(opcode, beside_string)) =>
            {
                last.operands.push(word.into());
            }
            _ => operations.push(Operation { opcode: opcode.into(), operands: Vec::new() }),
        }
        (expects_opcode, after_string) = (false, is_string);
    }
    Err(format!("the operations have more than {MAX_WORDS} words"))
}

/// Punctuation around an opcode, as in `- id` or `id:`.
fn is_stray(sign: char) -> bool {
    is_dash(sign) || ",.:=*|+/•·".contains(sign)
}

fn is_known_opcode(word: &str) -> bool {
    OPCODES.iter().any(|known| known.eq_ignore_ascii_case(word))
}

impl Operation {
    /// Whether `word` is the next opcode, though no semicolon comes before it.
    fn ends_at(&self, word: &str, is_beside_a_string: bool) -> bool {
        let takes_prose =
            !is_known_opcode(&self.opcode) || ["id", "c0"].contains(&&*self.opcode.to_lowercase());
        let is_stray_word =
            self.operands.is_empty() && !self.opcode.starts_with(char::is_alphabetic);
        // `c4` is a move too, and only a string shows it to be a comment.
        let is_comment =
            matches!(word.as_bytes(), [b'c', b'1'..=b'9']) && !self.operands.is_empty();
        is_known_opcode(word) && (is_beside_a_string || !takes_prose || is_stray_word)
            || is_comment && is_beside_a_string
    }
}

/// A word or a quoted string, and the text after it. An open quote runs to the end of the line.
fn split_word(text: &str) -> (&str, &str) {
    if let Some(quoted) = text.strip_prefix(is_quote) {
        return quoted
            .split_once(closing_quote(text))
            .unwrap_or((quoted.trim_end_matches(';'), ""));
    }
    let end = text.find(|sign: char| sign == ';' || is_quote(sign) || sign.is_whitespace());
    text.split_at(end.unwrap_or(text.len()))
}

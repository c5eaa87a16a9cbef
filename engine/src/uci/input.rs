//! The client's lines, in whatever encoding and of whatever length.

use std::io::{BufRead, Read};

use trebuchet_movegen::notation::text::MAX_LINE;

pub(super) struct Line {
    pub text: String,
    /// It was too long, and `text` is only its start.
    pub is_cut: bool,
}

/// A failed read ends the input.
pub(super) fn lines(mut input: impl BufRead) -> impl Iterator<Item = Line> {
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        let length = input.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut bytes).ok()?;
        let is_cut = length == MAX_LINE && !bytes.ends_with(b"\n");
        if is_cut {
            input.skip_until(b'\n').ok()?;
        }
        (length > 0).then(|| Line { text: decode(bytes), is_cut })
    })
}

/// UTF-8, or else the Latin-1 that Cute Chess writes: a path is too short to guess its code page.
/// PowerShell adds a byte-order mark.
fn decode(bytes: Vec<u8>) -> String {
    let latin1 = |bytes: &[u8]| bytes.iter().copied().map(char::from).collect();
    let text = String::from_utf8(bytes).unwrap_or_else(|error| latin1(error.as_bytes()));
    text.replace(['\u{feff}', '\0'], "")
}

/// The first word, and all that follows it.
pub(super) fn split_word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    (!text.is_empty()).then(|| text.split_once(char::is_whitespace).unwrap_or((text, "")))
}

//! Writing to the client: whole lines, under one lock, flushed.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes one line, or several that nothing may come between.
pub(super) fn send(lines: impl Display) -> io::Result<()> {
    let text = format!("{lines}\n");
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

/// Writes an `info string`. It may quote any input, so it is made one short, single-spaced line.
pub(super) fn tell(message: impl Display) -> io::Result<()> {
    const LONGEST_WORD: usize = 300;
    const MOST_WORDS: usize = 80;
    let message = message.to_string();
    let words = message.split(|sign: char| sign.is_whitespace() || sign.is_control());
    let mut line = String::from("info string");
    for word in words.filter(|word| !word.is_empty()).take(MOST_WORDS) {
        line.push(' ');
        line.extend(word.chars().take(LONGEST_WORD));
    }
    send(line)
}

//! The input layer.

use std::io::{self, Read};

use trebuchet_movegen::notation::text::{Lines, MAX_LINE, ReadError};

use crate::samples::lines;

const SAMPLE: &str = "R. Réti – Tartakower\n\nsecond line\n";

fn read(lines: Lines) -> Vec<(u64, String)> {
    lines.map(|line| line.map(|line| (line.number, line.text)).unwrap()).collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// Hands over one byte at a time, as a slow pipe may.
struct Trickle(std::vec::IntoIter<u8>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(buffer
            .first_mut()
            .and_then(|slot| self.0.next().map(|byte| *slot = byte))
            .map_or(0, |()| 1))
    }
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    let expected =
        [(1, "R. Réti – Tartakower".into()), (2, String::new()), (3, "second line".into())];
    let marked = format!("\u{feff}{SAMPLE}");
    for bytes in [
        SAMPLE.into(),
        SAMPLE.trim_end().into(),
        marked.clone().into(),
        SAMPLE.replace('\n', "\r\n").into(),
        SAMPLE.replace('\n', "\r").into(),
        SAMPLE.replace('\n', " \0\n").into(),
        SAMPLE.replace(' ', "\u{a0}").into(),
        SAMPLE.replace("second", "\u{feff}second").into(),
        utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        b"R. R\xe9ti \x96 Tartakower\n\nsecond\xa0line\x1a".to_vec(),
    ] {
        assert_eq!(read(lines(&bytes)), expected, "{bytes:?}");
        assert_eq!(read(Lines::new("pipe", Trickle(bytes.into_iter())).unwrap()), expected);
    }
}

#[test]
fn western_utf16_needs_no_byte_order_mark() {
    let text = "R. Réti\r\n\r\n1. e4";
    for bytes in [utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)] {
        assert_eq!(read(lines(bytes)), read(lines(text)));
    }
}

#[test]
fn an_endless_line_ends_the_reading() {
    let endless = io::Cursor::new("first\n").chain(io::repeat(b'x'));
    let mut lines = Lines::new("endless", endless).unwrap().skip(1);
    let error = lines.next().unwrap().unwrap_err();
    assert_eq!(error.to_string(), "endless:2: the line is longer than 16 MiB");
    assert!(error.is_fatal() && lines.next().is_none());
}

#[test]
fn a_line_at_the_limit_is_read() {
    assert_eq!(lines(vec![b'x'; MAX_LINE]).next().unwrap().unwrap().text.len(), MAX_LINE);
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let message = |opened: Result<Lines, ReadError>| opened.err().unwrap().to_string();
    assert!(message(Lines::open("no/such.epd")).starts_with("no/such.epd: "));
    assert!(message(Lines::open("src")).starts_with("src: "));
}

#[test]
fn an_archive_is_refused_as_not_text() {
    for magic in
        [&b"\x1f\x8b\x08\0"[..], b"PK\x03\x04", b"\x28\xb5\x2f\xfd\x04", b"7z\xbc\xaf'\x1c\0\x04"]
    {
        let mut lines = lines([magic, b"\nmore\n"].concat());
        let error = lines.next().unwrap().unwrap_err();
        assert!(error.is_fatal() && error.cause().contains("unpack it first"), "{error}");
        assert!(lines.next().is_none());
    }
}

#[test]
fn an_error_quotes_neither_much_nor_control_characters() {
    let cause = format!("`\x1b[2J{}` is not a move", "é".repeat(10_000));
    let message = ReadError::new("file", 7, cause).to_string();
    assert!(message.starts_with("file:7: ` [2Jé") && message.ends_with("é` is not a move"));
    assert!(message.chars().count() < 250);
}

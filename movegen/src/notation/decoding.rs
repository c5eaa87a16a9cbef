//! Turns the bytes of a file into UTF-8, by one encoding for the whole file.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub(super) type Bytes = Box<dyn BufRead + Send>;

/// How much of a file is held back for the detector, from its first line that is not ASCII.
const SAMPLE: u64 = 16 << 20;
/// The detector takes its expectation from a web domain. For this one it expects Western or
/// Cyrillic text, and never takes `Liège` for Czech.
const WESTERN_OR_CYRILLIC: &[u8] = b"ge";

/// The encoding that a byte-order mark names, if `bytes` begin with one.
pub(super) fn marked(bytes: &mut Bytes) -> io::Result<Option<&'static Encoding>> {
    let mut head = Vec::new();
    bytes.take(3).read_to_end(&mut head)?;
    let encoding = Encoding::for_bom(&head).map(|(encoding, _)| encoding);
    put_back(head, bytes);
    Ok(encoding)
}

/// The likeliest encoding of `sample` and the `bytes` after it, which get the sample back.
pub(super) fn detect(mut sample: Vec<u8>, bytes: &mut Bytes) -> io::Result<&'static Encoding> {
    bytes.take(SAMPLE).read_to_end(&mut sample)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // ASCII adds nothing to the detector's scores, and would take most of its time.
    for line in sample.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii()) {
        // A comment's brace is not text. With it, `±}` would pass for one Chinese character.
        let text = line.iter().map(|&byte| if byte == b'}' { b' ' } else { byte });
        detector.feed(&text.collect::<Vec<_>>(), false);
    }
    // The detector is never told that the file ends, since it may be cut off inside a character.
    put_back(sample, bytes);
    Ok(detector.guess(Some(WESTERN_OR_CYRILLIC), Utf8Detection::Allow))
}

/// Makes `bytes` yield UTF-8 from here on.
pub(super) fn decode(bytes: &mut Bytes, encoding: &'static Encoding) {
    let decoder = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(take(bytes));
    *bytes = Box::new(BufReader::new(decoder));
}

fn put_back(head: Vec<u8>, bytes: &mut Bytes) {
    *bytes = Box::new(Cursor::new(head).chain(take(bytes)));
}

fn take(bytes: &mut Bytes) -> Bytes {
    std::mem::replace(bytes, Box::new(io::empty()))
}

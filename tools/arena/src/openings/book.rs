//! Openings from a file of EPD, FEN or PGN.

use std::path::Path;

use rand::seq::{IteratorRandom, SliceRandom};
use trebuchet_movegen::notation::starts::Reader;
use trebuchet_movegen::notation::text::{Lines, ReadError};

use super::{Opening, Openings, Source};
use crate::ArenaError;

/// A larger book is sampled. This is enough for half a million games, and takes about 60 MB.
const MAX_OPENINGS: usize = 250_000;

/// How to read a book.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookOptions {
    /// The seed that shuffles it. Without one it keeps the order of the file.
    pub shuffle: Option<u64>,
    /// The most plies to take from each game.
    pub plies: Option<usize>,
    /// Whether to play Chess960 even if no opening calls for it.
    pub chess960: bool,
}

impl Openings {
    /// Reads a book, and tells `warn` of each record that is repaired or left out.
    pub fn read(
        lines: Lines,
        options: BookOptions,
        warn: impl FnMut(&ReadError),
    ) -> Result<Self, ArenaError> {
        read_at_most(MAX_OPENINGS, lines, options, warn)
    }
}

fn read_at_most(
    capacity: usize,
    lines: Lines,
    BookOptions { shuffle, plies, mut chess960 }: BookOptions,
    mut warn: impl FnMut(&ReadError),
) -> Result<Openings, ArenaError> {
    let (name, mut fatal) = (lines.name().to_owned(), None);
    let usable = Reader::new(lines).chess960(chess960).filter_map(|record| {
        let record = record
            .map_err(|error| if error.is_fatal() { fatal = Some(error) } else { warn(&error) })
            .ok()?;
        record.warnings.iter().for_each(&mut warn);
        if record.moves.len() < record.plies().min(plies.unwrap_or(usize::MAX)) {
            let cause =
                format!("the game is cut at a null move, after {} plies", record.moves.len());
            warn(&ReadError::new(&name, record.line, cause));
        }
        let moves = record.moves.iter().copied().take(plies.unwrap_or(usize::MAX)).collect();
        let opening = Opening { start: record.position, moves };
        if let Some(outcome) = opening.game().outcome() {
            let cause = format!("the game is over before it starts: {outcome}");
            warn(&ReadError::new(&name, record.line, cause));
            return None;
        }
        chess960 |= record.chess960;
        Some(opening)
    });
    let book = match shuffle.map(|seed| crate::seeded(seed, 0)) {
        Some(mut random) => {
            let mut sample = usable.sample(&mut random, capacity);
            sample.shuffle(&mut random);
            sample
        }
        None => usable.take(capacity).collect(),
    };
    if let Some(error) = fatal {
        return Err(error.into());
    }
    if book.is_empty() {
        return Err(ArenaError::file(Path::new(&name), "it holds no usable opening"));
    }
    Ok(Openings { source: Source::Book(book.into()), chess960 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_book_is_sampled_from_end_to_end() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let line = |number| format!("4k3/8/8/8/8/8/8/R3K3 w - - 0 {number}\n");
        std::fs::write(&file, (1..=1000).map(line).collect::<String>()).unwrap();
        let numbers = |shuffle| {
            let options = BookOptions { shuffle, ..BookOptions::default() };
            let lines = Lines::open(&file).unwrap();
            let book = read_at_most(100, lines, options, |error| panic!("{error}")).unwrap();
            assert_eq!(book.period(), Some(100));
            (0..100).map(|round| book.get(round).start.fullmove_number()).collect::<Vec<_>>()
        };
        assert_eq!(numbers(None), (1..=100).collect::<Vec<_>>());
        let from_second_half = numbers(Some(1)).iter().filter(|&&number| number > 500).count();
        assert!((35..=65).contains(&from_second_half), "{from_second_half}");
    }
}

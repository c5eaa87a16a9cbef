//! Openings from a file of EPD, FEN or PGN.

use std::path::Path;

use rand::RngExt;
use rand::seq::SliceRandom;
use trebuchet_movegen::notation::starts::Reader;
use trebuchet_movegen::notation::text::ReadError;

use super::{Opening, Openings, Source};
use crate::ArenaError;

/// Of a larger book only so many are kept: enough for half a million games, in some 60 MB.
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
    /// Reads a book, and tells `warn` of each record that is mended or left out.
    pub fn read(
        path: &Path,
        options: BookOptions,
        warn: impl FnMut(&ReadError),
    ) -> Result<Self, ArenaError> {
        read_at_most(MAX_OPENINGS, path, options, warn)
    }
}

fn read_at_most(
    capacity: usize,
    path: &Path,
    BookOptions { shuffle, plies, mut chess960 }: BookOptions,
    mut warn: impl FnMut(&ReadError),
) -> Result<Openings, ArenaError> {
    let mut random = shuffle.map(|seed| crate::seeded(seed, 0));
    let mut book = Vec::new();
    let mut usable = 0;
    for record in Reader::open(path)?.chess960(chess960) {
        let record = match record {
            Ok(record) => record,
            Err(error) if error.is_fatal() => return Err(error.into()),
            Err(error) => {
                warn(&error);
                continue;
            }
        };
        record.warnings.iter().for_each(&mut warn);
        let moves = record.moves.iter().copied().take(plies.unwrap_or(usize::MAX)).collect();
        let opening = Opening { start: record.position, moves };
        if let Some(outcome) = opening.game().outcome() {
            let cause = format!("the game is over before it starts: {outcome}");
            warn(&ReadError::new(&path.to_string_lossy(), record.line, cause));
            continue;
        }
        chess960 |= record.chess960;
        usable += 1;
        // Reservoir sampling gives every opening of a large book the same chance.
        match &mut random {
            _ if book.len() < capacity => book.push(opening),
            Some(random) => {
                if let Some(evicted) = book.get_mut(random.random_range(0..usable)) {
                    *evicted = opening;
                }
            }
            None => break,
        }
    }
    if book.is_empty() {
        return Err(ArenaError::file(path, "it holds no usable opening"));
    }
    if let Some(random) = &mut random {
        book.shuffle(random);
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
            let book = read_at_most(100, file.path(), options, |error| panic!("{error}")).unwrap();
            assert_eq!(book.period(), Some(100));
            (0..100).map(|round| book.get(round).start.fullmove_number()).collect::<Vec<_>>()
        };
        assert_eq!(numbers(None), (1..=100).collect::<Vec<_>>());
        let from_second_half = numbers(Some(1)).iter().filter(|&&number| number > 500).count();
        assert!((35..=65).contains(&from_second_half), "{from_second_half}");
    }
}

//! `genfens`: the varied, roughly balanced openings that OpenBench asks for to generate data.

use std::io;
use std::path::Path;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use trebuchet_movegen::notation::starts;
use trebuchet_movegen::{Game, Position, random_opening};
use trebuchet_search::{Control, Limits, Request, Searcher};

use super::input::split_word;
use super::output::tell;

/// A larger book is sampled.
const MAX_STARTS: usize = 100_000;
/// An opening is balanced if a search of these nodes scores it within these centipawns.
const BALANCE_NODES: u64 = 3000;
const BALANCE_MARGIN: i32 = 200;
/// A book may be unbalanced on purpose, so after this many tries any unfinished game will do.
const BALANCED_TRIES: usize = 50;
const MAX_TRIES: usize = 1000;

pub(super) struct GenFens {
    count: u64,
    seed: u64,
    book: Option<String>,
}

impl GenFens {
    /// Reads `N seed S book PATH`, with the two pairs in either order. The path may be `None`, or
    /// have spaces. Other words are ignored.
    pub fn parse(arguments: &str) -> Option<Self> {
        let (count, mut rest) = split_word(arguments)?;
        let mut parsed = Self { count: count.parse().ok()?, seed: 0, book: None };
        while let Some((word, after)) = split_word(rest) {
            rest = after;
            if word == "seed" {
                let (seed, after) = split_word(rest)?;
                (parsed.seed, rest) = (seed.parse().ok()?, after);
            } else if word == "book" {
                let (path, after) = split_path(rest)?;
                (parsed.book, rest) = ((path != "None").then(|| path.into()), after);
            }
        }
        Some(parsed)
    }

    pub fn run(&self, control: &Control) -> io::Result<()> {
        let mut rng = StdRng::seed_from_u64(self.seed);
        let (starts, random_plies) = match &self.book {
            Some(path) => (sample_book(path, &mut rng)?, 2),
            None => (vec![Position::start()], 8),
        };
        let mut searcher = Searcher::new();
        for _ in (0..self.count).take_while(|_| !control.is_stopped()) {
            let opening = (0..MAX_TRIES).find_map(|tries| {
                let plies = random_plies + rng.random_range(0..2);
                let start = *starts.choose(&mut rng)?;
                let (_, end) = random_opening(start, plies, &mut rng, |_, _| true)?;
                let game = Some(Game::new(end)).filter(|game| game.outcome().is_none())?;
                let request = Request::new(game, Limits::nodes(BALANCE_NODES));
                let mut score = || searcher.search(&request, control, |_| {}).score().centipawns();
                (tries >= BALANCED_TRIES || score().abs() <= BALANCE_MARGIN).then_some(end)
            });
            match opening {
                Some(position) if position.has_chess960_castling() => {
                    tell(format_args!("genfens {}", position.to_shredder_fen()))?;
                }
                Some(position) => tell(format_args!("genfens {position}"))?,
                None => return tell("the book has no position to play on from"),
            }
        }
        Ok(())
    }
}

/// The most words that name a file, or else the first, and the rest of the text.
fn split_path(text: &str) -> Option<(&str, &str)> {
    let text = text.trim();
    let ends = text.rmatch_indices(char::is_whitespace).map(|(end, _)| end);
    let mut splits = [text.len()].into_iter().chain(ends).map(|end| text.split_at(end));
    splits.find(|(path, _)| Path::new(path).exists()).or_else(|| split_word(text))
}

/// The client is told of each record that cannot be used.
fn sample_book(path: &str, rng: &mut StdRng) -> io::Result<Vec<Position>> {
    // To the reader `-` is standard input, which is the client's.
    let records = match starts::Reader::open(Path::new(".").join(path)) {
        Ok(records) => records,
        Err(error) => return tell(error).map(|()| Vec::new()),
    };
    // A failed write is reported by the next one.
    Ok(records.sample_positions(MAX_STARTS, rng, |error| drop(tell(error))))
}

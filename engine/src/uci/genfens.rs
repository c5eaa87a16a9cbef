//! `genfens`: the varied, roughly balanced openings that OpenBench asks for to generate data.

use std::io;
use std::path::Path;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use trebuchet_movegen::notation::starts;
use trebuchet_movegen::{Game, Position};
use trebuchet_search::{Control, Limits, Request, Searcher};

use super::command::split_word;
use super::output::tell;

/// The most lines of a book that are kept in memory, as a fair sample.
const MOST_STARTS: usize = 100_000;
const JUDGING_NODES: u64 = 3000;
const LARGEST_EDGE: i32 = 200;
/// A book may be lopsided on purpose, so after this many tries any unfinished game will do.
const FUSSY_TRIES: usize = 50;
const MOST_TRIES: usize = 1000;

pub(super) struct Order {
    count: u64,
    seed: u64,
    book: Option<String>,
}

impl Order {
    /// Reads `N seed S book PATH`, where the path may be `None`. What follows is ignored.
    pub fn parse(arguments: &str) -> Option<Self> {
        let (count, rest) = split_word(arguments)?;
        let (seed, rest) = after("seed", rest).map_or(Some(("0", rest)), split_word)?;
        let book = after("book", rest).map(str::trim).and_then(|rest| {
            if Path::new(rest).exists() { Some(rest) } else { rest.split_whitespace().next() }
        });
        let book = book.filter(|&path| path != "None").map(String::from);
        Some(Self { count: count.parse().ok()?, seed: seed.parse().ok()?, book })
    }

    pub fn fill(&self, control: &Control) -> io::Result<()> {
        let mut rng = StdRng::seed_from_u64(self.seed);
        let (starts, random_plies) = match &self.book {
            Some(path) => (sample_book(path, &mut rng)?, 2),
            None => (vec![Position::start()], 8),
        };
        let mut searcher = Searcher::new();
        for _ in (0..self.count).take_while(|_| !control.is_stopped()) {
            let opening = (0..MOST_TRIES).find_map(|tries| {
                let plies = random_plies + rng.random_range(0..2);
                let game = wander(*starts.choose(&mut rng)?, plies, &mut rng)?;
                let request = Request::new(game, Limits::nodes(JUDGING_NODES));
                let mut edge = || searcher.search(&request, control, |_| {}).score().centipawns();
                (tries >= FUSSY_TRIES || edge().abs() <= LARGEST_EDGE)
                    .then(|| *request.game.position())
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

fn after<'a>(keyword: &str, text: &'a str) -> Option<&'a str> {
    split_word(text).filter(|&(word, _)| word == keyword).map(|(_, rest)| rest)
}

fn wander(start: Position, plies: u32, rng: &mut StdRng) -> Option<Game> {
    let mut game = Game::new(start);
    for _ in 0..plies {
        game.play(*game.position().legal_moves().choose(rng)?);
    }
    game.outcome().is_none().then_some(game)
}

/// Reservoir sampling. The client is told of each record that cannot be used.
fn sample_book(path: &str, rng: &mut StdRng) -> io::Result<Vec<Position>> {
    let (mut sample, mut seen) = (Vec::new(), 0);
    // To the reader `-` is standard input, which is the client's.
    let records = match starts::Reader::open(Path::new(".").join(path)) {
        Ok(records) => records,
        Err(error) => return tell(error).map(|()| sample),
    };
    for record in records {
        match record.map(|start| *start.game().position()) {
            Ok(position) => {
                seen += 1;
                if sample.len() < MOST_STARTS {
                    sample.push(position);
                } else if let Some(slot) = sample.get_mut(rng.random_range(0..seen)) {
                    *slot = position;
                }
            }
            Err(error) => tell(error)?,
        }
    }
    Ok(sample)
}

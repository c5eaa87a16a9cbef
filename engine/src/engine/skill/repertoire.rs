//! The openings that a club player knows. Noise on an evaluation opens as nobody does.

use std::collections::HashMap;
use std::sync::LazyLock;

use rand::Rng;
use rand::seq::IndexedRandom;
use trebuchet_movegen::{Move, Position};

/// Each line has a rough guess at how often it is played, and then its moves.
const LINES: &str = include_str!("repertoire.txt");

/// The weighted moves of each position, by its key, so that transpositions are found.
static MOVES: LazyLock<HashMap<u64, Vec<(Move, u32)>>> = LazyLock::new(|| {
    let mut moves: HashMap<_, Vec<_>> = HashMap::new();
    for line in LINES.lines() {
        let mut words = line.split(' ');
        let weight = words.next().and_then(|word| word.parse().ok()).expect("a weight comes first");
        let mut position = Position::start();
        for san in words {
            let mv = position.parse_san(san).expect("the repertoire is legal");
            moves.entry(position.key()).or_default().push((mv, weight));
            position = position.play(mv);
        }
    }
    moves
});

pub(super) fn choose(position: &Position, rng: &mut impl Rng) -> Option<Move> {
    let &(mv, _) = MOVES.get(&position.key())?.choose_weighted(rng, |&(_, weight)| weight).ok()?;
    position.is_legal(mv).then_some(mv)
}

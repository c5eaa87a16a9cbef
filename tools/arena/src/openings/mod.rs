//! Where games start.

mod book;
mod generate;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use trebuchet_movegen::{Game, Move, Position};

pub use book::BookOptions;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Opening {
    pub(crate) start: Position,
    pub(crate) moves: Vec<Move>,
}

impl Opening {
    pub(crate) fn game(&self) -> Game {
        let mut game = Game::new(self.start);
        self.moves.iter().for_each(|&mv| game.play(mv));
        game
    }
}

impl Hash for Opening {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.start.key(), self.moves.len()).hash(hasher);
        self.moves.iter().for_each(|mv| mv.bits().hash(hasher));
    }
}

/// An opening for every round: made up from a seed, or read from a book.
#[derive(Clone, Debug, Hash)]
pub struct Openings {
    source: Source,
    chess960: bool,
}

#[derive(Clone, Debug, Hash)]
enum Source {
    Seed(u64),
    /// Never empty.
    Book(Arc<[Opening]>),
}

impl Openings {
    /// An endless supply of level openings of eight plies.
    pub fn generated(seed: u64) -> Self {
        Self { source: Source::Seed(seed), chess960: false }
    }

    /// The same from random Chess960 starts.
    pub fn generated_chess960(seed: u64) -> Self {
        Self { source: Source::Seed(seed), chess960: true }
    }

    /// The rounds after which the openings repeat, if they do.
    pub fn period(&self) -> Option<u64> {
        match &self.source {
            Source::Seed(_) => None,
            Source::Book(book) => Some(book.len() as u64),
        }
    }

    pub(crate) fn is_chess960(&self) -> bool {
        self.chess960
    }

    pub(crate) fn get(&self, round: u64) -> Opening {
        match &self.source {
            Source::Seed(seed) => {
                generate::generate(&mut crate::seeded(*seed, round), self.chess960)
            }
            Source::Book(book) => book[(round % book.len() as u64) as usize].clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use trebuchet_movegen::{Color, Role};

    use super::*;

    fn ends(openings: &Openings) -> Vec<Position> {
        (0..100).map(|round| *openings.get(round).game().position()).collect()
    }

    #[test]
    fn a_seed_repeats_its_openings_and_shares_none_with_the_next() {
        let [first, again, next] = [7, 7, 8].map(|seed| ends(&Openings::generated(seed)));
        assert_eq!(first, again);
        let distinct: HashSet<u64> = first.iter().chain(&next).map(Position::key).collect();
        assert_eq!(distinct.len(), 200);
    }

    #[test]
    fn nobody_starts_a_piece_down_that_cannot_be_taken_back() {
        for end in [Openings::generated(1), Openings::generated_chess960(1)].iter().flat_map(ends) {
            let count = |side, role| end.pieces(side, role).count() as i32;
            let lead =
                |role: Role| role.value() * (count(Color::Black, role) - count(Color::White, role));
            let deficit: i32 = Role::ALL.map(lead).iter().sum::<i32>() - Role::Pawn.value();
            let regains = |mv| end.exchange_gains(mv, deficit);
            assert!(deficit <= 0 || end.legal_moves().into_iter().any(regains), "{end}");
        }
    }

    #[test]
    fn chess960_starts_vary() {
        let openings = Openings::generated_chess960(1);
        let starts: HashSet<u64> = (0..20).map(|round| openings.get(round).start.key()).collect();
        assert!(starts.len() > 15);
    }
}

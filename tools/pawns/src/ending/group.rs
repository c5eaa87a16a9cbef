//! A group of pawns as a game of its own, played while the kings stand still.

use rustc_hash::FxHashMap;
use trebuchet_movegen::{Bitboard, Color, Position, Square, attacks};

use super::Refusal;
use super::pawns::Pawns;
use crate::value::{Game, Games, Number, Options};

/// How many arrangements of a group's pawns are looked at before it counts as too large.
const MAX_ARRANGEMENTS: usize = 200_000;

pub(super) struct Group {
    pub(super) files: Bitboard,
    surroundings: Surroundings,
    breakthroughs: FxHashMap<(Pawns, Color), bool>,
    values: FxHashMap<Pawns, Game>,
}

#[derive(Clone, Copy)]
struct Surroundings {
    kings: [Square; 2],
    other_pawns: Pawns,
}

impl Surroundings {
    /// The moves that leave the kings alone: they give no check and offer the enemy king no pawn.
    fn moves(self, pawns: Pawns, mover: Color) -> impl Iterator<Item = Pawns> {
        let offered = self.offered(pawns, mover);
        pawns.moves(mover, self.kings.into_iter().collect()).filter(move |&next| {
            !attacks::pawns(mover, next.of(mover)).contains(self.kings[(!mover).index()])
                && (self.offered(next, mover) & !offered).is_empty()
        })
    }

    fn offered(self, pawns: Pawns, side: Color) -> Bitboard {
        let own = pawns.of(side) | self.other_pawns.of(side);
        let guarded = attacks::pawns(side, own) | attacks::king(self.kings[side.index()]);
        own & attacks::king(self.kings[(!side).index()]) & !guarded
    }
}

impl Group {
    pub(super) fn new(position: &Position, files: Bitboard) -> Self {
        let surroundings = Surroundings {
            kings: Color::ALL.map(|side| position.king(side)),
            other_pawns: Pawns::within(position, !files),
        };
        Self { files, surroundings, breakthroughs: <_>::default(), values: <_>::default() }
    }

    /// Whether `mover` can force a pawn through, ahead of any of the opponent's.
    pub(super) fn breaks_through(&mut self, pawns: Pawns, mover: Color) -> Result<bool, Refusal> {
        if let Some(&known) = self.breakthroughs.get(&(pawns, mover)) {
            return Ok(known);
        }
        if self.breakthroughs.len() >= MAX_ARRANGEMENTS {
            return Err(Refusal::too_large(self.files));
        }
        let mut found = false;
        for next in self.surroundings.moves(pawns, mover) {
            found = found || next.has_promoted() || self.is_lost(next, !mover)?;
        }
        self.breakthroughs.insert((pawns, mover), found);
        Ok(found)
    }

    /// Whether a pawn gets through whatever `defender` does, here or elsewhere.
    pub(super) fn is_lost(&mut self, pawns: Pawns, defender: Color) -> Result<bool, Refusal> {
        for next in [pawns.left_alone()].into_iter().chain(self.surroundings.moves(pawns, defender))
        {
            if next.has_promoted() || !self.breaks_through(next, !defender)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The moves that count: those that leave the kings alone and let no pawn through.
    pub(super) fn options(&mut self, pawns: Pawns, mover: Color) -> Result<Vec<Pawns>, Refusal> {
        let mut options = Vec::new();
        for next in self.surroundings.moves(pawns, mover) {
            if !next.has_promoted() && !self.breaks_through(next, !mover)? {
                options.push(next);
            }
        }
        Ok(options)
    }

    /// A threat to break through is an option worth a queen, which no other move can outbid.
    pub(super) fn value(&mut self, games: &mut Games, pawns: Pawns) -> Result<Game, Refusal> {
        if let Some(&value) = self.values.get(&pawns) {
            return Ok(value);
        }
        let mut options = Options::default();
        for (mover, queen) in [(Color::White, Number::QUEEN), (Color::Black, -Number::QUEEN)] {
            if self.is_lost(pawns, !mover)? {
                return Ok(games.number(queen));
            }
            options[mover.index()] = if self.breaks_through(pawns, mover)? {
                vec![games.number(queen)]
            } else {
                let moves = self.options(pawns, mover)?.into_iter();
                moves.map(|next| self.value(games, next)).collect::<Result<_, _>>()?
            };
        }
        Ok(*self.values.entry(pawns).or_insert(games.game(options)))
    }
}

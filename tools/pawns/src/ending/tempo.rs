//! The fight for the last pawn move: a real position seen as the sum of its groups.

use trebuchet_movegen::{Bitboard, Color, Move, Position};

use super::Refusal;
use super::group::Group;
use super::pawns::Pawns;
use super::split::split;
use crate::value::{Game, Games};

/// The groups of one position. They serve for every position that its pawn moves lead to.
pub(super) struct TempoFight {
    pub(super) games: Games,
    groups: Vec<Group>,
}

impl TempoFight {
    pub(super) fn new(position: &Position) -> Self {
        let groups = split(position).into_iter().map(|files| Group::new(position, files));
        Self { games: Games::default(), groups: groups.collect() }
    }

    /// The files of each group.
    pub(super) fn files(&self) -> impl Iterator<Item = Bitboard> {
        self.groups.iter().map(|group| group.files)
    }

    /// The value of each group.
    pub(super) fn values(&mut self, position: &Position) -> Result<Vec<Game>, Refusal> {
        let value =
            |group: &mut Group| group.value(&mut self.games, Pawns::within(position, group.files));
        self.groups.iter_mut().map(value).collect()
    }

    /// The files of a group in which `side` forces a pawn through, with the move or without.
    pub(super) fn breakthrough(
        &mut self,
        position: &Position,
        side: Color,
    ) -> Result<Option<Bitboard>, Refusal> {
        for group in &mut self.groups {
            let pawns = Pawns::within(position, group.files);
            let is_forced = if side == position.side_to_move() {
                group.breaks_through(pawns, side)?
            } else {
                group.is_lost(pawns, !side)?
            };
            if is_forced {
                return Ok(Some(group.files));
            }
        }
        Ok(None)
    }

    /// The legal moves that are options in a group, each with the index of that group.
    pub(super) fn moves(&mut self, position: &Position) -> Result<Vec<(Move, usize)>, Refusal> {
        let mover = position.side_to_move();
        let legal = position.legal_moves();
        let mut moves = Vec::new();
        for (index, group) in self.groups.iter_mut().enumerate() {
            let pawns = Pawns::within(position, group.files);
            let options = group.options(pawns, mover)?;
            for &mv in legal.iter().filter(|mv| pawns.of(mover).contains(mv.from())) {
                let next = position.play(mv);
                if options.iter().any(|option| option.stand_in(&next, group.files)) {
                    moves.push((mv, index));
                }
            }
        }
        Ok(moves)
    }

    /// The moves that win the sum.
    pub(super) fn winning_moves(&mut self, position: &Position) -> Result<Vec<Move>, Refusal> {
        let values = self.values(position)?;
        let mut winning = Vec::new();
        for (mv, index) in self.moves(position)? {
            let option = self.values(&position.play(mv))?[index];
            if self.games.move_wins(position.side_to_move(), &values, index, option) {
                winning.push(mv);
            }
        }
        Ok(winning)
    }
}

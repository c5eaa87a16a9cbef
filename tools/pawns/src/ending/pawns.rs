//! The pawns of one group, and their moves by the rules of chess.

use trebuchet_movegen::{Bitboard, Color, Position, Role, Square, attacks};

/// Some of the pawns on a board. Either side may move next, as the other may have played elsewhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Pawns {
    by_color: [Bitboard; 2],
    /// The square that the latest move among them skipped, if a pawn attacks it.
    en_passant: Option<Square>,
}

impl Pawns {
    pub(super) fn within(position: &Position, region: Bitboard) -> Self {
        Self {
            by_color: Color::ALL.map(|side| position.pieces(side, Role::Pawn) & region),
            en_passant: position.en_passant().filter(|&square| region.contains(square)),
        }
    }

    pub(super) fn of(self, side: Color) -> Bitboard {
        self.by_color[side.index()]
    }

    pub(super) fn all(self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// Whether these are the pawns that `position` has in `region`.
    pub(super) fn stand_in(self, position: &Position, region: Bitboard) -> bool {
        self.by_color == Self::within(position, region).by_color
    }

    pub(super) fn has_promoted(self) -> bool {
        (self.all() & Bitboard::BACK_RANKS).any()
    }

    /// The same pawns after a move elsewhere.
    pub(super) fn left_alone(self) -> Self {
        Self { en_passant: None, ..self }
    }

    /// The pawns after each move of `mover`, with `obstacles` in the way.
    pub(super) fn moves(self, mover: Color, obstacles: Bitboard) -> impl Iterator<Item = Self> {
        let empty = !(self.all() | obstacles);
        let skipped = self.en_passant.map_or(Bitboard::EMPTY, Square::bit);
        let targets = self.of(!mover) | skipped & Bitboard::relative_rank(mover, 5);
        self.of(mover).flat_map(move |from| {
            let step = from.bit().forward(mover) & empty;
            let double_step = (step & Bitboard::relative_rank(mover, 2)).forward(mover) & empty;
            let captures = attacks::pawn(mover, from) & targets;
            (step | double_step | captures).map(move |to| self.play(mover, from, to))
        })
    }

    fn play(mut self, mover: Color, from: Square, to: Square) -> Self {
        let behind = to.forward(!mover);
        let victim = if self.en_passant == Some(to) && from != behind { behind } else { to };
        self.by_color[mover.index()] ^= from.bit() | to.bit();
        self.by_color[(!mover).index()] &= !victim.bit();
        let is_exposed = from.distance(to) == 2 && (to.bit().beside() & self.of(!mover)).any();
        Self { en_passant: is_exposed.then_some(behind), ..self }
    }
}

//! The squares that one side attacks.

use trebuchet_movegen::{Bitboard, Color, Role, Square};

#[derive(Clone, Copy)]
pub(crate) struct AttackMap {
    pub by_role: [Bitboard; 6],
    pub all: Bitboard,
    pub twice: Bitboard,
}

impl AttackMap {
    pub const EMPTY: Self =
        Self { by_role: [Bitboard::EMPTY; 6], all: Bitboard::EMPTY, twice: Bitboard::EMPTY };

    #[inline(always)]
    pub fn of_pawns(color: Color, pawns: Bitboard) -> Self {
        let mut map = Self::EMPTY;
        map.add(Role::Pawn, pawns.forward(color).east());
        map.add(Role::Pawn, pawns.forward(color).west());
        map
    }

    /// Adds the attacks of one piece.
    #[inline(always)]
    pub fn add(&mut self, role: Role, squares: Bitboard) {
        self.by_role[role.index()] |= squares;
        self.twice |= self.all & squares;
        self.all |= squares;
    }

    #[inline(always)]
    pub fn of(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    /// Where a piece may go without being lost: squares that `enemy` does not attack, or attacks
    /// once, not by a pawn, while a second piece of this side covers them.
    #[inline(always)]
    pub fn safe_from(&self, enemy: &Self) -> Bitboard {
        !enemy.all | self.twice & !enemy.twice & !enemy.of(Role::Pawn)
    }

    /// By role, the squares on which a cheaper piece of this side would attack it.
    #[inline(always)]
    pub fn by_cheaper(&self) -> [Bitboard; 6] {
        let [pawn, knight, bishop, rook, queen, _] = self.by_role;
        let minor = pawn | knight | bishop;
        [Bitboard::EMPTY, pawn, pawn, minor, minor | rook, minor | rook | queen]
    }

    #[inline(always)]
    pub fn cheapest(&self) -> Cheapest {
        let [pawn, knight, bishop, rook, queen, king] = self.by_role;
        let minor = pawn | knight | bishop;
        Cheapest([
            knight & !pawn | !minor & (rook | king & !queen),
            !(pawn | knight) & (bishop | rook) | !self.all,
            !(minor | rook),
        ])
    }
}

/// For every square at once, the three bits of the role of its cheapest attacker, or of 6 for none.
pub(crate) struct Cheapest([Bitboard; 3]);

impl Cheapest {
    #[inline(always)]
    pub fn on(&self, square: Square) -> u32 {
        (0..3).map(|bit| u32::from(self.0[bit].contains(square)) << bit).sum()
    }
}

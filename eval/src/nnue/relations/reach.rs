//! The squares that each side attacks, and the mobility that is found on the way.

use trebuchet_movegen::{Bitboard, Color, Piece, Role, Square, attacks};

use super::Survey;
use super::kinds::MOBILITY;

/// The squares that one side attacks.
pub(super) struct Reach {
    pub by_role: [Bitboard; 6],
    pub all: Bitboard,
    pub twice: Bitboard,
}

impl Reach {
    #[inline(always)]
    pub fn of(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    /// Where an officer may go without being lost: squares that `enemy` does not attack, or attacks
    /// once, not by a pawn, while a second man of this side covers them.
    #[inline(always)]
    pub fn safe_from(&self, enemy: &Self) -> Bitboard {
        !enemy.all | self.twice & !enemy.twice & !enemy.of(Role::Pawn)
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

    #[inline(always)]
    fn add(&mut self, role: Role, squares: Bitboard) {
        self.by_role[role.index()] |= squares;
        self.twice |= self.all & squares;
        self.all |= squares;
    }
}

/// For every square at once, the three bits of the role of its cheapest attacker, or of 6 for none.
pub(super) struct Cheapest([Bitboard; 3]);

impl Cheapest {
    #[inline(always)]
    pub fn on(&self, square: Square) -> u32 {
        (0..3).map(|bit| u32::from(self.0[bit].contains(square)) << bit).sum()
    }
}

impl<F: FnMut(usize)> Survey<'_, F> {
    #[inline(always)]
    pub(super) fn mobility(&mut self, us: Color) -> Reach {
        let position = self.position;
        let pawns = position.pieces(us, Role::Pawn);
        let room = !(pawns | attacks::pawns(!us, position.pieces(!us, Role::Pawn)));
        let none = Bitboard::EMPTY;
        let mut reach = Reach { by_role: [none; 6], all: none, twice: none };
        reach.add(Role::Pawn, pawns.forward(us).east());
        reach.add(Role::Pawn, pawns.forward(us).west());
        self.officers(Piece::new(us, Role::Knight), room, &mut reach);
        self.officers(Piece::new(us, Role::Bishop), room, &mut reach);
        self.officers(Piece::new(us, Role::Rook), room, &mut reach);
        self.officers(Piece::new(us, Role::Queen), room, &mut reach);
        reach.add(Role::King, attacks::king(position.king(us)));
        reach
    }

    #[inline(always)]
    fn officers(&mut self, piece: Piece, room: Bitboard, reach: &mut Reach) {
        let (us, role) = (piece.color(), piece.role());
        for square in self.position.pieces(us, role) {
            let attacked = attacks::of(piece, square, self.position.occupied());
            self.note(us, MOBILITY, [role as u32 - 1, (attacked & room).len()]);
            reach.add(role, attacked);
        }
    }
}

//! The squares that each side attacks, and the mobility that is found on the way.

use trebuchet_movegen::{Bitboard, Color, Piece, Role, attacks};

use super::Finder;
use super::kinds::MOBILITY;
use crate::attack_map::AttackMap;

impl<F: FnMut(usize)> Finder<'_, F> {
    #[inline(always)]
    pub(super) fn mobility(&mut self, us: Color) -> AttackMap {
        let position = self.position;
        let pawns = position.pieces(us, Role::Pawn);
        let room = !(pawns | attacks::pawns(!us, position.pieces(!us, Role::Pawn)));
        let mut map = AttackMap::of_pawns(us, pawns);
        self.pieces(Piece::new(us, Role::Knight), room, &mut map);
        self.pieces(Piece::new(us, Role::Bishop), room, &mut map);
        self.pieces(Piece::new(us, Role::Rook), room, &mut map);
        self.pieces(Piece::new(us, Role::Queen), room, &mut map);
        map.add(Role::King, attacks::king(position.king(us)));
        map
    }

    #[inline(always)]
    fn pieces(&mut self, piece: Piece, room: Bitboard, map: &mut AttackMap) {
        let (us, role) = (piece.color(), piece.role());
        for square in self.position.pieces(us, role) {
            let attacked = attacks::of(piece, square, self.position.occupied());
            self.note(us, MOBILITY, [role as u32 - 1, (attacked & room).len()]);
            map.add(role, attacked);
            if role != Role::Knight {
                self.reach[square.index()] = attacked;
            }
        }
    }
}

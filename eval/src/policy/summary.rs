//! What a player sees at a glance: who attacks what, and which pieces are in danger.

use trebuchet_movegen::{Bitboard, Color, Piece, Position, Role, attacks};

use crate::attack_map::AttackMap;
use crate::geometry::ahead;
use crate::layout::Perspective;

pub(super) struct BoardSummary<'a> {
    pub position: &'a Position,
    pub perspective: Perspective,
    /// By square, what the piece on it attacks.
    pub attacks: [Bitboard; 64],
    pub ours: AttackMap,
    pub theirs: AttackMap,
    /// By role, the squares on which a cheaper enemy piece would attack it.
    pub by_cheaper: [Bitboard; 6],
    /// The mover's pieces that are attacked by a cheaper one, or attacked and not defended.
    pub endangered: Bitboard,
    /// The dearest of them, as 1 for a pawn up to 5 for the queen and 6 for the king, or 0.
    pub worst_danger: usize,
    /// The mover's pieces that stand alone between one of its sliders and the other king.
    pub discoverers: Bitboard,
    /// The squares on which a pawn of the mover is not passed.
    pub guarded_by_pawns: Bitboard,
    /// 0 in the ending, 1 between, and 2 while most non-pawn pieces remain.
    pub phase: usize,
}

impl<'a> BoardSummary<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position) -> Self {
        let us = position.side_to_move();
        let mut attacks = [Bitboard::EMPTY; 64];
        let ours = reach(position, us, &mut attacks);
        let theirs = reach(position, !us, &mut attacks);

        let by_cheaper = theirs.by_cheaper();
        let (mut endangered, mut worst_danger) = (Bitboard::EMPTY, 0);
        for role in Role::ALL {
            let unsafe_squares = by_cheaper[role.index()] | theirs.all & !ours.all;
            let pieces = position.pieces(us, role) & unsafe_squares;
            endangered |= pieces;
            worst_danger = if pieces.any() { role.index() + 1 } else { worst_danger };
        }
        let spans = ahead(!us, position.pieces(!us, Role::Pawn));
        let non_pawns = (position.officers(us) | position.officers(!us)).len();
        Self {
            position,
            perspective: Perspective::new(us, position.king(us), 1),
            attacks,
            ours,
            theirs,
            by_cheaper,
            endangered,
            worst_danger,
            discoverers: position.discoverers(),
            guarded_by_pawns: spans | spans.beside(),
            phase: usize::from(non_pawns > 4) + usize::from(non_pawns > 9),
        }
    }
}

#[inline(always)]
fn reach(position: &Position, side: Color, by_square: &mut [Bitboard; 64]) -> AttackMap {
    let mut map = AttackMap::EMPTY;
    for role in Role::ALL {
        for square in position.pieces(side, role) {
            let piece = Piece::new(side, role);
            let attacked = attacks::of(piece, square, position.occupied());
            by_square[square.index()] = attacked;
            map.add(role, attacked);
        }
    }
    map
}

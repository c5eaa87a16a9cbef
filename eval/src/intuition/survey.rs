//! What a player sees at a glance: who attacks what, and which men are in danger.

use trebuchet_movegen::{Bitboard, Color, Piece, Position, Role, attacks};

use crate::layout::View;

/// One side's attacks.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub once: Bitboard,
    pub twice: Bitboard,
    /// By role, the squares on which a cheaper man of this side would attack it.
    pub by_cheaper: [Bitboard; 6],
}

pub(super) struct Survey<'a> {
    pub position: &'a Position,
    pub view: View,
    /// By square, what the man on it attacks.
    pub attacks: [Bitboard; 64],
    pub ours: Reach,
    pub theirs: Reach,
    /// The mover's men that are attacked by a cheaper one, or attacked and not defended.
    pub endangered: Bitboard,
    /// The dearest of them, as 1 for a pawn up to 5 for the queen and 6 for the king, or 0.
    pub worst_danger: usize,
    /// The mover's men that stand alone between one of its sliders and the other king.
    pub discoverers: Bitboard,
    /// The squares on which a pawn of the mover is not passed.
    pub guarded_by_pawns: Bitboard,
    /// 0 in the ending, 1 between, and 2 while most officers remain.
    pub phase: usize,
}

impl<'a> Survey<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position) -> Self {
        let us = position.side_to_move();
        let mut attacks = [Bitboard::EMPTY; 64];
        let ours = reach(position, us, &mut attacks);
        let theirs = reach(position, !us, &mut attacks);

        let (mut endangered, mut worst_danger) = (Bitboard::EMPTY, 0);
        for role in Role::ALL {
            let unsafe_squares = theirs.by_cheaper[role.index()] | theirs.once & !ours.once;
            let men = position.pieces(us, role) & unsafe_squares;
            endangered |= men;
            worst_danger = if men.any() { role.index() + 1 } else { worst_danger };
        }
        let spans = position.pieces(!us, Role::Pawn).forward(!us).fill_forward(!us);
        let officers = (position.officers(us) | position.officers(!us)).len();
        Self {
            position,
            view: View::new(us, position.king(us)),
            attacks,
            ours,
            theirs,
            endangered,
            worst_danger,
            discoverers: position.discoverers(),
            guarded_by_pawns: spans | spans.beside(),
            phase: usize::from(officers > 4) + usize::from(officers > 9),
        }
    }
}

#[inline(always)]
fn reach(position: &Position, side: Color, by_square: &mut [Bitboard; 64]) -> Reach {
    let (mut once, mut twice) = (Bitboard::EMPTY, Bitboard::EMPTY);
    let mut by_cheaper = [Bitboard::EMPTY; 6];
    for role in Role::ALL {
        // A knight is no cheaper than a bishop.
        by_cheaper[role.index()] =
            if role == Role::Bishop { by_cheaper[Role::Knight.index()] } else { once };
        for square in position.pieces(side, role) {
            let piece = Piece::new(side, role);
            let attacked = attacks::of(piece, square, position.occupied());
            by_square[square.index()] = attacked;
            twice |= once & attacked;
            once |= attacked;
        }
    }
    Reach { once, twice, by_cheaper }
}

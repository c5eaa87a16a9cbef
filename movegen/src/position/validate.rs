//! The only way from a set-up to a position.

use super::Position;
use crate::{Bitboard, Color, Role, Setup, SetupError, Square, zobrist};

impl TryFrom<&Setup> for Position {
    type Error = SetupError;

    /// Refuses only what cannot be searched: composers use boards that no game can reach.
    fn try_from(setup: &Setup) -> Result<Self, SetupError> {
        let mut position = Self::from_board(setup);
        for color in Color::ALL {
            match position.pieces(color, Role::King).len() {
                0 => return Err(SetupError::NoKing(color)),
                1 => {}
                _ => return Err(SetupError::ManyKings(color)),
            }
        }
        if let Some(square) = (position.by_role(Role::Pawn) & Bitboard::BACK_RANKS).first() {
            return Err(SetupError::PawnOnBackRank(square));
        }
        let us = position.side_to_move;
        if position.is_attacked(position.king(!us), us, position.occupied()) {
            return Err(SetupError::WaitingSideInCheck(!us));
        }
        position.set_castling_rooks(position.possible_castling_rooks(setup.castling_rooks));
        position.find_checks_and_pins();
        if let Some(square) = setup.en_passant.filter(|&square| position.was_skipped(square)) {
            position.offer_en_passant(square);
        }
        Ok(position)
    }
}

impl Position {
    /// Whether a right to castle remains that only Chess960 allows.
    pub fn has_chess960_castling(&self) -> bool {
        self.standard_castling_rooks() != self.castling_rooks
    }

    /// The position without the rights to castle that only Chess960 allows.
    pub fn with_standard_castling(mut self) -> Self {
        self.set_castling_rooks(self.standard_castling_rooks());
        self
    }

    /// The position with a right to castle wherever king and rook are at home, as composers assume.
    pub fn with_assumed_castling(mut self) -> Self {
        let at_home = |color| self.pieces(color, Role::Rook) & Bitboard::relative_rank(color, 0);
        self.set_castling_rooks(at_home(Color::White) | at_home(Color::Black));
        self.with_standard_castling()
    }

    fn standard_castling_rooks(&self) -> Bitboard {
        let is_standard = |rook: &Square| {
            let king_home = Square::new(4, rook.rank());
            let owner = if rook.rank() == 0 { Color::White } else { Color::Black };
            matches!(rook.file(), 0 | 7) && self.king(owner) == king_home
        };
        self.castling_rooks.filter(is_standard).collect()
    }

    fn from_board(setup: &Setup) -> Self {
        let mut position = Self {
            by_role: [Bitboard::EMPTY; 6],
            by_color: [Bitboard::EMPTY; 2],
            board: [None; 64],
            key: if setup.side_to_move == Color::Black { zobrist::BLACK_TO_MOVE } else { 0 },
            part_keys: [0; 3],
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            side_to_move: setup.side_to_move,
            halfmove_clock: setup.halfmove_clock,
            fullmove_number: setup.fullmove_number.max(1),
        };
        for (square, piece) in Bitboard::FULL.zip(setup.board) {
            if let Some(piece) = piece {
                position.put(piece, square);
            }
        }
        position
    }

    /// At most one rook on each side of a king that stands on its back rank.
    fn possible_castling_rooks(&self, claimed: Bitboard) -> Bitboard {
        let mut possible = Bitboard::EMPTY;
        for color in Color::ALL {
            let (king, back_rank) = (self.king(color), Bitboard::relative_rank(color, 0));
            if back_rank.contains(king) {
                let rooks = claimed & back_rank & self.pieces(color, Role::Rook);
                let west = rooks.first().filter(|&rook| rook < king);
                let east = rooks.last().filter(|&rook| rook > king);
                possible |= west.into_iter().chain(east).collect();
            }
        }
        possible
    }

    /// Whether the last move can have been a pawn's double step over `square`.
    fn was_skipped(&self, square: Square) -> bool {
        let us = self.side_to_move;
        square.relative_to(us).rank() == 5
            && self.pieces(!us, Role::Pawn).contains(square.forward(!us))
            && (self.occupied() & (square.bit() | square.forward(us).bit())).is_empty()
    }
}

//! Making moves.

use super::{PAWN_PART, Position};
use crate::moves::kind;
use crate::{Bitboard, Color, Move, Piece, Role, Square, attacks, cpu, zobrist};

/// What a move does to the board: enough for an evaluator to update itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// The move.
    pub mv: Move,
    /// The piece that moves, as it was before any promotion.
    pub mover: Piece,
    /// What it captures, on [`Move::victim_square`].
    pub victim: Option<Role>,
}

impl Position {
    /// What the legal move `mv` does to the board.
    #[inline(always)]
    pub fn change(&self, mv: Move) -> Change {
        Change { mv, mover: self.mover(mv), victim: self.victim(mv) }
    }

    /// The position after `mv`, which must be [legal](Self::is_legal) here.
    #[must_use]
    #[inline(always)]
    pub fn play(&self, mv: Move) -> Self {
        let mut next = *self;
        next.advance(mv);
        next
    }

    /// Plays the [legal](Self::is_legal) move `mv` in place, which can save a copy.
    #[inline(always)]
    pub fn advance(&mut self, mv: Move) {
        debug_assert!(self.is_legal(mv), "{mv:?} is illegal in {self}");
        cpu::dispatch(
            #[inline(always)]
            move || self.apply(self.side_to_move, mv),
        );
    }

    /// The position after a null move, unless the side to move is in check.
    #[doc(alias = "null move")]
    #[inline(always)]
    pub fn pass(&self) -> Option<Self> {
        if self.in_check() {
            return None;
        }
        let mut next = *self;
        next.end_turn();
        next.find_checks_and_pins();
        Some(next)
    }

    /// The [`key`](Self::key) after `mv`, unless it promotes or changes a right to castle or to
    /// capture en passant. That is good enough to prefetch a table's entry.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let mover = self.mover(mv);
        let victim = self.piece_at(mv.to()).map_or(0, |piece| zobrist::piece(piece, mv.to()));
        self.key ^ zobrist::BLACK_TO_MOVE ^ zobrist::step(mover, mv.from(), mv.to()) ^ victim
    }

    /// Whether one move of a piece other than a pawn leads back to the earlier position that has
    /// these `occupied` squares and this `key`.
    #[inline(always)]
    pub fn is_one_step_from(&self, occupied: Bitboard, key: u64) -> bool {
        let (left, reached) = (self.occupied() & !occupied, occupied & !self.occupied());
        if left.has_many() {
            return false;
        }
        let (Some(from), Some(to)) = (left.first(), reached.first()) else { return false };
        self.piece_at(from).is_some_and(|mover| {
            self.key ^ zobrist::BLACK_TO_MOVE ^ zobrist::step(mover, from, to) == key
                && mover.color() == self.side_to_move
                && attacks::of(mover, from, self.occupied()).contains(to)
        })
    }

    /// For callers that have dispatched already. `us` is the side to move, which they may know
    /// as a constant.
    #[inline(always)]
    pub(crate) fn apply(&mut self, us: Color, mv: Move) {
        debug_assert_eq!(us, self.side_to_move);
        let (from, to, mover) = (mv.from(), mv.to(), self.mover(mv));
        self.end_turn();
        if matches!(mv.kind(), kind::QUIET | kind::CAPTURE) {
            if let Some(victim) = self.piece_at(to) {
                self.toggle(victim, to.bit(), zobrist::piece(victim, to));
                self.halfmove_clock = 0;
            }
            self.toggle(mover, from.bit() | to.bit(), zobrist::step(mover, from, to));
            (self.board[from.index()], self.board[to.index()]) = (None, Some(mover));
        } else {
            self.apply_special(mover, mv);
        }

        let is_king = mover.role() == Role::King;
        let vacated = if is_king { Bitboard::relative_rank(us, 0) } else { from.bit() };
        if (self.castling_rooks & (vacated | to.bit())).any() {
            self.set_castling_rooks(self.castling_rooks & !(vacated | to.bit()));
        }
        (self.checkers, self.pinned) = self.checks_and_pins(!us);

        let is_pawn = mover.role() == Role::Pawn;
        self.halfmove_clock = if is_pawn { 0 } else { self.halfmove_clock };
        if is_pawn & (from.index() ^ to.index() == 16)
            && (to.bit().beside() & self.pieces(!us, Role::Pawn)).any()
        {
            self.offer_en_passant(from.forward(us));
        }
    }

    /// Moves the pieces for castling, en passant or a promotion.
    #[inline(always)]
    fn apply_special(&mut self, mover: Piece, mv: Move) {
        let us = mover.color();
        self.lift(mover, mv.from());
        if mv.is_castle() {
            let (rook, (king_to, rook_to)) = (Piece::new(us, Role::Rook), mv.castling_targets());
            self.lift(rook, mv.to());
            self.put(rook, rook_to);
            self.put(mover, king_to);
        } else {
            if let Some(victim) = self.piece_at(mv.victim_square()) {
                self.lift(victim, mv.victim_square());
            }
            self.put(mv.promotion().map_or(mover, |role| Piece::new(us, role)), mv.to());
        }
    }

    #[inline(always)]
    fn end_turn(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= zobrist::right(square);
        }
        let move_is_complete = u32::from(self.side_to_move == Color::Black);
        self.fullmove_number = self.fullmove_number.saturating_add(move_is_complete);
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.side_to_move = !self.side_to_move;
        self.key ^= zobrist::BLACK_TO_MOVE;
    }

    #[inline(always)]
    pub(super) fn set_castling_rooks(&mut self, rooks: Bitboard) {
        for square in self.castling_rooks ^ rooks {
            self.key ^= zobrist::right(square);
        }
        self.castling_rooks = rooks;
    }

    #[cold]
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        let us = self.side_to_move;
        let capturers = attacks::pawn(!us, square) & self.pieces(us, Role::Pawn);
        if capturers.filter(|&from| self.en_passant_is_safe(from, square)).count() > 0 {
            self.en_passant = Some(square);
            self.key ^= zobrist::right(square);
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square.bit(), zobrist::piece(piece, square));
        self.board[square.index()] = Some(piece);
    }

    #[inline(always)]
    fn lift(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square.bit(), zobrist::piece(piece, square));
        self.board[square.index()] = None;
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, squares: Bitboard, key: u64) {
        let part = if piece.role() == Role::Pawn { PAWN_PART } else { piece.color().index() };
        self.by_role[piece.role().index()] ^= squares;
        self.by_color[piece.color().index()] ^= squares;
        self.key ^= key;
        self.part_keys[part] ^= key;
    }
}

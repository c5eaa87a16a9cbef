//! Legal moves, produced a set of targets at a time, so that counting them costs a popcount.

use super::legality::answers_to_check;
use super::{Destinations, Position};
use crate::moves::kind;
use crate::{Bitboard, Color, Move, MoveList, Piece, Role, Square, attacks, cpu};

impl Position {
    /// Every legal move.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.visit::<true, true>(|mv| moves.push(mv));
        moves
    }

    /// Calls `visit` with each legal capture and promotion to a queen.
    #[inline(always)]
    pub fn for_each_noisy_move(&self, visit: impl FnMut(Move)) {
        self.visit::<true, false>(visit);
    }

    /// Calls `visit` with each legal move that is not [noisy](Move::is_noisy).
    #[inline(always)]
    pub fn for_each_quiet_move(&self, visit: impl FnMut(Move)) {
        self.visit::<false, true>(visit);
    }

    /// Calls `visit` with each of those that ends on one of the `squares` of its mover's role.
    #[inline(always)]
    pub fn for_each_quiet_move_to(&self, squares: Destinations, visit: impl FnMut(Move)) {
        let mut filter = Filter { position: self, squares, visitor: Visitor(visit) };
        Generator::<false, true>::new(self, self.side_to_move).all(&mut filter);
    }

    /// The number of legal moves.
    #[inline]
    pub fn count_moves(&self) -> u32 {
        self.count_moves_of(self.side_to_move)
    }

    /// The number of legal moves of either side. The side that waits is counted as if it were
    /// its turn, without en passant or a capture of the king.
    #[inline]
    pub fn count_moves_of(&self, color: Color) -> u32 {
        cpu::dispatch(
            #[inline(always)]
            move || self.count_moves_inline(color),
        )
    }

    /// For callers that have dispatched already.
    #[inline(always)]
    pub(crate) fn count_moves_inline(&self, color: Color) -> u32 {
        let mut counter = Counter(0);
        // A copy for each colour turns the pawns' direction into constants.
        match color {
            Color::White => Generator::<true, true>::new(self, Color::White).all(&mut counter),
            Color::Black => Generator::<true, true>::new(self, Color::Black).all(&mut counter),
        }
        counter.0
    }

    #[inline(always)]
    fn visit<const NOISY: bool, const QUIET: bool>(&self, visit: impl FnMut(Move)) {
        cpu::dispatch(
            #[inline(always)]
            move || {
                Generator::<NOISY, QUIET>::new(self, self.side_to_move).all(&mut Visitor(visit))
            },
        );
    }
}

/// Receives sets of moves.
trait Sink {
    /// Whether it tells the kinds of moves apart.
    const READS_KINDS: bool;

    /// Moves of one kind to each of `targets`, from the square that `origin` names.
    fn add(&mut self, targets: Bitboard, kind: u16, origin: impl Fn(Square) -> Square);
}

struct Counter(u32);

impl Sink for Counter {
    const READS_KINDS: bool = false;

    #[inline(always)]
    fn add(&mut self, targets: Bitboard, _: u16, _: impl Fn(Square) -> Square) {
        self.0 += targets.len();
    }
}

struct Visitor<F>(F);

impl<F: FnMut(Move)> Sink for Visitor<F> {
    const READS_KINDS: bool = true;

    #[inline(always)]
    fn add(&mut self, targets: Bitboard, kind: u16, origin: impl Fn(Square) -> Square) {
        for to in targets {
            self.0(Move::new(origin(to), to, kind));
        }
    }
}

struct Filter<'a, F> {
    position: &'a Position,
    squares: Destinations,
    visitor: Visitor<F>,
}

impl<F: FnMut(Move)> Sink for Filter<'_, F> {
    const READS_KINDS: bool = true;

    /// All the moves of a set are of one role, so any target tells which.
    #[inline(always)]
    fn add(&mut self, targets: Bitboard, kind: u16, origin: impl Fn(Square) -> Square) {
        let any_target = Square::from_index(targets.0.trailing_zeros() as usize);
        let role = self.position.piece_at(origin(any_target)).map_or(Role::Pawn, Piece::role);
        self.visitor.add(targets & self.squares.of(role), kind, origin);
    }
}

struct Generator<'a, const NOISY: bool, const QUIET: bool> {
    position: &'a Position,
    us: Color,
    king: Square,
    checkers: Bitboard,
    pinned: Bitboard,
    /// The enemy pieces that may be taken.
    prey: Bitboard,
}

impl<'a, const NOISY: bool, const QUIET: bool> Generator<'a, NOISY, QUIET> {
    #[inline(always)]
    fn new(position: &'a Position, us: Color) -> Self {
        let (checkers, pinned) = if us == position.side_to_move {
            (position.checkers, position.pinned)
        } else {
            position.checks_and_pins(us)
        };
        let prey = position.by_color(!us) & !position.by_role(Role::King);
        Self { position, us, king: position.king(us), checkers, pinned, prey }
    }

    #[inline(always)]
    fn all<S: Sink>(&self, sink: &mut S) {
        // Most positions have no check and no pin. Counting is so quick that a copy for them pays.
        if !S::READS_KINDS && (self.checkers | self.pinned).is_empty() {
            Self { checkers: Bitboard::EMPTY, pinned: Bitboard::EMPTY, ..*self }.generate(sink);
        } else {
            self.generate(sink);
        }
    }

    #[inline(always)]
    fn generate(&self, sink: &mut impl Sink) {
        let allowed = answers_to_check(self.king, self.checkers);
        self.pawn_moves(sink, allowed);
        self.non_pawn_moves(sink, allowed);
        self.king_moves(sink);
        if NOISY {
            self.en_passant(sink);
        }
        if QUIET && self.checkers.is_empty() {
            self.castling(sink);
        }
    }

    #[inline(always)]
    fn pawn_moves(&self, sink: &mut impl Sink, allowed: Bitboard) {
        let pawns = self.position.pieces(self.us, Role::Pawn);
        self.pawn_set_moves(sink, pawns & !self.pinned, allowed);
        for pawn in pawns & self.pinned {
            self.pawn_set_moves(sink, pawn.bit(), allowed & attacks::line(self.king, pawn));
        }
    }

    #[inline(always)]
    fn pawn_set_moves(&self, sink: &mut impl Sink, pawns: Bitboard, allowed: Bitboard) {
        const LAST: Bitboard = Bitboard::BACK_RANKS;
        let back = -8 * self.us.sign();
        let (single, double) = self.position.pawn_pushes(self.us, pawns);
        let single = single & allowed;
        let east = pawns.forward(self.us).east() & self.prey & allowed;
        let west = pawns.forward(self.us).west() & self.prey & allowed;
        if NOISY {
            sink.add(east & !LAST, kind::CAPTURE, |to| to.offset(back - 1));
            sink.add(west & !LAST, kind::CAPTURE, |to| to.offset(back + 1));
        }
        if QUIET {
            sink.add(single & !LAST, kind::QUIET, |to| to.offset(back));
            sink.add(double & allowed, kind::QUIET, |to| to.offset(2 * back));
        }
        if ((single | east | west) & LAST).is_empty() {
            return;
        }
        for promotion in (kind::PROMOTION..=kind::QUEEN_PROMOTION).rev() {
            if NOISY {
                sink.add(east & LAST, promotion | kind::CAPTURE, |to| to.offset(back - 1));
                sink.add(west & LAST, promotion | kind::CAPTURE, |to| to.offset(back + 1));
            }
            if if promotion == kind::QUEEN_PROMOTION { NOISY } else { QUIET } {
                sink.add(single & LAST, promotion, |to| to.offset(back));
            }
        }
    }

    #[inline(always)]
    fn non_pawn_moves(&self, sink: &mut impl Sink, allowed: Bitboard) {
        let position = self.position;
        let (ours, occupied) = (position.by_color(self.us), position.occupied());
        let free = ours & !self.pinned;
        for from in free & position.by_role(Role::Knight) {
            self.add_targets(sink, from, attacks::knight(from) & allowed);
        }
        for from in free & position.diagonal_sliders() {
            self.add_targets(sink, from, attacks::bishop(from, occupied) & allowed);
        }
        for from in free & position.straight_sliders() {
            self.add_targets(sink, from, attacks::rook(from, occupied) & allowed);
        }
        // A pinned slider moves only if it slides the way that it is pinned.
        let sliding = position.diagonal_sliders() & attacks::diagonals(self.king)
            | position.straight_sliders() & attacks::straights(self.king);
        for from in self.pinned & sliding {
            let along_pin = attacks::queen(from, occupied) & attacks::line(self.king, from);
            self.add_targets(sink, from, along_pin & allowed);
        }
    }

    #[inline(always)]
    fn king_moves(&self, sink: &mut impl Sink) {
        let landing = if QUIET { !self.position.by_color(self.us) } else { self.prey };
        let targets = attacks::king(self.king) & landing;
        if targets.any() {
            self.add_targets(sink, self.king, self.position.safe_steps(self.us, targets));
        }
    }

    #[inline(always)]
    fn en_passant(&self, sink: &mut impl Sink) {
        let position = self.position;
        let Some(to) = position.en_passant.filter(|_| self.us == position.side_to_move) else {
            return;
        };
        for from in attacks::pawn(!self.us, to) & position.pieces(self.us, Role::Pawn) {
            if position.en_passant_is_safe(from, to) {
                sink.add(to.bit(), kind::EN_PASSANT, |_| from);
            }
        }
    }

    #[inline(always)]
    fn castling(&self, sink: &mut impl Sink) {
        for rook in self.position.castling_rooks & self.position.by_color(self.us) {
            if self.position.castling_is_clear(self.us, Move::new(self.king, rook, kind::CASTLE)) {
                sink.add(rook.bit(), kind::CASTLE, |_| self.king);
            }
        }
    }

    #[inline(always)]
    fn add_targets<S: Sink>(&self, sink: &mut S, from: Square, targets: Bitboard) {
        if NOISY && QUIET && !S::READS_KINDS {
            return sink.add(
                targets & (self.prey | !self.position.occupied()),
                kind::QUIET,
                |_| from,
            );
        }
        if NOISY {
            sink.add(targets & self.prey, kind::CAPTURE, |_| from);
        }
        if QUIET {
            sink.add(targets & !self.position.occupied(), kind::QUIET, |_| from);
        }
    }
}

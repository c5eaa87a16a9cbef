//! The moves that check or mate, without generating the others.

use super::Position;
use super::legality::answers_to_check;
use crate::moves::kind;
use crate::{Bitboard, Color, Move, MoveList, Piece, Role, Square, attacks, cpu};

impl Position {
    /// Calls `visit` with each legal move that gives check.
    #[inline(always)]
    pub fn for_each_check(&self, mut visit: impl FnMut(Move)) {
        self.find_check(
            #[inline(always)]
            |mv| {
                visit(mv);
                false
            },
        );
    }

    /// The number of those.
    #[inline(always)]
    pub fn count_checks(&self) -> u32 {
        let mut count = 0;
        self.for_each_check(|_| count += 1);
        count
    }

    /// A move that mates at once.
    pub fn mate_in_one(&self) -> Option<Move> {
        cpu::dispatch(
            #[inline(always)]
            || {
                let mut guards = None;
                self.find_check(
                    #[inline(always)]
                    |mv| self.may_mate(mv, &mut guards) && self.play(mv).count_moves() == 0,
                )
            },
        )
    }

    /// The empty or hostile squares beside the king of `color` that are not attacked.
    #[inline(always)]
    pub fn flights(&self, color: Color) -> Bitboard {
        attacks::king(self.king(color)) & !self.by_color(color) & !self.attacked_by(!color)
    }

    /// False only if the king can surely step out of the check `mv`. `flights` are found once.
    #[inline(always)]
    fn may_mate(&self, mv: Move, flights: &mut Option<Bitboard>) -> bool {
        if !matches!(mv.kind(), kind::QUIET | kind::CAPTURE) {
            return true;
        }
        let (us, mover, to) = (self.side_to_move, self.mover(mv), mv.to());
        let king = self.king(!us);
        let occupied = self.occupied() ^ king.bit() ^ mv.from().bit();
        let flights = match flights {
            Some(known) => *known,
            None => *flights.insert(self.flights(!us)),
        };
        let left = (flights | attacks::king(king) & to.bit()) & !attacks::of(mover, to, occupied);
        left.first().is_none_or(
            #[inline(always)]
            |flight| self.is_attacked(flight, us, occupied),
        )
    }

    #[inline(always)]
    fn find_check(&self, mut accept: impl FnMut(Move) -> bool) -> Option<Move> {
        let (us, occupied) = (self.side_to_move, self.occupied());
        let (ours, own_king, king) = (self.by_color(us), self.king(us), self.king(!us));
        let (checking, discoverers) = (self.checking_squares(), self.discoverers());
        let allowed = answers_to_check(own_king, self.checkers) & !ours;
        let pawns = self.pieces(us, Role::Pawn);
        let promoters = pawns & Bitboard::relative_rank(us, 6);
        let below = checking.of(Role::Pawn).forward(!us);
        let near_pawns = pawns & (below | below.beside() | below.forward(!us));

        for from in self.officers(us) | near_pawns | promoters | discoverers {
            let mover = self.piece_at(from).unwrap_or(Piece::WhitePawn);
            let mut targets = attacks::of(mover, from, occupied);
            if pawns.contains(from) {
                let (single, double) = self.pawn_pushes(us, from.bit());
                targets = targets & self.by_color(!us) | single | double;
            }
            targets = if from == own_king {
                self.safe_steps(us, targets & !ours)
            } else {
                targets & allowed
            };
            if self.pinned.contains(from) {
                targets &= attacks::line(own_king, from);
            }
            let discovering = if discoverers.contains(from) {
                !attacks::line(king, from)
            } else {
                Bitboard::EMPTY
            };
            let step = |to: Square| if occupied.contains(to) { kind::CAPTURE } else { kind::QUIET };
            if promoters.contains(from) {
                for to in targets {
                    for promotion in (kind::PROMOTION..=kind::QUEEN_PROMOTION).rev() {
                        let mv = Move::new(from, to, promotion | step(to) & kind::CAPTURE);
                        let made = Piece::new(us, mv.promotion().unwrap_or(Role::Queen));
                        let checks = discovering.contains(to)
                            || attacks::of(made, to, occupied ^ from.bit()).contains(king);
                        if checks && accept(mv) {
                            return Some(mv);
                        }
                    }
                }
                continue;
            }
            for to in targets & (checking.of(mover.role()) | discovering) {
                let mv = Move::new(from, to, step(to));
                if accept(mv) {
                    return Some(mv);
                }
            }
        }
        if self.en_passant.is_none() && (self.castling_rooks & ours).is_empty() {
            return None;
        }
        self.rare_checks().into_iter().find(|&mv| accept(mv))
    }

    /// Those by castling or en passant.
    #[cold]
    fn rare_checks(&self) -> MoveList {
        let mut moves = self.legal_moves();
        moves.retain(|&mut mv| (mv.is_castle() || mv.is_en_passant()) && self.play(mv).in_check());
        moves
    }
}

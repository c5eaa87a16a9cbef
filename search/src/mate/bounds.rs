//! An exact bound on mate in two: most first moves fail because the king steps to a square whose
//! own flights cannot all be taken away in time.
//!
//! The attacker's men are taken to see through each other and through what they can capture, so
//! that no line which one of them opens is overlooked. That can only let too many moves through.

use arrayvec::ArrayVec;
use trebuchet_movegen::{Bitboard, Color, Destinations, Piece, Position, Role, Square, attacks};

/// Where a move, en passant apart, must end if it is to mate in two, unless it may end anywhere.
#[inline(always)]
pub(super) fn keys(position: &Position) -> Option<Destinations> {
    let (us, mut keys) = (position.side_to_move(), Destinations::ALL);
    let flights = attacks::king(position.king(!us)) & !position.occupied();
    let may_castle = (position.castling_rooks() & position.by_color(us)).any();
    // A few answers to a check are tried more quickly than they are ruled out.
    if flights.is_empty() || may_castle || position.in_check() {
        return None;
    }
    let net = Net::new(position);
    for flight in flights & !net.guarded {
        let Some(needed) = net.preparations(flight) else { continue };
        let mut left = Bitboard::EMPTY;
        for role in Role::ALL {
            keys.0[role.index()] &= needed.of(role) | flight.bit();
            left |= keys.of(role) & net.reach.of(role);
        }
        if (left & !position.by_color(us)).len() <= FEW_KEYS {
            break;
        }
    }
    Some(keys)
}

/// So few moves are not worth a look at another flight.
const FEW_KEYS: u32 = 3;

struct Net {
    attacker: Color,
    /// The defender's men but the king.
    blocked: Bitboard,
    /// Those that cannot be taken at once, which alone block a line.
    walls: Bitboard,
    /// The attacker's men, each with its square and its attacks.
    men: ArrayVec<(Piece, Square, Bitboard), 64>,
    /// Where they might go.
    reach: Destinations,
    guarded: Bitboard,
    guarded_twice: Bitboard,
}

impl Net {
    #[inline(always)]
    fn new(position: &Position) -> Self {
        let attacker = position.side_to_move();
        let blocked = position.by_color(!attacker) ^ position.king(!attacker).bit();
        let walls = blocked & !position.attacked_by(attacker);
        let (mut guarded, mut guarded_twice) = (Bitboard::EMPTY, Bitboard::EMPTY);
        let (mut men, mut reach) = (ArrayVec::new(), Destinations::NONE);
        for square in position.by_color(attacker) {
            let man = position.piece_at(square).unwrap_or(Piece::WhitePawn);
            let attacked = attacks::of(man, square, walls);
            guarded_twice |= guarded & attacked;
            guarded |= attacked;
            reach.0[man.role().index()] |= attacked | pushes(man.role(), attacker, square);
            men.push((man, square, attacked));
        }
        Self { attacker, blocked, walls, men, reach, guarded, guarded_twice }
    }

    /// For each role, the squares on which it could prepare a mate of the king on `king`.
    /// `None` if some check needs no help.
    #[inline(always)]
    fn preparations(&self, king: Square) -> Option<Destinations> {
        let (us, room) = (self.attacker, attacks::king(king) & !self.blocked);
        let checking = self.attacking(king.bit());
        let mut squares = checking;
        squares.0[Role::Pawn.index()] |=
            Bitboard::relative_rank(us, 6) | Bitboard::relative_rank(us, 7);

        for &(man, from, attacked) in &self.men {
            let (role, open) =
                (man.role(), room & !(self.guarded_twice | self.guarded & !attacked));
            let reach = attacked | pushes(role, us, from);
            if role == Role::King {
                continue;
            } else if role == Role::Pawn && Bitboard::relative_rank(us, 6).contains(from) {
                let promotions = checking.of(Role::Queen) | checking.of(Role::Knight);
                if (reach & promotions).any() {
                    return None;
                }
            }
            // This man moves twice...
            let (mut mates, mirrored) = (checking.of(role), Piece::new(!us, role));
            for flight in open {
                mates &= attacks::of(mirrored, flight, self.walls);
                if mates.is_empty() {
                    break;
                }
            }
            for mate in mates {
                squares.0[role.index()] |=
                    attacks::of(mirrored, mate, self.walls) | pushes(role, !us, mate);
            }
            // ...or another guards what its check leaves open.
            for mate in checking.of(role) & reach {
                let left = open & !attacks::of(man, mate, self.walls);
                left.first()?;
                squares.0.iter_mut().zip(self.attacking(left).0).for_each(|(all, it)| *all |= it);
            }
        }
        Some(squares)
    }

    /// The squares from which each of the attacker's roles attacks all `targets`.
    #[inline(always)]
    fn attacking(&self, targets: Bitboard) -> Destinations {
        let mut squares = Destinations::ALL;
        for target in targets {
            let (bishop, rook) =
                (attacks::bishop(target, self.walls), attacks::rook(target, self.walls));
            let pawn = attacks::pawn(!self.attacker, target);
            let origins =
                [pawn, attacks::knight(target), bishop, rook, bishop | rook, attacks::king(target)];
            squares.0.iter_mut().zip(origins).for_each(|(all, it)| *all &= it);
        }
        squares
    }
}

/// The two squares before a pawn.
#[inline(always)]
fn pushes(role: Role, color: Color, from: Square) -> Bitboard {
    let step = from.bit().forward(color);
    if role == Role::Pawn { step | step.forward(color) } else { Bitboard::EMPTY }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};
    use trebuchet_movegen::Setup;

    use super::*;

    #[test]
    fn no_move_that_mates_in_two_is_left_out() {
        let (mut random, mut keys, mut left_out) = (StdRng::seed_from_u64(2), 0, 0);
        let is_mate = |position: Position| {
            position.legal_moves().into_iter().any(|mv| position.play(mv).is_checkmate())
        };
        for _ in 0..30_000 {
            let mut setup = Setup::EMPTY;
            let men = (0..random.random_range(3..14))
                .map(|_| b"QRRBBNNPPPpppnbr"[random.random_range(0..16)]);
            for letter in Vec::from_iter(men).into_iter().chain(*b"Kk") {
                setup.board[random.random_range(8..64)] = Piece::from_letter(letter.into());
            }
            let Ok(position) = Position::try_from(&setup) else { continue };
            let squares = super::keys(&position).unwrap_or(Destinations::ALL);
            for mv in position.legal_moves() {
                let next = position.play(mv);
                let is_key = !next.is_stalemate()
                    && next.legal_moves().into_iter().all(|reply| is_mate(next.play(reply)));
                let is_kept = squares.are_reached_by(&position, mv);
                assert!(is_kept || !is_key, "{position} {mv:?}");
                (keys, left_out) = (keys + u32::from(is_key), left_out + u32::from(!is_kept));
            }
        }
        assert!(keys > 1000 && left_out > 50_000, "{keys} {left_out}");
    }
}

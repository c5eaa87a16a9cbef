//! Knights, bishops, rooks and queens: what they are, where they stand and what they reach.

use trebuchet_movegen::{Bitboard, Color, Position, Role, Square, attacks};

use super::sink::Sink;
use super::terms::*;
use crate::attack_map::AttackMap;
use crate::geometry::{self, ahead, from_edge, rank_for, remoteness};

/// Reports our pieces to `worth`, and their attacks on the enemy king to `menace`.
#[inline(always)]
pub(super) fn survey<S: Sink>(
    position: &Position,
    us: Color,
    worth: &mut S,
    menace: &mut S,
) -> AttackMap {
    let pawns = position.pieces(us, Role::Pawn);
    let blocked = pawns & position.occupied().forward(!us);
    let fixtures = blocked | pawns & geometry::ranks(us, 1, 1) | position.pieces(us, Role::King);
    let mut pieces = Pieces {
        position,
        us,
        pawns,
        blocked,
        safe: !fixtures & !attacks::pawns(!us, position.pieces(!us, Role::Pawn)),
        enemy_zone: geometry::king_zone(position.king(!us)),
        reach: AttackMap::of_pawns(us, pawns),
    };
    pieces.reach.add(Role::King, attacks::king(position.king(us)));
    pieces.each(Role::Knight, worth, menace);
    pieces.each(Role::Bishop, worth, menace);
    pieces.each(Role::Rook, worth, menace);
    pieces.each(Role::Queen, worth, menace);
    pieces.together(worth);
    pieces.reach
}

struct Pieces<'a> {
    position: &'a Position,
    us: Color,
    pawns: Bitboard,
    /// Our pawns that cannot step forward.
    blocked: Bitboard,
    /// The squares that count for mobility.
    safe: Bitboard,
    enemy_zone: Bitboard,
    reach: AttackMap,
}

impl Pieces<'_> {
    #[inline(always)]
    fn each<S: Sink>(&mut self, role: Role, worth: &mut S, menace: &mut S) {
        let (position, us, kind) = (self.position, self.us, role.index() - 1);
        let (squares, curve, moves_per_entry) = match role {
            Role::Knight => (&KNIGHT_SQUARES, &KNIGHT_MOVES, 1),
            Role::Bishop => (&BISHOP_SQUARES, &BISHOP_MOVES, 1),
            Role::Rook => (&ROOK_SQUARES, &ROOK_MOVES, 1),
            _ => (&QUEEN_SQUARES, &QUEEN_MOVES, 2),
        };
        for square in position.pieces(us, role) {
            worth.add_once(MATERIAL.at(role.index()));
            worth.add(WITH_PAWNS.at(kind), self.pawns.len() as i32 - 4);
            worth.add_once(squares.cell(rank_for(us, square), from_edge(square.file())));
            worth.add(OWN_KING_DISTANCE.at(kind), remoteness(position.king(us), square));

            let attacked = self.attacks(role, square);
            self.reach.add(role, attacked);
            let moves = (attacked & self.safe).len() as usize;
            worth.add(MOBILITY.at(role.index()), moves as i32);
            worth.add_once(curve.at(moves / moves_per_entry));
            menace.add_if(ZONE_ATTACKER.at(kind), (attacked & self.enemy_zone).any());
            menace.add_each(ZONE_ATTACK.at(0), attacked & self.enemy_zone);

            match role {
                Role::Bishop => self.bishop(square, worth),
                Role::Rook => self.rook(square, moves, worth),
                _ => {}
            }
        }
    }

    /// Bishops and rooks see through queens, and rooks through each other, as in a battery.
    #[inline(always)]
    fn attacks(&self, role: Role, square: Square) -> Bitboard {
        let occupied = self.position.occupied();
        let solid = occupied ^ self.position.by_role(Role::Queen);
        match role {
            Role::Knight => attacks::knight(square),
            Role::Bishop => attacks::bishop(square, solid),
            Role::Rook => attacks::rook(square, solid ^ self.position.pieces(self.us, Role::Rook)),
            _ => attacks::queen(square, occupied),
        }
    }

    #[inline(always)]
    fn bishop(&self, square: Square, worth: &mut impl Sink) {
        let colour = geometry::same_colour(square);
        worth.add_each(BAD_BISHOP.at(0), self.pawns & colour);
        worth.add_each(BAD_BISHOP.at(1), self.blocked & colour);
        let seen = attacks::bishop(square, self.position.by_role(Role::Pawn));
        worth.add_if(LONG_DIAGONAL.at(0), (seen & geometry::CENTRE).has_many());
    }

    #[inline(always)]
    fn rook(&self, square: Square, moves: usize, worth: &mut impl Sink) {
        let (position, king) = (self.position, self.position.king(self.us));
        let file = Bitboard::file(square.file());
        let is_open = (file & position.by_role(Role::Pawn)).is_empty();
        worth.add_if(ROOK_FILE.at(is_open.into()), (file & self.pawns).is_empty());

        let is_outside =
            if king.file() < 4 { square.file() < king.file() } else { square.file() > king.file() };
        let is_stuck = !position.castling_rooks().contains(square) & (moves <= 3);
        worth.add_if(TRAPPED_ROOK.at(0), is_outside & is_stuck & (rank_for(self.us, king) == 0));
    }

    /// The terms that are counted for all pieces at once.
    #[inline(always)]
    fn together(&self, worth: &mut impl Sink) {
        let (position, us) = (self.position, self.us);
        let knights = position.pieces(us, Role::Knight);
        let bishops = position.pieces(us, Role::Bishop);
        worth.add_if(ANY_OFFICER.at(0), position.officers(us).any());
        worth.add_if(BISHOP_PAIR.at(0), geometry::on_both_colours(bishops));

        let assailable = ahead(!us, position.pieces(!us, Role::Pawn)).beside();
        let outposts = geometry::ranks(us, 3, 5) & self.reach.of(Role::Pawn) & !assailable;
        let in_reach = self.reach.of(Role::Knight) & !position.by_color(us);
        worth.add_each(OUTPOST.at(0), outposts & knights);
        worth.add_each(OUTPOST.at(1), outposts & bishops);
        worth.add_each(OUTPOST_IN_REACH.at(0), outposts & in_reach);

        let behind_pawns = position.by_role(Role::Pawn).forward(!us);
        worth.add_each(MINOR_BEHIND_PAWN.at(0), (knights | bishops) & behind_pawns);
    }
}

//! Inputs that tell how the pieces bear on each other: mobility, threats, king danger and passed
//! pawns. Squares alone would need billions of positions to teach as much.
//!
//! Any move may change many of them, so they are found afresh for each evaluation. To keep that
//! cheap they name no squares, and feed only the mover's first block of neurons.

use trebuchet_movegen::{Bitboard, Color, Piece, Position, Role, Square, attacks};

/// The officer's role, and how many squares it attacks that hold no pawn of its own side and are
/// not attacked by one of the enemy's.
const MOBILITY: Kind<2> = Kind { first: 0, sizes: [4, 28] };
/// The victim's role, that of its cheapest attacker, and whether it is defended.
const THREAT: Kind<3> = MOBILITY.then([5, 6, 2]);
/// How many roles attack the squares around the king, and how many of those squares they attack.
const SIEGE: Kind<2> = THREAT.then([5, 9]);
/// The king's flight squares, and whether a knight, bishop, rook or queen can safely check it.
const CHECKS: Kind<5> = SIEGE.then([4, 2, 2, 2, 2]);
/// A passed pawn's rank, and whether it is defended and its next square blocked, attacked or held.
const PASSER: Kind<5> = CHECKS.then([6, 2, 2, 2, 2]);
/// A passed pawn's rank, and the distances of its own king and the other from its next square.
const RACE: Kind<3> = PASSER.then([6, 5, 7]);

/// The relations that one side can have.
const RELATIONS: usize = RACE.end();
/// Each relation has a row for when it is the mover's, and then one for the opponent's.
pub const RELATION_ROWS: usize = 2 * RELATIONS;

/// Calls `visit` with the row of each relation in `position`.
#[inline(always)]
pub fn for_each_relation(position: &Position, visit: impl FnMut(usize)) {
    let mut survey = Survey { position, visit };
    let white = survey.mobility(Color::White);
    let black = survey.mobility(Color::Black);
    survey.side(Color::White, &white, &black);
    survey.side(Color::Black, &black, &white);
}

/// A run of relations, numbered by `N` small measurements.
struct Kind<const N: usize> {
    first: usize,
    /// How many values each measurement has. Greater ones count as the last.
    sizes: [u32; N],
}

impl<const N: usize> Kind<N> {
    const fn end(&self) -> usize {
        let (mut count, mut index) = (1, 0);
        while index < N {
            count *= self.sizes[index] as usize;
            index += 1;
        }
        self.first + count
    }

    const fn then<const M: usize>(&self, sizes: [u32; M]) -> Kind<M> {
        Kind { first: self.end(), sizes }
    }

    #[inline(always)]
    fn number(&self, measurements: [u32; N]) -> usize {
        let digits = self.sizes.into_iter().zip(measurements);
        self.first + digits.fold(0, |sum, (size, value)| sum * size + value.min(size - 1)) as usize
    }
}

/// The squares that one side attacks.
struct Reach {
    by_role: [Bitboard; 5],
    all: Bitboard,
}

struct Survey<'a, F> {
    position: &'a Position,
    visit: F,
}

impl<F: FnMut(usize)> Survey<'_, F> {
    #[inline(always)]
    fn note<const N: usize>(&mut self, owner: Color, kind: Kind<N>, measurements: [u32; N]) {
        let waits = owner.index() ^ self.position.side_to_move().index();
        (self.visit)(2 * kind.number(measurements) + waits);
    }

    #[inline(always)]
    fn mobility(&mut self, us: Color) -> Reach {
        let position = self.position;
        let pawns = position.pieces(us, Role::Pawn);
        let room = !(pawns | attacks::pawns(!us, position.pieces(!us, Role::Pawn)));
        let by_role = [
            attacks::pawns(us, pawns),
            self.officers(us, Role::Knight, room),
            self.officers(us, Role::Bishop, room),
            self.officers(us, Role::Rook, room),
            self.officers(us, Role::Queen, room),
        ];
        let by_king = attacks::king(position.king(us));
        Reach { by_role, all: by_role.into_iter().fold(by_king, |all, some| all | some) }
    }

    #[inline(always)]
    fn officers(&mut self, us: Color, role: Role, room: Bitboard) -> Bitboard {
        let mut attacked = Bitboard::EMPTY;
        for square in self.position.pieces(us, role) {
            let reach = attacks::of(Piece::new(us, role), square, self.position.occupied());
            self.note(us, MOBILITY, [role as u32 - 1, (reach & room).len()]);
            attacked |= reach;
        }
        attacked
    }

    #[inline(always)]
    fn side(&mut self, us: Color, ours: &Reach, theirs: &Reach) {
        self.threats(us, ours, theirs);
        self.king(us, ours, theirs);
        self.passers(us, ours, theirs);
    }

    #[inline(always)]
    fn threats(&mut self, us: Color, ours: &Reach, theirs: &Reach) {
        let [pawn, knight, bishop, rook, queen] = theirs.by_role;
        let minor = pawn | knight | bishop;
        // For every square at once, the three bits of the role of its cheapest attacker.
        let cheapest = [
            knight & !pawn | !minor & (rook | !queen),
            !(pawn | knight) & (bishop | rook),
            !(minor | rook),
        ];
        let men = self.position.by_color(us) & !self.position.by_role(Role::King);
        for square in men & theirs.all {
            let victim = self.position.piece_at(square).map_or(Role::Pawn, Piece::role);
            let attacker = (0..3).map(|bit| u32::from(cheapest[bit].contains(square)) << bit).sum();
            let is_defended = ours.all.contains(square);
            self.note(us, THREAT, [victim as u32, attacker, is_defended.into()]);
        }
    }

    #[inline(always)]
    fn king(&mut self, us: Color, ours: &Reach, theirs: &Reach) {
        let (position, king) = (self.position, self.position.king(us));
        let [pawn, knight, bishop, rook, queen] = theirs.by_role;
        let ring = attacks::king(king);
        let besiegers = [knight, bishop, rook, queen].map(|reach| u32::from((reach & ring).any()));
        let besieged = ring & (pawn | knight | bishop | rook | queen);
        self.note(us, SIEGE, [besiegers.into_iter().sum(), besieged.len()]);

        let safe = !(ours.all | position.by_color(!us));
        let diagonal = attacks::bishop(king, position.occupied());
        let straight = attacks::rook(king, position.occupied());
        let can = |checks: Bitboard| u32::from((checks & safe).any());
        let measurements = [
            (ring & !position.by_color(us) & !theirs.all).len(),
            can(knight & attacks::knight(king)),
            can(bishop & diagonal),
            can(rook & straight),
            can(queen & (diagonal | straight)),
        ];
        self.note(us, CHECKS, measurements);
    }

    #[inline(always)]
    fn passers(&mut self, us: Color, ours: &Reach, theirs: &Reach) {
        let position = self.position;
        let (pawns, rivals) = (position.pieces(us, Role::Pawn), position.pieces(!us, Role::Pawn));
        for pawn in pawns & !(rivals | rivals.beside()).forward(!us).fill_forward(!us) {
            let (rank, next) = (u32::from(pawn.relative_to(us).rank()) - 1, pawn.forward(us));
            let has = |squares: Bitboard, square: Square| u32::from(squares.contains(square));
            let measurements = [
                rank,
                has(ours.all, pawn),
                has(position.occupied(), next),
                has(theirs.all, next),
                has(ours.all, next),
            ];
            self.note(us, PASSER, measurements);
            let steps = |side: Color| u32::from(position.king(side).distance(next));
            self.note(us, RACE, [rank, steps(us), steps(!us)]);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    fn rows(position: &Position) -> Vec<usize> {
        let mut rows = Vec::new();
        for_each_relation(position, |row| rows.push(row));
        rows.sort();
        rows
    }

    #[test]
    fn a_position_has_the_relations_that_can_be_counted_by_hand() {
        // The knight forks the rook and the bishop. It can check on f6, and the rook on c1.
        let position = "6k1/2r5/5b2/3N4/8/8/P7/7K b".parse().unwrap();
        let white = [
            MOBILITY.number([0, 8]),
            SIEGE.number([0, 0]),
            CHECKS.number([3, 0, 0, 1, 0]),
            PASSER.number([0, 0, 0, 0, 0]),
            RACE.number([0, 4, 6]),
        ];
        let black = [
            MOBILITY.number([1, 11]),
            MOBILITY.number([2, 14]),
            THREAT.number([2, 1, 0]),
            THREAT.number([3, 1, 0]),
            SIEGE.number([0, 0]),
            CHECKS.number([3, 1, 0, 0, 0]),
        ];
        let mut expected: Vec<_> =
            white.map(|row| 2 * row + 1).into_iter().chain(black.map(|row| 2 * row)).collect();
        expected.sort();
        assert_eq!(rows(&position), expected);
    }

    #[test]
    fn relations_are_numbered_as_the_file_has_them() {
        let firsts = [THREAT.first, SIEGE.first, CHECKS.first, PASSER.first, RACE.first, RELATIONS];
        assert_eq!(firsts, [112, 172, 217, 281, 377, 587]);
        assert_eq!(THREAT.number([4, 5, 1]), 171);
    }

    #[test]
    fn threats_name_the_cheapest_attacker_and_no_reflection_changes_anything() {
        let (mut rng, mut position) = (StdRng::seed_from_u64(7), Position::start());
        for _ in 0..3000 {
            position = match position.legal_moves().choose(&mut rng) {
                Some(&mv) if position.occupied().len() > 6 => position.play(mv),
                _ => Position::start(),
            };
            let mut setup = position.to_setup();
            setup.castling_rooks = Bitboard::EMPTY;
            let found = rows(&position);
            for reflection in [setup.mirrored(), setup.with_colors_swapped()] {
                assert_eq!(rows(&Position::try_from(&reflection).unwrap()), found, "{position}");
            }
            let is_threat = |row: &usize| (THREAT.first..THREAT.end()).contains(&(row / 2));
            assert_eq!(found.into_iter().filter(is_threat).collect::<Vec<_>>(), threats(&position));
        }
    }

    fn threats(position: &Position) -> Vec<usize> {
        let threat = |square| {
            let victim = position.piece_at(square).filter(|piece| piece.role() != Role::King)?;
            let attackers = position.attackers(square, position.occupied());
            let enemies = attackers & position.by_color(!victim.color());
            let cheapest = enemies.map(|from| position.piece_at(from).unwrap().role()).min()?;
            let measurements =
                [victim.role() as u32, cheapest as u32, (attackers != enemies).into()];
            Some(
                2 * THREAT.number(measurements)
                    + usize::from(victim.color() != position.side_to_move()),
            )
        };
        let mut threats: Vec<_> = position.occupied().filter_map(threat).collect();
        threats.sort();
        threats
    }
}

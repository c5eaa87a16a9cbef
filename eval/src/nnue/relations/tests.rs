//! Relations against counts by hand, and against slower definitions.

use rand::prelude::*;
use trebuchet_movegen::{Bitboard, Role, attacks};

use super::kinds::*;
use super::*;

fn rows(position: &Position) -> Vec<usize> {
    let mut rows = Vec::new();
    for_each_relation(position, |row| rows.push(row));
    rows.sort();
    rows
}

#[test]
fn a_position_has_the_relations_that_can_be_counted_by_hand() {
    // The knight forks the rook and the bishop. It can check on f6, or be lost on e7; the rook can
    // check on c1 and h7.
    let position = "6k1/2r5/5b2/3N4/8/8/P7/7K b".parse().unwrap();
    let white = [
        MOBILITY.number([0, 8]),
        KING_ATTACK.number([0, 0]),
        CHECKS.number([3, 0, 0, 1, 0]),
        PASSER.number([0, 0, 0, 0, 0]),
        RACE.number([0, 4, 6]),
        EXPOSURE.number([2, 0, 0, 0]),
        FORKS.number([0, 0, 0, 0, 1]),
        PATH.number([0, 0, 0, 3, 0]),
    ];
    let black = [
        MOBILITY.number([1, 11]),
        MOBILITY.number([2, 14]),
        THREAT.number([2, 1, 0]),
        THREAT.number([3, 1, 0]),
        KING_ATTACK.number([0, 0]),
        CHECKS.number([3, 1, 0, 0, 0]),
        CONTEST.number([2, 1, 6, 0, 0, 0]),
        CONTEST.number([3, 1, 6, 0, 0, 0]),
        EXPOSURE.number([1, 0, 1, 0]),
        FORKS.number([0, 1, 0, 0, 2]),
        BALANCE.number([5, 2, 2, 1, 0]),
    ];
    let mut expected: Vec<_> =
        white.map(|row| 2 * row + 1).into_iter().chain(black.map(|row| 2 * row)).collect();
    expected.sort();
    assert_eq!(rows(&position), expected);
}

#[test]
fn each_motif_is_found_for_the_mover() {
    let motifs = [
        // The bishop pins a knight to the king; the rook would discover an attack on the queen.
        ("4k3/8/8/b7/8/2N5/1P6/4K3 w", X_RAY.number([0, 4, 1, 1, 0, 1])),
        ("3r2k1/8/3n4/8/8/8/8/3QK3 w", X_RAY.number([1, 3, 1, 0, 0, 0])),
        // ...Nc2+ forks, and so does ...d5.
        ("4k3/8/8/8/1n6/8/8/R3K3 w", FORKS.number([1, 1, 0, 0, 1])),
        ("4k3/3p4/4p3/8/2B1N3/8/8/4K3 w", FORKS.number([0, 0, 1, 1, 2])),
        // ...Qg2 is mate, and ...Qg4+ is the other check that keeps the queen.
        ("6k1/8/2b5/8/8/7q/5P1P/5RK1 w", EXPOSURE.number([0, 2, 0, 1])),
        // ...Nc2 hits the queen, who has three moves.
        ("6k1/8/8/8/3n4/8/PP6/Q3K3 w", CHASE.number([1, 0, 0, 1])),
        // ...Bh5 and ...Rd7 hit the queen, but only the rook would be covered.
        ("1r2b1k1/r7/8/8/8/8/1PP5/3Q2K1 w", CHASE.number([0, 0, 1, 4])),
        // The king is just outside the square of the pawn, and then just inside it.
        ("8/8/8/P3k3/8/8/8/K7 w", PATH.number([3, 2, 1, 0, 0])),
        ("8/8/8/P2k4/8/8/8/K7 w", PATH.number([3, 2, 0, 0, 0])),
        ("6k1/8/8/8/8/8/P7/7K w", PATH.number([0, 2, 1, 0, 0])),
        // The bishop holds b8 alone, the rook's b7 is contested, and the queen blocks.
        ("4k3/2b5/8/1P6/8/8/8/1K4B1 w", PATH.number([3, 0, 0, 1, 0])),
        ("4k3/7r/8/1P6/8/8/6B1/1K6 w", PATH.number([3, 1, 0, 2, 0])),
        ("1q2k3/8/8/1PP5/8/8/8/1K6 w", PATH.number([3, 0, 0, 4, 1])),
        ("2b1k3/8/8/8/8/8/PP6/2B1K3 w", BALANCE.number([0, 5, 1, 1, 1])),
    ];
    for (fen, relation) in motifs {
        assert!(rows(&fen.parse().unwrap()).contains(&(2 * relation)), "{fen}");
    }
    let king_moves_first = "8/8/8/P3k3/8/8/8/K7 b".parse().unwrap();
    assert!(rows(&king_moves_first).contains(&(2 * PATH.number([3, 2, 0, 0, 0]) + 1)));
}

#[test]
fn relations_are_numbered_as_the_file_has_them() {
    let firsts =
        [THREAT.first, KING_ATTACK.first, CHECKS.first, PASSER.first, RACE.first, CONTEST.first];
    assert_eq!(firsts, [112, 172, 217, 281, 377, 587]);
    let firsts = [X_RAY.first, EXPOSURE.first, FORKS.first, CHASE.first, PATH.first, BALANCE.first];
    assert_eq!(firsts, [2267, 2987, 3059, 3107, 3147, 3507]);
    assert_eq!((THREAT.number([4, 5, 1]), RELATION_ROWS), (171, 9366));
}

fn random_positions() -> impl Iterator<Item = Position> {
    let mut rng = StdRng::seed_from_u64(7);
    let next = move |position: &Position| match position.legal_moves().choose(&mut rng) {
        Some(&mv) if position.occupied().len() > 6 => Some(position.play(mv)),
        _ => Some(Position::start()),
    };
    std::iter::successors(Some(Position::start()), next).take(3000)
}

#[test]
fn no_reflection_changes_anything() {
    for position in random_positions() {
        let mut setup = position.to_setup();
        setup.castling_rooks = Bitboard::EMPTY;
        for reflection in [setup.mirrored(), setup.with_colors_swapped()] {
            let reflection = Position::try_from(&reflection).unwrap();
            assert_eq!(rows(&reflection), rows(&position), "{position}");
        }
    }
}

#[test]
fn every_attacked_piece_is_reported_with_its_attackers_and_defenders() {
    for position in random_positions() {
        let found = rows(&position);
        let victims = position.occupied() & !position.by_role(Role::King);
        let mut expected: Vec<_> =
            victims.filter_map(|on| threat(&position, on)).flatten().collect();
        expected.sort();
        let kinds = [THREAT.first..THREAT.end(), CONTEST.first..CONTEST.end()];
        let is_threat = |row: &usize| kinds.iter().any(|kind| kind.contains(&(row / 2)));
        assert_eq!(found.into_iter().filter(is_threat).collect::<Vec<_>>(), expected, "{position}");
    }
}

fn threat(position: &Position, square: Square) -> Option<[usize; 2]> {
    let victim = position.piece_at(square)?;
    let (us, role) = (victim.color(), victim.role() as u32);
    let attackers = position.attackers(square, position.occupied());
    let [enemies, friends] = [!us, us].map(|side| attackers & position.by_color(side));
    let cheapest =
        |pieces: Bitboard| pieces.map(|on| position.piece_at(on).unwrap().role() as u32).min();
    let contest = [
        role,
        cheapest(enemies)?,
        cheapest(friends).unwrap_or(6),
        enemies.has_many().into(),
        friends.has_many().into(),
        is_pinned(position, square, us).into(),
    ];
    let numbers =
        [THREAT.number([role, cheapest(enemies)?, friends.any().into()]), CONTEST.number(contest)];
    Some(numbers.map(|number| 2 * number + usize::from(us != position.side_to_move())))
}

fn is_pinned(position: &Position, square: Square, us: Color) -> bool {
    let occupied = position.occupied();
    Iterator::any(&mut position.by_color(!us), |from| {
        let slider = position.piece_at(from).unwrap();
        let map = |occupied| attacks::of(slider, from, occupied);
        let uncovered = map(occupied ^ square.bit()) & !map(occupied) & position.by_color(us);
        uncovered.first().is_some_and(|target| {
            let role = position.piece_at(target).unwrap().role();
            let is_loose =
                (position.attackers(target, occupied) & position.by_color(us)).is_empty();
            role > slider.role() || role != Role::Pawn && is_loose
        })
    })
}

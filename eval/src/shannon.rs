//! The formula of Claude Shannon's "Programming a Computer for Playing Chess" (1950).

use trebuchet_movegen::{Color, Position, Role, cpu};

use crate::{Evaluator, ExplainedTerm, Explanation, structure};

/// What a doubled, backward or isolated pawn is worth, in centipawns.
pub(crate) const WEAK_PAWN: i32 = -50;
/// What a legal move is worth, in centipawns.
pub(crate) const MOVE: i32 = 10;

/// Shannon's evaluator: `200K + 9Q + 5R + 3(B + N) + P − 0.5(D + S + I) + 0.1M`, in pawns.
///
/// ```
/// use trebuchet_eval::{Evaluator, Shannon};
/// use trebuchet_movegen::Position;
///
/// assert_eq!(Shannon.evaluate(&Position::start()), 0);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Shannon;

impl Shannon {
    /// The score of `position`, with what each term of the formula gives each side.
    pub fn explain(&self, position: &Position) -> Explanation {
        let counts = Color::ALL.map(|color| counts(position, color));
        let term = |(index, (name, weight)): (usize, (_, i32))| {
            ExplainedTerm::new(name, counts.map(|side| side[index] as i32 * weight))
        };
        let terms: Vec<_> = TERMS.into_iter().enumerate().map(term).collect();
        let cp = terms.iter().map(|term| term.cp).sum();
        Explanation::new("shannon", position, terms, cp)
    }
}

impl Evaluator for Shannon {
    fn evaluate(&mut self, position: &Position) -> i32 {
        cpu::dispatch(
            #[inline(always)]
            || {
                let us = position.side_to_move();
                worth(position, us) - worth(position, !us)
            },
        )
    }
}

#[inline(always)]
fn worth(position: &Position, color: Color) -> i32 {
    let mut sum = 0;
    for (count, (_, weight)) in counts(position, color).into_iter().zip(TERMS) {
        sum += count as i32 * weight;
    }
    sum
}

/// The name and the weight of each term, in the order of the formula.
const TERMS: [(&str, i32); 10] = [
    ("King", 20_000),
    ("Queens", Role::Queen.value()),
    ("Rooks", Role::Rook.value()),
    ("Bishops", Role::Bishop.value()),
    ("Knights", Role::Knight.value()),
    ("Pawns", Role::Pawn.value()),
    ("Doubled pawns", WEAK_PAWN),
    ("Backward pawns", WEAK_PAWN),
    ("Isolated pawns", WEAK_PAWN),
    ("Mobility", MOVE),
];

/// How often each of [`TERMS`] counts for one side.
#[inline(always)]
fn counts(position: &Position, color: Color) -> [u32; TERMS.len()] {
    let pawns = position.pieces(color, Role::Pawn);
    [
        1,
        position.pieces(color, Role::Queen).len(),
        position.pieces(color, Role::Rook).len(),
        position.pieces(color, Role::Bishop).len(),
        position.pieces(color, Role::Knight).len(),
        pawns.len(),
        structure::doubled(color, pawns).len(),
        structure::backward(color, pawns, position.pieces(!color, Role::Pawn)).len(),
        structure::isolated(pawns).len(),
        position.count_moves_of(color),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn for_white_after(moves: &str) -> i32 {
        let play = |position: Position, san| position.play(position.parse_san(san).unwrap());
        let position = moves.split_whitespace().fold(Position::start(), play);
        Shannon.evaluate(&position) * position.side_to_move().sign()
    }

    /// White's doubled, backward and isolated pawns, which must be Black's on the flipped board.
    fn weak_pawns(fen: &str) -> [u32; 3] {
        let position: Position = fen.parse().unwrap();
        let flipped = Position::try_from(&position.to_setup().with_colors_swapped()).unwrap();
        let white = counts(&position, Color::White);
        assert_eq!(white, counts(&flipped, Color::Black));
        [white[6], white[7], white[8]]
    }

    #[test]
    fn the_first_moves_are_judged_by_mobility() {
        assert_eq!(for_white_after(""), 0);
        assert_eq!(for_white_after("e4"), 100);
        assert_eq!(for_white_after("e4 e5 Qh5"), 130);
    }

    #[test]
    fn every_term_has_shannons_weight() {
        // White has 23 pawns' worth of pieces, a doubled and three isolated pawns.
        let position: Position = "7k/8/8/8/8/P7/P1P4N/KQRB4 w - - 0 1".parse().unwrap();
        let moves = position.count_moves() as i32 - position.count_moves_of(Color::Black) as i32;
        assert_eq!(Shannon.evaluate(&position), 900 + 500 + 600 + 300 - 4 * 50 + 10 * moves);
    }

    #[test]
    fn tripled_pawns_are_doubled_twice_and_isolated_thrice() {
        assert_eq!(weak_pawns("4k3/8/8/8/2P5/2P5/2P5/4K3 w - - 0 1"), [2, 0, 3]);
    }

    #[test]
    fn a_backward_pawn_is_behind_all_its_neighbours_and_held_back() {
        assert_eq!(weak_pawns("4k3/8/8/2p5/2P5/3P4/8/4K3 w - - 0 1"), [0, 1, 0]);
        assert_eq!(weak_pawns("4k3/8/2p5/8/2P5/3P4/8/4K3 w - - 0 1"), [0, 0, 0]);
        assert_eq!(weak_pawns("4k3/8/8/2p5/2P5/3PP3/8/4K3 w - - 0 1"), [0, 0, 0]);
        assert_eq!(weak_pawns("4k3/8/8/2p5/8/3P4/8/4K3 w - - 0 1"), [0, 0, 1]);
    }
}

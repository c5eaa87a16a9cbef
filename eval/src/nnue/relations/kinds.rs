//! The kinds of relation, in the order of a network's file. A new kind goes at the end, and needs
//! a new version of the file.

/// The non-pawn piece's role, and how many squares it attacks that hold no pawn of its own side and
/// are not attacked by one of the enemy's.
pub(super) const MOBILITY: Kind<2> = Kind { first: 0, sizes: [4, 28] };
/// The victim's role, that of its cheapest attacker, and whether it is defended. `CONTEST` tells
/// all this and more, but its rare cases learn from the row that they share here.
pub(super) const THREAT: Kind<3> = MOBILITY.then([5, 6, 2]);
/// How many roles attack the squares around the king, and how many of those squares they attack.
pub(super) const KING_ATTACK: Kind<2> = THREAT.then([5, 9]);
/// The king's flight squares, and whether a knight, bishop, rook or queen can check it from a
/// square that its side does not attack.
pub(super) const CHECKS: Kind<5> = KING_ATTACK.then([4, 2, 2, 2, 2]);
/// A passed pawn's rank, and whether it is defended and its next square blocked, attacked or held.
pub(super) const PASSER: Kind<5> = CHECKS.then([6, 2, 2, 2, 2]);
/// A passed pawn's rank, and the distances of its own king and the other from its next square.
pub(super) const RACE: Kind<3> = PASSER.then([6, 5, 7]);
/// The roles of a victim, its cheapest attacker and its cheapest defender or none; whether it is
/// attacked twice, defended twice, and pinned.
pub(super) const CONTEST: Kind<6> = RACE.then([5, 6, 7, 2, 2, 2]);
/// The roles of a slider, of its target and of the one piece between them; whether that piece is on
/// the target's side, attacked twice by the slider's, and attacked by a pawn of the target's.
pub(super) const X_RAY: Kind<6> = CONTEST.then([3, 5, 6, 2, 2, 2]);
/// The checks in which the checker is not lost: how many of them lesser pieces can give, and
/// how many the queen can. Then how many others the lesser pieces can give, and whether one of
/// the queen's is from beside the king.
pub(super) const EXPOSURE: Kind<4> = X_RAY.then([3, 4, 3, 2]);
/// Whether a safe move of a knight attacks two of a side's king, queens and rooks, or any; whether
/// a safe push of a pawn attacks two of its king and non-pawn pieces, or any; and how many of its
/// non-pawn pieces are undefended.
pub(super) const FORKS: Kind<5> = EXPOSURE.then([2, 2, 2, 2, 3]);
/// Whether a knight, bishop or rook can safely attack a queen, and half her safe moves.
pub(super) const CHASE: Kind<4> = FORKS.then([2, 2, 2, 5]);
/// A passed pawn's rank, how clear its path is, whether it outruns the enemy's king, what the
/// enemy has to stop it, and whether another pawn is beside it or defends it.
pub(super) const PATH: Kind<5> = CHASE.then([6, 3, 2, 5, 2]);
/// For the side whose non-pawn pieces are worth more, or else the mover: that lead, its lead in
/// pawns, half of all non-pawn pieces, a quarter of all pawns, and whether the bishops are of
/// opposite colours.
pub(super) const BALANCE: Kind<5> = PATH.then([7, 7, 4, 3, 2]);

/// Each relation has a row for when it is the mover's, and then one for the opponent's.
pub const RELATION_ROWS: usize = 2 * BALANCE.end();

/// A run of relations, numbered by `N` small measurements.
pub(super) struct Kind<const N: usize> {
    pub first: usize,
    /// How many values each measurement has. Greater ones count as the last.
    sizes: [u32; N],
}

impl<const N: usize> Kind<N> {
    pub const fn end(&self) -> usize {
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
    pub fn number(&self, measurements: [u32; N]) -> usize {
        let digits = self.sizes.into_iter().zip(measurements);
        self.first + digits.fold(0, |sum, (size, value)| sum * size + value.min(size - 1)) as usize
    }
}

//! What each step of an attack costs the finder: the likelier it leads to mate, the less. About 30
//! halves the odds.
//!
//! The weights were fitted together on composed mates. Each search that ended in a mate moved them
//! so that its dearest line became cheaper, and the average line that it had visited dearer.

use trebuchet_movegen::{Bitboard, Move, Position, Role, Square, attacks};

use super::ordering::squares;

/// What led to a position in which the attacker is to move.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub attack: Option<Move>,
    pub defence: Option<Move>,
    /// The threat, or the answer to another defence.
    pub killer: Option<Move>,
}

/// The moves that have mated or led to mate anywhere in this search. A problem's tries are made of
/// the same moves as its solution.
pub(super) struct Experience {
    /// By role, the squares on which it has succeeded once, and twice.
    successes: [[Bitboard; 2]; 6],
    /// By role.
    mating_squares: [Bitboard; 6],
    /// By the squares of the attacker's last move.
    follow_ups: Vec<Option<Move>>,
}

impl Experience {
    pub fn new() -> Self {
        let follow_ups = vec![None; 64 * 64];
        Self {
            successes: [[Bitboard::EMPTY; 2]; 6],
            mating_squares: [Bitboard::EMPTY; 6],
            follow_ups,
        }
    }

    pub fn note_mate(&mut self, position: &Position, mv: Move) {
        self.mating_squares[position.mover(mv).role().index()] |= mv.to().bit();
    }

    pub fn note_success(&mut self, position: &Position, mv: Move, context: Context) {
        let [once, twice] = &mut self.successes[position.mover(mv).role().index()];
        *twice |= *once & mv.to().bit();
        *once |= mv.to().bit();
        context.attack.into_iter().for_each(|last| self.follow_ups[squares(last)] = Some(mv));
    }
}

/// The attacker's prospects in one position.
pub(super) struct Attack<'a> {
    position: &'a Position,
    context: Context,
    king: Square,
    flights: Bitboard,
}

impl<'a> Attack<'a> {
    #[inline(always)]
    pub fn new(position: &'a Position, context: Context) -> Self {
        let defender = !position.side_to_move();
        let (king, flights) = (position.king(defender), position.flights(defender));
        Self { position, context, king, flights }
    }

    /// Of going on at all.
    #[inline(always)]
    pub fn cost(&self, checks: usize) -> i32 {
        let pieces = self.position.officers(self.position.side_to_move()).len().min(4);
        let defence = self.context.defence;
        smooth(
            36 * self.flights.len() as i32 - 30 - 42 * pieces as i32 - 53 * log(checks as u32)
                + when(defence.is_some_and(Move::is_capture), 28)
                + when(defence.is_some_and(|it| it.to() == self.king), -31),
        )
    }

    /// Of each move and whether it checks, unplayed. `slower` is known to mate, but too late.
    #[inline(always)]
    pub fn move_costs(
        &self,
        experience: &Experience,
        slower: Option<Move>,
    ) -> impl Fn(Move, bool) -> i32 {
        let &Self { position, context, king, flights } = self;
        let (defended, occupied) =
            (position.attacked_by(!position.side_to_move()), position.occupied());
        let (checking, discoverers) = (position.checking_squares(), position.discoverers());
        let follow_up = context.attack.and_then(|last| experience.follow_ups[squares(last)]);
        #[inline(always)]
        move |mv, is_check| {
            let (mover, from, to) = (position.mover(mv), mv.from(), mv.to());
            let (role, attacked) =
                (mover.role(), attacks::of(mover, to, occupied ^ king.bit() ^ from.bit()));
            let has_worked = experience.successes[role.index()][1].contains(to);
            let by_kind = if is_check {
                -10 + when(has_worked, -52)
                    + when(role == Role::Queen, 8)
                    + when(Some(mv) == context.killer, -17)
            } else {
                let mates = checking.of(role) & experience.mating_squares[role.index()];
                let approaches = to.distance(king) < from.distance(king);
                [8, 26, 30, 31, 43, 31][role.index()]
                    + when(has_worked, -29)
                    + when(Some(mv) == context.killer, -8)
                    + when(approaches, if role == Role::King { -16 } else { -8 })
                    + when((attacked & mates).any(), -12)
                    + when(position.in_check(), -28)
            };
            let unguards = attacks::of(mover, from, occupied) & attacks::king(king) & !attacked;
            let recaptures = mv.is_capture() && context.defence.is_some_and(|it| it.to() == to);
            1 + smooth(
                by_kind
                    + when(defended.contains(to), 19)
                    + when((attacked & flights).any(), -16)
                    + when(unguards.any(), 9)
                    + when(discoverers.contains(from), -14)
                    + when(recaptures, -34)
                    + when(mv.promotion().is_some_and(|it| it != Role::Queen), 6)
                    + when(context.attack.is_some_and(|it| it.to() == from), -28)
                    + when(Some(mv) == follow_up, -16)
                    + when(Some(mv) == slower, -32),
            )
        }
    }
}

/// Of the freedom that a move has left the defender, who has so many `replies`.
#[inline(always)]
pub(super) fn of_freedom(position: &Position, replies: u32, is_threatened: bool) -> i32 {
    let defender = position.side_to_move();
    let flights = position.flights(defender).len() as i32;
    let on_edge = when(attacks::king(position.king(defender)).len() < 8, -10);
    smooth(
        on_edge
            + if position.in_check() {
                15 * flights + 23 * log(replies) - 64
            } else {
                let checks = position.count_checks();
                29 * flights + 8 * log(replies) + 20 * log(checks) - 48
                    + when(checks > 0, 16)
                    + when(is_threatened, -62)
            },
    )
}

/// What restricts the defender.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pressure {
    Check,
    Threat,
    FewMoves,
    None,
}

/// Counting a defender's real defences stops beyond this.
pub(super) const MOST_DEFENCES: usize = 4;

/// Of having to meet so many real `defences` among the `replies`.
#[inline(always)]
pub(super) fn of_defences(pressure: Pressure, defences: usize, replies: u32) -> i32 {
    let by_count = match pressure {
        Pressure::Check => [0, 44, 52, 52, 52],
        Pressure::Threat => [0, 6, 26, 36, 22 + 22 * (log(replies) / 2)],
        Pressure::FewMoves => [0, 25, 52, 52, 63],
        Pressure::None => [14 + 23 * (log(replies) / 2); MOST_DEFENCES + 1],
    };
    by_count[defences.clamp(1, MOST_DEFENCES + 1) - 1]
}

/// Twice the binary logarithm, roughly, and 0 for 0.
#[inline(always)]
fn log(count: u32) -> i32 {
    (count * count + 1).ilog2() as i32
}

/// Nothing costs less than nothing, but good signs still count a little near that floor.
#[inline(always)]
fn smooth(cost: i32) -> i32 {
    if cost >= 32 { cost } else { (cost + 32).max(0).pow(2) / 128 }
}

#[inline(always)]
fn when(condition: bool, cost: i32) -> i32 {
    i32::from(condition) * cost
}

//! What the defender allows itself. With every move allowed, a lost position would take the whole
//! ending to refute. With few, the graph is small, and a set that closes is a draw all the same.

use trebuchet_movegen::{Bitboard, Move, Position, Role, Square};

use super::size;
use crate::solver::*;

#[derive(Clone, Copy, Debug)]
pub(super) enum Plan {
    PerpetualCheck,
    Wait(Waiting),
}

/// The king waits near its home, and so may one other piece: the patrol.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waiting {
    home: Square,
    king_range: u8,
    /// The pieces on these squares only capture.
    posts: Bitboard,
    patrol: Patrol,
    /// How much larger its set is likely to be than the narrowest plan's.
    width: f32,
    may_lose_pawns: bool,
    /// The attacker's lead in material at the start.
    lead: i32,
    /// No capture or pawn move may lead to a set that is guessed to be larger, until the attacker
    /// has sacrificed. That leaves another ending, in which a pawn may run.
    largest: f32,
}

/// Where a piece without a post may go.
#[derive(Clone, Copy, Debug)]
enum Patrol {
    /// Only back to one, after a capture. Set free, it would wander through a whole ending.
    Home,
    Guarded,
    Free,
}

impl Plan {
    /// The plans for the side that is not to move, the narrowest first.
    pub fn all(position: &Position) -> Vec<Self> {
        let defender = !position.side_to_move();
        let (home, pieces) = (position.king(defender), position.officers(defender));
        let (lead, has_pawns) =
            (position.material_lead(!defender), position.pieces(defender, Role::Pawn).any());
        let largest = GROWTH_OF_A_SET * size::estimate(position).max(100.0);
        let mut patrols = vec![(pieces, Patrol::Home, 1.0)];
        for posts in pieces.into_iter().map(|patrol| pieces ^ patrol.bit()) {
            patrols.extend([
                (posts, Patrol::Guarded, GUARDED_PATROL),
                (posts, Patrol::Free, FREE_PATROL),
            ]);
        }
        let mut plans = Vec::new();
        for (may_lose_pawns, by_pawns) in
            [(false, 1.0)].into_iter().chain(has_pawns.then_some((true, SPARE_PAWNS)))
        {
            for &(posts, patrol, by_patrol) in &patrols {
                plans.extend(KING_RANGES.map(|(king_range, by_king)| {
                    let width = by_pawns * by_patrol * by_king;
                    Self::Wait(Waiting {
                        home,
                        king_range,
                        posts,
                        patrol,
                        width,
                        may_lose_pawns,
                        lead,
                        largest,
                    })
                }));
            }
        }
        plans.sort_by(|one, other| one.width().total_cmp(&other.width()));
        plans.splice(..0, position.in_check().then_some(Self::PerpetualCheck));
        plans
    }

    pub fn width(&self) -> f32 {
        if let Self::Wait(plan) = self { plan.width } else { 1.0 }
    }

    /// Whether the defender leaves something unguarded that its king cannot look after.
    pub fn has_hole(&self, position: &Position) -> bool {
        let Self::Wait(plan) = self else { return false };
        let defender = !position.side_to_move();
        let pawns = if plan.may_lose_pawns {
            Bitboard::EMPTY
        } else {
            position.pieces(defender, Role::Pawn)
        };
        let loose = (plan.posts | pawns) & !size::guarded(position, defender);
        let is_far = |square: Square| square.distance(plan.home) > plan.king_range + 1;
        (loose & plan.posts).has_many() || Iterator::any(&mut loose.into_iter(), is_far)
    }

    /// Whether `reply` to `attack` is worth playing out. `position` stands between the two.
    pub fn considers(&self, position: &Position, attack: Move, reply: Move) -> bool {
        let Self::Wait(plan) = self else { return true };
        if reply.is_noisy() {
            // A raid elsewhere would leave the fortress behind.
            return reply.victim_square() == attack.to()
                || position.mover(reply).role() == Role::King;
        }
        match position.mover(reply).role() {
            Role::King => !reply.is_castle() && reply.to().distance(plan.home) <= plan.king_range,
            // A pawn's move cannot be taken back, so it only answers another.
            Role::Pawn => position.by_role(Role::Pawn).contains(attack.to()),
            _ if plan.posts.contains(reply.from()) => false,
            _ => match plan.patrol {
                Patrol::Home => plan.posts.contains(reply.to()),
                Patrol::Guarded => {
                    let others = position.occupied() ^ reply.from().bit();
                    let guards = others & position.officers(position.side_to_move())
                        | position.pieces(position.side_to_move(), Role::Pawn);
                    (position.attackers(reply.to(), others) & guards).any()
                }
                Patrol::Free => true,
            },
        }
    }

    /// Whether `position` may join the set, a move by each side after `before`.
    pub fn admits(&self, before: &Position, position: &Position) -> bool {
        let Self::Wait(plan) = self else { return position.in_check() };
        let attacker = position.side_to_move();
        let [earlier, lead] = [before, position].map(|it| it.material_lead(attacker));
        let is_sacrifice = |lead| lead <= plan.lead - 2 * Role::Pawn.value();
        // The defender may give back a pawn that it has won, but not what it got for a piece.
        let greatest_lead = match (plan.may_lose_pawns, is_sacrifice(earlier)) {
            (true, _) => earlier + Role::Pawn.value(),
            (false, true) => earlier,
            (false, false) => plan.lead,
        };
        // A post may be left only to win material.
        let is_manned = (plan.posts & !position.by_color(!attacker)).is_empty();
        let is_changed = position.pawn_key() != before.pawn_key() || lead != earlier;
        lead <= greatest_lead
            && (is_manned || lead < plan.lead)
            && (!is_changed || is_sacrifice(lead) || size::estimate(position) <= plan.largest)
    }

    /// Of two new positions, the lower keeps the set smaller: the one with fewer ways out of
    /// check, or with the king nearer home and fewer pieces unguarded.
    pub fn cost(&self, position: &Position) -> u32 {
        let Self::Wait(plan) = self else { return position.count_moves() };
        let defender = !position.side_to_move();
        let unguarded = position.by_color(defender) & !position.attacked_by(defender);
        u32::from(position.king(defender).distance(plan.home)) + 2 * unguarded.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_the_narrowest_plan_a_piece_that_has_captured_may_only_return() {
        let wall: Position = "8/8/7p/4N2k/2pK4/5N2/3P2q1/8 b".parse().unwrap();
        // The queen has given herself for the pawn.
        let before: Position = "8/8/7p/4N2k/2pK4/8/3N4/8 b".parse().unwrap();
        let attack = before.parse_san("Kh4").unwrap();
        let position = before.play(attack);
        let considers = |san| {
            Plan::all(&wall)[0].considers(&position, attack, position.parse_san(san).unwrap())
        };
        assert_eq!(["Ndf3+", "Nb1", "Ne4"].map(considers), [true, false, false]);
    }

    #[test]
    fn only_a_sacrifice_may_lead_to_a_far_larger_set() {
        let [wall, sacrifice, breakthrough] = [
            "8/8/5k2/8/2B4p/3R2bP/5pP1/7K w",
            // The rook has given itself for the bishop, which frees the h-pawn.
            "8/8/5k2/8/2B5/6pP/5pP1/7K w",
            "8/8/8/4k2P/2B5/5Rb1/5pP1/7K w",
        ]
        .map(|fen| fen.parse::<Position>().unwrap());
        let mut plans = Plan::all(&wall).into_iter();
        let plan = plans.find(|it| matches!(it, Plan::Wait(it) if it.may_lose_pawns)).unwrap();
        assert!(size::estimate(&sacrifice) > GROWTH_OF_A_SET * size::estimate(&wall));
        assert!(plan.admits(&wall, &sacrifice));
        assert!(!plan.admits(&wall, &breakthrough));
    }
}

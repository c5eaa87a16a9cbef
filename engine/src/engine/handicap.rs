//! Playing weakly the way people do: by looking less far, by misjudging a little, and by not
//! seeing a move that is there.

use rand::{Rng, RngExt};
use trebuchet_movegen::{Move, Position, Role};
use trebuchet_search::{Line, Request};

/// How a player of some rating falls short.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Handicap {
    /// No iteration starts after this many nodes.
    nodes: f64,
    /// How many of the best moves come to mind.
    candidates: f64,
    /// The chance of not seeing a given reply.
    blindness: f64,
    /// The most by which a move is misjudged, in centipawns.
    vagueness: f64,
}

/// The rungs whose ratings were measured. Those between are interpolated.
const LADDER: [(usize, Handicap); 6] = [
    (600, Handicap { nodes: 100.0, candidates: 40.0, blindness: 0.5, vagueness: 120.0 }),
    (1000, Handicap { nodes: 200.0, candidates: 24.0, blindness: 0.25, vagueness: 90.0 }),
    (1400, Handicap { nodes: 400.0, candidates: 12.0, blindness: 0.12, vagueness: 60.0 }),
    (1800, Handicap { nodes: 1000.0, candidates: 6.0, blindness: 0.05, vagueness: 40.0 }),
    (2200, Handicap { nodes: 3000.0, candidates: 3.0, blindness: 0.02, vagueness: 20.0 }),
    (2600, Handicap { nodes: 8000.0, candidates: 1.0, blindness: 0.0, vagueness: 0.0 }),
];

impl Handicap {
    pub const LOWEST_ELO: usize = LADDER[0].0;
    pub const HIGHEST_ELO: usize = LADDER[LADDER.len() - 1].0;
    pub const DEFAULT_ELO: usize = 1500;

    /// `elo` must lie on the ladder.
    pub fn at(elo: usize) -> Self {
        let above = LADDER.partition_point(|&(rung, _)| rung < elo).max(1);
        let ((low_elo, low), (high_elo, high)) = (LADDER[above - 1], LADDER[above]);
        let share = (elo - low_elo) as f64 / (high_elo - low_elo) as f64;
        let between = |low: f64, high: f64| low + (high - low) * share;
        Self {
            nodes: low.nodes * (high.nodes / low.nodes).powf(share),
            candidates: between(low.candidates, high.candidates),
            blindness: between(low.blindness, high.blindness),
            vagueness: between(low.vagueness, high.vagueness),
        }
    }

    pub fn narrow(&self, request: &mut Request, rng: &mut impl Rng) {
        request.limits.soft_nodes = Some(self.nodes as u64);
        request.lines = (self.candidates + rng.random::<f64>()) as usize;
    }

    /// The index of the line that looks best. A line whose reply is not seen is judged by how the
    /// board looks after its move: `evaluate` says that for the side that has just moved.
    pub fn choose(
        &self,
        position: &Position,
        lines: &[Line],
        evaluate: impl Fn(&Position) -> i32,
        rng: &mut impl Rng,
    ) -> usize {
        // A threat that is missed is missed behind every move that fails to meet it.
        let mut verdicts: Vec<(Move, bool)> = Vec::new();
        let mut seeming_worth = |line: &Line| {
            let mut worth = line.score.centipawns();
            if let [mv, reply, ..] = *line.moves.as_slice() {
                let known = verdicts.iter().find(|&&(seen, _)| seen == reply);
                let is_missed = known.map(|&(_, is_missed)| is_missed).unwrap_or_else(|| {
                    rng.random_bool(self.blindness * obscurity(position, mv, reply))
                });
                verdicts.push((reply, is_missed));
                if is_missed {
                    worth = first_glance(position, mv, &evaluate);
                }
            }
            worth + (self.vagueness * (rng.random::<f64>() - rng.random::<f64>())) as i32
        };
        (0..lines.len()).rev().max_by_key(|&index| seeming_worth(&lines[index])).unwrap_or(0)
    }
}

/// How easily `reply` is missed, from 0 to 1. A move from afar is missed most.
fn obscurity(position: &Position, mv: Move, reply: Move) -> f64 {
    let is_near = reply.from().distance(reply.to()) == 1;
    let is_knight =
        position.piece_at(reply.from()).is_some_and(|piece| piece.role() == Role::Knight);
    match reply.to() == mv.to() {
        true if is_near || is_knight => 0.1,
        true => 0.3,
        false if is_near => 0.6,
        false => 1.0,
    }
}

/// Even a beginner counts the attackers and defenders of a man before taking it.
fn first_glance(position: &Position, mv: Move, evaluate: impl Fn(&Position) -> i32) -> i32 {
    let is_exchange =
        mv.is_noisy() && !position.exchange_gains(mv, position.victim(mv).map_or(0, Role::value));
    let cost = mv.promotion().unwrap_or(position.mover(mv).role()).value();
    evaluate(&position.play(mv)) - if is_exchange { cost } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_rating_is_never_worse_at_anything() {
        for elo in Handicap::LOWEST_ELO..Handicap::HIGHEST_ELO {
            let (weaker, stronger) = (Handicap::at(elo), Handicap::at(elo + 1));
            assert!(stronger.nodes > weaker.nodes && stronger.candidates <= weaker.candidates);
            assert!(stronger.blindness <= weaker.blindness, "{elo}");
            assert!(stronger.vagueness <= weaker.vagueness && stronger.candidates >= 1.0);
        }
    }
}

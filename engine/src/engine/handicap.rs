//! What each rating means: the ladder behind `UCI_Elo`.

/// How a player of some rating falls short.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Handicap {
    /// No iteration starts after this many nodes.
    pub nodes: f64,
    /// How many of the best moves come to mind.
    pub candidates: f64,
    /// The chance of not seeing a given reply.
    pub blindness: f64,
    /// The most by which a move is misjudged, in centipawns.
    pub vagueness: f64,
}

/// The rungs whose ratings were measured. Those between are interpolated.
const LADDER: [(usize, Handicap); 7] = [
    (700, Handicap { nodes: 60.0, candidates: 50.0, blindness: 1.0, vagueness: 260.0 }),
    (1100, Handicap { nodes: 100.0, candidates: 40.0, blindness: 0.5, vagueness: 120.0 }),
    (1300, Handicap { nodes: 200.0, candidates: 24.0, blindness: 0.25, vagueness: 90.0 }),
    (1550, Handicap { nodes: 400.0, candidates: 12.0, blindness: 0.12, vagueness: 60.0 }),
    (1750, Handicap { nodes: 1000.0, candidates: 6.0, blindness: 0.05, vagueness: 40.0 }),
    (2050, Handicap { nodes: 3000.0, candidates: 3.0, blindness: 0.02, vagueness: 20.0 }),
    (2300, Handicap { nodes: 8000.0, candidates: 1.0, blindness: 0.0, vagueness: 0.0 }),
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

//! The settings of the skill level for each `UCI_Elo`.

/// How play is weakened at one rating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Handicap {
    /// No iteration starts after this many nodes.
    pub nodes: f64,
    /// How many of the best moves are considered, as with `MultiPV`.
    pub candidates: f64,
    /// The chance of not seeing a given reply.
    pub miss_chance: f64,
    /// The most by which a move is misjudged, in centipawns.
    pub noise: f64,
}

/// The levels whose ratings were measured. Those between are interpolated.
const LEVELS: [(usize, Handicap); 7] = [
    (700, Handicap { nodes: 60.0, candidates: 50.0, miss_chance: 1.0, noise: 260.0 }),
    (1100, Handicap { nodes: 100.0, candidates: 40.0, miss_chance: 0.5, noise: 120.0 }),
    (1300, Handicap { nodes: 200.0, candidates: 24.0, miss_chance: 0.25, noise: 90.0 }),
    (1550, Handicap { nodes: 400.0, candidates: 12.0, miss_chance: 0.12, noise: 60.0 }),
    (1750, Handicap { nodes: 1000.0, candidates: 6.0, miss_chance: 0.05, noise: 40.0 }),
    (2050, Handicap { nodes: 3000.0, candidates: 3.0, miss_chance: 0.02, noise: 20.0 }),
    (2300, Handicap { nodes: 8000.0, candidates: 1.0, miss_chance: 0.0, noise: 0.0 }),
];

impl Handicap {
    pub const LOWEST_ELO: usize = LEVELS[0].0;
    pub const HIGHEST_ELO: usize = LEVELS[LEVELS.len() - 1].0;
    pub const DEFAULT_ELO: usize = 1500;

    /// `elo` must be from [`Self::LOWEST_ELO`] to [`Self::HIGHEST_ELO`].
    pub fn at(elo: usize) -> Self {
        let above = LEVELS.partition_point(|&(level, _)| level < elo).max(1);
        let ((low_elo, low), (high_elo, high)) = (LEVELS[above - 1], LEVELS[above]);
        let share = (elo - low_elo) as f64 / (high_elo - low_elo) as f64;
        let between = |low: f64, high: f64| low + (high - low) * share;
        Self {
            nodes: low.nodes * (high.nodes / low.nodes).powf(share),
            candidates: between(low.candidates, high.candidates),
            miss_chance: between(low.miss_chance, high.miss_chance),
            noise: between(low.noise, high.noise),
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
            assert!(stronger.miss_chance <= weaker.miss_chance, "{elo}");
            assert!(stronger.noise <= weaker.noise && stronger.candidates >= 1.0);
        }
    }
}

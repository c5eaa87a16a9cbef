//! The settings of the skill level for each `UCI_Elo`.

/// How play is weakened at one rating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::engine) struct Handicap {
    /// No iteration starts after this many nodes.
    pub nodes: f64,
    /// How many of the best moves are considered, as with `MultiPV`.
    pub candidates: f64,
    /// The chance of not seeing a given reply.
    pub miss_chance: f64,
    /// The most by which a move is misjudged, in centipawns.
    pub noise: f64,
    /// For how many moves the repertoire is known.
    pub book_moves: f64,
    /// The chance that a move in an elementary win is played by method, without a slip.
    pub technique: f64,
    /// The chance that the network judges a move, in place of the classical evaluator.
    pub network_chance: f64,
}

/// Enough to mate with a rook against the best defence.
const TECHNIQUE_NODES: f64 = 3000.0;

/// The levels whose ratings were measured, with `Handicap`'s fields in order. Those between are
/// interpolated.
#[rustfmt::skip]
const LEVELS: [(usize, [f64; 7]); 11] = [
    //        nodes  moves  miss  noise  book technique network
    ( 350, [     40.0, 50.0, 1.00, 600.0, 1.0, 0.20, 0.0]),
    ( 600, [     60.0, 50.0, 1.00, 260.0, 2.0, 0.50, 0.0]),
    (1100, [    100.0, 40.0, 0.50, 120.0, 3.0, 0.85, 0.0]),
    (1250, [    200.0, 24.0, 0.25,  90.0, 4.0, 0.92, 0.0]),
    (1600, [    400.0, 12.0, 0.12,  60.0, 5.0, 0.98, 0.0]),
    (1900, [  1_000.0,  6.0, 0.05,  40.0, 5.0, 1.00, 0.0]),
    (2100, [  3_000.0,  3.0, 0.02,  20.0, 5.0, 1.00, 0.0]),
    (2450, [  8_000.0,  1.0, 0.00,   0.0, 5.0, 1.00, 0.0]),
    (2600, [ 10_000.0,  1.0, 0.00,   0.0, 5.0, 1.00, 1.0]),
    (2850, [ 35_000.0,  1.0, 0.00,   0.0, 5.0, 1.00, 1.0]),
    (3100, [120_000.0,  1.0, 0.00,   0.0, 5.0, 1.00, 1.0]),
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
        let [_, candidates, miss_chance, noise, book_moves, technique, network_chance] =
            std::array::from_fn(|field| low[field] + (high[field] - low[field]) * share);
        // Strength grows with the logarithm of the nodes.
        let nodes = low[0] * (high[0] / low[0]).powf(share);
        Self { nodes, candidates, miss_chance, noise, book_moves, technique, network_chance }
    }

    /// The same player, following a method that was learnt by heart.
    pub fn with_technique(self) -> Self {
        let nodes = self.nodes.max(TECHNIQUE_NODES);
        Self { nodes, candidates: 1.0, miss_chance: 0.0, noise: 0.0, ..self }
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
            assert!(
                stronger.book_moves >= weaker.book_moves && stronger.technique >= weaker.technique
            );
            assert!(stronger.network_chance >= weaker.network_chance);
        }
    }
}

//! How much of a clock one move may use. Everything here is a pure function.

use std::time::Duration;

use crate::Params;

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// What is added after each move.
    pub increment: Duration,
    /// The moves to make before the clock is refilled, this one included.
    pub moves_to_go: Option<u32>,
    /// What each move loses on its way between the engine and the clock.
    pub overhead: Duration,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Allotment {
    /// In a position of average difficulty, no iteration starts after this.
    pub soft: Duration,
    /// The search is cut off here.
    pub hard: Duration,
}

impl Clock {
    pub(crate) fn allot(&self, move_number: u32, params: &Params) -> Allotment {
        /// Longer clocks are treated as this one, which keeps the arithmetic in range.
        const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        let usable = self.remaining.saturating_sub(self.overhead).min(YEAR).as_secs_f64();
        let income = self.increment.min(YEAR).as_secs_f64() - self.overhead.as_secs_f64();

        let horizon = horizon(move_number, params);
        let moves = self.moves_to_go.filter(|&moves| moves > 0).map_or(horizon, f64::from);
        let moves = moves.min(2.0 * horizon);
        // The increment arrives only after the move, so it never raises the ceiling.
        let ceiling = usable * if moves < 2.0 { 0.8 } else { 0.55 };
        let share = (usable + income * (moves - 1.0)).max(usable / 4.0) / moves;
        let stretch =
            if params.use_soft_time_limit { percent(params.time_hard_percent) } else { 1.0 };
        let hard = (share * stretch).min(ceiling);
        let soft = (share * percent(params.time_soft_percent)).min(hard);
        Allotment { soft: Duration::from_secs_f64(soft), hard: Duration::from_secs_f64(hard) }
    }
}

/// The moves over which a clock is spread. Early on, more of the game is still to come.
fn horizon(move_number: u32, params: &Params) -> f64 {
    const LAST_EARLY_MOVE: u32 = 40;
    let youth = f64::from(LAST_EARLY_MOVE.saturating_sub(move_number)) / f64::from(LAST_EARLY_MOVE);
    f64::from(params.time_horizon) + youth * f64::from(params.time_opening_horizon)
}

/// How sure the search is of its move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Confidence {
    /// The fraction of all nodes that went into the best move.
    pub node_share: f64,
    /// Iterations for which the best move has stood.
    pub stable_iterations: u32,
    /// Centipawns by which the score has fallen below its recent average.
    pub score_drop: i32,
}

impl Confidence {
    /// The factor on the soft limit: small for an obvious move, large in trouble.
    pub fn time_factor(&self, params: &Params) -> f64 {
        let rivals = 0.55 + percent(params.time_rival_percent) * (1.0 - self.node_share);
        let stability =
            0.85 + percent(params.time_unstable_percent) / f64::from(1 + self.stable_iterations);
        let trend = 1.0 + percent(params.time_drop_percent) * percent(self.score_drop);
        rivals * stability * trend.clamp(0.85, 1.5)
    }
}

fn percent(value: i32) -> f64 {
    f64::from(value) / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> Clock {
        let [remaining, increment, overhead] =
            [remaining, increment, 10].map(Duration::from_millis);
        Clock { remaining, increment, moves_to_go, overhead }
    }

    #[test]
    fn no_clock_is_ever_overdrawn() {
        for remaining in [0, 1, 10, 11, 100, 5_000, 7_200_000, u64::MAX] {
            for increment in [0, 10, 2_000, u64::MAX] {
                for moves_to_go in [None, Some(0), Some(1), Some(2), Some(40), Some(u32::MAX)] {
                    let clock = clock(remaining, increment, moves_to_go);
                    let Allotment { soft, hard } = clock.allot(60, &Params::default());
                    assert!(soft <= hard, "{clock:?}");
                    assert!(hard <= clock.remaining.saturating_sub(clock.overhead), "{clock:?}");
                }
            }
        }
    }

    #[test]
    fn a_later_move_gets_a_larger_share_of_the_same_clock() {
        let soft = |move_number| clock(60_000, 0, None).allot(move_number, &Params::default()).soft;
        assert!(soft(1) < soft(20) && soft(20) < soft(40));
        assert_eq!(soft(40), soft(u32::MAX));
    }

    #[test]
    fn the_last_move_before_a_refill_has_time_left() {
        let mut remaining = 60_000;
        for moves_to_go in (2..=40).rev() {
            let allotment =
                clock(remaining, 0, Some(moves_to_go)).allot(41 - moves_to_go, &Params::default());
            remaining -= allotment.soft.mul_f64(1.5).min(allotment.hard).as_millis() as u64 + 10;
        }
        assert!(remaining > 300, "{remaining} ms");
    }
}

//! The `go` command.

use std::fmt;
use std::time::Duration;

/// Both players' clocks, White's first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clocks {
    /// The time left.
    pub remaining: [Duration; 2],
    /// The time added after each move.
    pub increment: [Duration; 2],
    /// The moves that the side to move must make before its clock is refilled.
    pub moves_to_go: Option<u32>,
}

/// When a search ends: at the first limit reached. It displays as a `go` command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The clocks of a game.
    pub clocks: Option<Clocks>,
    /// A fixed time.
    pub time: Option<Duration>,
    /// A number of nodes.
    pub nodes: Option<u64>,
    /// A depth in plies.
    pub depth: Option<u32>,
    /// A mate in this many moves.
    pub mate: Option<u32>,
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::default() {
            return f.write_str("go infinite");
        }
        // Many programs take a time of 0 for no limit at all.
        let millis = |time: Duration| time.as_millis().max(1);
        let increment = |side: usize| {
            self.clocks.map(|clocks| clocks.increment[side].as_millis()).filter(|&ms| ms > 0)
        };
        let fields = [
            ("wtime", self.clocks.map(|clocks| millis(clocks.remaining[0]))),
            ("btime", self.clocks.map(|clocks| millis(clocks.remaining[1]))),
            ("winc", increment(0)),
            ("binc", increment(1)),
            ("movestogo", self.clocks.and_then(|clocks| clocks.moves_to_go).map(u128::from)),
            ("movetime", self.time.map(millis)),
            ("nodes", self.nodes.map(u128::from)),
            ("depth", self.depth.map(u128::from)),
            ("mate", self.mate.map(u128::from)),
        ];
        f.write_str("go")?;
        fields.iter().try_for_each(|(name, value)| match value {
            Some(value) => write!(f, " {name} {value}"),
            None => Ok(()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_clock_is_never_sent_as_zero() {
        let clocks = Clocks {
            remaining: [Duration::from_micros(300), Duration::from_secs(2)],
            increment: [Duration::ZERO, Duration::from_millis(10)],
            moves_to_go: Some(3),
        };
        let limits = Limits { clocks: Some(clocks), nodes: Some(50), ..Limits::default() };
        assert_eq!(limits.to_string(), "go wtime 1 btime 2000 binc 10 movestogo 3 nodes 50");
    }
}

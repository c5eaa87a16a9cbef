//! The arguments of `go`.

use std::time::Duration;

use trebuchet_movegen::Color;
use trebuchet_search::{Clock, Depth, Limits, MAX_DEPTH};

const KEYWORDS: [&str; 12] = [
    "searchmoves",
    "ponder",
    "infinite",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
];

#[derive(Debug, Default)]
pub(super) struct Go {
    /// Without the clock, which depends on who is to move.
    limits: Limits,
    remaining: [Option<Duration>; 2],
    increment: [Option<Duration>; 2],
    moves_to_go: Option<u32>,
    pub search_moves: Option<Vec<String>>,
    pub ponder: bool,
    pub infinite: bool,
    /// What could not be read.
    pub complaint: Option<String>,
}

impl Go {
    pub fn parse(arguments: &str) -> Self {
        let mut go = Self::default();
        let arguments = arguments.to_ascii_lowercase();
        let mut words = arguments.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let mut operands =
                std::iter::from_fn(|| words.next_if(|word| !KEYWORDS.contains(word)));
            match word {
                "ponder" => go.ponder = true,
                "infinite" => go.infinite = true,
                "searchmoves" => {
                    let moves: Vec<_> = operands.map(String::from).collect();
                    go.search_moves = (!moves.is_empty()).then_some(moves);
                }
                _ if KEYWORDS.contains(&word) => {
                    let amount = operands.next().and_then(amount);
                    if amount.is_none() {
                        go.complaint =
                            Some(format!("`{word}` needs a number, so it is taken as 0"));
                    }
                    go.set(word, amount.unwrap_or(0));
                }
                _ => go.complaint = Some(format!("`{word}` is not part of `go`")),
            }
        }
        // A misspelt limit must not become an endless search.
        if go.complaint.is_some() && !go.has_limit() && !go.infinite {
            go.limits.depth = Some(1);
        }
        go
    }

    fn set(&mut self, keyword: &str, amount: u64) {
        let time = Some(Duration::from_millis(amount));
        let count = u32::try_from(amount).unwrap_or(u32::MAX);
        match keyword {
            "wtime" => self.remaining[Color::White.index()] = time,
            "btime" => self.remaining[Color::Black.index()] = time,
            "winc" => self.increment[Color::White.index()] = time,
            "binc" => self.increment[Color::Black.index()] = time,
            "movestogo" => self.moves_to_go = Some(count).filter(|&moves| moves > 0),
            "depth" => self.limits.depth = Some(amount.clamp(1, MAX_DEPTH as u64) as Depth),
            "nodes" => self.limits.nodes = Some(amount),
            "mate" => self.limits.mate = Some(count.max(1)),
            _ => self.limits.time = time,
        }
    }

    /// If only the opponent's clock is given, ours is taken to be like it.
    pub fn limits(&self, mover: Color) -> Limits {
        let mut limits = self.limits;
        let (ours, theirs) = (mover.index(), (!mover).index());
        limits.clock = self.remaining[ours].or(self.remaining[theirs]).map(|remaining| Clock {
            remaining,
            increment: self.increment[ours].unwrap_or_default(),
            moves_to_go: self.moves_to_go,
            overhead: Duration::ZERO,
        });
        limits
    }

    fn has_limit(&self) -> bool {
        self.limits(Color::White) != Limits::default()
    }

    /// Whether only `stop` ends it, even after `ponderhit`.
    pub fn is_endless(&self) -> bool {
        self.infinite || !self.has_limit()
    }
}

/// A fraction is truncated, and a clock that has gone negative is empty.
fn amount(word: &str) -> Option<u64> {
    let approximate = || word.parse::<f64>().ok().filter(|amount| amount.is_finite());
    word.parse().ok().or_else(|| approximate().map(|amount| amount as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(arguments: &str) -> Limits {
        Go::parse(arguments).limits(Color::Black)
    }

    #[test]
    fn the_clock_is_the_movers_in_any_order() {
        let clock = limits("binc 20 movestogo 3 wtime 1 btime 500 winc 7").clock.unwrap();
        assert_eq!((clock.remaining.as_millis(), clock.increment.as_millis()), (500, 20));
        assert_eq!(clock.moves_to_go, Some(3));
        assert_eq!(limits("btime 500 movestogo 0").clock.unwrap().moves_to_go, None);
    }

    #[test]
    fn numbers_are_read_as_clients_write_them() {
        assert_eq!(limits("movetime 5.900000"), Limits::time(Duration::from_millis(5)));
        assert_eq!(limits("btime -45000").clock.unwrap().remaining, Duration::ZERO);
        assert_eq!(limits("nodes 9007199254740993"), Limits::nodes(9_007_199_254_740_993));
        assert_eq!(limits("depth 99999999999999999999999"), Limits::depth(MAX_DEPTH));
    }

    #[test]
    fn an_unreadable_limit_is_never_endless() {
        for arguments in ["movetime", "movetime soon", "nodes inf", "dept 5", "wtime depth 3"] {
            let go = Go::parse(arguments);
            assert!(!go.is_endless() && go.complaint.is_some(), "{arguments}");
        }
        assert!(Go::parse("").is_endless() && Go::parse("searchmoves e2e4").is_endless());
    }
}

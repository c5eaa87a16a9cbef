//! How long a player may think.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use trebuchet_movegen::Color;

use crate::ArenaError;
use trebuchet_client::{Clocks, Limits};

/// A clock's rules, written `[MOVES/][MINUTES:]SECONDS[+INCREMENT]`: `8+0.08`, `40/2:30`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// The base time is given again after this many moves.
    period: Option<NonZeroU32>,
    base: Duration,
    increment: Duration,
}

impl TimeControl {
    fn parse(text: &str) -> Option<Self> {
        let seconds = |text: &str| Duration::try_from_secs_f64(text.trim().parse().ok()?).ok();
        let (period, text) = match text.split_once('/') {
            Some((moves, rest)) => (Some(moves.trim().parse().ok()?), rest),
            None => (None, text),
        };
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (minutes, base) = base.split_once(':').unwrap_or(("0", base));
        let base = seconds(minutes)?.checked_mul(60)?.checked_add(seconds(base)?)?;
        let increment = seconds(increment)?;
        (!base.max(increment).is_zero()).then_some(Self { period, base, increment })
    }
}

impl FromStr for TimeControl {
    type Err = ArenaError;

    fn from_str(text: &str) -> Result<Self, ArenaError> {
        Self::parse(text).ok_or_else(|| {
            ArenaError::Settings(format!("`{text}` is not a time control such as 8+0.08 or 40/60"))
        })
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.period {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}", seconds(self.base))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", seconds(self.increment)) }
    }
}

/// One division, so that 1.14 prints as it was typed.
pub(super) fn seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}

/// The limits on each of a player's moves. It needs at least one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pace {
    /// A clock.
    pub time_control: Option<TimeControl>,
    /// A fixed time.
    pub time: Option<Duration>,
    /// A number of nodes.
    pub nodes: Option<u64>,
    /// A depth in plies.
    pub depth: Option<u32>,
}

impl Pace {
    /// A clock and no other limit.
    pub fn clock(time_control: TimeControl) -> Self {
        Self { time_control: Some(time_control), ..Self::default() }
    }

    /// This many nodes a move and no other limit.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Many programs take a limit of zero for none.
    pub(super) fn is_limited(&self) -> bool {
        let has_zero =
            self.time == Some(Duration::ZERO) || self.nodes == Some(0) || self.depth == Some(0);
        *self != Self::default() && !has_zero
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = [
            self.time_control.map(|control| control.to_string()),
            self.time.map(|time| format!("{} s a move", seconds(time))),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
            self.depth.map(|depth| format!("depth {depth}")),
        ];
        f.pad(&limits.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// The time of both players in one game.
pub(super) struct GameClock {
    paces: [Pace; 2],
    margin: Duration,
    /// The time left, with the margin, which is thus granted once a game and not once a move.
    until_flag: [Duration; 2],
    moves_made: [u32; 2],
}

impl GameClock {
    pub(super) fn new(paces: [Pace; 2], margin: Duration) -> Self {
        // With no base time, the first move is made on the increment.
        let start = |control: TimeControl| {
            if control.base.is_zero() { control.increment } else { control.base }
        };
        let until_flag = paces
            .map(|pace| pace.time_control.map_or(Duration::ZERO, start).saturating_add(margin));
        Self { paces, margin, until_flag, moves_made: [0; 2] }
    }

    pub(super) fn limits(&self, mover: Color) -> Limits {
        let Pace { time_control, time, nodes, depth } = self.paces[mover.index()];
        let clocks = time_control.map(|own| {
            // An opponent without a clock is shown the mover's, since programs compare the two.
            let shown = [0, 1].map(|side| match self.paces[side].time_control {
                Some(control) => (self.until_flag[side], control.increment),
                None => (self.until_flag[mover.index()], own.increment),
            });
            let made = self.moves_made[mover.index()];
            Clocks {
                remaining: shown.map(|(until_flag, _)| until_flag.saturating_sub(self.margin)),
                increment: shown.map(|(_, increment)| increment),
                moves_to_go: own.period.map(|moves| moves.get() - made % moves),
            }
        });
        Limits { clocks, time, nodes, depth, mate: None }
    }

    /// How long the mover has before it loses on time, if time limits it at all.
    pub(super) fn allowance(&self, mover: Color) -> Option<Duration> {
        let pace = &self.paces[mover.index()];
        let on_clock = pace.time_control.map(|_| self.until_flag[mover.index()]);
        let fixed = pace.time.map(|time| time.saturating_add(self.margin));
        on_clock.into_iter().chain(fixed).min()
    }

    pub(super) fn press(&mut self, mover: Color, elapsed: Duration) {
        let side = mover.index();
        let Some(control) = self.paces[side].time_control else { return };
        self.moves_made[side] += 1;
        let refills = control.period.is_some_and(|moves| self.moves_made[side] % moves == 0);
        self.until_flag[side] = self.until_flag[side]
            .saturating_sub(elapsed)
            .saturating_add(control.increment)
            .saturating_add(if refills { control.base } else { Duration::ZERO });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    fn clock(white: &str, black: Pace) -> GameClock {
        GameClock::new([Pace::clock(white.parse().unwrap()), black], ms(100))
    }

    #[test]
    fn time_controls_are_read_as_other_runners_write_them() {
        let read = |text: &str| text.parse::<TimeControl>().map(|control| control.to_string()).ok();
        assert_eq!(read("1.14+0.01").unwrap(), "1.14+0.01");
        assert_eq!(read("40/2:30").unwrap(), "40/150");
        for bad in ["", "0", "0/10", "-1", "1+", "inf", "nan+1", "1e30", "1+1+1", "ten"] {
            assert_eq!(read(bad), None, "{bad}");
        }
    }

    #[test]
    fn a_repeating_control_counts_down_and_refills() {
        let mut clock = clock("2/1+0.01", Pace::clock("5".parse().unwrap()));
        let mut go_after = |elapsed| {
            clock.press(Color::White, ms(elapsed));
            clock.limits(Color::White).to_string()
        };
        assert_eq!(go_after(300), "go wtime 710 btime 5000 winc 10 movestogo 1");
        assert_eq!(go_after(700), "go wtime 1020 btime 5000 winc 10 movestogo 2");
    }

    #[test]
    fn the_margin_is_a_debt_and_not_a_gift_on_every_move() {
        let mut clock = clock("1+0.01", Pace::nodes(9));
        assert_eq!(clock.allowance(Color::White), Some(ms(1100)));
        clock.press(Color::White, ms(1080));
        assert_eq!(clock.allowance(Color::White), Some(ms(30)));
    }

    #[test]
    fn each_player_gets_its_own_kind_of_limit() {
        let clock = clock("1", Pace::nodes(9));
        assert_eq!(clock.limits(Color::White).to_string(), "go wtime 1000 btime 1000");
        assert_eq!(clock.limits(Color::Black).to_string(), "go nodes 9");
        assert_eq!(clock.allowance(Color::Black), None);
    }
}

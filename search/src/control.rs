//! Steering a search from another thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// The handle of one search. Make it when the order to search arrives, since time counts from
/// then. Clones steer the same search.
#[derive(Clone, Debug)]
pub struct Control(Arc<State>);

#[derive(Debug)]
struct State {
    started: Instant,
    /// When our own clock began to run: unset while pondering.
    clock_started: OnceLock<Instant>,
    stopped: AtomicBool,
}

impl Control {
    /// For a search whose time runs from now.
    pub fn new() -> Self {
        let control = Self::pondering();
        control.ponder_hit();
        control
    }

    /// For a search on the opponent's time, which ignores its limits on time until
    /// [`ponder_hit`](Self::ponder_hit).
    pub fn pondering() -> Self {
        let (started, stopped) = (Instant::now(), AtomicBool::new(false));
        Self(Arc::new(State { started, clock_started: OnceLock::new(), stopped }))
    }

    /// The expected move was played: our clock runs from now.
    pub fn ponder_hit(&self) {
        self.0.clock_started.get_or_init(Instant::now);
    }

    /// Ends the search within a millisecond or so, or as soon as it has a move.
    pub fn stop(&self) {
        self.0.stopped.store(true, Relaxed);
    }

    /// Whether [`stop`](Self::stop) was called.
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Relaxed)
    }

    /// Whether the search is still on the opponent's time.
    pub fn is_pondering(&self) -> bool {
        self.0.clock_started.get().is_none()
    }

    /// The time since the handle was made.
    pub fn elapsed(&self) -> Duration {
        self.0.started.elapsed()
    }

    pub(crate) fn time_on_our_clock(&self) -> Option<Duration> {
        self.0.clock_started.get().map(Instant::elapsed)
    }
}

impl Default for Control {
    fn default() -> Self {
        Self::new()
    }
}

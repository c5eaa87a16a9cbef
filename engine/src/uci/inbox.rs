//! The queue of commands between the two threads. `stop` and `ponderhit` act here, at once.

use std::collections::VecDeque;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use trebuchet_search::Control;

use super::command::Task;
use super::output;

/// A script that runs this far ahead is made to wait.
const CAPACITY: usize = 1 << 16;
/// Scripts end in `quit`, so their `bench` or `go perft` gets this long. Clients allow 5 s.
const GRACE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    tasks: VecDeque<Task>,
    /// One for each long task that is not finished, oldest first.
    runs: VecDeque<LongTask>,
    /// The first of `runs` has begun.
    is_running: bool,
    is_closed: bool,
}

/// The handle on a long task.
struct LongTask {
    control: Control,
    is_search: bool,
    is_endless: bool,
    /// A script sent it without waiting for the search before, whose time is not its own.
    is_early: bool,
}

impl LongTask {
    fn awaits_client(&self) -> bool {
        self.is_endless || self.control.is_pondering()
    }
}

impl State {
    fn stop(&self, condition: impl Fn(&LongTask) -> bool) {
        self.runs.iter().filter(|run| condition(run)).for_each(|run| run.control.stop());
    }

    fn is_busy(&self) -> bool {
        self.is_running && self.runs.front().is_some_and(|run| !run.control.is_stopped())
    }

    fn add_run(&mut self, control: Control, is_search: bool, is_endless: bool) {
        // Only the newest task can be waiting for `stop`, and the client has moved on from it.
        if let Some(previous) = self.runs.back().filter(|run| run.awaits_client()) {
            previous.control.stop();
        }
        let is_early = self.runs.back().is_some_and(|run| !run.control.is_stopped());
        self.runs.push_back(LongTask { control, is_search, is_endless, is_early });
    }
}

/// The reader's side.
impl Inbox {
    pub fn post(&self, task: Task) {
        let mut state = self.state.lock();
        while state.tasks.len() >= CAPACITY {
            // The `stop` that it waits for could never be read.
            state.runs.back().filter(|run| run.awaits_client()).inspect(|run| run.control.stop());
            self.changed.notify_all();
            self.changed.wait(&mut state);
        }
        match &task {
            Task::IsReady if state.is_busy() => {
                // The session learns of a failed write from its own next one.
                let _ = output::send("readyok");
                return;
            }
            Task::Go(go) => {
                let control = if go.ponder { Control::pondering() } else { Control::new() };
                state.add_run(control, true, go.is_endless());
            }
            Task::Perft(_) | Task::Bench(_) | Task::GenFens(_) => {
                state.add_run(Control::new(), false, false)
            }
            _ => {}
        }
        state.tasks.push_back(task);
        self.changed.notify_all();
    }

    pub fn stop(&self) {
        self.update(|state| state.stop(|_| true));
    }

    pub fn ponder_hit(&self) {
        self.update(|state| state.runs.back().into_iter().for_each(|run| run.control.ponder_hit()));
    }

    /// The input has ended: what can finish by itself still does.
    pub fn close(&self) {
        self.update(|state| {
            state.stop(LongTask::awaits_client);
            state.is_closed = true;
        });
    }

    /// Returns when the session has had its time to finish.
    pub fn quit(&self) {
        self.update(|state| state.stop(|run| run.is_search));
        self.close();
        std::thread::sleep(GRACE);
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.lock());
        self.changed.notify_all();
    }
}

/// The session's side.
impl Inbox {
    /// Waits for a task, unless there will be no more.
    pub fn next(&self) -> Option<Task> {
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, |state| state.tasks.is_empty() && !state.is_closed);
        self.changed.notify_all();
        state.tasks.pop_front()
    }

    /// Starts the long task that `next` gave. From now on `isready` does not wait its turn.
    pub fn begin(&self) -> Control {
        let mut state = self.state.lock();
        state.is_running = true;
        if state.is_busy() {
            let is_answered =
                |task: &Task| matches!(task, Task::IsReady) && output::send("readyok").is_ok();
            state.tasks.retain(|task| !is_answered(task));
        }
        let Some(run) = state.runs.front_mut() else { return Control::new() };
        if run.is_early && !run.control.is_stopped() && !run.control.is_pondering() {
            run.control = Control::new();
        }
        run.control.clone()
    }

    /// Sleeps for as long as the running search may not give its move.
    pub fn hold(&self, until_stop: bool) {
        let must_wait = |run: &LongTask| {
            !run.control.is_stopped() && (until_stop || run.control.is_pondering())
        };
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, |state| state.runs.front().is_some_and(must_wait));
    }

    /// Ends the long task. Call it before the last line, to which the client may answer at once.
    pub fn finish(&self) {
        self.update(|state| {
            state.is_running = false;
            state.runs.pop_front();
        });
    }
}

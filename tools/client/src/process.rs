//! A child process as lines of text, with deadlines.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{self, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::group::ProcessGroup;
use super::{ClientError, Program, first_word};

/// A longer line is cut short.
const MAX_LINE_BYTES: u64 = 1 << 14;
/// A program that runs this far ahead of us is made to wait.
const MAX_QUEUED_BATCHES: usize = 128;
const MAX_BATCH_LINES: usize = 32;
const INTERRUPT_CHECK_INTERVAL: Duration = Duration::from_millis(50);
const TIME_TO_QUIT: Duration = Duration::from_secs(1);

/// When the reading thread hands lines over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Batching {
    Off,
    /// `info` waits for the next other line, which saves waking a thread for each.
    InfoLines,
}

/// A line of output. It is timed as it is read, so that our own delays are not the program's.
pub(super) struct Line {
    text: String,
    pub(super) arrival: Instant,
}

impl Line {
    pub(super) fn split(&self) -> (&str, &str) {
        first_word(&self.text)
    }
}

pub(super) struct Process<'a> {
    /// `None` once it has been ended.
    running: Option<(Child, ProcessGroup)>,
    batches: Receiver<VecDeque<Line>>,
    unread: VecDeque<Line>,
    stderr_tail: Receiver<String>,
    interrupt: &'a AtomicBool,
}

impl<'a> Process<'a> {
    pub(super) fn spawn(
        program: &Program,
        batching: Batching,
        interrupt: &'a AtomicBool,
    ) -> io::Result<Self> {
        let mut command = Command::new(executable(program)?);
        command.args(&program.arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(directory) = &program.directory {
            command.current_dir(directory);
        }
        let (send_child, child) = mpsc::sync_channel(1);
        let (send_batch, batches) = mpsc::sync_channel(MAX_QUEUED_BATCHES);
        // On Linux the child dies with the thread that spawned it, so the reading thread spawns it.
        thread::Builder::new().spawn(move || {
            let mut spawned = ProcessGroup::spawn(command);
            let output = spawned.as_mut().ok().and_then(|(child, _)| child.stdout.take());
            if let (Ok(()), Some(output)) = (send_child.send(spawned), output) {
                forward_lines(output, batching, &send_batch);
            }
        })?;
        let (mut child, group) = child.recv().map_err(io::Error::other)??;
        let errors = child.stderr.take();
        let (send_stderr_tail, stderr_tail) = mpsc::sync_channel(1);
        let running = Some((child, group));
        let process = Self { running, batches, unread: VecDeque::new(), stderr_tail, interrupt };
        thread::Builder::new()
            .spawn(move || send_stderr_tail.send(errors.map(last_lines).unwrap_or_default()))?;
        Ok(process)
    }

    /// Writes whole lines, in one call.
    pub(super) fn send(&mut self, text: &str) -> Result<(), ClientError> {
        let input = self.running.as_mut().and_then(|(child, _)| child.stdin.as_mut());
        match input.map(|input| input.write_all(text.as_bytes())) {
            Some(Ok(())) => Ok(()),
            _ => Err(self.crash_error()),
        }
    }

    /// The next line, unless none arrives by the deadline.
    pub(super) fn receive(&mut self, by: Option<Instant>) -> Result<Option<Line>, ClientError> {
        loop {
            if self.interrupt.load(Ordering::Relaxed) {
                self.kill();
                return Err(ClientError::Interrupted);
            }
            if !self.unread.is_empty() {
                return Ok(self.unread.pop_front_if(|line| by.is_none_or(|by| line.arrival <= by)));
            }
            let left = by.map_or(Duration::MAX, |by| by.saturating_duration_since(Instant::now()));
            match self.batches.recv_timeout(left.min(INTERRUPT_CHECK_INTERVAL)) {
                Ok(batch) => self.unread = batch,
                Err(RecvTimeoutError::Timeout) if left.is_zero() => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash_error()),
            }
        }
    }

    /// Ends the process and all that it started, and says how it ended.
    pub(super) fn kill(&mut self) -> String {
        let Some((mut child, group)) = self.running.take() else {
            return "ended earlier".into();
        };
        group.kill(&mut child);
        child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }

    fn crash_error(&mut self) -> ClientError {
        let status = self.kill();
        ClientError::Crashed(match self.stderr_tail.recv_timeout(TIME_TO_QUIT) {
            Ok(words) if !words.is_empty() => format!("{status}; {words}"),
            _ => status,
        })
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        if let Some(mut input) = self.running.as_mut().and_then(|(child, _)| child.stdin.take()) {
            let _ = input.write_all(b"quit\n");
            let by = Instant::now() + TIME_TO_QUIT;
            while let Ok(Some(_)) = self.receive(Some(by)) {}
        }
        self.kill();
    }
}

/// Systems disagree on whether a relative path starts from the child's directory or from ours.
fn executable(program: &Program) -> io::Result<PathBuf> {
    if let Some(directory) = program.directory.as_ref().filter(|directory| !directory.is_dir()) {
        return Err(io::Error::other(format!("there is no folder {}", directory.display())));
    }
    let command = program.path();
    if command.components().count() > 1 { path::absolute(command) } else { Ok(command) }
}

fn read_lines(source: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(source);
    let mut bytes = Vec::new();
    std::iter::from_fn(move || {
        bytes.clear();
        reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok()?;
        if *bytes.last()? != b'\n' {
            reader.skip_until(b'\n').ok()?;
        }
        Some(String::from_utf8_lossy(&bytes).into_owned())
    })
}

fn forward_lines(output: impl Read, batching: Batching, batches: &SyncSender<VecDeque<Line>>) {
    let mut batch = VecDeque::new();
    for text in read_lines(output) {
        let can_wait = batching == Batching::InfoLines && text.starts_with("info");
        batch.push_back(Line { text, arrival: Instant::now() });
        let is_due = !can_wait || batch.len() == MAX_BATCH_LINES;
        if is_due && batches.send(std::mem::take(&mut batch)).is_err() {
            return;
        }
    }
}

/// The end of standard error, which is where a program says why it died.
fn last_lines(errors: ChildStderr) -> String {
    const LINES: usize = 3;
    const CHARACTERS_A_LINE: usize = 160;
    let mut kept = Vec::new();
    for line in read_lines(errors).filter(|line| !line.trim().is_empty()) {
        if kept.len() == LINES {
            kept.remove(0);
        }
        let printable = line.trim().chars().filter(|letter| !letter.is_control());
        kept.push(printable.take(CHARACTERS_A_LINE).collect::<String>());
    }
    kept.join(" ")
}

//! A client for any UCI program.
//!
//! ```no_run
//! use std::{ops::ControlFlow, sync::atomic::AtomicBool};
//! use trebuchet_client::{Client, Limits, Program};
//! use trebuchet_movegen::Position;
//!
//! let interrupt = AtomicBool::new(false);
//! let mut client = Client::start(&Program::new("stockfish").option("Hash", "64"), &interrupt)?;
//! let mut limits = Limits::default();
//! limits.depth = Some(10);
//! let reply = client.search(&Position::start(), &[], &limits, None, |info| {
//!     println!("{:?} {}", info.score, info.pv);
//!     ControlFlow::Continue(())
//! })?;
//! println!("{}", reply.best_move);
//! # Ok::<(), trebuchet_client::ClientError>(())
//! ```

mod group;
mod info;
mod limits;
mod options;
mod process;
mod program;

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use trebuchet_movegen::{Move, Position};

pub use info::{Info, Score};
pub use limits::{Clocks, Limits};
use options::Declaration;
use process::{Batching, Line, Process};
pub use program::Program;

const CHESS960: &str = "UCI_Chess960";

/// What went wrong with a program. After any error but [`Option`](Self::Option) it has been ended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClientError {
    /// The system could not run it.
    #[error("cannot be started: {0}")]
    Start(String),
    /// It exited or closed its output: the status, and the end of its standard error.
    #[error("crashed ({0})")]
    Crashed(String),
    /// It did not answer this command within [`Program::timeout`].
    #[error("hung: no answer to `{0}`")]
    Hung(&'static str),
    /// It gave no move before the deadline.
    #[error("gave no move in time")]
    Late,
    /// It does not declare an option, or not with that value.
    #[error("{0}")]
    Option(String),
    /// The interrupt flag was raised.
    #[error("was interrupted")]
    Interrupted,
}

/// The answer to `go`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// The word after `bestmove`, unchecked: see [`Position::parse_uci`].
    pub best_move: String,
    /// The time from sending `go` to the arrival of `bestmove`.
    pub elapsed: Duration,
}

/// A running UCI program, which ends when this is dropped.
pub struct Client<'a> {
    process: Process<'a>,
    name: String,
    declarations: Vec<Declaration>,
    timeout: Duration,
    chess960: bool,
    unanswered_pings: u32,
}

impl<'a> Client<'a> {
    /// Starts the program, sets its options and waits until it is ready.
    /// Raising `interrupt` cuts this and every later wait short.
    pub fn start(program: &Program, interrupt: &'a AtomicBool) -> Result<Self, ClientError> {
        Self::start_with(program, Batching::Off, interrupt)
    }

    /// Like [`start`](Self::start), but `info` lines may be held back until the move arrives,
    /// which makes fast games cheaper.
    pub fn start_batched(
        program: &Program,
        interrupt: &'a AtomicBool,
    ) -> Result<Self, ClientError> {
        Self::start_with(program, Batching::InfoLines, interrupt)
    }

    fn start_with(
        program: &Program,
        batching: Batching,
        interrupt: &'a AtomicBool,
    ) -> Result<Self, ClientError> {
        let mut client = Self {
            process: Process::spawn(program, batching, interrupt)
                .map_err(|error| ClientError::Start(error.to_string()))?,
            name: program.command.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            declarations: Vec::new(),
            timeout: program.timeout,
            chess960: false,
            unanswered_pings: 0,
        };
        client.handshake()?;
        for (name, value) in &program.options {
            client.set_option(name, value)?;
        }
        for (name, value) in &program.unchecked_options {
            client.set_unchecked_option(name, value)?;
        }
        client.wait_until_ready()?;
        Ok(client)
    }

    /// Its `id name`, or failing that the name of its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sets an option, if the program declares it and allows the value.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        let (name, value) = options::check(&self.declarations, name, value)?;
        self.set_unchecked_option(&name, &value)
    }

    /// Sets an option that the program may know without declaring it.
    pub fn set_unchecked_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        self.process.send(&options::command(name, value)?)?;
        if name.eq_ignore_ascii_case(CHESS960) {
            self.chess960 = value == "true";
        }
        Ok(())
    }

    /// Switches Chess960, and with it the notation of castling, unless it is so already.
    pub fn set_chess960(&mut self, on: bool) -> Result<(), ClientError> {
        if self.chess960 == on { Ok(()) } else { self.set_option(CHESS960, &on.to_string()) }
    }

    /// Makes the program forget earlier searches, and waits until it is ready.
    pub fn new_game(&mut self) -> Result<(), ClientError> {
        self.process.send("ucinewgame\n")?;
        self.wait_until_ready()
    }

    /// Searches the position after the legal `moves` from `start`, and hands each `info` line to
    /// `on_info`, which may break to send `stop`.
    ///
    /// With a `deadline` the move must come within that time. Without one the search may take any
    /// time, so long as a silent program still answers `isready`.
    pub fn search(
        &mut self,
        start: &Position,
        moves: &[Move],
        limits: &Limits,
        deadline: Option<Duration>,
        mut on_info: impl FnMut(&Info) -> ControlFlow<()>,
    ) -> Result<Reply, ClientError> {
        let commands = format!("{}\n{limits}\n", position_command(start, moves, self.chess960));
        let began = Instant::now();
        self.process.send(&commands)?;
        let mut deadline = deadline.and_then(|allowed| began.checked_add(allowed));
        let mut stopped = false;
        loop {
            let line = match deadline {
                Some(_) => self.receive(deadline, ClientError::Late)?,
                None => self.receive_while_alive()?,
            };
            let elapsed = line.arrival.saturating_duration_since(began);
            match line.split() {
                ("bestmove", rest) => {
                    return Ok(Reply { best_move: first_word(rest).0.into(), elapsed });
                }
                ("info", rest) if on_info(&Info::parse(rest, elapsed)).is_break() && !stopped => {
                    stopped = true;
                    self.process.send("stop\n")?;
                    deadline = deadline.or(self.next_deadline());
                }
                _ => {}
            }
        }
    }

    fn handshake(&mut self) -> Result<(), ClientError> {
        self.process.send("uci\n")?;
        let deadline = self.next_deadline();
        loop {
            match self.receive(deadline, ClientError::Hung("uci"))?.split() {
                ("uciok", _) => return Ok(()),
                ("option", rest) if self.declarations.len() < options::MAX_DECLARATIONS => {
                    self.declarations.extend(Declaration::parse(rest));
                }
                ("id", rest) => match first_word(rest) {
                    ("name", name) if !name.is_empty() => self.name = name.into(),
                    _ => {}
                },
                _ => {}
            }
        }
    }

    fn wait_until_ready(&mut self) -> Result<(), ClientError> {
        self.ping()?;
        let deadline = self.next_deadline();
        while self.unanswered_pings > 0 {
            self.receive(deadline, ClientError::Hung("isready"))?;
        }
        Ok(())
    }

    fn ping(&mut self) -> Result<(), ClientError> {
        self.unanswered_pings += 1;
        self.process.send("isready\n")
    }

    fn next_deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.timeout)
    }

    fn receive_while_alive(&mut self) -> Result<Line, ClientError> {
        if let Some(line) = self.try_receive(self.next_deadline())? {
            return Ok(line);
        }
        self.ping()?;
        self.receive(self.next_deadline(), ClientError::Hung("isready"))
    }

    fn receive(&mut self, by: Option<Instant>, or: ClientError) -> Result<Line, ClientError> {
        self.try_receive(by)?.ok_or_else(|| {
            self.process.kill();
            or
        })
    }

    fn try_receive(&mut self, by: Option<Instant>) -> Result<Option<Line>, ClientError> {
        let line = self.process.receive(by)?;
        if line.as_ref().is_some_and(|line| line.split().0 == "readyok") {
            self.unanswered_pings = self.unanswered_pings.saturating_sub(1);
        }
        Ok(line)
    }
}

fn position_command(start: &Position, moves: &[Move], chess960: bool) -> String {
    let mut command = if chess960 {
        format!("position fen {}", start.to_shredder_fen())
    } else if *start == Position::start() {
        "position startpos".to_owned()
    } else {
        format!("position fen {start}")
    };
    if !moves.is_empty() {
        command.push_str(" moves");
    }
    for mv in moves {
        command.push(' ');
        command.push_str(&mv.to_uci(chess960));
    }
    command
}

/// The first word of a text, and the rest without the space around it.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

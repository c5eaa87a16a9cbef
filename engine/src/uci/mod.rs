//! The Universal Chess Interface.
//!
//! One thread reads commands and posts them to the `inbox`, which acts at once on those that
//! steer a search. Another, the `session`, carries out the rest in order and does the searching.

mod command;
mod genfens;
mod go;
mod handshake;
mod inbox;
mod info;
mod input;
mod output;
mod perft;
mod position;
mod session;

use std::io::{self, BufRead};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread;

use crossbeam::channel::bounded;
use trebuchet_search::STACK_SIZE;

use command::Command;
use inbox::Inbox;
use session::Session;

/// Serves the commands of `input` on standard output, until `quit`, the end of the input or a
/// failed write. The process must then end, since either thread may still be blocked on a pipe.
pub(crate) fn serve(input: impl BufRead + Send + 'static) -> io::Result<()> {
    let inbox = Arc::new(Inbox::default());
    let (report_end, end) = bounded(2);

    let (session, report_session_end) = (Arc::clone(&inbox), report_end.clone());
    thread::Builder::new().name("search 0".into()).stack_size(STACK_SIZE).spawn(move || {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| Session::new(&session).run()));
        let _ = report_session_end.send(outcome);
    })?;

    thread::Builder::new().name("input".into()).spawn(move || {
        for command in input::lines(input).filter_map(|line| Command::parse(&line)) {
            match command {
                Command::Task(task) => inbox.post(task),
                Command::Stop => inbox.stop(),
                Command::PonderHit => inbox.ponder_hit(),
                Command::Quit => {
                    inbox.quit();
                    let _ = report_end.send(Ok(Ok(())));
                    return;
                }
            }
        }
        inbox.close();
    })?;

    match end.recv() {
        Ok(Err(cause)) => panic::resume_unwind(cause),
        // A client that no longer listens is not told so.
        _ => Ok(()),
    }
}

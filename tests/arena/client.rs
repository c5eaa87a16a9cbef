//! What the client does for searches that have no deadline.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use trebuchet_arena::client::{Client, ClientError, Info, Limits, Reply};
use trebuchet_movegen::Position;

use super::stand_in;

fn search(
    fault: &str,
    interrupt: &AtomicBool,
    on_info: impl FnMut(&Info) -> ControlFlow<()>,
) -> Result<Reply, ClientError> {
    let mut program = stand_in::program().option("Fault", fault);
    if fault == "hang" {
        program.timeout = Duration::from_secs(4);
    }
    let mut client = Client::start(&program, interrupt).unwrap();
    client.search(&Position::start(), &[], &Limits::default(), None, on_info)
}

#[test]
fn a_silent_program_that_ignores_isready_has_hung() {
    let reply = search("hang", &AtomicBool::new(false), |_| ControlFlow::Continue(()));
    assert_eq!(reply, Err(ClientError::Hung("isready")));
}

#[test]
fn the_callback_can_stop_a_search() {
    let reply = search("think-until-stopped", &AtomicBool::new(false), |_| ControlFlow::Break(()));
    assert!(Position::start().parse_uci(&reply.unwrap().best_move).is_ok());
}

#[test]
fn the_interrupt_flag_ends_a_search() {
    let interrupt = AtomicBool::new(false);
    let reply = search("flood", &interrupt, |_| {
        interrupt.store(true, Ordering::Relaxed);
        ControlFlow::Continue(())
    });
    assert_eq!(reply, Err(ClientError::Interrupted));
}

//! The mate solver, `solve`, `analyse` and their pages.

mod analyse;
mod annotate;
mod claims;
mod consistency;
mod draws;
mod mate;
mod page;
mod pgn;
mod studies;
mod tables;
mod verify;

use serde_json::Value;

use crate::support::json;

/// Morphy's problem: 1.Ra6 is zugzwang.
const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w";

/// The report of `command` on one position.
fn report(command: &str, position: &str, flags: &str) -> Value {
    let arguments: Vec<&str> = flags.split_whitespace().collect();
    json(&[&[command, position, "--hash", "8"], &arguments[..]].concat())["positions"][0].take()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().expect("it is a list")
}

//! The mate solver, `solve`, `analyse` and their pages.

mod analyse;
mod annotate;
mod brute_force;
mod claims;
mod consistency;
mod draws;
mod mate;
mod page;
mod pgn;
mod problems;
mod round_trip;
mod studies;
mod tables;
mod verify;

use serde_json::Value;

use crate::support::{file_with, json, stdout};

/// Morphy's problem: 1.Ra6 is zugzwang.
const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w";
/// Sam Loyd: 1.Qb8 mates in three, and offers the queen.
const LOYD: &str = "r7/6p1/6pk/4Q1N1/6pK/5N2/8/1b6 w";
/// Barbier and Saavedra, 1895: White wins by promoting to a rook.
const SAAVEDRA: &str = "8/8/1KP5/3r4/8/8/8/k7 w";
/// White is a bishop up, but no piece can pass the pawns.
const LOCKED: &str = "8/8/6k1/p1p1p3/P1P1Pp1p/5P1P/2B5/4K3 b";

/// The report of `command` on one position.
fn report(command: &str, position: &str, flags: &str) -> Value {
    let arguments: Vec<&str> = flags.split_whitespace().collect();
    json(&[&[command, position, "--hash", "8"], &arguments[..]].concat())["positions"][0].take()
}

/// Solves it, and checks that the report agrees with itself.
fn checked(position: &str, flags: &str) -> Value {
    let solution = report("solve", position, flags);
    consistency::check(&solution);
    solution
}

/// The PGN that `command` makes of `pgn`.
fn written(command: &str, pgn: impl AsRef<[u8]>, flags: &[&str]) -> String {
    let [input, output] = [pgn.as_ref(), b""].map(|content| file_with(".pgn", content));
    stdout(&[&[command, input.name(), "--hash", "8", "--pgn", output.name()], flags].concat());
    std::fs::read_to_string(output.name()).expect("the PGN is written")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().expect("it is a list")
}

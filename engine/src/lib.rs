//! Trebuchet, a UCI chess engine: the engine object, the protocol and the command line.

mod bench;
pub mod cli;
mod engine;
mod uci;
mod wdl;

pub use engine::{Engine, OptionError};

//! Trebuchet, a UCI chess engine: the engine object, the protocol and the command line.

pub mod cli;

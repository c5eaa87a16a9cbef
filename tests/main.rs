//! Black-box tests of the `trebuchet` program, one module a topic.

mod arena;
mod eval;
mod intuition;
mod learning;
mod pawns;
mod perft;
mod solve;
mod suite;
mod support;
mod tune;
mod uci;
mod wdl;

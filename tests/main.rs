//! Black-box tests of the `trebuchet` program, one module a topic.

mod eval;
mod perft;
mod suite;
mod support;
mod tune;

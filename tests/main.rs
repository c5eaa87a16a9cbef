//! Black-box tests of the `trebuchet` program, one module a topic.

mod arena;
mod eval;
mod fuzz;
mod games;
mod generation;
mod import;
mod learning;
mod manual;
mod outputs;
mod pawns;
mod perft;
mod policy;
mod solve;
mod stored_files;
mod suite;
mod support;
mod syzygy;
mod tune;
mod uci;
mod wdl;

//! Black-box tests of the `trebuchet` program, one module a topic.

mod eval;
mod support;
mod tune;

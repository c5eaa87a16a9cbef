//! Black-box tests of the `trebuchet` program, one module a topic.

mod support;

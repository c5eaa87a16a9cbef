//! Analysis tables, study solutions and test suites.

pub mod suite;

//! Analysis tables, study solutions and test suites.

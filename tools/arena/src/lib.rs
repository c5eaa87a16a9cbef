//! Matches between UCI programs, with Elo, SPRT and SPSA.

pub mod client;

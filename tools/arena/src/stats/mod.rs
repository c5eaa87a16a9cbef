//! What results say about strength.

mod pentanomial;
mod sprt;

pub use pentanomial::{Estimate, Pentanomial};
pub use sprt::{EloModel, Sprt, Verdict};

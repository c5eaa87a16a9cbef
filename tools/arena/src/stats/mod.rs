//! Elo, its error bars and the SPRT.

mod pentanomial;
mod sprt;

pub(crate) use pentanomial::DEVIATIONS_FOR_95_PERCENT;
pub use pentanomial::{Estimate, Pentanomial};
pub use sprt::{EloModel, Hypothesis, Sprt};

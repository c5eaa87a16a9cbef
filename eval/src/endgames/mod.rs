//! Endings whose result follows from a rule, for any evaluator.

mod bare_king;
mod king_and_pawn;
pub(crate) mod material;
pub(crate) mod two_knights;

pub(crate) use bare_king::Known;

//! Pawn endings as sums of combinatorial games.
//!
//! When the kings are tied down, whoever runs out of pawn moves loses. Each group of pawns then
//! has an exact value, the values add, and zero means mutual zugzwang.
//!
//! ```
//! use trebuchet_pawns::{Notation, Outcome, Sum};
//!
//! let sum = Sum::new("gap 2 contested + gap 1 black-stuck", Notation::Ascii)?;
//! assert_eq!((sum.value(), sum.outcome()), ("{2 | 0}", Outcome::Mover));
//! # Ok::<(), trebuchet_pawns::SumError>(())
//! ```
//!
//! Each analysis is a report: `Display` writes it for people and `Serialize` for programs.

mod dictionary;
mod ending;
mod file;
mod fortress;
mod kings;
mod report;
mod sum;
mod svg;
mod value;

pub use dictionary::Dictionary;
pub use ending::{Ending, Reason, Refusal, mention};
pub use fortress::Fortress;
pub use kings::Kings;
pub use report::LimitError;
pub use sum::{Sum, SumError};
pub use value::{Notation, Outcome};

//! Test suites: problems from EPD or Lichess puzzle CSV, tried by our search or any UCI program.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//! use trebuchet_movegen::notation::text::Lines;
//! use trebuchet_search::{Algorithm, Limits, Searcher};
//! use trebuchet_study::Session;
//! use trebuchet_study::suite::{Problems, Solver, Totals};
//!
//! let interrupt = AtomicBool::new(false);
//! let session = Session::new(Searcher::new(), &interrupt, |_progress| {});
//! let mut solver = Solver::in_process(session, Algorithm::default(), Limits::depth(4));
//! let file = Lines::new("mates.epd", "7k/8/6K1/8/8/8/8/R7 w - - bm #1;".as_bytes())?;
//! let mut totals = Totals::default();
//! for problem in Problems::new(file, false) {
//!     totals.add(&solver.attempt(&problem?)?);
//! }
//! assert_eq!(totals.solved, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attempt;
pub(crate) mod goal;
mod grader;
mod problem;
mod puzzles;
mod reader;
mod solver;
mod totals;

pub use attempt::{Attempt, Mate, Points};
pub use problem::Problem;
pub use reader::Problems;
pub use solver::Solver;
pub use totals::{MateTotals, Totals};

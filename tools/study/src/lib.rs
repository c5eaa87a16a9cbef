//! Analysis tables, study solutions and test suites.
//!
//! A [`Solution`] or an [`Analysis`] is a report: `Display` writes it for people, `Serialize` for
//! programs, and [`page`] for a browser.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//! use trebuchet_movegen::Game;
//! use trebuchet_search::{Limits, Searcher};
//! use trebuchet_study::{Laboratory, Solution, SolveOptions, Subject};
//!
//! let interrupt = AtomicBool::new(false);
//! let mut laboratory = Laboratory::new(Searcher::new(), &interrupt, |_progress| {});
//! let subject = Subject::new(Game::new("kbK5/pp6/1P6/8/8/8/8/R7 w".parse()?));
//! let mut limits = Limits::default();
//! limits.mate = Some(2);
//! let solution = Solution::new(&mut laboratory, subject, &SolveOptions::new(limits));
//! assert!(solution.to_string().contains("1.Ra6"));
//! # Ok::<(), trebuchet_movegen::notation::FenError>(())
//! ```

mod analysis;
mod laboratory;
mod page;
mod solution;
mod subject;
pub mod suite;
mod table;
mod variation;

pub use analysis::{AnalyseOptions, Analysis};
pub use laboratory::Laboratory;
pub use page::{Section, page};
pub use solution::{Solution, SolveOptions};
pub use subject::Subject;

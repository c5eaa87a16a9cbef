//! Analysis tables, study solutions and test suites.
//!
//! A [`Session`] runs the searches on an [`AnalysisRoot`]. What they find is kept in a tree of moves,
//! which a [`Report`] renders as text, JSON, HTML or PGN.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//! use trebuchet_movegen::Game;
//! use trebuchet_search::{Limits, Searcher};
//! use trebuchet_study::{Session, Solution, SolveOptions, AnalysisRoot};
//!
//! let interrupt = AtomicBool::new(false);
//! let mut session = Session::new(Searcher::new(), &interrupt, |_progress| {});
//! let root = AnalysisRoot::new(Game::new("kbK5/pp6/1P6/8/8/8/8/R7 w".parse()?));
//! let mut limits = Limits::default();
//! limits.mate = Some(2);
//! let solution = Solution::new(&mut session, root, &SolveOptions::new(limits));
//! assert!(solution.to_string().contains("1.Ra6"));
//! # Ok::<(), trebuchet_movegen::notation::FenError>(())
//! ```

mod analysis;
mod annotation;
mod draw;
mod duals;
mod export;
mod finding;
mod judge;
mod knowledge;
mod page;
mod report;
mod root;
mod score;
mod session;
mod solution;
mod stipulation;
pub mod suite;
mod table;
mod tree;
mod variation;
mod verification;

pub use analysis::{AnalyseOptions, Analysis};
pub use annotation::{Annotation, Player, Totals};
pub use page::{Page, Section};
pub use report::Report;
pub use root::AnalysisRoot;
pub use session::{Effort, Session};
pub use solution::{Solution, SolveOptions};
pub use verification::{Stipulation, Verification};

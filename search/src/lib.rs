//! Trebuchet's multithreaded search, generic over the evaluator.
//!
//! The search never prints: it emits [`Event`]s and returns a [`Report`].
//!
//! ```
//! use trebuchet_movegen::Game;
//! use trebuchet_search::{Control, Limits, Request, Searcher};
//!
//! let game = Game::new("6k1/8/6K1/8/8/8/8/R7 w".parse()?);
//! let request = Request::new(game, Limits::depth(4));
//! let report = Searcher::new().search(&request, &Control::new(), |_event| {});
//! assert_eq!(report.score().mate_in(), Some(1));
//! # Ok::<(), trebuchet_movegen::notation::FenError>(())
//! ```

mod alphabeta;
mod built_in;
mod choice;
mod clock;
mod control;
mod fortress;
mod hash_memory;
mod history;
mod job;
mod mate;
mod mcts;
mod monitor;
mod pages;
mod params;
mod path;
mod picker;
mod report;
mod request;
mod score;
mod searcher;
pub mod solver;
mod strategies;
mod strategy;
mod study;
mod system;
mod tablebase;
mod threads;
mod transposition;
mod voting;

pub use built_in::BuiltIn;
pub use choice::{Algorithm, EvaluatorKind, UnknownName};
pub use clock::Clock;
pub use control::Control;
pub use params::{ParamError, ParamSpec, Params};
pub use report::{ClosedSet, Event, Intuition, Line, Proof, Report, Stats};
pub use request::{Limits, Request};
pub use score::{Bound, Depth, MAX_DEPTH, Score};
pub use searcher::{ResourceError, Searcher};
pub use tablebase::Tablebases;
pub use threads::STACK_SIZE;

/// Multiplying by this, 2^64 over the golden ratio, spreads nearby numbers far apart.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

//! Trebuchet's board, legal move generator and chess notation, for standard chess and Chess960.
//!
//! ```
//! use trebuchet_movegen::{Position, perft};
//!
//! let start = Position::start();
//! assert_eq!(perft(&start, 3), 8902);
//!
//! let after = start.play(start.parse_san("e4")?);
//! assert_eq!(after.to_string(), "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1");
//! # Ok::<(), trebuchet_movegen::notation::MoveError>(())
//! ```

pub mod attacks;
mod bitboard;
pub mod cpu;
mod game;
mod moves;
pub mod notation;
mod perft;
mod piece;
mod position;
mod random;
mod setup;
mod square;
mod zobrist;

pub use bitboard::Bitboard;
pub use game::{Game, Outcome};
pub use moves::{MAX_MOVES, Move, MoveList};
pub use perft::perft;
pub use piece::{Color, Piece, Role};
pub use position::{Change, Destinations, Position};
pub use random::random_opening;
pub use setup::{Setup, SetupError};
pub use square::Square;

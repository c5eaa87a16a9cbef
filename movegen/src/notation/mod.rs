//! Positions and moves as text, and the files that hold them.

mod castling;
mod diagram;
pub mod epd;
mod fen;
pub mod pgn;
mod san;
pub mod starts;
pub mod text;
mod uci;

pub use fen::FenError;

/// Why a text names no legal move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// It is not written like a move.
    #[error("`{0}` is not a move")]
    Unreadable(String),
    /// No legal move fits it.
    #[error("`{0}` is not legal here")]
    Illegal(String),
    /// Several legal moves fit it.
    #[error("`{0}` fits more than one move")]
    Ambiguous(String),
}

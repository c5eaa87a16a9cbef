//! Positions and moves as text, and the files that hold them.

mod annotation;
mod castling;
mod decoding;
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
    /// It names a piece by a letter that is not English.
    #[error("`{0}` has a piece letter of another language, where K, Q, R, B and N are expected")]
    ForeignLetter(String),
    /// No legal move fits it.
    #[error("`{0}` is not legal here")]
    Illegal(String),
    /// Several legal moves fit it.
    #[error("`{0}` fits more than one move")]
    Ambiguous(String),
}

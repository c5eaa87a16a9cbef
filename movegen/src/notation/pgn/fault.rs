//! What can be wrong with a game. Some faults make it unusable, and the others are warnings.

use super::MAX_DEPTH;
use super::recovery::{MAX_TAGS, MAX_TOKENS};
use crate::Color;
use crate::notation::text::MAX_LINE;
use crate::notation::{FenError, MoveError};

/// A fault with the number of its line.
pub(super) type Located = (u64, Fault);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Fault {
    #[error("there are neither tags nor moves")]
    Empty,
    #[error("the game is longer than {} MiB", MAX_LINE >> 20)]
    TooLong,
    #[error("the game has more than {MAX_TOKENS} tokens")]
    TooManyTokens,
    #[error("the game has more than {MAX_TAGS} tags")]
    TooManyTags,
    #[error("variations are nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("`{0}` is not a tag like [Name \"value\"]")]
    BadTag(String),
    #[error("the FEN tag: {0}")]
    Fen(FenError),
    #[error("{0}")]
    DroppedCastling(String),
    #[error("the variant `{0}` is neither chess nor Chess960")]
    Variant(String),
    #[error("the game starts from a position of its own, but there is no FEN tag")]
    NoFen,
    #[error("two FEN tags differ")]
    TwoFens,
    #[error("the results `{0}` and `{1}` contradict each other")]
    TwoResults(String, String),
    #[error("{side}'s move {number}: {cause}")]
    BadMove { side: Color, number: u32, cause: MoveError },
    #[error("{side}'s move {number}: a null move in check")]
    NullMoveInCheck { side: Color, number: u32 },
    #[error("the comment is never closed")]
    UnclosedComment,
    #[error("a comment before move {0} is never closed")]
    CommentRunsOn(u32),
    #[error("a bracket closes no variation")]
    StrayBracket,
    #[error("a variation comes before any move, and is not read")]
    EarlyVariation,
    #[error("a variation is never closed, and is taken to end with the game")]
    OpenToTheEnd,
    #[error("a variation is never closed, and is taken to end where move {0} returns")]
    OpenToMove(u32),
    #[error("{0}, and is not read")]
    Skipped(Box<Fault>),
    #[error("{0}; the rest of the variation is not read")]
    InVariation(Box<Fault>),
    #[error("{0}, and {1}")]
    InAnotherLanguage(Box<Fault>, MoveError),
}

//! Why a position is not a sum of pawn games.

use serde::Serialize;
use trebuchet_movegen::{Bitboard, Color};

/// Why a position gets no verdict. `Display` explains it in a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{explanation}")]
pub struct Refusal {
    reason: Reason,
    explanation: String,
}

/// The part of the premise that fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// There is more on the board than kings and pawns.
    Pieces,
    /// The fifty-move rule might end the game first.
    FiftyMoves,
    /// A king may have something useful to do.
    FreeKing,
    /// A pawn can force a king to move.
    Interaction,
    /// One side can force a pawn through.
    Breakthrough,
    /// Both sides can.
    Race,
    /// The side that runs out of pawn moves was not shown to lose the game.
    Unproved,
    /// There are too many lines to follow.
    TooLarge,
}

impl Refusal {
    /// The part of the premise that fails.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    pub(super) fn new(reason: Reason, explanation: impl Into<String>) -> Self {
        Self { reason, explanation: explanation.into() }
    }

    pub(super) fn too_large(files: Bitboard) -> Self {
        Self::new(Reason::TooLarge, format!("the pawns on {} have too many lines", place(files)))
    }

    pub(super) fn free_king(side: Color, evidence: &str) -> Self {
        Self::new(Reason::FreeKing, format!("{side}'s king is free to matter: {evidence}"))
    }
}

/// Such as `the h-file` or `files a-c`.
pub(super) fn place(files: Bitboard) -> String {
    let [first, last] =
        [files.first(), files.last()].map(|square| square.map(|it| it.file_letter()));
    match first.zip(last) {
        Some((first, last)) if first == last => format!("the {first}-file"),
        Some((first, last)) => format!("files {first}-{last}"),
        None => "no file".to_owned(),
    }
}

//! The position under study.

use std::fmt;

use serde::Serialize;
use trebuchet_movegen::{Game, Outcome, Position};

const LONGEST_TITLE: usize = 200;

/// A position with its history and its title. It displays as a diagram.
#[derive(Clone, Debug, Serialize)]
pub struct Subject {
    pub(crate) title: Option<String>,
    fen: String,
    side_to_move: String,
    #[serde(skip)]
    pub(crate) game: Game,
    #[serde(skip)]
    pub(crate) chess960: bool,
}

impl Subject {
    /// The present position of `game`.
    pub fn new(game: Game) -> Self {
        let position = game.position();
        Self {
            title: None,
            fen: position.to_string(),
            side_to_move: position.side_to_move().to_string().to_lowercase(),
            chess960: position.has_chess960_castling(),
            game,
        }
    }

    /// The same under a title, which may hold any text.
    #[must_use]
    pub fn titled(self, title: &str) -> Self {
        let printable = title.chars().map(|sign| if sign.is_control() { ' ' } else { sign });
        Self { title: Some(printable.take(LONGEST_TITLE).collect()), ..self }
    }

    /// The same with castling written, in coordinates, as the king taking its rook.
    #[must_use]
    pub fn chess960(self, chess960: bool) -> Self {
        Self { chess960: self.chess960 || chess960, ..self }
    }

    /// The position.
    pub fn position(&self) -> &Position {
        self.game.position()
    }

    /// Checkmate or stalemate. Where a draw can only be claimed, there is still play to study.
    pub(crate) fn outcome_without_moves(&self) -> Option<Outcome> {
        self.game.outcome().filter(|_| self.position().count_moves() == 0)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(title) = &self.title {
            writeln!(f, "{title}\n")?;
        }
        let position = self.position();
        writeln!(f, "{}\n\n{} to move: {position}", position.diagram(), position.side_to_move())
    }
}

//! A position with its history, and the rules that end a game.

use std::fmt;

use crate::{Color, Move, Position, Role, Square};

/// How the rules end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The side to move is mated.
    Checkmate {
        /// The side that gave mate.
        winner: Color,
    },
    /// The side to move has no move and is not in check.
    Stalemate,
    /// Neither side has the material to mate.
    InsufficientMaterial,
    /// A hundred plies have passed without a capture or a pawn move.
    FiftyMoves,
    /// The position stands for the third time.
    Repetition,
}

impl Outcome {
    /// Who won, unless it is a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Checkmate { winner } => Some(winner),
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Checkmate { winner } => write!(f, "{winner} mates"),
            Self::Stalemate => f.write_str("Draw by stalemate"),
            Self::InsufficientMaterial => f.write_str("Draw by insufficient material"),
            Self::FiftyMoves => f.write_str("Draw by the fifty-move rule"),
            Self::Repetition => f.write_str("Draw by threefold repetition"),
        }
    }
}

/// A position, with as much of its past as the draw rules need.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    position: Position,
    earlier_keys: Vec<u64>,
    skipped_square: Option<Square>,
}

impl Game {
    /// A game that starts at `position`.
    pub fn new(position: Position) -> Self {
        Self { position, earlier_keys: Vec::new(), skipped_square: position.en_passant() }
    }

    /// The same game, with the en-passant square that its FEN named.
    #[must_use]
    pub fn with_skipped_square(self, skipped_square: Option<Square>) -> Self {
        Self { skipped_square, ..self }
    }

    /// The square that a pawn's double step has just passed. [`Position::en_passant`] has it only
    /// if the capture is legal.
    pub fn skipped_square(&self) -> Option<Square> {
        self.skipped_square
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The keys of the earlier positions since the last capture, pawn move or pass, oldest first.
    pub fn earlier_keys(&self) -> &[u64] {
        &self.earlier_keys
    }

    /// Plays `mv`, which must be legal.
    pub fn play(&mut self, mv: Move) {
        let mover = self.position.mover(mv);
        let is_double_step =
            mover.role() == Role::Pawn && mv.from().rank().abs_diff(mv.to().rank()) == 2;
        self.skipped_square = is_double_step.then(|| mv.from().forward(mover.color()));
        self.earlier_keys.push(self.position.key());
        self.position = self.position.play(mv);
        if self.position.halfmove_clock() == 0 {
            self.earlier_keys.clear();
        }
    }

    /// Plays a null move, unless the side to move is in check, and says whether it did.
    /// No repetition reaches back across a pass.
    #[doc(alias = "null move")]
    #[must_use]
    pub fn pass(&mut self) -> bool {
        self.position.pass().map(|next| *self = Self::new(next)).is_some()
    }

    /// How the game has ended, if it has, with draws that can be claimed taken as claimed.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = &self.position;
        if position.count_moves() == 0 {
            let winner = !position.side_to_move();
            Some(if position.in_check() {
                Outcome::Checkmate { winner }
            } else {
                Outcome::Stalemate
            })
        } else if position.has_insufficient_material() {
            Some(Outcome::InsufficientMaterial)
        } else if position.halfmove_clock() >= Position::FIFTY_MOVES {
            Some(Outcome::FiftyMoves)
        } else {
            let occurrences = self.earlier_keys.iter().filter(|&&key| key == position.key());
            (occurrences.count() >= 2).then_some(Outcome::Repetition)
        }
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Position::start())
    }
}

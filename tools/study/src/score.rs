//! What a score means, and how it is written.

use std::ops::Neg;

use serde::Serialize;
use trebuchet_movegen::{Color, Game};
use trebuchet_search::Score;
use trebuchet_search::solver::{DRAWISH, WINNING};

/// What the side to move can expect, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ResultClass {
    /// A mate was asked for and not found, however good the position.
    NoMate,
    Loss,
    Worse,
    /// The score is level only because no progress was found.
    Unclear,
    Draw,
    Better,
    Win,
}

impl ResultClass {
    pub fn of(score: Score) -> Self {
        match score.centipawns() {
            ..0 => -Self::of(-score),
            0..=DRAWISH => Self::Draw,
            plus if plus <= WINNING => Self::Better,
            _ => Self::Win,
        }
    }

    pub fn is_decided(self) -> bool {
        matches!(self, Self::Win | Self::Loss)
    }
}

impl Neg for ResultClass {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Worse => Self::Better,
            Self::Better => Self::Worse,
            Self::Win => Self::Loss,
            other => other,
        }
    }
}

/// For the side to move, if the game is over. A draw that can be claimed is taken as claimed.
pub(crate) fn final_score(game: &Game) -> Option<Score> {
    game.outcome().map(|it| it.winner().map_or(Score::DRAW, |_| Score::mated_in(0)))
}

/// In pawns or moves to mate, or as the endgame tables have it.
pub(crate) fn describe(score: Score) -> String {
    match score.mate_in() {
        None if score.is_win() => "won".into(),
        None if score.is_loss() => "lost".into(),
        _ => score.to_string(),
    }
}

/// The sentence that says whose view the scores take.
pub(crate) fn view(side: Color) -> String {
    format!("Scores are from {side}'s side.")
}

/// The same score for the side that was to move this many plies earlier, with a mate counted from
/// there.
pub(crate) fn seen_from(score: Score, plies_earlier: usize) -> Score {
    let score = if plies_earlier.is_multiple_of(2) { score } else { -score };
    match score.plies_to_mate().map(|plies| plies as usize + plies_earlier) {
        Some(plies) if score.is_win() => Score::mating_in(plies),
        Some(plies) => Score::mated_in(plies),
        None => score,
    }
}

/// The score of a best line for the side to move this many plies into it.
pub(crate) fn seen_after(score: Score, plies: usize) -> Score {
    let score = match score.plies_to_mate().map(|all| (all as usize).saturating_sub(plies)) {
        Some(left) if score.is_win() => Score::mating_in(left),
        Some(left) => Score::mated_in(left),
        None => score,
    };
    if plies.is_multiple_of(2) { score } else { -score }
}

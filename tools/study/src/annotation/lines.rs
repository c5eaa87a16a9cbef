//! How far a line must run to show its point, and that point in words.

use std::fmt;

use itertools::Itertools;
use trebuchet_movegen::{Color, Game, Move, Position, Role};
use trebuchet_search::Line;

use super::accuracy::capped;
use super::grading::Comparison;
use crate::finding::Finding;
use crate::judge::{Choice, Judge};
use crate::score::ResultClass;
use crate::variation::{positions, steps};

/// In plies. A line is followed to the horizon, and beyond it while the play is forcing.
const SHORTEST: usize = 4;
const HORIZON: usize = 10;
const LONGEST: usize = 20;
/// The share of the limits for a search that carries a line on.
const SHARE: u32 = 16;

/// A mate in full. Any other line ends at the first quiet position whose material is within a pawn
/// of that at its horizon, so never in the middle of an exchange or a combination.
pub(super) fn to_its_point(judge: &mut Judge<'_, '_>, game: &Game, line: &Line) -> Vec<Move> {
    if line.score.mate_in().is_some() {
        return line.moves.clone();
    }
    let (mut game, mut ahead) = (game.clone(), line.moves.clone().into_iter());
    // For each quiet position, the plies before it and White's lead.
    let (mut moves, mut quiet) = (Vec::new(), Vec::new());
    while moves.len() < LONGEST && (moves.is_empty() || game.outcome().is_none()) {
        // The last move of a search's line may be a capture whose answer is cut off.
        if ahead.len() < 2
            && !moves.is_empty()
            && let Ok(Some(more)) = judge.best(&Choice::any(game.clone()), SHARE)
        {
            // A mate that the line's own search did not see says that the line has gone astray.
            if more.score.is_decisive() {
                break;
            }
            ahead = more.moves.into_iter();
        }
        let (Some(mv), position) = (ahead.next(), game.position()) else { break };
        let is_forcing = position.in_check() || mv.is_noisy() || position.play(mv).in_check();
        if moves.len() >= SHORTEST && !is_forcing {
            quiet.push((moves.len(), position.material_lead(Color::White)));
            if moves.len() >= HORIZON {
                break;
            }
        }
        moves.push(mv);
        game.play(mv);
    }
    let lead = quiet.last().filter(|_| game.outcome().is_none()).map(|&(_, lead)| lead);
    let point =
        quiet.iter().find(|it| lead.is_some_and(|lead| (it.1 - lead).abs() <= Role::Pawn.value()));
    moves.truncate(point.map_or(LONGEST, |&(plies, _)| plies));
    moves
}

/// What is wrong with a move, as far as its lines show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    AllowsMate(u32),
    MissesMate(u32),
    AllowsDraw,
    Stalemates,
    AllowsPromotion,
    Loses(Trade),
    Misses(Trade),
}

/// For each role, how many more pieces a side takes in a line than it loses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trade([i32; 6]);

impl Trade {
    fn of(start: Position, moves: &[Move]) -> Self {
        let mut counts = [0_i32; 6];
        for ((position, mv), sign) in steps(start, moves).zip([1, -1].into_iter().cycle()) {
            position.victim(mv).into_iter().for_each(|role| counts[role.index()] += sign);
        }
        // A bishop for a knight is a plain exchange.
        let [knights, bishops] = [Role::Knight, Role::Bishop].map(Role::index);
        while counts[knights] * counts[bishops] < 0 {
            [knights, bishops].into_iter().for_each(|role| counts[role] -= counts[role].signum());
        }
        Self(counts)
    }

    fn value(self) -> i32 {
        Role::ALL.into_iter().map(|role| self.0[role.index()] * role.value()).sum()
    }

    /// Such as "a rook for a knight and 2 pawns", with those first whose count has this sign.
    fn words(self, sign: i32) -> String {
        let list = |sign: i32| {
            let counts =
                self.0.into_iter().zip(["pawn", "knight", "bishop", "rook", "queen"]).rev();
            let mut names = counts.filter_map(|(count, name)| match count * sign {
                ..=0 => None,
                1 => Some(format!("a {name}")),
                count => Some(format!("{count} {name}s")),
            });
            names.join(" and ")
        };
        [list(sign), list(-sign)].iter().filter(|it| !it.is_empty()).join(" for ")
    }
}

impl Reason {
    pub(super) fn of(
        error: &Comparison,
        marks: &[Finding],
        better: &[Move],
        punishment: &[Move],
    ) -> Option<Self> {
        let (start, played) = (*error.game.position(), [&[error.played], punishment].concat());
        match (error.score.mate_in(), error.best.score.mate_in()) {
            _ if start.play(error.played).is_stalemate() => return Some(Self::Stalemates),
            (Some(moves @ ..0), _) => return Some(Self::AllowsMate(moves.unsigned_abs())),
            (None, Some(moves @ 1..)) if marks.contains(&Finding::MissedMate) => {
                return Some(Self::MissesMate(moves.unsigned_abs()));
            }
            _ => {}
        }
        let mut game = error.game.clone();
        played.iter().for_each(|&mv| game.play(mv));
        if game.outcome().is_some() {
            let is_drawn = !game.position().is_checkmate()
                && ResultClass::of(error.score) == ResultClass::Draw;
            return is_drawn.then_some(Self::AllowsDraw);
        }
        let lead = |moves| {
            positions(start, moves).last().unwrap_or(start).material_lead(start.side_to_move())
        };
        // A stray pawn does not explain the loss of a game, nor a rook that of a tempo.
        let [best, score] = [error.best.score, error.score].map(capped);
        let (material, loss) = (lead(better) - lead(&played), (best - score).max(1));
        let is_capped = best != error.best.score.centipawns() || score != error.score.centipawns();
        if 3 * material < loss || material > 2 * loss + Role::Pawn.value() && !is_capped {
            return None;
        }
        // The pieces taken say too little of a line in which a pawn promotes.
        let promotes =
            |moves: &[Move], step| moves.iter().step_by(step).any(|mv| mv.promotion().is_some());
        if promotes(&played, 1) || promotes(better, 1) {
            let is_allowed = promotes(punishment, 2) && !promotes(better.get(1..)?, 2);
            return is_allowed.then_some(Self::AllowsPromotion);
        }
        let (kept, won) = (Trade::of(start, &played), Trade::of(start, better));
        let taken = start.victim(error.played).map_or(0, Role::value);
        match kept.value() {
            // Of what is missed and what is lost, the greater is the point.
            value @ ..=0 if won.value() > taken.max(-value) => Some(Self::Misses(won)),
            ..0 => Some(Self::Loses(kept)),
            _ => None,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AllowsMate(moves) => write!(f, "Allows mate in {moves}."),
            Self::MissesMate(moves) => write!(f, "Misses mate in {moves}."),
            Self::AllowsDraw => write!(f, "Allows a draw."),
            Self::Stalemates => write!(f, "Gives stalemate."),
            Self::AllowsPromotion => write!(f, "Lets a pawn promote."),
            Self::Loses(trade) => write!(f, "Loses {}.", trade.words(-1)),
            Self::Misses(trade) => write!(f, "Could have won {}.", trade.words(1)),
        }
    }
}

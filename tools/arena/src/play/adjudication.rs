//! Ends games whose result is no longer in doubt. Both players must agree, so that neither can
//! claim a result by the scores that it reports.

use trebuchet_movegen::{Color, Position};

use super::record::{PlayedMove, Termination};
use trebuchet_client::Score;

/// A game is won when both players see the same side this far ahead for this long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WinRule {
    /// The least lead.
    pub centipawns: u32,
    /// Moves in a row by each player.
    pub moves: u32,
}

/// A game is drawn when both players see it this level for this long, with no capture or pawn move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DrawRule {
    /// The greatest lead.
    pub centipawns: u32,
    /// Moves in a row by each player.
    pub moves: u32,
    /// Moves that each player must have made after the opening.
    pub after: u32,
}

/// The rules that end a game early.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Adjudication {
    /// When a game is won.
    pub win: Option<WinRule>,
    /// When a game is drawn.
    pub draw: Option<DrawRule>,
    /// A game is drawn once each player has made this many moves after the opening.
    pub max_moves: Option<u32>,
}

impl Adjudication {
    /// A win at 6 pawns for 3 moves, and a draw within 0.1 for 8 moves from the 30th on.
    pub const CUSTOMARY: Self = Self {
        win: Some(WinRule { centipawns: 600, moves: 3 }),
        draw: Some(DrawRule { centipawns: 10, moves: 8, after: 30 }),
        max_moves: None,
    };

    /// The ruling on a game that has reached `position` by `played`.
    pub(super) fn rule(&self, position: &Position, played: &[PlayedMove]) -> Option<Termination> {
        let plies = |moves: u32| (moves as usize).saturating_mul(2);
        let agreed = |moves: u32, holds: &dyn Fn(i64) -> bool| {
            let recent = played.len().checked_sub(plies(moves.max(1))).map(|from| &played[from..]);
            recent.is_some_and(|recent| recent.iter().all(|mv| whites_lead(mv).is_some_and(holds)))
        };
        let has_won = |side: &Color| {
            self.win.is_some_and(|WinRule { centipawns, moves }| {
                agreed(moves, &|lead| lead * i64::from(side.sign()) >= centipawns.into())
            })
        };
        let is_drawn = |rule: DrawRule| {
            played.len() >= plies(rule.after)
                && usize::from(position.halfmove_clock()) >= plies(rule.moves)
                && agreed(rule.moves, &|lead| lead.abs() <= rule.centipawns.into())
        };
        if let Some(winner) = Color::ALL.into_iter().find(has_won) {
            Some(Termination::AdjudicatedWin(winner))
        } else if self.draw.is_some_and(is_drawn) {
            Some(Termination::AdjudicatedDraw)
        } else {
            self.max_moves
                .filter(|&moves| played.len() >= plies(moves))
                .map(|_| Termination::TooLong)
        }
    }
}

fn whites_lead(played: &PlayedMove) -> Option<i64> {
    const MATE: i64 = 1 << 32;
    let lead = match played.score? {
        Score::Centipawns(centipawns) => centipawns.into(),
        Score::Mate(1..) => MATE,
        Score::Mate(_) => -MATE,
    };
    Some(lead * i64::from(played.mover.sign()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ruling after this many plies in which each side always reports the same score.
    fn ruling(scores: [Option<Score>; 2], plies: usize, quiet_plies: u8) -> Option<Termination> {
        let position: Position =
            format!("4k3/8/8/8/8/8/8/R3K3 w - - {quiet_plies} 1").parse().unwrap();
        let mv = position.parse_uci("a1a2").unwrap();
        let played = (0..plies).map(|ply| PlayedMove {
            score: scores[ply % 2],
            mv,
            mover: Color::ALL[ply % 2],
            depth: None,
            nodes: None,
            elapsed: Default::default(),
        });
        let rules = Adjudication { max_moves: Some(50), ..Adjudication::CUSTOMARY };
        rules.rule(&position, &played.collect::<Vec<_>>())
    }

    const fn cp(centipawns: i32) -> Option<Score> {
        Some(Score::Centipawns(centipawns))
    }

    #[test]
    fn a_win_needs_both_players_word_for_long_enough() {
        let black_wins = Some(Termination::AdjudicatedWin(Color::Black));
        assert_eq!(ruling([cp(-600), Some(Score::Mate(9))], 6, 0), black_wins);
        assert_eq!(ruling([Some(Score::Mate(-9)), cp(i32::MAX)], 6, 0), black_wins);
        assert_eq!(ruling([cp(-600), cp(600)], 5, 0), None);
        assert_eq!(ruling([cp(-599), cp(600)], 20, 0), None);
        assert_eq!(ruling([cp(900), cp(900)], 20, 0), None);
        assert_eq!(ruling([None, cp(900)], 20, 0), None);
    }

    #[test]
    fn a_draw_needs_a_late_level_game_without_progress() {
        assert_eq!(ruling([cp(10), cp(-3)], 60, 16), Some(Termination::AdjudicatedDraw));
        assert_eq!(ruling([cp(10), cp(-3)], 59, 16), None);
        assert_eq!(ruling([cp(10), cp(-3)], 60, 15), None);
        assert_eq!(ruling([cp(0), cp(i32::MIN)], 60, 16), None);
        assert_eq!(ruling([None, None], 100, 0), Some(Termination::TooLong));
    }
}

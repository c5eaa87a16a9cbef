//! The verdict, which is backed up from the tree.

use std::fmt;

use trebuchet_movegen::{Color, Outcome, Position};
use trebuchet_search::{Proof, Score};

use crate::draw::DrawReason;
use crate::knowledge::Knowledge;
use crate::score::ResultClass;
use crate::tree::{ROOT, Tree};

#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub result: ResultClass,
    pub score: Score,
    pub known: Knowledge,
    pub basis: Basis,
    /// How far the exhaustive search came.
    pub proof: Proof,
}

/// What a verdict rests on. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    GameOver(Outcome),
    ShortestMate,
    Mate,
    Tables,
    BasicMate,
    InsufficientMaterial,
    /// Neither side can win.
    Draw(Option<DrawReason>),
    /// This side cannot lose, but may be able to win.
    CannotLose(Color, Option<DrawReason>),
    EvaluatedDraw(DrawReason),
    Locked,
    NoMateExists,
    IsMated,
    NoMateFound {
        moves: u32,
    },
    Evaluation {
        makes_progress: bool,
    },
}

impl Verdict {
    /// For a study, or for a mate in `asked` moves.
    pub(super) fn new(
        tree: &Tree,
        estimate: ResultClass,
        asked: Option<u32>,
        proof: Proof,
        has_tables: bool,
    ) -> Self {
        let (score, key) =
            (tree[ROOT].score.unwrap_or(Score::DRAW), tree.next(ROOT).unwrap_or(ROOT));
        let draw = tree[key].draw();
        let (position, known) = (&tree[ROOT].position, tree[ROOT].known().estimated(estimate));
        let (mover, result) = (position.side_to_move(), known.result());
        // Of the side that is ahead, it goes without saying.
        let safe = [(mover, known), (!mover, -known)].into_iter().find(|&(side, known)| {
            known.is_at_least(ResultClass::Draw) && position.material_lead(side) <= 0
        });
        let is_as_asked = |moves: &i32| asked.is_none_or(|asked| moves.unsigned_abs() <= asked);
        let outcome = tree.game_at(ROOT).outcome();
        let basis = if let Some(outcome) = outcome.filter(|_| position.count_moves() == 0) {
            Basis::GameOver(outcome)
        } else if let Some(moves) =
            score.mate_in().filter(|it| known.is_proved() && is_as_asked(it))
        {
            let proved = if moves > 0 { proof.attack } else { proof.defence };
            if proved.max(1) >= moves.unsigned_abs() { Basis::ShortestMate } else { Basis::Mate }
        } else if let Some(asked) = asked {
            match proof.attack {
                _ if known.is_below(ResultClass::Draw) => Basis::IsMated,
                moves if moves >= asked => Basis::NoMateExists,
                moves => Basis::NoMateFound { moves },
            }
        } else if known.is_proved() {
            match result {
                _ if position.has_insufficient_material() => Basis::InsufficientMaterial,
                ResultClass::Draw => Basis::Draw(draw),
                _ if !score.is_decisive() || score.mate_in().is_some() => Basis::Mate,
                _ if has_tables => Basis::Tables,
                _ => Basis::BasicMate,
            }
        } else {
            match (result, safe, draw) {
                (ResultClass::Draw | ResultClass::Unclear, Some((side, _)), _) => {
                    Basis::CannotLose(side, draw)
                }
                (ResultClass::Unclear, ..) => Basis::Locked,
                (.., Some(reason)) => Basis::EvaluatedDraw(reason),
                _ => Basis::Evaluation { makes_progress: result == ResultClass::of(score) },
            }
        };
        let result = match basis {
            Basis::IsMated | Basis::NoMateExists | Basis::NoMateFound { .. } => ResultClass::NoMate,
            _ => result,
        };
        Self { result, score, known, basis, proof }
    }

    /// That a problem has no mate in time says nothing of the position's result.
    pub fn is_proved(&self) -> bool {
        match self.basis {
            Basis::NoMateExists => true,
            Basis::NoMateFound { .. } => false,
            _ => self.known.is_proved(),
        }
    }

    /// How far the headline can be trusted, in a word or two.
    pub fn certainty(&self) -> &'static str {
        match self.basis {
            _ if self.is_proved() => "proved",
            Basis::CannotLose(..) => "a win is not ruled out",
            _ => "evaluated",
        }
    }

    pub fn draw(&self) -> Option<DrawReason> {
        match self.basis {
            Basis::InsufficientMaterial => Some(DrawReason::InsufficientMaterial),
            Basis::Draw(reason) | Basis::CannotLose(_, reason) => reason,
            Basis::EvaluatedDraw(reason) => Some(reason),
            _ => None,
        }
    }

    pub(super) fn headline(&self, position: &Position, asked: u32) -> String {
        let mover = position.side_to_move();
        let leader = if self.score > Score::DRAW { mover } else { !mover };
        let (lead, set) =
            (position.material_lead(mover), self.draw().and_then(DrawReason::closed_set));
        // The material of the diagram may not tell who is defending by the time the set begins.
        let defender = set.filter(|_| lead != 0 || !self.is_proved()).map(|set| set.defender);
        let defender = defender.or((lead < 0).then_some(mover));
        match (self.basis, self.result, self.score.mate_in()) {
            (Basis::GameOver(outcome), ..) => outcome.to_string(),
            (Basis::NoMateFound { .. }, ..) => format!("No mate in {asked} was found"),
            (_, ResultClass::NoMate, _) => format!("{mover} has no mate in {asked}"),
            (Basis::CannotLose(side, _), ..) => format!("{side} cannot lose"),
            (_, ResultClass::Unclear, _) => "The result is unclear".into(),
            (.., Some(moves)) => format!("{leader} mates in {}", moves.unsigned_abs()),
            (_, ResultClass::Win | ResultClass::Loss, _) => format!("{leader} wins"),
            (_, ResultClass::Better | ResultClass::Worse, _) => format!("{leader} is better"),
            _ if let Some(side) = defender => format!("{side} holds the draw"),
            _ if self.is_proved() => "Neither side wins".into(),
            _ => "The position is level".into(),
        }
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match *self {
            Self::GameOver(_) => "The game is over.",
            Self::ShortestMate => "Proved by exhaustive search: there is no shorter mate.",
            Self::Mate => "Proved against every defence, though a shorter mate may exist.",
            Self::Tables | Self::Draw(Some(DrawReason::Tables)) => {
                "Proved with the endgame tables."
            }
            Self::BasicMate => {
                "Proved: every defence is mated, or leaves a bare king against a queen or a rook."
            }
            Self::InsufficientMaterial => "Neither side has the material to mate.",
            Self::Draw(_) => "Proved: neither side can win.",
            Self::CannotLose(side, _) => &format!(
                "That much is proved. A win for {side} was not found, but is not ruled out."
            ),
            Self::Locked => {
                "The position is locked. No way through was found, and no fortress either."
            }
            Self::EvaluatedDraw(reason) => {
                return write!(f, "Evaluated, not proved. Best play leads to {reason}.");
            }
            Self::NoMateExists => "Proved by exhaustive search.",
            Self::IsMated => "Proved: the other side mates.",
            Self::NoMateFound { moves } => {
                return write!(f, "Not proved: the exhaustive search only reached {moves} moves.");
            }
            Self::Evaluation { makes_progress: true } => "Evaluated, not proved.",
            Self::Evaluation { .. } => "Evaluated, not proved. The plus was not converted in play.",
        };
        f.write_str(sentence)?;
        match self {
            Self::Draw(Some(DrawReason::Tables)) => Ok(()),
            Self::Draw(Some(reason)) | Self::CannotLose(_, Some(reason)) => {
                write!(f, " The line leads to {reason}.")
            }
            _ => Ok(()),
        }
    }
}

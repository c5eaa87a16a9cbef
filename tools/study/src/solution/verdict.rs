//! The verdict, which is backed up from the tree.

use std::fmt;

use trebuchet_movegen::{Outcome, Position};
use trebuchet_search::{Proof, Score};

use crate::draw::DrawReason;
use crate::finding::Finding;
use crate::score::Prospect;
use crate::tree::{ROOT, Tree};

#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub result: Prospect,
    pub score: Score,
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
    Draw(DrawReason),
    EvaluatedDraw(DrawReason),
    NoMateExists,
    IsMated,
    NoMateFound { moves: u32 },
    Evaluation { makes_progress: bool },
}

impl Verdict {
    /// For a study, or for a mate in `asked` moves.
    pub(super) fn new(tree: &Tree, asked: Option<u32>) -> Self {
        let node = tree.next(ROOT).map_or(ROOT, |key| tree.back_up(key));
        let score = tree.score(node).unwrap_or(Score::DRAW);
        let (mut proof, mut draw, mut makes_progress) = (Proof::default(), None, true);
        for &finding in tree[ROOT].findings.iter().chain(&tree[node].findings) {
            match finding {
                Finding::Exhausted(reached) => proof = reached,
                // A drawing defence does not prove that the other defences do no better.
                Finding::ProvedDraw(reason) if tree[node].ply == 1 => {
                    draw = Some(Basis::Draw(reason))
                }
                Finding::EvaluatedDraw(reason) => draw = Some(Basis::EvaluatedDraw(reason)),
                Finding::NoProgress => makes_progress = false,
                _ => {}
            }
        }
        let is_as_asked = |moves: &i32| asked.is_none_or(|asked| moves.unsigned_abs() <= asked);
        let outcome = tree.game_at(ROOT).outcome();
        let basis = if let Some(outcome) =
            outcome.filter(|_| tree[ROOT].position.count_moves() == 0)
        {
            Basis::GameOver(outcome)
        } else if let Some(moves) = score.mate_in().filter(is_as_asked) {
            let proved = if moves > 0 { proof.attack } else { proof.defence };
            if proved.max(1) >= moves.unsigned_abs() { Basis::ShortestMate } else { Basis::Mate }
        } else {
            match (asked, draw) {
                (Some(_), _) if score.is_loss() => Basis::IsMated,
                (Some(asked), _) if proof.attack >= asked => Basis::NoMateExists,
                (Some(_), _) => Basis::NoMateFound { moves: proof.attack },
                _ if score.is_decisive() => Basis::Tables,
                (_, Some(basis)) => basis,
                _ => Basis::Evaluation { makes_progress },
            }
        };
        let result = match basis {
            Basis::IsMated | Basis::NoMateExists | Basis::NoMateFound { .. } => Prospect::NoMate,
            _ if makes_progress => Prospect::of(score),
            _ => Prospect::of(score).clamp(Prospect::Worse, Prospect::Better),
        };
        Self { result, score, basis, proof }
    }

    pub fn is_proved(&self) -> bool {
        !matches!(
            self.basis,
            Basis::NoMateFound { .. } | Basis::Evaluation { .. } | Basis::EvaluatedDraw(_)
        )
    }

    pub fn draw(&self) -> Option<DrawReason> {
        match self.basis {
            Basis::Draw(reason) | Basis::EvaluatedDraw(reason) => Some(reason),
            _ => None,
        }
    }

    pub(super) fn headline(&self, position: &Position, asked: u32) -> String {
        let mover = position.side_to_move();
        let leader = if self.score > Score::DRAW { mover } else { !mover };
        match (self.basis, self.result, self.score.mate_in()) {
            (Basis::GameOver(outcome), ..) => outcome.to_string(),
            (Basis::NoMateFound { .. }, ..) => format!("No mate in {asked} was found"),
            (_, Prospect::NoMate, _) => format!("{mover} has no mate in {asked}"),
            (.., Some(moves)) => format!("{leader} mates in {}", moves.unsigned_abs()),
            (_, Prospect::Win | Prospect::Loss, _) => format!("{leader} wins"),
            (_, Prospect::Better | Prospect::Worse, _) => format!("{leader} is better"),
            _ if position.material_lead(mover) < 0 => format!("{mover} holds the draw"),
            _ if position.material_lead(mover) > 0
                && self.draw().is_some_and(|it| it.closed_set().is_some()) =>
            {
                format!("{} holds the draw", !mover)
            }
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
            Self::Tables | Self::Draw(DrawReason::Tables) => "Proved with the endgame tables.",
            Self::Draw(DrawReason::InsufficientMaterial) => {
                "Neither side has the material to mate."
            }
            Self::Draw(reason) => return write!(f, "Proved: {reason}."),
            Self::EvaluatedDraw(reason) => {
                return write!(f, "Evaluated, not proved. Best play leads to {reason}.");
            }
            Self::NoMateExists => "Proved by exhaustive search.",
            Self::IsMated => "Proved: the other side mates.",
            Self::NoMateFound { moves } => {
                return write!(f, "Not proved: the exhaustive search only reached {moves} moves.");
            }
            Self::Evaluation { makes_progress: true } => "Evaluated, not proved.",
            Self::Evaluation { .. } => "Evaluated, not proved. The best line makes no progress.",
        };
        f.write_str(sentence)
    }
}

//! What a search has shown, and how surely.

use serde::Serialize;
use trebuchet_movegen::{Color, Position, Role};
use trebuchet_search::Score;

use crate::Subject;
use crate::laboratory::Run;

/// What the side to move can expect, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Prospect {
    /// A mate was asked for and not found, however good the position.
    NoMate,
    Loss,
    Worse,
    Draw,
    Better,
    Win,
}

impl Prospect {
    pub fn of(score: Score) -> Self {
        match score.centipawns() {
            ..-150 => Self::Loss,
            -150..-50 => Self::Worse,
            -50..=50 => Self::Draw,
            51..=150 => Self::Better,
            151.. => Self::Win,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Verdict {
    #[serde(rename = "verdict")]
    pub headline: String,
    /// What it rests on.
    pub basis: String,
    pub(super) result: Prospect,
    cp: Option<i32>,
    mate_in: Option<i32>,
    pub proved: bool,
    /// Whether the mate is proved to be the shortest.
    shortest: bool,
    fortress: bool,
    pub(super) fifty_move_rule: bool,
}

impl Verdict {
    pub(super) fn new(subject: &Subject, run: &Run, asked: Option<u32>, in_tables: bool) -> Self {
        let score = run.result.score();
        let mut verdict = Self {
            headline: headline(subject, score),
            basis: format!("Evaluated at depth {}, not proved.", run.result.depth),
            result: Prospect::of(score),
            cp: score.mate_in().is_none().then_some(score.centipawns()),
            mate_in: score.mate_in(),
            proved: false,
            shortest: false,
            fortress: false,
            fifty_move_rule: false,
        };
        let is_as_asked = |moves: &i32| asked.is_none_or(|asked| moves.unsigned_abs() <= asked);
        if let Some(outcome) = subject.outcome_without_moves() {
            verdict.headline = outcome.to_string();
            verdict.prove("The game is over.");
        } else if let Some(moves) = score.mate_in().filter(is_as_asked) {
            let proved = if moves > 0 { run.proof.attack } else { run.proof.defence };
            verdict.shortest = proved >= moves.unsigned_abs();
            verdict.prove(if verdict.shortest {
                "Proved by exhaustive search: there is no shorter mate."
            } else {
                "Proved against every defence, though a shorter mate may exist."
            });
        } else if let Some(asked) = asked {
            verdict.deny_mate(subject.position().side_to_move(), asked, run);
        } else if score.is_decisive() || in_tables && score == Score::DRAW {
            verdict.prove("Proved with the endgame tables.");
        } else if subject.position().has_insufficient_material() {
            verdict.prove("Neither side has the material to mate.");
        }
        verdict
    }

    pub(super) fn declare_fortress(&mut self, held: Color) {
        self.headline = format!("{held} is ahead, but it looks like a fortress");
        (self.result, self.fortress) = (Prospect::Draw, true);
    }

    fn deny_mate(&mut self, mover: Color, asked: u32, run: &Run) {
        self.result = Prospect::NoMate;
        let is_mated = run.result.score().is_loss();
        if run.proof.attack >= asked || is_mated {
            self.headline = format!("{mover} has no mate in {asked}");
            self.prove(if is_mated {
                "Proved: the other side mates."
            } else {
                "Proved by exhaustive search."
            });
        } else {
            self.headline = format!("No mate in {asked} was found");
            self.basis = format!(
                "Not proved: the exhaustive search only reached {} moves.",
                run.proof.attack
            );
        }
    }

    fn prove(&mut self, basis: &str) {
        (self.proved, self.basis) = (true, basis.into());
    }
}

fn headline(subject: &Subject, score: Score) -> String {
    let mover = subject.position().side_to_move();
    let leader = if score > Score::DRAW { mover } else { !mover };
    if let Some(moves) = score.mate_in() {
        return format!("{leader} mates in {}", moves.unsigned_abs());
    }
    match Prospect::of(score) {
        Prospect::Win | Prospect::Loss => format!("{leader} wins"),
        Prospect::Better | Prospect::Worse => format!("{leader} is better"),
        _ if material_lead(subject.position(), mover) < 0 => format!("{mover} holds the draw"),
        _ => "Neither side wins".into(),
    }
}

/// In centipawns.
pub(super) fn material_lead(position: &Position, side: Color) -> i32 {
    let men = |color, role| position.pieces(color, role).len() as i32;
    Role::ALL.iter().map(|&role| role.value() * (men(side, role) - men(!side, role))).sum()
}

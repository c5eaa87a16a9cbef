//! Puts a problem's questions to an engine.

mod in_process;
mod program;

use std::sync::atomic::AtomicBool;

use trebuchet_client::{ClientError, Program, Score};
use trebuchet_movegen::{Move, Position};
use trebuchet_search::{Algorithm, Limits};

use super::goal::Goal;
use super::grader::Grader;
use super::{Attempt, Mate, Points, Problem};
use crate::Session;

/// An engine with its limits, which apply to each question.
pub struct Solver<'a>(Box<dyn Engine + 'a>);

trait Engine {
    fn name(&self) -> &str;

    fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// Forgets earlier problems, so that no result depends on their order.
    fn begin(&mut self, chess960: bool) -> Result<(), Failure>;

    /// Searches the position after `moves`, telling `grader` of each new line and of the answer.
    fn search(
        &mut self,
        start: &Position,
        moves: &[Move],
        grader: &mut Grader<'_>,
    ) -> Result<Move, Failure>;
}

enum Failure {
    /// This problem is missed.
    Fault(String),
    /// The suite cannot go on.
    Stop(ClientError),
}

impl<'a> Solver<'a> {
    /// Our own search.
    pub fn in_process(session: Session<'a>, algorithm: Algorithm, limits: Limits) -> Self {
        Self(Box::new(in_process::InProcess { session, algorithm, limits }))
    }

    /// Starts a UCI program, which is given the depth, nodes, time and mate of `limits`.
    pub fn program(
        program: Program,
        limits: Limits,
        interrupt: &'a AtomicBool,
    ) -> Result<Self, ClientError> {
        Ok(Self(Box::new(program::External::start(program, limits, interrupt)?)))
    }

    /// What the engine calls itself.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// The endgame tables that our own search found missing or damaged since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.0.take_warnings()
    }

    /// Tries a problem, up to its first wrong answer. A program that fails misses it and is started
    /// again, so the only errors are an interruption and a program that no longer starts.
    pub fn attempt(&mut self, problem: &Problem) -> Result<Attempt, ClientError> {
        let mut attempt =
            Attempt { line: problem.line, id: problem.id.clone(), ..Attempt::default() };
        let (mut position, mut moves) = (problem.start, Vec::new());
        for (index, question) in problem.questions.iter().enumerate() {
            position = question.lead_in.iter().fold(position, |position, &mv| position.play(mv));
            moves.extend(&question.lead_in);
            let mut ready = Ok(());
            if index == 0 {
                attempt.fen = position.to_string();
                ready = self.0.begin(problem.chess960);
            }
            let mut grader = Grader::new(position, &question.goal);
            let answer =
                match ready.and_then(|()| self.0.search(&problem.start, &moves, &mut grader)) {
                    Ok(mv) => Ok(mv),
                    Err(Failure::Fault(fault)) => Err(fault),
                    Err(Failure::Stop(error)) => return Err(error),
                };
            let mates = answer.as_ref().is_ok_and(|&mv| position.play(mv).is_checkmate());
            record(&mut attempt, &position, &question.goal, grader, answer);
            if mates || !attempt.solved {
                break;
            }
        }
        Ok(attempt)
    }
}

fn record(
    attempt: &mut Attempt,
    position: &Position,
    goal: &Goal,
    grader: Grader<'_>,
    answer: Result<Move, String>,
) {
    let played = answer.as_ref().ok().copied();
    attempt.fault = answer.err();
    attempt.expected = goal.describe(position);
    attempt.played.extend(played.map(|mv| position.san(mv)));
    (attempt.cp, attempt.mate_in) = match played.and(grader.score) {
        Some(Score::Centipawns(cp)) => (Some(cp), None),
        Some(Score::Mate(moves)) => (None, Some(moves)),
        None => (None, None),
    };
    let earlier = attempt.held_from.unwrap_or_default();
    attempt.held_from = played.and(grader.held_from).map(|effort| earlier.plus(effort));
    attempt.solved = attempt.held_from.is_some();
    attempt.effort = attempt.effort.plus(grader.effort);
    attempt.mate = goal.mate.map(|known| Mate { known, false_claim: grader.false_claim });
    attempt.points = goal.most_points().map(|most| {
        let earned = goal.points.iter().find(|&&(mv, _)| Some(mv) == played);
        Points { earned: earned.map_or(0, |&(_, points)| points.into()), possible: most.into() }
    });
}

//! Our own search as a suite's engine.

use trebuchet_client::{ClientError, Score};
use trebuchet_movegen::{Game, Move, Position};
use trebuchet_search::{Algorithm, Event, Limits, Report, Request};

use super::{Engine, Failure};
use crate::suite::grader::Grader;
use crate::{Effort, Session};

pub(super) struct InProcess<'a> {
    pub session: Session<'a>,
    pub algorithm: Algorithm,
    pub limits: Limits,
}

impl Engine for InProcess<'_> {
    fn name(&self) -> &str {
        concat!("Trebuchet ", env!("CARGO_PKG_VERSION"))
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.session.take_warnings()
    }

    fn begin(&mut self, _chess960: bool) -> Result<(), Failure> {
        self.session.searcher.clear();
        Ok(())
    }

    fn search(
        &mut self,
        start: &Position,
        moves: &[Move],
        grader: &mut Grader<'_>,
    ) -> Result<Move, Failure> {
        let mut request = Request::new(Game::new(*start), self.limits);
        moves.iter().for_each(|&mv| request.game.play(mv));
        request.algorithm = self.algorithm;
        let run = self.session.run_until(&request, |event, _| {
            match event {
                Event::Iteration(report) => grade(grader, report),
                Event::Surprise { depth, line, stats, .. } => {
                    grader.update(&line.moves, None, Effort::new(depth, stats))
                }
                _ => {}
            }
            false
        });
        if self.session.is_interrupted() {
            return Err(Failure::Stop(ClientError::Interrupted));
        }
        grade(grader, &run.result);
        run.result.best_move().ok_or_else(|| Failure::Fault("gave no move".into()))
    }
}

fn grade(grader: &mut Grader<'_>, report: &Report) {
    let score = report.score();
    let score = score.mate_in().map_or(Score::Centipawns(score.centipawns()), Score::Mate);
    grader.update(report.best_line(), Some(score), Effort::new(report.depth, report.stats));
}

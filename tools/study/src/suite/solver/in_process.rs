//! Our own search as a suite's engine.

use std::sync::atomic::{AtomicBool, Ordering};

use trebuchet_arena::client::{ClientError, Score};
use trebuchet_movegen::{Game, Move, Position};
use trebuchet_search::{Algorithm, Control, Event, Limits, Report, Request, Searcher};

use super::{Engine, Failure};
use crate::suite::Effort;
use crate::suite::judge::Judge;

pub(super) struct InProcess<'a> {
    pub searcher: Searcher,
    pub algorithm: Algorithm,
    pub limits: Limits,
    pub interrupt: &'a AtomicBool,
}

impl Engine for InProcess<'_> {
    fn name(&self) -> &str {
        concat!("Trebuchet ", env!("CARGO_PKG_VERSION"))
    }

    fn begin(&mut self, _chess960: bool) -> Result<(), Failure> {
        self.searcher.clear();
        Ok(())
    }

    fn search(
        &mut self,
        start: &Position,
        moves: &[Move],
        judge: &mut Judge<'_>,
    ) -> Result<Move, Failure> {
        let mut request = Request::new(Game::new(*start), self.limits);
        moves.iter().for_each(|&mv| request.game.play(mv));
        request.algorithm = self.algorithm;
        let control = Control::new();
        let report = self.searcher.search(&request, &control, |event| {
            match event {
                Event::Iteration(report) => tell(judge, report),
                Event::Surprise { depth, line, stats, .. } => {
                    judge.hear(&line.moves, None, Effort::new(depth, stats))
                }
                _ => {}
            }
            if self.interrupt.load(Ordering::Relaxed) {
                control.stop();
            }
        });
        if self.interrupt.load(Ordering::Relaxed) {
            return Err(Failure::Stop(ClientError::Interrupted));
        }
        tell(judge, &report);
        report.best_move().ok_or_else(|| Failure::Fault("gave no move".into()))
    }
}

fn tell(judge: &mut Judge<'_>, report: &Report) {
    let score = report.score();
    let score = score.mate_in().map_or(Score::Centipawns(score.centipawns()), Score::Mate);
    judge.hear(report.best_line(), Some(score), Effort::new(report.depth, report.stats));
}

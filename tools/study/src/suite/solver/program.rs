//! Any UCI program as a suite's engine.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use trebuchet_client::{self as client, Client, ClientError, Program};
use trebuchet_movegen::{Move, Position};
use trebuchet_search::Limits;

use super::{Engine, Failure};
use crate::Effort;
use crate::suite::grader::Grader;

pub(super) struct External<'a> {
    program: Program,
    limits: client::Limits,
    interrupt: &'a AtomicBool,
    client: Client<'a>,
    has_ended: bool,
}

impl<'a> External<'a> {
    pub fn start(
        program: Program,
        ours: Limits,
        interrupt: &'a AtomicBool,
    ) -> Result<Self, ClientError> {
        let Limits { depth, nodes, time, mate, .. } = ours;
        let limits = client::Limits {
            depth: depth.map(i32::unsigned_abs),
            nodes,
            time,
            mate,
            ..Default::default()
        };
        let client = Client::start(&program, interrupt)?;
        Ok(Self { program, limits, interrupt, client, has_ended: false })
    }

    fn failure(&mut self, error: ClientError) -> Failure {
        self.has_ended = !matches!(error, ClientError::Option(_));
        match error {
            ClientError::Interrupted => Failure::Stop(error),
            _ => Failure::Fault(error.to_string()),
        }
    }
}

impl Engine for External<'_> {
    fn name(&self) -> &str {
        self.client.name()
    }

    fn begin(&mut self, chess960: bool) -> Result<(), Failure> {
        if self.has_ended {
            self.client = Client::start(&self.program, self.interrupt).map_err(Failure::Stop)?;
            self.has_ended = false;
        }
        let ready = self.client.set_chess960(chess960).and_then(|()| self.client.new_game());
        ready.map_err(|error| self.failure(error))
    }

    fn search(
        &mut self,
        start: &Position,
        moves: &[Move],
        grader: &mut Grader<'_>,
    ) -> Result<Move, Failure> {
        let position = moves.iter().fold(*start, |position, &mv| position.play(mv));
        let deadline = self.limits.time.map(|time| time.saturating_add(self.program.timeout));
        let reply = self.client.search(start, moves, &self.limits, deadline, |info| {
            let depth = info.depth.filter(|_| !info.pv.is_empty()).unwrap_or(grader.effort.depth);
            let nodes = info.nodes.unwrap_or(grader.effort.nodes);
            let effort = Effort { depth, nodes, seconds: info.elapsed.as_secs_f64() };
            if info.is_main_line() {
                let exact = info.score.filter(|_| !info.is_bound);
                grader.update(&info.moves(&position), exact, effort);
            } else {
                grader.update(&[], None, effort);
            }
            ControlFlow::Continue(())
        });
        let reply = reply.map_err(|error| self.failure(error))?;
        let mv = position.parse_uci(&reply.best_move).map_err(|_| {
            Failure::Fault(format!(
                "played `{:.20}`, which is not legal",
                reply.best_move.escape_debug().to_string()
            ))
        })?;
        let effort = Effort { seconds: reply.elapsed.as_secs_f64(), ..grader.effort };
        grader.update(&[mv], None, effort);
        Ok(mv)
    }
}

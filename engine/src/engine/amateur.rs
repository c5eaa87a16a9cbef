//! Playing weakly the way people do: by looking less far, by misjudging a little, and by not
//! seeing a move that is there.

use std::collections::HashMap;

use rand::{Rng, RngExt};
use trebuchet_eval::{Classical, Evaluator};
use trebuchet_movegen::{Move, Position, Role};
use trebuchet_search::{Algorithm, Control, EvaluatorKind, Line, Report, Request, Searcher};

use super::handicap::Handicap;

/// It has a searcher of its own, so that no other option and no new network changes a rating.
pub(super) struct Amateur {
    searcher: Searcher,
    evaluator: Classical,
}

impl Amateur {
    pub fn new() -> Self {
        let mut searcher = Searcher::new();
        searcher.set_evaluator(EvaluatorKind::Classical);
        // Its searches are tiny, and any table will do.
        let _ = searcher.set_hash(2);
        Self { searcher, evaluator: Classical::default() }
    }

    pub fn new_game(&mut self) {
        self.searcher.clear();
    }

    /// The report has only the chosen line, with its true score.
    pub fn play(
        &mut self,
        elo: usize,
        mut request: Request,
        control: &Control,
        rng: &mut impl Rng,
    ) -> Report {
        let handicap = Handicap::at(elo);
        request.algorithm = Algorithm::AlphaBeta;
        request.limits.soft_nodes = Some(handicap.nodes as u64);
        request.lines = (handicap.candidates + rng.random::<f64>()) as usize;
        let mut report = self.searcher.search(&request, control, |_| {});

        // A threat that is missed is missed behind every move that fails to meet it.
        let mut luck = HashMap::new();
        let position = request.game.position();
        let seeming_worth = |line: &Line| {
            let mut worth = line.score.centipawns();
            if let [mv, reply, ..] = *line.moves.as_slice() {
                let luck: f64 = *luck.entry(reply).or_insert_with(|| rng.random());
                if luck < handicap.blindness * obscurity(position, mv, reply) {
                    worth = self.first_glance(position, mv);
                }
            }
            worth + (handicap.vagueness * (rng.random::<f64>() - rng.random::<f64>())) as i32
        };
        report.lines = Vec::from_iter(report.lines.into_iter().rev().max_by_key(seeming_worth));
        report
    }

    /// How the board looks after `mv`. Even beginners see that what they take is defended.
    fn first_glance(&mut self, position: &Position, mv: Move) -> i32 {
        let booty = position.victim(mv).map_or(0, Role::value);
        let is_taken_back = mv.is_noisy() && !position.exchange_gains(mv, booty);
        let cost = mv.promotion().unwrap_or(position.mover(mv).role()).value();
        -self.evaluator.evaluate(&position.play(mv)) - if is_taken_back { cost } else { 0 }
    }
}

/// How easily `reply` is missed, from 0 to 1: most if it comes from afar, and least if it takes
/// the man that has just moved.
fn obscurity(position: &Position, mv: Move, reply: Move) -> f64 {
    let is_near = reply.from().distance(reply.to()) == 1;
    let is_knight = position.by_role(Role::Knight).contains(reply.from());
    match reply.to() == mv.to() {
        true if is_near || is_knight => 0.1,
        true => 0.3,
        false if is_near => 0.6,
        false => 1.0,
    }
}

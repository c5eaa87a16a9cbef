//! The skill level (`UCI_LimitStrength` and `UCI_Elo`): fewer nodes, noise on the scores, and
//! replies that are overlooked.

use std::collections::HashMap;

use rand::{Rng, RngExt};
use trebuchet_eval::{Classical, Evaluator};
use trebuchet_movegen::{Move, Position, Role};
use trebuchet_search::{Algorithm, Control, EvaluatorKind, Line, Report, Request, Searcher};

use super::handicap::Handicap;

/// It has a searcher of its own, so that no other option and no new network changes a rating.
pub(super) struct Skill {
    searcher: Searcher,
    evaluator: Classical,
}

impl Skill {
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

        // One roll for each reply, so that a missed threat is missed in every line that allows it.
        let mut rolls = HashMap::new();
        let position = request.game.position();
        let perceived_score = |line: &Line| {
            let mut score = line.score.centipawns();
            if let [mv, reply, ..] = *line.moves.as_slice() {
                let roll: f64 = *rolls.entry(reply).or_insert_with(|| rng.random());
                if roll < handicap.miss_chance * difficulty(position, mv, reply) {
                    score = self.static_score(position, mv);
                }
            }
            score + (handicap.noise * (rng.random::<f64>() - rng.random::<f64>())) as i32
        };
        report.lines = Vec::from_iter(report.lines.into_iter().rev().max_by_key(perceived_score));
        report
    }

    /// The static evaluation after `mv`, less the piece if it is plainly recaptured.
    fn static_score(&mut self, position: &Position, mv: Move) -> i32 {
        let gain = position.victim(mv).map_or(0, Role::value);
        let is_taken_back = mv.is_noisy() && !position.exchange_gains(mv, gain);
        let cost = mv.promotion().unwrap_or(position.mover(mv).role()).value();
        -self.evaluator.evaluate(&position.play(mv)) - if is_taken_back { cost } else { 0 }
    }
}

/// How easily `reply` is missed, from 0 to 1: most if it comes from afar, and least if it takes
/// the piece that has just moved.
fn difficulty(position: &Position, mv: Move, reply: Move) -> f64 {
    let is_near = reply.from().distance(reply.to()) == 1;
    let is_knight = position.by_role(Role::Knight).contains(reply.from());
    match reply.to() == mv.to() {
        true if is_near || is_knight => 0.1,
        true => 0.3,
        false if is_near => 0.6,
        false => 1.0,
    }
}

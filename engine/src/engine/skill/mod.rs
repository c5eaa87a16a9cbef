//! The skill level (`UCI_LimitStrength` and `UCI_Elo`): fewer nodes, noise on the scores, and
//! replies that are overlooked.

mod handicap;
mod repertoire;

use std::collections::HashMap;

use rand::{Rng, RngExt};
use trebuchet_eval::{Classical, Evaluator};
use trebuchet_movegen::{Move, Position, Role};
use trebuchet_search::{Algorithm, Control, EvaluatorKind, Line, Report, Request, Searcher};

pub(super) use handicap::Handicap;

/// The least lead in material, in centipawns, with which an ending is won by method.
const WINNING_LEAD: i32 = 400;

/// It has searchers of its own, so that no other option changes a rating.
pub(super) struct Skill {
    classical: Searcher,
    network: Searcher,
    evaluator: Classical,
}

impl Skill {
    pub fn new() -> Self {
        let searcher = |evaluator: EvaluatorKind| {
            let mut searcher = Searcher::new();
            searcher.set_evaluator(evaluator);
            // Its searches are short, and any table will do.
            let _ = searcher.set_hash(2);
            searcher
        };
        Self {
            classical: searcher(EvaluatorKind::Classical),
            network: searcher(EvaluatorKind::Nnue),
            evaluator: Classical::default(),
        }
    }

    pub fn new_game(&mut self) {
        self.classical.clear();
        self.network.clear();
    }

    /// The chosen line comes first in the report, with its true score.
    pub fn play(
        &mut self,
        elo: usize,
        mut request: Request,
        control: &Control,
        rng: &mut impl Rng,
    ) -> Report {
        let (mut handicap, position) = (Handicap::at(elo), *request.game.position());
        if is_elementary_win(&position) && rng.random::<f64>() < handicap.technique {
            handicap = handicap.with_technique();
        }
        request.algorithm = Algorithm::AlphaBeta;
        let mut choice = request.clone();
        choice.limits.soft_nodes = Some(handicap.nodes as u64);
        choice.lines = (handicap.candidates + rng.random::<f64>()) as usize;
        let is_in_book = f64::from(position.fullmove_number()) <= handicap.book_moves;
        if is_in_book && request.root_moves.is_none() {
            choice.root_moves = repertoire::choose(&position, rng).map(|mv| vec![mv]);
        }
        let uses_network = rng.random::<f64>() < handicap.network_chance;
        let searcher = if uses_network { &mut self.network } else { &mut self.classical };
        let mut report = searcher.search(&choice, control, |_| {});

        // One roll for each reply, so that a missed threat is missed in every line that allows it.
        let mut rolls = HashMap::new();
        let perceived_score = |line: &Line| {
            let mut score = line.score.centipawns();
            if let [mv, reply, ..] = *line.moves.as_slice() {
                let roll: f64 = *rolls.entry(reply).or_insert_with(|| rng.random());
                if roll < handicap.miss_chance * difficulty(&position, mv, reply) {
                    score = static_score(&mut self.evaluator, &position, mv);
                }
            }
            score + (handicap.noise * (rng.random::<f64>() - rng.random::<f64>())) as i32
        };
        report.lines = Vec::from_iter(report.lines.into_iter().rev().max_by_key(perceived_score));
        add_other_lines(searcher, request, control, &mut report);
        report
    }
}

/// Some clients wait until they have every line of `MultiPV`.
fn add_other_lines(
    searcher: &mut Searcher,
    mut request: Request,
    control: &Control,
    report: &mut Report,
) {
    if request.lines <= 1 {
        return;
    }
    let legal_moves = || request.game.position().legal_moves().into_iter().collect();
    let mut others: Vec<Move> = request.root_moves.take().unwrap_or_else(legal_moves);
    others.retain(|&mv| Some(mv) != report.best_move());
    if others.is_empty() {
        return;
    }
    (request.root_moves, request.lines) = (Some(others), request.lines - 1);
    request.limits.depth = Some(report.depth);
    request.limits.nodes =
        request.limits.nodes.map(|nodes| nodes.saturating_sub(report.stats.nodes));
    let mut rest = searcher.search(&request, control, |_| {});
    rest.stats.nodes += report.stats.nodes;
    (report.depth, report.stats) = (report.depth.min(rest.depth), rest.stats);
    report.lines.extend(rest.lines);
}

/// The mover is far ahead, and the other side has at most pawns and one minor piece.
fn is_elementary_win(position: &Position) -> bool {
    let us = position.side_to_move();
    position.non_pawn_material(!us) < Role::Rook.value()
        && position.material_lead(us) >= WINNING_LEAD
}

/// The static evaluation after `mv`, less the piece if it is plainly recaptured.
fn static_score(evaluator: &mut Classical, position: &Position, mv: Move) -> i32 {
    let gain = position.victim(mv).map_or(0, Role::value);
    let is_taken_back = mv.is_noisy() && !position.exchange_gains(mv, gain);
    let cost = mv.promotion().unwrap_or(position.mover(mv).role()).value();
    -evaluator.evaluate(&position.play(mv)) - if is_taken_back { cost } else { 0 }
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

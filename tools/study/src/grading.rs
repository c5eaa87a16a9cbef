//! Whether a move of a game is an error. A search that finds no mate has not shown that there is
//! none, so a move is blamed for a mate only after a search for that mate.

use trebuchet_movegen::{Game, Move};
use trebuchet_search::{Line, Request, Score};

use crate::finding::Finding;
use crate::table::win_probability;
use crate::variation::after;
use crate::{Session, SolveOptions};

/// The least loss in expected points that makes each error, the worst first.
pub(crate) const ERRORS: [(f64, Finding); 3] =
    [(0.2, Finding::Blunder), (0.12, Finding::Mistake), (0.06, Finding::Inaccuracy)];
/// The nodes of a search for a mate, if the limits name none.
const PROOF_NODES: u64 = 1_000_000;
/// Below this many centipawns a mate is taken to be coming, unless it is proved to be avoidable.
const HOPELESS: i32 = -1000;
/// The plies that bishop and knight may need against a bare king.
const LONGEST_BASIC_MATE: u32 = 66;

/// A move that was played, and the best line in its place. Scores are for the side that moves.
pub(crate) struct Comparison {
    pub game: Game,
    pub played: Move,
    pub score: Score,
    pub best: Line,
}

impl Comparison {
    /// The move's errors, or `None` if the work is interrupted. Further searches may correct the
    /// score and the best line.
    pub fn errors(
        &mut self,
        session: &mut Session<'_>,
        options: &SolveOptions,
    ) -> Option<Vec<Finding>> {
        let mut errors = Vec::new();
        let mated_in =
            self.score.mate_in().filter(|&moves| moves < 0 && !self.best.score.is_loss());
        let mut others = self.game.position().legal_moves().to_vec();
        others.retain(|&mv| mv != self.played);
        if mated_in.is_some() && self.best_move()? == self.played && !others.is_empty() {
            let mut request = options.request(self.game.clone());
            request.root_moves = Some(others);
            self.best = search(session, &request)?.0;
        }
        if self.best_move()? == self.played {
            return Some(errors);
        }
        if let Some(moves) = mated_in.filter(|_| !self.best.score.is_win()) {
            let is_avoidable = self.avoids_mate(session, options, moves.unsigned_abs())?;
            return Some(Vec::from_iter(is_avoidable.then_some(Finding::Blunder)));
        }
        let mate = self.best.score.mate_in().filter(|&moves| moves > 0 && !self.score.is_win());
        let misses_mate = match mate {
            Some(moves) => self.misses_mate(session, options, moves.unsigned_abs())?,
            None => false,
        };
        let loss = win_probability(self.best.score) - win_probability(self.score);
        // A clear plus falls short of a mate only because the search does.
        let counted = if mate.is_some() && !misses_mate { &ERRORS[..1] } else { &ERRORS };
        errors.extend(counted.iter().find(|&&(least, _)| loss >= least).map(|&(_, error)| error));
        errors.extend(misses_mate.then_some(Finding::MissedMate));
        Some(errors)
    }

    fn best_move(&self) -> Option<Move> {
        self.best.moves.first().copied()
    }

    /// Whether the move is proved not to mate within `moves`, and no slower mate is found.
    fn misses_mate(
        &mut self,
        session: &mut Session<'_>,
        options: &SolveOptions,
        moves: u32,
    ) -> Option<bool> {
        let is_over = after(&self.game, self.played).outcome().is_some();
        if moves == 1 || is_over || self.score.is_loss() {
            return Some(true);
        }
        let mut request = mate_request(options, self.game.clone(), moves);
        request.root_moves = Some(vec![self.played]);
        let (line, refuted) = search(session, &request)?;
        if line.score.is_win() {
            self.score = line.score;
        }
        Some(refuted >= moves && !line.score.is_win())
    }

    /// Whether the best move escapes the mate in `moves` that the played one allows.
    fn avoids_mate(
        &self,
        session: &mut Session<'_>,
        options: &SolveOptions,
        moves: u32,
    ) -> Option<bool> {
        let (position, game) = (self.game.position(), after(&self.game, self.best_move()?));
        if game.outcome().is_some() {
            return Some(true);
        }
        let (reply, refuted) = search(session, &mate_request(options, game, moves))?;
        // A bare king that cannot force a draw, or outlast the fifty moves, only chooses when it is mated.
        let is_bare = position.by_color(position.side_to_move()).len() == 1;
        let is_doomed = is_bare
            && u32::from(position.halfmove_clock()) + LONGEST_BASIC_MATE <= 100
            && win_probability(self.best.score) < ERRORS[0].0;
        let has_hope = refuted >= moves || self.best.score.centipawns() > HOPELESS;
        Some(has_hope && !is_doomed && !reply.score.is_win() && !self.best.score.is_loss())
    }
}

/// An exhaustive search has no natural end, so it is always limited by nodes.
fn mate_request(options: &SolveOptions, game: Game, moves: u32) -> Request {
    let mut request = options.request(game);
    (request.limits.mate, request.limits.depth) = (Some(moves), None);
    request.limits.nodes.get_or_insert(PROOF_NODES);
    request
}

/// The best line, and the moves within which every mate by the side to move is known.
fn search(session: &mut Session<'_>, request: &Request) -> Option<(Line, u32)> {
    let run = session.run_until("A mate", request, |_, _| false);
    let line = run.result.lines.into_iter().next().filter(|_| !session.is_interrupted())?;
    Some((line, run.proof.attack))
}

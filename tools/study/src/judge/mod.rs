//! The judge, which says what result some moves reach.
//!
//! A score is only a promise: a fortress keeps the score of its material, and a small lead may be a
//! win beyond the horizon. So the judge plays the line out, and believes a search that the play
//! bears out. Where the two disagree it searches longer, with what the play has left in the hash
//! table.

mod playout;
mod proofs;

use std::collections::HashMap;

use itertools::Itertools;
use trebuchet_movegen::{Game, Move, Position};
use trebuchet_search::solver::{GROWTH, LEAST_CLAIM_NODES, MOVE_SHARE, is_middlegame};
use trebuchet_search::{Algorithm, Limits, Line, Request, Score};

use crate::knowledge::Knowledge;
use crate::score::ResultClass::{self, Better, Draw, Loss, Unclear, Win, Worse};
use crate::session::{Interrupted, Run};
use crate::{Session, SolveOptions};
pub(crate) use proofs::refutations;

/// Some of the moves in a position.
#[derive(Clone)]
pub(crate) struct Choice {
    pub game: Game,
    pub moves: Vec<Move>,
}

impl Choice {
    pub fn any(game: Game) -> Self {
        Self::without(game, &[])
    }

    pub fn only(game: Game, mv: Move) -> Self {
        Self { game, moves: vec![mv] }
    }

    pub fn without(game: Game, excluded: &[Move]) -> Self {
        let moves = game.position().legal_moves().into_iter();
        Self { moves: moves.filter(|mv| !excluded.contains(mv)).collect(), game }
    }
}

/// The best line of a choice, and what is known for a side that has only those moves.
#[derive(Clone, Debug)]
pub(crate) struct Judgement {
    pub line: Line,
    pub known: Knowledge,
}

impl Judgement {
    /// Takes a search at its word.
    pub fn of(line: Line) -> Self {
        Self { known: Knowledge::of_line(&line), line }
    }

    pub fn result(&self) -> ResultClass {
        self.known.result()
    }

    /// A win ranks above a plus that was not converted, whatever their scores.
    pub fn rank(&self) -> (ResultClass, Score) {
        (self.result(), self.line.score)
    }

    /// Whether it reaches a draw or a win, unless that is in doubt.
    pub fn reaches(&self, aim: ResultClass) -> Option<bool> {
        match (self.result(), aim) {
            (Better, Win) | (Worse | Unclear, Draw) => None,
            (result, _) => Some(result >= aim),
        }
    }
}

pub(crate) struct Judge<'s, 'a> {
    pub session: &'s mut Session<'a>,
    /// With the limits of a full search.
    pub options: SolveOptions,
    /// By the position's key, its fifty-move count, the positions that have stood twice, and the moves.
    memory: HashMap<(u64, u8, Vec<u64>, Vec<Move>), Judgement>,
    /// The nodes of all searches so far.
    pub spent: u64,
}

impl<'s, 'a> Judge<'s, 'a> {
    pub fn new(session: &'s mut Session<'a>, options: &SolveOptions) -> Self {
        Self { session, options: options.clone(), memory: HashMap::new(), spent: 0 }
    }

    /// Empties the hash table, so that what follows depends on no earlier question.
    pub fn start_afresh(&mut self) {
        _ = self.session.searcher.prepare_for(self.options.algorithm);
        let nodes = self.options.limits.nodes.unwrap_or(u64::MAX);
        self.session.searcher.clear_for(nodes.max(LEAST_CLAIM_NODES));
    }

    /// Puts a `question` to a fresh judge, who takes `positions` to be worth `score` to their mover.
    pub fn assuming<T>(
        &mut self,
        positions: &[Position],
        score: Score,
        question: impl FnOnce(&mut Judge<'_, '_>) -> T,
    ) -> T {
        self.start_afresh();
        let mut judge = Judge::new(self.session, &self.options);
        judge.options.algorithm = Algorithm::AlphaBeta;
        positions.iter().for_each(|at| judge.session.searcher.fix_score(at, score));
        // The tables would look beyond those positions.
        let limit = std::mem::take(&mut judge.session.searcher.tablebases_mut().probe_limit);
        let answer = question(&mut judge);
        judge.session.searcher.tablebases_mut().probe_limit = limit;
        self.start_afresh();
        answer
    }

    /// Whether some move reaches `aim`, if there is any move. A "no" may come from a first search
    /// with this share of the limits, but a "yes" needs a full one, and more if the limits are tiny.
    pub fn ask(
        &mut self,
        choice: &Choice,
        aim: ResultClass,
        share: u32,
    ) -> Result<Option<Judgement>, Interrupted> {
        let position = choice.game.position();
        let repeated = choice.game.earlier_keys().iter().copied().duplicates().collect();
        let question = (position.key(), position.halfmove_clock(), repeated, choice.moves.clone());
        if let Some(judgement) = self.memory.get(&question) {
            return Ok(Some(judgement.clone()));
        }
        let start = self.spent;
        let Some(line) = self.until_proved(choice, share)? else { return Ok(None) };
        let mut judgement = self.settle(choice, line, aim, share)?;
        let is_hasty = self.options.limits.nodes.unwrap_or(self.spent - start) < LEAST_CLAIM_NODES;
        if is_hasty && !judgement.known.is_proved() && judgement.reaches(aim) != Some(false) {
            let mut patient = Judge::new(self.session, &self.options);
            patient.options.limits = Limits::nodes(LEAST_CLAIM_NODES);
            judgement = patient.ask(choice, aim, 1)?.unwrap_or(judgement);
            self.spent += patient.spent;
        }
        Ok(Some(self.memory.entry(question).or_insert(judgement).clone()))
    }

    /// The same from the `line` of a first search.
    pub fn settle(
        &mut self,
        choice: &Choice,
        mut line: Line,
        aim: ResultClass,
        mut share: u32,
    ) -> Result<Judgement, Interrupted> {
        let is_ending = !is_middlegame(choice.game.position());
        // Of the playout after the first full search.
        let mut earlier = None;
        loop {
            let (searched, known) = (ResultClass::of(line.score), Knowledge::of_line(&line));
            if known.is_proved() || matches!(searched, Better | Worse) && !is_ending && share == 1 {
                return Ok(Judgement { line, known });
            }
            let move_share = match earlier {
                _ if share > 1 => MOVE_SHARE * GROWTH,
                None => MOVE_SHARE,
                Some(_) => MOVE_SHARE / 2,
            };
            let playout = self.play_out(&choice.game, &line, move_share, &[])?;
            if line.moves.len() == 1 {
                // The move took the lead just before the limit.
                line.moves.clone_from(&playout.moves);
            }
            let is_locked = [searched, playout.result].contains(&Draw)
                && self.is_unexplained_lock(&choice.game, &line);
            if playout.result == searched && !is_locked && (searched < aim || share == 1) {
                return Ok(Judgement { line, known });
            }
            if let Some(earlier) = earlier {
                let score =
                    playout.settled_score().filter(|_| earlier == playout.result && !is_locked);
                let result = match (searched, playout.result, score) {
                    (Draw, ..) if is_locked => Unclear,
                    (Draw, Loss, Some(_)) if aim == Draw => Unclear,
                    // Two playouts decide what a search leaves open.
                    (Better, Win | Draw, Some(score)) | (Worse, Draw | Loss, Some(score)) => {
                        (line.score, line.moves) = (score, playout.moves);
                        playout.result
                    }
                    _ => searched.clamp(Worse, Better),
                };
                return Ok(Judgement { line, known: known.estimated(result) });
            }
            earlier = (share == 1).then_some(playout.result);
            share = share.div_ceil(GROWTH);
            line = self.until_proved(choice, share)?.unwrap_or(line);
        }
    }

    /// The best `lines` of one search with this share of the limits, which nothing has tested.
    pub fn look(
        &mut self,
        choice: &Choice,
        lines: usize,
        share: u32,
    ) -> Result<Vec<Line>, Interrupted> {
        let mut request = self.request(choice, share);
        request.lines = lines;
        self.lines(&request)
    }

    /// The lines of a search that runs to its limits.
    pub fn lines(&mut self, request: &Request) -> Result<Vec<Line>, Interrupted> {
        Ok(self.run(request, false)?.map(|run| run.result.lines).unwrap_or_default())
    }

    /// The best line of such a search.
    pub fn best(&mut self, choice: &Choice, share: u32) -> Result<Option<Line>, Interrupted> {
        Ok(self.look(choice, 1, share)?.pop())
    }

    fn until_proved(&mut self, choice: &Choice, share: u32) -> Result<Option<Line>, Interrupted> {
        let mut line = self.best_of(&self.request(choice, share))?;
        line.iter_mut().for_each(|line| self.session.follow_tables(&choice.game, line));
        Ok(line)
    }

    /// The best line, which is the first that is proved if any is.
    fn best_of(&mut self, request: &Request) -> Result<Option<Line>, Interrupted> {
        Ok(self.run(request, true)?.and_then(|mut run| run.result.lines.pop()))
    }

    pub fn request(&self, choice: &Choice, share: u32) -> Request {
        let mut request = self.options.request(choice.game.clone());
        let is_whole = choice.moves.len() == choice.game.position().count_moves() as usize;
        request.root_moves = (!is_whole).then(|| choice.moves.clone());
        let limits = &mut request.limits;
        limits.nodes = limits.nodes.map(|nodes| nodes.div_ceil(share.into()));
        limits.time = limits.time.map(|time| time / share);
        if limits.nodes.is_none() {
            limits.depth = limits.depth.map(|depth| (depth - share.ilog2().cast_signed()).max(1));
        }
        request
    }

    /// The same for so short a search that the study search's other parts would only be in the way.
    pub fn plain_request(&self, choice: &Choice, share: u32) -> Request {
        let mut request = self.request(choice, share);
        if request.algorithm == Algorithm::Study {
            request.algorithm = Algorithm::AlphaBeta;
        }
        request
    }

    /// `None` if there is no move to search.
    pub fn run(
        &mut self,
        request: &Request,
        stops_at_proof: bool,
    ) -> Result<Option<Run>, Interrupted> {
        let moves = request.game.position().count_moves() as usize;
        if request.root_moves.as_ref().map_or(moves, Vec::len) == 0 {
            return Ok(None);
        }
        let run = self.session.run(request, |_, history| {
            stops_at_proof && history.last().is_some_and(|report| report.score().is_decisive())
        })?;
        self.spent += run.result.stats.nodes.max(1);
        Ok(Some(run))
    }
}

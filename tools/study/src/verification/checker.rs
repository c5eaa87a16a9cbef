//! The searches that check a solution. They go from the ends of its lines back to the diagram, so
//! that the composer's ideas need not be found again.

use trebuchet_movegen::notation::pgn::GameResult;
use trebuchet_movegen::{Color, Game, Move};
use trebuchet_search::{Limits, Line, Request, Score};

use super::{Stipulation, Task};
use crate::conversion::converts;
use crate::export::begins_added_line;
use crate::finding::Finding;
use crate::knowledge::Knowledge;
use crate::progress::makes_no_progress;
use crate::score::{ResultClass, seen_from};
use crate::tree::{NodeId, ROOT, Tree};
use crate::variation::{after, joins, same_squares};
use crate::{Session, SolveOptions};

/// An evaluation counts as a win from this many centipawns, if its line makes progress.
const CLEAR_WIN: i32 = 250;
/// A move is blamed for a failure if another scores this many centipawns more.
const CLEAR_GAP: i32 = 150;
/// The most other ways that are named at one move.
const WAYS: usize = 4;
/// The attacker's nodes for each move, when a second way to win is played out.
const NODES_PER_MOVE: u64 = 5_000;

pub(super) struct Verifier<'a, 'b> {
    session: &'a mut Session<'b>,
    options: &'a SolveOptions,
    tree: Tree,
    stipulation: Stipulation,
    /// The composer's main line.
    main_line: Vec<NodeId>,
}

/// A search's best line, and what is known of the moves searched. It has no estimate unless that is
/// clear.
struct Answer {
    line: Line,
    known: Knowledge,
}

/// A move of the solution that is seen to fail.
#[derive(Clone, Copy)]
struct Failure {
    /// With the best play that was found in its place.
    score: Score,
    /// The earliest move of the solution that is seen to fail, whatever is played after it.
    origin: NodeId,
}

impl<'a, 'b> Verifier<'a, 'b> {
    pub fn verify(
        session: &'a mut Session<'b>,
        options: &'a SolveOptions,
        tree: Tree,
        result: GameResult,
        asked: Option<Stipulation>,
    ) -> (Task, Tree) {
        let main_line = tree.line(ROOT).skip(1).collect();
        let mut verifier =
            Self { session, options, tree, stipulation: Stipulation::Win, main_line };
        let task = verifier.task(result, asked);
        verifier.stipulation = task.stipulation;
        verifier.check(task.solver);
        (task, verifier.tree)
    }

    fn task(&mut self, result: GameResult, asked: Option<Stipulation>) -> Task {
        let (winner, stipulation_from) = match (asked, result) {
            (Some(Stipulation::Draw), _) => (None, "request"),
            (Some(_), GameResult::Win(side)) => (Some(side), "request"),
            (Some(_), _) => (
                self.winner_at_the_end().or(Some(self.tree[ROOT].position.side_to_move())),
                "request",
            ),
            (None, GameResult::Win(side)) => (Some(side), "the result tag"),
            (None, GameResult::Draw) => (None, "the result tag"),
            (None, GameResult::Unknown) => (self.winner_at_the_end(), "the end of the main line"),
        };
        let solver = winner.unwrap_or_else(|| self.defender());
        let stipulation = if winner.is_some() { Stipulation::Win } else { Stipulation::Draw };
        Task { solver, stipulation, stipulation_from }
    }

    /// Who must draw: White, unless Black begins and has less material. With as much, it is the
    /// side that is stalemated at the end, or else has the last word.
    fn defender(&self) -> Color {
        let start = &self.tree[ROOT].position;
        let end = &self.tree[self.main_line.last().copied().unwrap_or(ROOT)].position;
        match start.material_lead(Color::White) {
            _ if start.side_to_move() == Color::White => Color::White,
            ..0 => Color::White,
            1.. => Color::Black,
            0 if end.count_moves() == 0 => end.side_to_move(),
            0 => !end.side_to_move(),
        }
    }

    fn winner_at_the_end(&mut self) -> Option<Color> {
        let game = self.tree.game_at(*self.main_line.last()?);
        let (mover, score) = (game.position().side_to_move(), self.search(game, &[])?.line.score);
        let leader = if score > Score::DRAW { mover } else { !mover };
        // Black's plus at the end of a study that White begins is a fortress, or an error.
        let may_solve = leader == Color::White || self.tree[ROOT].position.side_to_move() == leader;
        (ResultClass::of(score).is_decided() && may_solve).then_some(leader)
    }

    fn check(&mut self, solver: Color) {
        let moves = self.solvers_moves(solver);
        self.main_line = self.line_through(&moves, solver);
        if moves.is_empty() || self.main_line.iter().any(|&node| self.tree[node].mv.is_none()) {
            self.tree[ROOT].findings.push(Finding::Unchecked);
        }
        let mut failures: Vec<(NodeId, Failure)> = Vec::new();
        for &node in moves.iter().rev() {
            let (parent, tree) = (self.tree[node].parent, &self.tree);
            let is_next = |&(later, _): &(NodeId, Failure)| tree[tree[later].parent].parent == node;
            let (later, rest): (Vec<_>, _) = failures.into_iter().partition(is_next);
            failures = rest;
            let inherited = later.into_iter().max_by_key(|&(later, failure)| {
                [
                    self.tree[self.tree[later].parent].known().is_below(self.aim()),
                    self.is_proved_to_fail(failure.origin),
                ]
            });
            let inherited = inherited.map(|(later, failure)| {
                let origin = if self.is_proved_to_fail(node) { node } else { failure.origin };
                (
                    Some(self.tree[later].parent),
                    Failure { score: seen_from(failure.score, 2), origin },
                )
            });
            let Some((defence, failure)) = inherited.or_else(|| self.refute(node, &moves)) else {
                if self.main_line.contains(&node) {
                    self.find_dual(node, node == moves[0]);
                }
                continue;
            };
            self.tree[node].score = Some(failure.score);
            defence.into_iter().for_each(|it| self.tree[it].findings.push(Finding::Refutation));
            // The error lies where there was still a way.
            let mv = self.tree[node].mv;
            let other = self.search(self.tree.game_at(parent), mv.as_slice());
            let mut score = failure.score;
            if let Some(other) = &other {
                score = score.max(other.line.score);
                self.tree.learn(parent, other.known.or(-self.tree[node].known()));
            }
            let better = other.filter(|it| self.is_better(parent, &it.line, failure.score));
            if let Some(Answer { line: better, .. }) = better {
                self.tree.add_line(parent, &better);
                self.mark(node, Finding::Refuted);
            } else {
                failures.push((node, Failure { score, ..failure }));
            }
        }
        // With no way at any move, an evaluation is more likely to be wrong than the composer.
        for (_, Failure { origin, .. }) in failures {
            let is_proved = self.is_proved_to_fail(origin);
            self.mark(origin, if is_proved { Finding::Refuted } else { Finding::Doubtful });
        }
    }

    /// The solver's moves in the main line and after every defence, each after those that lead to
    /// it. The solver's alternatives, and moves that the composer marks as bad, are tries, but the
    /// main line never ends in one.
    fn solvers_moves(&self, solver: Color) -> Vec<NodeId> {
        let (tree, mut moves, mut open) = (&self.tree, Vec::new(), vec![ROOT]);
        while let Some(node) = open.pop() {
            let mut children = tree[node].children.iter().filter(|&&it| tree[it].mv.is_some());
            if tree[node].position.side_to_move() != solver {
                open.extend(children.rev());
            } else if let Some(&mv) = children
                .clone()
                .filter(|it| {
                    self.main_line.contains(it) || !begins_added_line(&tree[**it].notes.after)
                })
                .find(|&&it| !matches!(tree[it].glyph(), "?" | "??"))
                .or_else(|| children.find(|it| self.main_line.contains(it)))
            {
                moves.push(mv);
                open.push(mv);
            }
        }
        moves
    }

    /// The main line of the solution, which leaves that of the PGN where this shows a try.
    fn line_through(&self, solution: &[NodeId], solver: Color) -> Vec<NodeId> {
        let next = |&node: &NodeId| {
            let is_solvers = self.tree[node].position.side_to_move() == solver;
            let mut children = self.tree[node].children.iter().copied();
            children.find(|child| is_solvers && solution.contains(child)).or(self.tree.next(node))
        };
        std::iter::successors(Some(ROOT), next).skip(1).collect()
    }

    /// Looks for a defence that the solution does not answer, and that defeats the stipulation.
    fn refute(&mut self, node: NodeId, solution: &[NodeId]) -> Option<(Option<NodeId>, Failure)> {
        let tree = &self.tree;
        let is_answered = |&&it: &&NodeId| tree[it].children.iter().any(|mv| solution.contains(mv));
        let answered = tree[node].children.iter().filter(is_answered).filter_map(|&it| tree[it].mv);
        let answer = self.search(tree.game_at(node), &answered.collect::<Vec<_>>())?;
        if (-answer.known).result()? >= self.aim() {
            return None;
        }
        let (mut score, mut known) = (seen_from(answer.line.score, 1), answer.known);
        // The solver's reply gets a search of its own.
        if let Some(&defence) = answer.line.moves.first().filter(|_| !known.is_proved()) {
            let reply = self.search(after(&self.tree.game_at(node), defence), &[])?;
            (score, known) = (seen_from(reply.line.score, 2), -reply.known);
            if reply.known.result().is_none_or(|result| result >= self.aim()) {
                return None;
            }
        }
        self.tree.learn(node, known.or(Knowledge::NOTHING));
        Some((self.tree.add_line(node, &answer.line), Failure { score, origin: node }))
    }

    /// Whether a line from `parent` does far better than a failure, and is at least near the
    /// stipulation. It is the point of a study, so a short search may not see all of it.
    fn is_better(&mut self, parent: NodeId, line: &Line, failure: Score) -> bool {
        let near =
            if self.aim() == ResultClass::Win { ResultClass::Better } else { ResultClass::Worse };
        let is_better =
            |score: Score| ResultClass::of(score) >= near && score - failure >= CLEAR_GAP;
        let reply = |&mv: &Move| self.search(after(&self.tree.game_at(parent), mv), &[]);
        is_better(line.score)
            && line.moves.first().and_then(reply).is_some_and(|it| is_better(-it.line.score))
    }

    /// Refutes a move that falls short of the stipulation, if not clearly, where another meets it.
    fn refute_by_comparison(&mut self, node: NodeId) -> Option<()> {
        let line = self.search(self.tree.game_at(node), &[])?.line;
        let score = seen_from(line.score, 1);
        let enough =
            if self.aim() == ResultClass::Win { ResultClass::Win } else { ResultClass::Worse };
        let defence =
            (ResultClass::of(score) < enough).then(|| self.tree.add_line(node, &line))??;
        self.tree[defence].findings.push(Finding::Refutation);
        self.tree[node].score = Some(score);
        self.mark(node, Finding::Refuted);
        Some(())
    }

    fn find_dual(&mut self, node: NodeId, is_key: bool) -> Option<()> {
        let (parent, mut known) = (self.tree[node].parent, vec![self.tree[node].mv?]);
        // A minor dual may hide a real one.
        for _ in 0..WAYS {
            let answer = self.other_way(parent, &known)?;
            let is_slower = answer.line.score.mate_in() != Some(1);
            if self.tree[node].position.is_checkmate() && is_slower {
                return None;
            }
            let is_minor = self.is_minor(node, &answer.line)?;
            if !is_minor && !answer.known.is_proved() && !self.is_confirmed(parent, &answer.line)? {
                return None;
            }
            let other = self.tree.add_line(parent, &answer.line)?;
            if !is_minor {
                if self.refute_by_comparison(node).is_none() {
                    let finding = if is_key { Finding::Cook } else { Finding::Dual };
                    self.mark(other, finding);
                }
                break;
            }
            self.mark(other, Finding::MinorDual);
            known.extend(self.tree[other].mv);
        }
        Some(())
    }

    /// A move that is not `known`, and meets the stipulation in a second search too.
    fn other_way(&mut self, parent: NodeId, known: &[Move]) -> Option<Answer> {
        let mut game = self.tree.game_at(parent);
        let aim = Some(self.aim());
        let answer = self.search(game.clone(), known).filter(|it| it.known.result() >= aim)?;
        game.play(*answer.line.moves.first()?);
        (answer.known.is_proved() || (-self.search(game, &[])?.known).result() >= aim)
            .then_some(answer)
    }

    /// An evaluated win must also be converted in play.
    fn is_confirmed(&mut self, parent: NodeId, line: &Line) -> Option<bool> {
        let mut request = Request::new(self.tree.game_at(parent), Limits::nodes(NODES_PER_MOVE));
        request.game.play(*line.moves.first()?);
        Some(
            self.stipulation == Stipulation::Draw
                || converts(self.session, request, line.score.centipawns())?,
        )
    }

    /// Whether a line in place of `node` only promotes to another piece, or must come back to the
    /// main line. One that gets there sooner is a short solution, and no minor flaw.
    fn is_minor(&mut self, node: NodeId, line: &Line) -> Option<bool> {
        let (tree, &other) = (&self.tree, line.moves.first()?);
        let (start, now) = (tree[tree[node].parent].position, tree[node].ply - 1);
        let keys = [ROOT].iter().chain(&self.main_line).map(|&node| tree[node].position.key());
        let keys: Vec<_> = keys.collect();
        let is_known = |key, plies| keys.iter().take(now + plies + 1).any(|&known| known == key);
        if same_squares(tree[node].mv?, other) || joins(start, &line.moves, 2, is_known) {
            return Some(true);
        }
        // Some defence may leave no other way than a move that joins the main line, or lets the
        // defender join it.
        let mut game = tree.game_at(tree[node].parent);
        game.play(other);
        Some(game.position().legal_moves().into_iter().any(|defence| {
            let game = after(&game, defence);
            let at = *game.position();
            let mut back = at.legal_moves();
            back.retain(|mv| {
                let next = at.play(*mv);
                let mut returns = next.legal_moves().into_iter().map(|reply| next.play(reply));
                is_known(next.key(), 3) || returns.any(|it| is_known(it.key(), 4))
            });
            !back.is_empty()
                && self.search(game, &back).is_none_or(|it| it.known.result() < Some(self.aim()))
        }))
    }

    fn aim(&self) -> ResultClass {
        if self.stipulation == Stipulation::Win { ResultClass::Win } else { ResultClass::Draw }
    }

    fn is_proved_to_fail(&self, node: NodeId) -> bool {
        (-self.tree[node].known()).is_below(self.aim())
    }

    fn mark(&mut self, node: NodeId, finding: Finding) {
        let is_proved = match finding {
            Finding::Refuted | Finding::Doubtful => self.is_proved_to_fail(node),
            _ => (-self.tree[node].known()).is_at_least(self.aim()),
        };
        self.tree[node].findings.push(finding);
        self.tree[node].findings.extend(is_proved.then_some(Finding::Proved));
    }

    /// The best of the moves that are not `excluded`, unless that is all of them.
    fn search(&mut self, game: Game, excluded: &[Move]) -> Option<Answer> {
        let position = *game.position();
        let mut moves = position.legal_moves().to_vec();
        moves.retain(|mv| !excluded.contains(mv));
        if moves.is_empty() && !excluded.is_empty() || self.session.is_interrupted() {
            return None;
        }
        let mut request = self.options.request(game);
        request.root_moves = (!excluded.is_empty()).then_some(moves);
        let run = self.session.run_until("Verifying", &request, |_, history| {
            history.last().is_some_and(|report| report.score().is_decisive())
        });
        let mut line = run.result.lines.first().filter(|_| !self.session.is_interrupted())?.clone();
        self.session.follow_tables(&request.game, &mut line);
        let is_over = request.game.outcome().is_some();
        let known =
            if is_over { Knowledge::of_game(&request.game) } else { Knowledge::of_line(&line) };
        let is_clear = |result: &ResultClass| {
            let is_won = line.score.centipawns().abs() >= CLEAR_WIN;
            *result == ResultClass::Draw || is_won && !makes_no_progress(&position, &line, &run)
        };
        Some(Answer {
            known: known.estimated(Some(ResultClass::of(line.score)).filter(is_clear)),
            line,
        })
    }
}

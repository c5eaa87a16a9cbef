//! Choosing a study's main line as its composer would.
//!
//! A search follows the defence that loses most slowly. A composer follows the one that forces the
//! longest run of only moves. Most defences leave many ways to win, which a tiny search shows, so
//! the tree of the others is small enough to explore best first.

use trebuchet_movegen::{Game, Move, Position, Role};
use trebuchet_search::{Algorithm, Line, Request, Score};

use super::checker::SolutionChecker;
use super::defences::agrees;
use crate::finding::Finding;
use crate::score::{Prospect, seen_after, seen_from};
use crate::tree::{NodeId, ROOT, Tree};
use crate::variation::joins;

/// The exploration gets the key's nodes this many times, and a search in it this share of them.
const BUDGET: u64 = 2;
const SEARCH_SHARE: u64 = 100;
/// The search that screens a defence gets this share of an ordinary one's nodes.
const SCREEN_SHARE: u64 = 8;
/// A search that settles a doubt gets so many times an ordinary one's nodes.
const LONG_SEARCH: u64 = 4;
/// The result is plain once there are so many ways to it.
const PLAIN: usize = 3;
/// The most defences in one position that get more than a screening.
const BREADTH: usize = 6;
/// What a move must add to a line's merit for the line to stay as urgent to explore.
const PAR: f64 = 0.5;
/// What a defence loses in merit for each that is stronger.
const RANK_COST: f64 = 0.05;
const LONGEST_LINE: usize = 50;
/// The plies shown after the last only move, and of a side line, unless they lead to mate.
const TAIL: usize = 4;
const SIDE_LINE: usize = 6;

/// A line in which the solver has had few choices, up to one of the solver's moves.
#[derive(Clone, Copy)]
struct Branch {
    node: NodeId,
    /// The only moves so far, each weighted by how hard it is to find.
    merit: f64,
    /// The sum of its defences' places in the order of strength.
    rank: usize,
}

struct Explorer<'a, 'b, 'c> {
    checker: &'a mut SolutionChecker<'b, 'c>,
    /// The solution's tree, and all that is explored.
    tree: Tree,
    aim: Prospect,
    nodes: u64,
    spent: u64,
}

impl SolutionChecker<'_, '_> {
    /// Rearranges the tree of a win or a draw. The key and its score stay.
    pub fn choose_the_main_line(&mut self) -> Option<()> {
        let (key, best) = (self.tree.next(ROOT)?, self.candidates.best());
        let (score, aim) = (best.line.score, Prospect::of(best.line.score));
        if !matches!(aim, Prospect::Win | Prospect::Draw) || best.makes_no_progress {
            return None;
        }
        let rival = self.candidates.others().first().map(|other| other.line.clone());
        let is_only_key = rival.as_ref().is_some_and(|line| Prospect::of(line.score) < aim);
        let key_nodes = self.run.result.stats.nodes;
        let (tree, nodes) = (self.tree.clone(), key_nodes / SEARCH_SHARE);
        let mut explorer = Explorer { checker: self, tree, aim, nodes, spent: 0 };
        if is_only_key {
            explorer.checker.tree[key].findings.push(Finding::OnlyMove);
            if explorer.add_try(key).is_none() {
                explorer.checker.add_finding(ROOT, &rival?, Finding::Try);
            }
        }
        let last = explorer.explore(key, BUDGET * key_nodes);
        (last != key).then(|| explorer.adopt(last, score))
    }
}

impl Explorer<'_, '_, '_> {
    /// The end of the line with the most merit.
    fn explore(&mut self, key: NodeId, budget: u64) -> NodeId {
        let mut best = Branch { node: key, merit: 0.0, rank: 0 };
        let mut open = vec![best];
        while self.spent < budget && !self.checker.session.is_interrupted() {
            let worth = |branch: &Branch| branch.merit - RANK_COST * branch.rank as f64;
            let urgency = |it: &Branch| worth(it) - PAR * (self.tree[it.node].ply / 2) as f64;
            open.sort_by(|a, b| urgency(a).total_cmp(&urgency(b)));
            let Some(branch) = open.pop() else { break };
            for (place, defence) in self.testing_defences(branch.node).into_iter().enumerate() {
                let Some((node, merit)) = self.answer(defence) else { continue };
                let merit = merit + self.drama(defence, node);
                let longer =
                    Branch { node, merit: branch.merit + merit, rank: branch.rank + place };
                best = if worth(&longer) > worth(&best) { longer } else { best };
                open.extend((self.tree[node].ply < LONGEST_LINE).then_some(longer));
            }
        }
        best.node
    }

    /// Composers show the defence that takes what is offered or queens, and a finish in stalemate.
    fn drama(&self, defence: NodeId, answer: NodeId) -> f64 {
        let is_greedy = self.tree[defence].mv.is_some_and(|mv| {
            mv.is_noisy() && mv.promotion().is_none_or(|role| role == Role::Queen)
        });
        let mut finish = self.tree.line(answer).take(2).map(|node| &self.tree[node].position);
        let is_stalemate = finish.any(|at| at.count_moves() == 0 && !at.in_check());
        PAR * f64::from(u8::from(is_greedy) + 2 * u8::from(is_stalemate))
    }

    /// The defences after which the result is not plain, strongest first.
    fn testing_defences(&mut self, node: NodeId) -> Vec<NodeId> {
        let (game, expected, mut defences) =
            (self.tree.game_at(node), self.tree.next(node), Vec::new());
        for mv in game.position().legal_moves().into_iter().filter(|_| is_open(&game)) {
            let defence = self.tree.add(node, Some(mv));
            let game = self.tree.game_at(defence);
            if !is_open(&game) {
                continue;
            }
            let mut request = self.checker.request_for(game.clone(), self.nodes / SCREEN_SHARE);
            (request.algorithm, request.lines) = (Algorithm::default(), PLAIN);
            let lines = self.run(&request);
            let Some(best) = lines.first() else { continue };
            let is_blunder = Prospect::of(best.score) > self.aim.max(Prospect::Better);
            let is_plain = self.count_ways(&game, &lines, 0) == PLAIN;
            if !is_blunder && !is_plain {
                defences.push((Some(defence) != expected, best.score, defence));
            }
        }
        defences.sort();
        defences.into_iter().take(BREADTH).map(|(.., defence)| defence).collect()
    }

    /// The solver's answer and its merit, if it is known and has few rivals.
    fn answer(&mut self, defence: NodeId) -> Option<(NodeId, f64)> {
        let game = self.tree.game_at(defence);
        // The defences that matter most are those whose answer is hard to find.
        let best = [1, LONG_SEARCH].into_iter().find_map(|times| {
            self.search(game.clone(), None, 1, times * self.nodes).pop().filter(|it| self.meets(it))
        });
        let answer = match best {
            Some(line) if self.tree.next(defence).is_none() || line.score.is_win() => {
                let answer = self.tree.add(defence, Some(*line.moves.first()?));
                self.tree[answer].children.clear();
                self.tree.add_line(defence, &line)?
            }
            // The longer searches know better, at least where their lines are not yet guesses.
            Some(_) => self.tree.next(defence)?,
            None => self.tree.next(defence).filter(|&next| self.tree.line(next).count() > TAIL)?,
        };
        self.tree.promote(answer);
        let (position, mv) = (game.position(), self.tree[answer].mv?);
        if self.tree[answer].position.is_checkmate() {
            return Some((answer, PAR));
        }
        let others = self.search(game.clone(), Some(rivals(&game, mv)), PLAIN - 1, self.nodes);
        let ways = 1 + self.count_ways(&game, &others, 2);
        (ways < PLAIN).then(|| (answer, difficulty(position, mv) / (ways * ways) as f64))
    }

    /// Makes the line to `last` the solution's main line. `score` is the key's.
    fn adopt(&mut self, last: NodeId, score: Score) {
        let path = self.tree.path(last);
        let tail: Vec<_> = self.tree.line(last).skip(1).map(|node| &self.tree[node]).collect();
        let is_mate = tail.last().is_some_and(|node| node.position.is_checkmate());
        let tail = tail.iter().take(if is_mate { usize::MAX } else { TAIL });
        let moves: Vec<_> =
            path.iter().map(|&node| self.tree[node].mv).chain(tail.map(|it| it.mv)).collect();

        let (mut parent, mut is_best_play) = (ROOT, true);
        for (ply, mv) in moves.into_iter().enumerate() {
            let tree = &mut self.checker.tree;
            let (old, node) = (tree.next(parent), tree.add(parent, mv));
            tree.promote(node);
            if let Some(old) = old.filter(|&old| old != node) {
                if ply % 2 == 0 {
                    tree[parent].children.truncate(1);
                } else if std::mem::take(&mut is_best_play) {
                    tree[old].score = Some(seen_after(score, ply));
                    if score.mate_in().is_none() {
                        tree.truncate(old, SIDE_LINE);
                    }
                }
                is_best_play = false;
            }
            if (1..path.len()).contains(&ply) {
                _ = if ply % 2 == 0 { self.mark(node) } else { self.add_side_line(node, score) };
            }
            parent = node;
        }
        self.checker.tree[parent].children.clear();
    }

    /// Marks a move of the solution as the only one if a longer search agrees, and adds its try.
    fn mark(&mut self, node: NodeId) -> Option<()> {
        let tree = &self.checker.tree;
        let (game, mv) = (tree.game_at(tree[node].parent), tree[node].mv?);
        let rivals = rivals(&game, mv);
        let others = self.search(game.clone(), Some(rivals), PLAIN - 1, LONG_SEARCH * self.nodes);
        let is_mate = self.checker.tree[node].position.is_checkmate();
        let is_only = !others.is_empty() && self.count_ways(&game, &others, 2) == 0 && !is_mate;
        self.checker.tree[node].findings.extend(is_only.then_some(Finding::OnlyMove));
        self.add_try(node)
    }

    /// Adds the move that would win the most material in place of `node`, if it fails.
    fn add_try(&mut self, node: NodeId) -> Option<()> {
        let (parent, mv) = (self.checker.tree[node].parent, self.checker.tree[node].mv?);
        let game = self.checker.tree.game_at(parent);
        let position = *game.position();
        let lead = |&mv: &Move| position.play(mv).material_lead(position.side_to_move());
        let greedy = rivals(&game, mv).into_iter().max_by_key(lead);
        let greedy = greedy.filter(|greedy| lead(greedy) > lead(&mv))?;
        let mut line = self.search(game, Some(vec![greedy]), 1, LONG_SEARCH * self.nodes).pop()?;
        line.moves.truncate(SIDE_LINE);
        (!self.meets(&line)).then(|| self.checker.add_finding(parent, &line, Finding::Try))
    }

    /// Adds the best other defence, where there is none yet.
    fn add_side_line(&mut self, node: NodeId, main: Score) -> Option<()> {
        let tree = &self.checker.tree;
        let parent = Some(tree[node].parent).filter(|_| tree.alternatives(node).is_empty())?;
        let (game, ply) = (tree.game_at(parent), tree[parent].ply);
        let others =
            game.position().legal_moves().into_iter().filter(|&mv| Some(mv) != tree[node].mv);
        let others = others.collect();
        let mut line = self.search(game, Some(others), 1, self.nodes).pop()?;
        if line.score.mate_in().is_none() {
            line.moves.truncate(SIDE_LINE);
        }
        agrees(seen_from(line.score, ply), main)
            .then(|| _ = self.checker.tree.add_line(parent, &line))
    }

    fn count_ways(&self, game: &Game, lines: &[Line], turns: usize) -> usize {
        let is_detour =
            |line: &Line| self.aim == Prospect::Win && loses_time(game, &line.moves, turns);
        lines.iter().filter(|line| self.meets(line) && !is_detour(line)).count()
    }

    fn meets(&self, line: &Line) -> bool {
        // A short search often sees a slight minus in a position that is held.
        Prospect::of(line.score)
            >= if self.aim == Prospect::Win { self.aim } else { Prospect::Worse }
    }

    fn search(
        &mut self,
        game: Game,
        moves: Option<Vec<Move>>,
        lines: usize,
        nodes: u64,
    ) -> Vec<Line> {
        if moves.as_ref().is_some_and(Vec::is_empty) {
            return Vec::new();
        }
        let mut request = self.checker.request_for(game, nodes);
        (request.root_moves, request.lines) = (moves, lines);
        self.run(&request)
    }

    fn run(&mut self, request: &Request) -> Vec<Line> {
        let Some(run) = self.checker.session.run("The main line", request) else {
            return Vec::new();
        };
        self.spent += run.result.stats.nodes.max(1);
        run.result.lines
    }
}

/// Whether play goes on, in a position that is new.
fn is_open(game: &Game) -> bool {
    game.outcome().is_none() && !game.earlier_keys().contains(&game.position().key())
}

/// Whether `moves` lead back to a position of the game, or can be made to within so many turns.
fn loses_time(game: &Game, moves: &[Move], turns: usize) -> bool {
    let start = *game.position();
    joins(start, moves, turns, |key| key == start.key() || game.earlier_keys().contains(&key))
}

/// The other moves, apart from those that repeat and lesser promotions in place of a queen.
fn rivals(game: &Game, mv: Move) -> Vec<Move> {
    let position = game.position();
    let is_queening = mv.promotion() == Some(Role::Queen);
    let is_same = |other: &Move| {
        *other == mv
            || is_queening
                && (other.from(), other.landing_square()) == (mv.from(), mv.landing_square())
    };
    position
        .legal_moves()
        .into_iter()
        .filter(|other| !is_same(other) && !loses_time(game, &[*other], 0))
        .collect()
}

/// How much an only move adds to a study: little if anyone would play it, or if the solver is
/// already a piece up.
fn difficulty(position: &Position, mv: Move) -> f64 {
    match mv.promotion() {
        _ if position.material_lead(position.side_to_move()) >= Role::Bishop.value() => 0.1,
        _ if position.count_moves() == 1 => 0.3,
        Some(role) if role != Role::Queen => 2.0,
        _ if mv.is_noisy() => 0.25,
        _ => 1.0,
    }
}

//! Choosing a study's main line as its composer would.
//!
//! A search follows the defence that loses most slowly. A composer follows the one that forces the
//! longest run of only moves. Most defences leave many ways to win, which a tiny search shows, so
//! the tree of the others is small enough to explore best first.

mod adoption;
mod exploration;

use trebuchet_movegen::{Game, Move, Role};
use trebuchet_search::{Line, Request};

use super::checker::SolutionChecker;
use crate::finding::Finding;
use crate::score::ResultClass;
use crate::tree::{NodeId, ROOT, Tree};
use crate::variation::{joins, same_squares};

/// The exploration gets the key's nodes this many times, and a search in it this share of them.
const BUDGET: u64 = 2;
const SEARCH_SHARE: u64 = 100;
/// A search that settles a doubt gets this many times an ordinary one's nodes.
const LONG_SEARCH: u64 = 4;
/// The result is plain once there are this many ways to it.
const PLAIN: usize = 3;
/// The plies shown after the last only move, unless they lead to mate.
const TAIL: usize = 4;

/// A line in which the solver has had few choices, up to one of the solver's moves.
#[derive(Clone, Copy)]
struct Branch {
    node: NodeId,
    /// The only moves so far, each weighted by how hard it is to find.
    merit: f64,
    /// What it gains by ending here, which a longer line does not inherit.
    finish: f64,
    /// The sum of its defences' places in the order of strength.
    rank: usize,
}

struct Explorer<'a, 'b, 'c> {
    checker: &'a mut SolutionChecker<'b, 'c>,
    /// The solution's tree, and all that is explored.
    tree: Tree,
    aim: ResultClass,
    nodes: u64,
    spent: u64,
}

impl SolutionChecker<'_, '_> {
    /// Rearranges the tree of a win or a draw. The key and its score stay.
    pub fn choose_the_main_line(&mut self) -> Option<()> {
        let (key, best) = (self.tree.next(ROOT)?, self.candidates.best());
        let (score, result) = (best.line.score, ResultClass::of(best.line.score));
        let rival = self.candidates.others().first().map(|other| other.line.clone());
        let is_only_key = rival.as_ref().is_some_and(|line| ResultClass::of(line.score) < result);
        // A slight minus where every other move loses is how a study's draw often scores.
        let aim =
            if result == ResultClass::Worse && is_only_key { ResultClass::Draw } else { result };
        if !matches!(aim, ResultClass::Win | ResultClass::Draw) || best.makes_no_progress {
            return None;
        }
        let key_nodes = self.run.result.stats.nodes;
        let (tree, nodes) = (self.tree.clone(), key_nodes / SEARCH_SHARE);
        let mut explorer = Explorer { checker: self, tree, aim, nodes, spent: 0 };
        if is_only_key {
            explorer.checker.tree[key].findings.push(Finding::OnlyMove);
            if explorer.add_try(key).is_none() {
                explorer.checker.add_finding(ROOT, &rival?, Finding::Try);
            }
        }
        let branches = explorer.explore(key, BUDGET * key_nodes);
        let last = branches.first().map(|best| best.node).filter(|&last| last != key)?;
        explorer.adopt(last, score);
        explorer.add_variations(&branches, score);
        Some(())
    }
}

impl Explorer<'_, '_, '_> {
    fn count_ways(&self, game: &Game, lines: &[Line]) -> usize {
        lines.iter().filter(|line| self.is_way(game, line)).count()
    }

    /// Whether a line reaches the aim, and not by a mere loss of time.
    fn is_way(&self, game: &Game, line: &Line) -> bool {
        self.meets(line) && !(self.aim == ResultClass::Win && loses_time(game, &line.moves, 2))
    }

    fn meets(&self, line: &Line) -> bool {
        // A short search often sees a slight minus in a position that is held.
        ResultClass::of(line.score)
            >= if self.aim == ResultClass::Win { self.aim } else { ResultClass::Worse }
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

/// Whether `moves` lead back to a position of the game, or can be made to within this many turns.
fn loses_time(game: &Game, moves: &[Move], turns: usize) -> bool {
    let start = *game.position();
    joins(start, moves, turns, |key, _| key == start.key() || game.earlier_keys().contains(&key))
}

/// The other moves, apart from those that repeat and lesser promotions in place of a queen.
fn rivals(game: &Game, mv: Move) -> Vec<Move> {
    let position = game.position();
    let is_queening = mv.promotion() == Some(Role::Queen);
    let is_same = |&other: &Move| other == mv || is_queening && same_squares(other, mv);
    position
        .legal_moves()
        .into_iter()
        .filter(|other| !is_same(other) && !loses_time(game, &[*other], 0))
        .collect()
}

//! The short searches that follow the one for the key. They are limited by nodes, so that a
//! solution at a fixed depth repeats exactly.

use trebuchet_movegen::{Game, Move};
use trebuchet_search::{Limits, Line, Request};

use super::candidates::Candidates;
use crate::finding::Finding;
use crate::session::Run;
use crate::tree::{NodeId, ROOT, Tree};
use crate::variation::after;
use crate::{AnalysisRoot, Session};

/// However large their share, the searches on one question may have this many nodes together, if
/// the key had as many.
const CHEAP: u64 = 400_000;

pub(super) struct SolutionChecker<'a, 'b> {
    pub session: &'a mut Session<'b>,
    pub root: &'a AnalysisRoot,
    /// The search for the key, as asked and as it went.
    pub request: Request,
    pub run: Run,
    /// What all searches so far say of the first moves.
    pub candidates: Candidates,
    pub tree: Tree,
}

impl SolutionChecker<'_, '_> {
    /// Starts the tree again with the line of the best move so far, and returns its nodes.
    pub fn reset_tree(&mut self) -> Vec<NodeId> {
        self.tree = Tree::new(self.root.game.clone());
        self.tree.learn(ROOT, self.candidates.known);
        let best = self.candidates.best();
        let Some(key) = self.tree.add_line(ROOT, &best.line) else { return Vec::new() };
        self.tree[key].findings.extend(best.makes_no_progress.then_some(Finding::NoProgress));
        self.tree.line(key).collect()
    }

    /// Adds the result of a search of `parent` to the tree, with a finding on its first move.
    pub fn add_finding(&mut self, parent: NodeId, line: &Line, finding: Finding) {
        if let Some(node) = self.tree.add_line(parent, line) {
            self.tree[node].findings.push(finding);
        }
    }

    /// One of `searches` that share a quarter of the key's nodes.
    pub fn short_request(&self, game: Game, searches: usize) -> Request {
        let nodes = self.run.result.stats.nodes;
        self.request_for(game, (nodes / 4).max(nodes.min(CHEAP)) / searches as u64)
    }

    /// A search like the key's and no deeper, of this many nodes.
    pub fn request_for(&self, game: Game, nodes: u64) -> Request {
        let mut limits = Limits::nodes(nodes);
        limits.depth = Some(self.run.result.depth.max(1));
        let mut request = Request::new(game, limits);
        (request.algorithm, request.seed) = (self.request.algorithm, self.request.seed);
        request
    }

    /// A short request for the best `lines` moves other than `mv`, if there are any.
    pub fn request_without(
        &self,
        game: Game,
        mv: Move,
        lines: usize,
        searches: usize,
    ) -> Option<Request> {
        let others: Vec<Move> =
            game.position().legal_moves().into_iter().filter(|&other| other != mv).collect();
        let mut request = (!others.is_empty()).then(|| self.short_request(game, searches))?;
        (request.lines, request.root_moves) = (lines, Some(others));
        Some(request)
    }

    /// A short search of `mv` alone.
    pub fn search_move(
        &mut self,
        task: &str,
        game: Game,
        mv: Move,
        searches: usize,
    ) -> Option<Run> {
        let mut request = self.short_request(game, searches);
        request.root_moves = Some(vec![mv]);
        self.session.run(task, &request)
    }

    pub fn game_after(&self, mv: Move) -> Game {
        after(&self.root.game, mv)
    }
}

//! Reading the best moves and their lines off the tree.

use std::cmp::Reverse;

use super::Search;
use super::node::Node;
use super::node_pool::NodePool;
use super::selection::Standard;
use crate::{Depth, Intuition, Line, Report, Score};

/// In centipawns. Beyond this a mean value is so near a win that its score would be noise.
const LARGEST_ESTIMATE: i32 = 3000;

impl Search<'_> {
    /// The move to play comes first, and the others follow by score.
    pub(super) fn report(&self, depth: Depth) -> Report {
        let root = self.tree.root();
        let best = best_of(root.moves.iter().collect());
        let ceiling = best.map_or(Score::INFINITY, score_of);
        let mut moves: Vec<_> = root.moves.iter().map(|node| (node, score_of(node))).collect();
        moves.sort_by_key(|&(node, score)| {
            (best.is_none_or(|best| !std::ptr::eq(best, node)), Reverse(score))
        });

        let visits: f32 = root.moves.iter().map(|node| node.visits() as f32).sum();
        let shown = moves.into_iter().take(self.job.request.lines.max(1));
        // A move that seems better than the chosen one has too few visits to be believed.
        let lines = shown.map(|(node, score)| self.line(node, score.min(ceiling), visits));
        let mut lines: Vec<_> = lines.collect();
        lines.sort_by_key(|line| Reverse(line.score));
        let selective_depth = self.longest_line as Depth;
        Report { lines, depth, selective_depth, stats: self.monitor.stats() }
    }

    fn line(&self, first: &Node, score: Score, all_visits: f32) -> Line {
        let pool = &self.tree.pool;
        let nodes = std::iter::successors(Some(first), |&node| match node.proof() {
            Some(_) => proving_reply(pool, node),
            None => best_of(pool.children(node).collect()),
        });
        let moves: Vec<_> = nodes.filter_map(Node::mv).collect();
        // In a pool too small for the whole line, the mate can no longer be claimed.
        let is_cut = score.plies_to_mate().is_some_and(|plies| plies as usize != moves.len());
        let score = if is_cut { unproved(score) } else { score };
        let intuition = Intuition {
            policy: first.prior().probability(),
            visit_share: (first.visits() as f32 / all_visits.max(1.0)).min(1.0),
            moves_left: (first.estimate().plies + 1.0) / 2.0,
        };
        Line { intuition: Some(intuition), ..Line::new(&self.job.request.game, score, &moves) }
    }

    /// The game is over, or the request allows no move.
    pub(super) fn report_without_moves(&mut self) -> Report {
        let game = &self.job.request.game;
        let score = match game.position().count_moves() {
            0 if game.position().in_check() => Score::mated_in(0),
            0 => Score::DRAW,
            _ => Score::from_centipawns(self.leaves.score(game.position(), 0)),
        };
        Report { lines: vec![Line::new(game, score, &[])], ..Report::default() }
    }
}

/// The reply from which a proven node has its proof.
pub(super) fn proving_reply<'a>(pool: &'a NodePool, node: &'a Node) -> Option<&'a Node> {
    let proof = node.proof()?;
    pool.children(node).find(|child| child.proof().map(Score::backed_up) == Some(proof))
}

fn score_of(node: &Node) -> Score {
    node.proof().unwrap_or_else(|| unproved(node.estimate().score()))
}

fn unproved(score: Score) -> Score {
    Score::from_centipawns(score.centipawns().clamp(-LARGEST_ESTIMATE, LARGEST_ESTIMATE))
}

/// The quickest proven win, or else the surest value, or else the slowest proven loss.
fn best_of(mut moves: Vec<&Node>) -> Option<&Node> {
    moves.retain(|node| node.visits() > 0);
    let standard = Standard::among(moves.iter().copied());
    let merits = moves.into_iter().rev().map(|node| match node.proof() {
        Some(proof) => (node, proof, 0.0),
        None => (node, Score::DRAW, standard.assured_worth(node)),
    });
    let best = merits.max_by(|one, other| one.1.cmp(&other.1).then(one.2.total_cmp(&other.2)));
    best.map(|(node, ..)| node)
}

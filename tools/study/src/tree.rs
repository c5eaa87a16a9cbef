//! The tree of moves that holds all that is known of a position. Reports only render it.

use std::iter::successors;
use std::ops::{Index, IndexMut};

use trebuchet_movegen::notation::pgn;
use trebuchet_movegen::{Color, Game, Move, Position};
use trebuchet_search::{Line, Score};

use crate::draw::DrawReason;
use crate::finding::Finding;
use crate::knowledge::Knowledge;
use crate::score::{describe, seen_after, seen_from};
use crate::variation::{Variation, reliable_moves};

pub(crate) type NodeId = usize;
pub(crate) const ROOT: NodeId = 0;

/// The nodes lie in one list, so that no length of game can overflow the stack.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    game: Game,
    nodes: Vec<Node>,
}

/// A move and the position after it.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// `None` for a null move, and at the root.
    pub mv: Option<Move>,
    pub position: Position,
    pub parent: NodeId,
    /// The distance from the root.
    pub ply: usize,
    /// The main line first.
    pub children: Vec<NodeId>,
    /// What a search made of the move, for the side that plays it.
    pub score: Option<Score>,
    /// For the side to move after it. Only [`Tree::learn`] changes it.
    known: Knowledge,
    pub findings: Vec<Finding>,
    /// The annotations that it has in the user's PGN.
    pub notes: Notes,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub before: String,
    pub nags: Vec<u8>,
    pub after: String,
    /// The comment after the line that the move begins, or at the root after the result.
    pub closing: String,
}

impl Notes {
    /// Whether there is a glyph such as `!` or `?!`.
    pub fn judges_the_move(&self) -> bool {
        self.nags.iter().any(|nag| (1..=6).contains(nag))
    }
}

/// A comment less its commands, such as `[%eval 0.3]`.
pub(crate) fn without_commands(comment: &str) -> String {
    let mut parts = comment.split("[%");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once(']').map_or(part, |(_, rest)| rest));
    [first].into_iter().chain(rest).collect()
}

impl Node {
    fn new(mv: Option<Move>, position: Position, parent: NodeId, ply: usize) -> Self {
        let (children, findings, notes) = Default::default();
        let known = Knowledge::of_position(&position);
        Self { mv, position, parent, ply, children, score: None, known, findings, notes }
    }

    pub fn known(&self) -> Knowledge {
        self.known
    }

    /// The sign that follows the move, such as `!`: a finding's, unless the user has judged the move.
    pub fn glyph(&self) -> &'static str {
        let is_judged = self.notes.judges_the_move();
        let ours = self.findings.iter().find_map(|finding| finding.nag()).filter(|_| !is_judged);
        let glyph = |nag: u8| ["", "!", "?", "!!", "??", "!?", "?!"].get(usize::from(nag));
        ours.iter().chain(&self.notes.nags).copied().find_map(glyph).map_or("", |glyph| glyph)
    }

    pub fn labels(&self) -> impl Iterator<Item = &'static str> {
        self.findings.iter().filter_map(|finding| finding.label())
    }

    pub fn remarks(&self) -> impl Iterator<Item = String> {
        self.findings.iter().filter_map(|finding| finding.remark())
    }

    pub fn has(&self, finding: Finding) -> bool {
        self.findings.contains(&finding)
    }

    /// The draw that the move's line was last found to lead to.
    pub fn draw(&self) -> Option<DrawReason> {
        self.findings.iter().rev().find_map(|&finding| match finding {
            Finding::Draw(reason) => Some(reason),
            _ => None,
        })
    }
}

impl Tree {
    /// The present position of `game`, with no move.
    pub fn new(game: Game) -> Self {
        Self { nodes: vec![Node::new(None, *game.position(), ROOT, 0)], game }
    }

    /// Adds the moves of a PGN after its `skipped` plies, with their variations and annotations.
    pub fn add_pgn(&mut self, mut parent: NodeId, line: &pgn::Variation, skipped: usize) {
        let mut before = line.comment.clone();
        for ply in line.plies.iter().skip(skipped) {
            let (node, before) = (self.push(parent, ply.mv), std::mem::take(&mut before));
            let (nags, after) = (ply.nags.clone(), ply.comment.clone());
            self[node].notes = Notes { before, nags, after, closing: String::new() };
            for variation in &ply.variations {
                self.add_pgn(parent, variation, 0);
                let last = self[parent].children.last().copied().unwrap_or(node);
                self[last].notes.closing.extend([" ", &variation.closing_comment]);
            }
            parent = node;
        }
    }

    /// The child with this move, which is added last if it is new.
    pub fn add(&mut self, parent: NodeId, mv: Option<Move>) -> NodeId {
        let known = self[parent].children.iter().copied().find(|&child| self[child].mv == mv);
        let node = known.unwrap_or_else(|| self.push(parent, mv));
        self.learn(node, Knowledge::NOTHING);
        node
    }

    /// Adds a move last, even if it is known.
    pub fn push(&mut self, parent: NodeId, mv: Option<Move>) -> NodeId {
        let (before, id) = (self[parent].position, self.nodes.len());
        let after = mv.map_or_else(|| before.pass().unwrap_or(before), |mv| before.play(mv));
        self.nodes.push(Node::new(mv, after, parent, self[parent].ply + 1));
        self[parent].children.push(id);
        id
    }

    /// The same for each of `moves` in turn. Returns the last.
    pub fn push_line(&mut self, parent: NodeId, moves: &[Move]) -> NodeId {
        moves.iter().fold(parent, |node, &mv| self.push(node, Some(mv)))
    }

    /// Adds to what is known for the side to move after `node`, and backs it up by minimax.
    pub fn learn(&mut self, mut node: NodeId, known: Knowledge) {
        self[node].known = self[node].known.and(known);
        while self[node].mv.is_some() {
            node = self[node].parent;
            // What happens after a draw can be claimed proves nothing before it.
            if node != ROOT && self[node].position.halfmove_clock() >= Position::FIFTY_MOVES {
                break;
            }
            let of_move = |mv| {
                let same = self[node].children.iter().filter(|&&child| self[child].mv == Some(mv));
                same.fold(Knowledge::NOTHING, |known, &child| known.and(-self[child].known))
            };
            let moves = self[node].position.legal_moves().into_iter().map(of_move);
            let known =
                self[node].known.and(moves.reduce(Knowledge::or).unwrap_or(Knowledge::NOTHING));
            if std::mem::replace(&mut self[node].known, known) == known {
                break;
            }
        }
    }

    /// Adds the result of a search of `parent` as a line of its own, and returns its first move,
    /// which gets `findings`.
    pub fn add_line(
        &mut self,
        parent: NodeId,
        line: &Line,
        findings: impl IntoIterator<Item = Finding>,
    ) -> Option<NodeId> {
        let (&mv, rest) = reliable_moves(line, self[parent].ply).split_first()?;
        let first = self.push(parent, Some(mv));
        let last = self.push_line(first, rest);
        self.learn(last, Knowledge::NOTHING);
        self[first].score = Some(line.score);
        let tables = line.is_proved_draw.then_some(Finding::Draw(DrawReason::Tables));
        self[first].findings.extend(findings.into_iter().chain(tables));
        self.learn(first, -Knowledge::of_line(line));
        Some(first)
    }

    /// Puts a move first among its siblings.
    pub fn promote(&mut self, node: NodeId) {
        let parent = self[node].parent;
        self[parent].children.sort_by_key(|&child| child != node);
    }

    /// Ends the line from `first` after this many moves.
    pub fn truncate(&mut self, first: NodeId, plies: usize) {
        let last = self.line(first).take(plies).last().unwrap_or(first);
        self[last].children.clear();
    }

    /// Every move that was added, each after its parent.
    pub fn moves(&self) -> impl Iterator<Item = NodeId> + use<> {
        1..self.nodes.len()
    }

    pub fn next(&self, node: NodeId) -> Option<NodeId> {
        self[node].children.first().copied()
    }

    /// `first`, and the main line after it.
    pub fn line(&self, first: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(first), |&node| self.next(node))
    }

    /// The last move of that line.
    pub fn end(&self, first: NodeId) -> NodeId {
        self.line(first).last().unwrap_or(first)
    }

    /// The other moves in place of `node`, if it is the main one.
    pub fn alternatives(&self, node: NodeId) -> &[NodeId] {
        self[self[node].parent].children.strip_prefix(&[node]).unwrap_or_default()
    }

    /// The moves after `parent` that have this finding.
    pub fn marked(&self, parent: NodeId, finding: Finding) -> impl Iterator<Item = NodeId> {
        self[parent].children.iter().copied().filter(move |&node| self[node].has(finding))
    }

    /// The threats after a move, or the set play at the root.
    pub fn after_a_pass(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let passes = self[node].children.iter().filter(|&&child| self[child].mv.is_none());
        passes.flat_map(|&pass| &self[pass].children).copied()
    }

    /// The position in which a move is played.
    pub fn before(&self, node: NodeId) -> &Position {
        &self[self[node].parent].position
    }

    /// The moves from the root up to and including `node`.
    pub fn path(&self, node: NodeId) -> Vec<NodeId> {
        let ancestors = successors(Some(node), |&node| Some(self[node].parent));
        let mut path: Vec<_> = ancestors.take(self[node].ply).collect();
        path.reverse();
        path
    }

    /// The game up to and including `node`.
    pub fn game_at(&self, node: NodeId) -> Game {
        let mut game = self.game.clone();
        for node in self.path(node) {
            match self[node].mv {
                Some(mv) => game.play(mv),
                None => _ = game.pass(),
            }
        }
        game
    }

    /// The score of a move for the side to move at the root.
    pub fn score(&self, node: NodeId) -> Option<Score> {
        Some(seen_from(self[node].score?, self[node].ply.saturating_sub(1)))
    }

    /// The score of the position after a move, from White's side.
    pub fn score_for_white(&self, node: NodeId) -> Option<Score> {
        let score = seen_after(self[node].score?, 1);
        let is_white = self[node].position.side_to_move() == Color::White;
        Some(match score.plies_to_mate() {
            _ if is_white => score,
            // White's score counts Black's mating moves as if White were to move.
            Some(plies) if score.is_win() => Score::mated_in(plies as usize + 1),
            _ => -score,
        })
    }

    /// A move with its glyph. Black's has its number only if it begins a line.
    pub fn name(&self, node: NodeId, begins_a_line: bool) -> Option<String> {
        let (before, mv) = (self.before(node), self[node].mv?);
        let has_number = begins_a_line || before.side_to_move() == Color::White;
        Some(if has_number { before.san_line(&[mv]) } else { before.san(mv) } + self[node].glyph())
    }

    /// The line from `first` in algebraic notation with glyphs, and with the score of that move.
    pub fn text(&self, first: NodeId) -> String {
        let mut words = Vec::new();
        for id in self.line(first) {
            let Some(name) = self.name(id, id == first) else { break };
            words.push(name);
            words.extend(self[id].has(Finding::ShortMate).then(|| "(short mate)".into()));
            let duals =
                self.alternatives(id).iter().filter(|&&other| self[other].has(Finding::Dual));
            let duals = duals.filter_map(|&dual| Some(self.before(id).san_line(&[self[dual].mv?])));
            words.extend(duals.map(|dual| format!("(dual {dual})")));
        }
        words.extend(self.score(first).map(|score| format!("({})", describe(score))));
        words.join(" ")
    }

    /// The line from `first` with the score of that move.
    pub fn variation(&self, first: NodeId, chess960: bool) -> Variation {
        let before = &self[self[first].parent];
        let moves = self.line(first).map_while(|node| self[node].mv).collect();
        let mut line =
            Variation::new(before.position, before.ply, moves, self.score(first), chess960);
        let marked = |finding| {
            self.marked(first, finding)
                .filter_map(|it| Some(self[it].mv?.to_uci(chess960)))
                .collect()
        };
        (line.duals, line.refutations) = (marked(Finding::Dual), marked(Finding::Refutation));
        line
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

impl IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node]
    }
}

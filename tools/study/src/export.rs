//! What a report adds to the PGN of its record: scores, findings and lines.

use std::io::Cursor;

use trebuchet_movegen::notation::pgn::{self, Additions, Ply, Variation, marks};
use trebuchet_movegen::notation::text::Lines;
use trebuchet_movegen::{Game, Move};

use crate::AnalysisRoot;
use crate::finding::Finding;
use crate::tree::{NodeId, ROOT, Tree};

const BETTER_LINE: &str = "better line";
const ENGINE_LINE: &str = "engine line";
const PUNISHMENT: &str = "punishment line";

/// The text of the root's record with what `tree` adds to it. A record that was not read as PGN
/// is written as a whole game.
pub(crate) fn game(root: &AnalysisRoot, tree: &Tree, verdict: &str) -> String {
    let mut game = root.record.clone();
    if root.plies == 0 {
        game.start = *root.position();
    }
    if let Some(source) = &root.source {
        let may_castle = game.start == root.record.start || game.main_line.plies.is_empty();
        let export = Export { tree, may_castle, is_bare: game.tags.is_empty() };
        return source.with(&game, &export.additions(&game, root.plies, verdict));
    }
    game.chess960 = root.chess960;
    if let Some(title) = root.title.as_ref().filter(|_| game.tags.is_empty()) {
        game.set_tag("Event", title);
    }
    let additions =
        Export { tree, may_castle: true, is_bare: false }.additions(&game, root.plies, verdict);
    let lines = Lines::new("", Cursor::new(game.to_string()));
    let record = lines.into_iter().flat_map(pgn::Reader::new).flatten().next();
    record.map_or_else(|| game.to_string(), |it| it.source.with(&game, &additions) + "\n\n")
}

/// Whether a comment marks its move as the first of a line that an earlier run added. Release 0.2
/// said so in words.
pub(crate) fn begins_added_line(comment: &str) -> bool {
    let says = |kind| marks::claims(comment, kind) || comment.contains(&format!("({kind})"));
    [BETTER_LINE, ENGINE_LINE, PUNISHMENT].into_iter().any(says)
}

/// The line from `first` as the text of a comment, with its alternatives in brackets.
fn nested(tree: &Tree, first: NodeId) -> String {
    let (mut words, mut has_number) = (Vec::new(), true);
    for node in tree.line(first) {
        words.extend(tree.name(node, has_number));
        words.extend(tree[node].labels().map(|label| format!("({label})")));
        let others = if node == first { &[] } else { tree.alternatives(node) };
        words.extend(others.iter().map(|&other| format!("({})", nested(tree, other))));
        has_number = !others.is_empty();
    }
    // A pass has no name, so its label begins the line.
    words.join(" ").replace("((threat) ", "(threat: ")
}

struct Export<'a> {
    tree: &'a Tree,
    /// False if the rights to castle were assumed, and the record's FEN lacks them.
    may_castle: bool,
    /// Whether the record has no tags, and so gets none.
    is_bare: bool,
}

impl Export<'_> {
    /// What the tree, whose root lies after `plies` of `game`, has that the game has not.
    fn additions(&self, game: &pgn::Game, plies: usize, verdict: &str) -> Additions {
        // Its nodes are numbered as the plies of the text are, but from 1.
        let mut given = Tree::new(Game::new(game.start));
        given.add_pgn(ROOT, &game.main_line, 0);
        let mut additions = Additions::default();
        let has_room_for = |name| !self.is_bare && game.tag(name).is_none();
        for (name, value) in [("AnalysedBy", "Trebuchet"), (marks::VERDICT_TAG, verdict)] {
            let is_added = !value.is_empty() && has_room_for(name);
            additions.tags.extend(is_added.then(|| (name, value.into())));
        }
        let mut open = vec![(ROOT, given.line(ROOT).nth(plies).unwrap_or(ROOT))];
        while let Some((node, twin)) = open.pop() {
            let (mut unmatched, mut new) = (given[twin].children.clone(), Vec::new());
            for child in self.moves(node) {
                match unmatched.iter().position(|&it| given[it].mv == self.tree[child].mv) {
                    Some(index) => open.push((child, unmatched.remove(index))),
                    None => new.push(child),
                }
            }
            let mut ply = self.marked(node, given[twin].notes.judges_the_move());
            if node == ROOT && !verdict.is_empty() {
                let note = marks::note(verdict, has_room_for(marks::VERDICT_TAG));
                ply.comment = format!("{note} {}", ply.comment);
            }
            match given.next(twin) {
                _ if new.is_empty() => {}
                Some(rival) => {
                    let mut beside = Ply::default();
                    beside.variations = self.alternatives(&new, true);
                    additions.plies.push((rival - 1, *given.before(rival), beside));
                }
                // These become the record's own moves, so their variations are not claimed.
                None if twin == ROOT => {
                    additions.main_line = self.line(new, false);
                    marks::claim(&mut additions.main_line, game.start, "main line");
                }
                // The user's line ends where it did, and ours repeats its last move.
                None => {
                    let kind = self.kind(new[0]);
                    let mut more = self.line(new, true);
                    more.plies.insert_mut(0, Ply::default()).mv = given[twin].mv;
                    marks::claim(&mut more, *given.before(twin), kind);
                    ply.variations.push(more);
                }
            }
            // In a list without tags, an opening comment would belong to the game before.
            let first = given.next(ROOT).filter(|_| self.is_bare);
            match Some(twin).filter(|&twin| twin != ROOT).or(first) {
                Some(twin) => additions.plies.push((twin - 1, *given.before(twin), ply)),
                None => additions.main_line.comment = ply.comment,
            }
        }
        additions
    }

    /// The name of a line that must be a comment, since Lichess refuses a game with a null move or
    /// with castling that its FEN does not allow.
    fn aside(&self, id: NodeId) -> Option<&'static str> {
        let node = &self.tree[id];
        let castles = !self.may_castle && node.mv.is_some_and(Move::is_castle);
        let names = [
            (node.has(Finding::Threat), "Threat"),
            (node.has(Finding::SetPlay), "Set play"),
            (castles, "With castling"),
        ];
        names.into_iter().find_map(|(applies, name)| applies.then_some(name))
    }

    /// The children that are written as moves.
    fn moves(&self, id: NodeId) -> Vec<NodeId> {
        let is_written = |&it: &NodeId| self.aside(it).is_none() && !self.is_repeated(it);
        self.tree[id].children.iter().copied().filter(is_written).collect()
    }

    /// Whether it begins a punishment that the game, or the better line of the next move, shows too.
    fn is_repeated(&self, id: NodeId) -> bool {
        let tree = self.tree;
        let moves = |first| Vec::from_iter(tree.line(first).map(|node| tree[node].mv));
        let mut others = tree[tree[id].parent].children.iter().filter(|&&other| other != id);
        let shows = |&it: &NodeId| {
            tree[it].has(Finding::BetterLine) && tree[it].mv == tree[id].mv
                || moves(it).starts_with(&moves(id))
        };
        tree[id].has(Finding::Punishment) && others.any(shows)
    }

    /// The name under which the line from a move is claimed.
    fn kind(&self, first: NodeId) -> &'static str {
        match &self.tree[first] {
            node if node.has(Finding::BetterLine) => BETTER_LINE,
            node if node.has(Finding::Punishment) => PUNISHMENT,
            _ => ENGINE_LINE,
        }
    }

    /// The line from the first of `moves`, with the others in its place.
    fn line(&self, mut moves: Vec<NodeId>, is_claimed: bool) -> Variation {
        let mut line = Variation::default();
        while let Some((&first, others)) = moves.split_first() {
            let ply = line.plies.push_mut(self.marked(first, false));
            ply.variations = self.alternatives(others, is_claimed);
            moves = self.moves(first);
        }
        line
    }

    fn alternatives(&self, moves: &[NodeId], is_claimed: bool) -> Vec<Variation> {
        let alternative = |&first: &NodeId| {
            let mut line = self.line(vec![first], is_claimed);
            if is_claimed {
                marks::claim(&mut line, *self.tree.before(first), self.kind(first));
            }
            line
        };
        moves.iter().map(alternative).collect()
    }

    /// A move with its score from White's side, its findings, and the comments on its position.
    /// It gets no glyph if the user has judged it.
    fn marked(&self, id: NodeId, is_judged: bool) -> Ply {
        let (tree, node, mut ply) = (self.tree, &self.tree[id], Ply::default());
        if id != ROOT {
            let score = tree.score_for_white(id).filter(|_| !node.position.is_checkmate());
            let score = score.map(|score| {
                let pawns = || format!("{:.2}", f64::from(score.centipawns()) / 100.0);
                score.mate_in().map_or_else(pawns, |moves| format!("#{moves}"))
            });
            let nag = node.findings.iter().find_map(|it| it.nag()).filter(|_| !is_judged);
            let mut labels = Vec::from_iter(node.labels());
            labels.retain(|label| ![BETTER_LINE, ENGINE_LINE].contains(label));
            (ply.mv, ply.nags) = (node.mv, Vec::from_iter(nag));
            ply.comment = marks::comment(score.as_deref(), nag, &labels);
            for reason in node.remarks() {
                ply.comment += &format!(" {}", marks::note(&reason, false));
            }
        }
        for &child in &node.children {
            let Some(name) = self.aside(child) else { continue };
            let firsts =
                if tree[child].mv.is_some() { &[child] } else { &tree[child].children[..] };
            let text =
                |&first| if firsts == [child] { tree.text(first) } else { nested(tree, first) };
            let lines = Vec::from_iter(firsts.iter().map(text)).join(", ");
            ply.comment += &format!(" {}", marks::note(&format!("{name}: {lines}."), false));
        }
        ply
    }
}

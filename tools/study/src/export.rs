//! What a report adds to the PGN of its record: scores, findings and lines.

use std::io::Cursor;

use trebuchet_movegen::notation::pgn::{self, Additions, Ply, Variation, marks};
use trebuchet_movegen::notation::text::Lines;

use crate::AnalysisRoot;
use crate::finding::Finding;
use crate::tree::{NodeId, ROOT, Tree};

const BETTER_LINE: &str = "better line";
const ENGINE_LINE: &str = "engine line";

/// The text of the root's record with what `tree` adds to it. A record that was not read as PGN
/// is written as a whole game.
pub(crate) fn game(root: &AnalysisRoot, tree: &Tree, verdict: &str) -> String {
    let spliced =
        |source: &pgn::Source, game| source.with(game, &additions(root, game, tree, verdict));
    if let Some(source) = &root.source {
        return spliced(source, &root.record);
    }
    let mut game = root.record.clone();
    game.chess960 = root.chess960;
    if root.plies == 0 {
        game.start = *root.position();
    }
    if let Some(title) = root.title.as_ref().filter(|_| game.tags.is_empty()) {
        game.set_tag("Event", title);
    }
    let lines = Lines::new("", Cursor::new(game.to_string()));
    let record = lines.into_iter().flat_map(pgn::Reader::new).flatten().next();
    record.map_or_else(|| game.to_string(), |record| spliced(&record.source, &game) + "\n\n")
}

/// Whether a comment marks its move as the first of a line that an earlier run added. Release 0.2
/// said so in words.
pub(crate) fn begins_added_line(comment: &str) -> bool {
    let says = |kind| marks::claims(comment, kind) || comment.contains(&format!("({kind})"));
    says(BETTER_LINE) || says(ENGINE_LINE)
}

fn additions(root: &AnalysisRoot, game: &pgn::Game, tree: &Tree, verdict: &str) -> Additions {
    // Its nodes are numbered as the plies of the text are, but from 1.
    let mut given = Tree::new(trebuchet_movegen::Game::new(game.start));
    given.add_pgn(ROOT, &game.main_line, 0);
    let mut additions = Additions::default();
    let is_bare = game.tags.is_empty() && root.source.is_some();
    let has_room_for = |name| !is_bare && game.tag(name).is_none();
    let tags = [("AnalysedBy", "Trebuchet"), (marks::VERDICT_TAG, verdict)].into_iter();
    let tags = tags.filter(|&(name, value)| !value.is_empty() && has_room_for(name));
    additions.tags = tags.map(|(name, value)| (name, value.into())).collect();

    let mut open = vec![(ROOT, given.line(ROOT).nth(root.plies).unwrap_or(ROOT))];
    while let Some((node, twin)) = open.pop() {
        let (mut unmatched, mut new) = (given[twin].children.clone(), Vec::new());
        for child in tree[node].children.iter().copied().filter(|&it| !is_imagined(tree, it)) {
            match unmatched.iter().position(|&it| given[it].mv == tree[child].mv) {
                Some(index) => open.push((child, unmatched.remove(index))),
                None => new.push(child),
            }
        }
        let mut ply = marked(tree, node, given[twin].notes.judges_the_move());
        if node == ROOT && !verdict.is_empty() {
            ply.comment = format!(
                "{} {}",
                marks::note(verdict, has_room_for(marks::VERDICT_TAG)),
                ply.comment
            );
        }
        let mut add = |twin: NodeId, ply| {
            additions.plies.push((twin - 1, given[given[twin].parent].position, ply));
        };
        match (given.next(twin), new.split_first()) {
            (_, None) => {}
            (Some(rival), _) => {
                let mut beside = Ply::default();
                beside.variations =
                    new.iter().map(|&first| alternative(tree, first, true)).collect();
                add(rival, beside);
            }
            // These become the record's own moves, so a later run must not remove their variations.
            (None, Some((&first, others))) if twin == ROOT => {
                additions.main_line = line(tree, first, others, false);
                marks::claim(&mut additions.main_line, game.start, "main line");
            }
            // The user's line ends where it did, and ours repeats its last move.
            (None, Some((&first, others))) => {
                let (mut more, mut last) = (line(tree, first, others, true), Ply::default());
                last.mv = given[twin].mv;
                more.plies.insert(0, last);
                marks::claim(&mut more, given[given[twin].parent].position, ENGINE_LINE);
                ply.variations.push(more);
            }
        }
        match given.next(ROOT) {
            _ if twin != ROOT => add(twin, ply),
            // In a list without tags, an opening comment would belong to the game before.
            Some(first) if is_bare => add(first, ply),
            _ => additions.main_line.comment = ply.comment,
        }
    }
    additions
}

/// The line from `first`, with `others` in place of that move.
fn line(tree: &Tree, first: NodeId, others: &[NodeId], is_claimed: bool) -> Variation {
    let mut line = Variation::default();
    for id in tree.line(first).take_while(|&id| !is_imagined(tree, id)) {
        let (mut ply, others) =
            (marked(tree, id, false), if id == first { others } else { tree.alternatives(id) });
        let others = others.iter().filter(|&&other| !is_imagined(tree, other));
        ply.variations = others.map(|&other| alternative(tree, other, is_claimed)).collect();
        line.plies.push(ply);
    }
    line
}

fn alternative(tree: &Tree, first: NodeId, is_claimed: bool) -> Variation {
    let mut line = line(tree, first, &[], is_claimed);
    if is_claimed {
        let kind = if tree[first].has(Finding::BetterLine) { BETTER_LINE } else { ENGINE_LINE };
        marks::claim(&mut line, tree[tree[first].parent].position, kind);
    }
    line
}

/// Whether it is the pass before a threat or set play. Lichess refuses a game with a null move, so
/// those lines are comments.
fn is_imagined(tree: &Tree, id: NodeId) -> bool {
    tree[id].has(Finding::Threat) || tree[id].has(Finding::SetPlay)
}

/// A move with its score from White's side and its findings. It gets no glyph if the user has judged it.
fn marked(tree: &Tree, id: NodeId, is_judged: bool) -> Ply {
    let (node, mut ply) = (&tree[id], Ply::default());
    if id != ROOT {
        let score =
            tree.score_for_white(id).filter(|_| !node.position.is_checkmate()).map(|score| {
                let pawns = || format!("{:.2}", f64::from(score.centipawns()) / 100.0);
                score.mate_in().map_or_else(pawns, |moves| format!("#{moves}"))
            });
        let nag = node.findings.iter().find_map(|finding| finding.nag()).filter(|_| !is_judged);
        let labels = node.findings.iter().filter_map(|finding| finding.label());
        let labels: Vec<_> = labels.filter(|it| ![BETTER_LINE, ENGINE_LINE].contains(it)).collect();
        (ply.mv, ply.nags) = (node.mv, Vec::from_iter(nag));
        ply.comment = marks::comment(score.as_deref(), nag, &labels);
    }
    for &pass in node.children.iter().filter(|&&child| is_imagined(tree, child)) {
        let name = if tree[pass].has(Finding::Threat) { "Threat" } else { "Set play" };
        let lines: Vec<_> = tree[pass].children.iter().map(|&first| tree.text(first)).collect();
        ply.comment +=
            &format!(" {}", marks::note(&format!("{name}: {}.", lines.join(", ")), false));
    }
    ply
}

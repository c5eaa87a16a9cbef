//! A tree of moves as PGN, with its scores and findings in the comments.

use trebuchet_movegen::notation::pgn;

use crate::AnalysisRoot;
use crate::finding::Finding;
use crate::tree::{NodeId, ROOT, Tree, without_command};

/// It repeats the summary, so that a later run can tell that from the user's first comment.
const SUMMARY_TAG: &str = "Verdict";

pub(crate) fn game(root: &AnalysisRoot, tree: &Tree, summary: &str) -> pgn::Game {
    let mut game = root.record.clone();
    (game.start, game.chess960) = (*root.position(), root.chess960);
    if let Some(title) = root.title.as_ref().filter(|_| game.tags.is_empty()) {
        game.set_tag("Event", title);
    }
    game.set_tag("AnalysedBy", "Trebuchet");
    if !summary.is_empty() {
        game.set_tag(SUMMARY_TAG, summary);
    }
    game.main_line = tree.next(ROOT).map(|first| variation(tree, first)).unwrap_or_default();
    let earlier =
        root.record.tag(SUMMARY_TAG).filter(|_| !summary.is_empty() && is_ours(&root.record));
    let comment = tree[ROOT].notes.after.replace(earlier.unwrap_or_default(), "");
    let comments = [&comment, summary, &game.main_line.comment];
    game.main_line.comment = join(comments);
    game
}

fn variation(tree: &Tree, first: NodeId) -> pgn::Variation {
    let mut line = pgn::Variation::default();
    line.comment.clone_from(&tree[first].notes.before);
    for id in tree.line(first) {
        let mut ply = pgn::Ply::default();
        (ply.mv, ply.nags, ply.comment) = (tree[id].mv, tree[id].nags(), comment(tree, id));
        ply.variations =
            tree.alternatives(id).iter().map(|&other| variation(tree, other)).collect();
        line.plies.push(ply);
    }
    line
}

/// The score from White's side, which replaces any older one, the user's text, and the findings.
fn comment(tree: &Tree, id: NodeId) -> String {
    let (node, mut text) = (&tree[id], tree[id].notes.after.clone());
    if let Some(score) = tree.score_for_white(id).filter(|_| !node.position.is_checkmate()) {
        let pawns = || format!("{:.2}", f64::from(score.centipawns()) / 100.0);
        let value = score.mate_in().map_or_else(pawns, |moves| format!("#{moves}"));
        text = format!("[%eval {value}] {}", without_eval(&node.notes.after));
    }
    let is_overruled = |finding: Finding| finding.nag().is_some() && node.notes.judges_the_move();
    let labels = node.findings.iter().filter_map(|&it| label(it, is_overruled(it)));
    let labels: Vec<_> = labels.collect();
    join([&text].into_iter().chain(&labels).map(String::as_str))
}

/// A finding in a comment. Beside a glyph of the user's it says whose it is.
fn label(finding: Finding, is_overruled: bool) -> Option<String> {
    Some(format!("({}{})", if is_overruled { "engine: " } else { "" }, finding.label()?))
}

/// Takes the `findings` that an earlier run wrote out of a record, with their glyphs. The lines that
/// it added, which begin with `added`, go too unless the user has written in them.
pub(crate) fn retract(record: &mut pgn::Game, findings: &[Finding], added: Finding) {
    if is_ours(record) {
        retract_from(&mut record.main_line, findings, added);
    }
}

/// Whether a comment marks its move as the first of a line that an earlier run added.
pub(crate) fn begins_added_line(comment: &str) -> bool {
    let markers = [Finding::EngineLine, Finding::BetterLine].map(|added| label(added, false));
    markers.iter().flatten().any(|marker| comment.contains(marker))
}

fn is_ours(record: &pgn::Game) -> bool {
    record.tag("AnalysedBy") == Some("Trebuchet")
}

fn retract_from(line: &mut pgn::Variation, findings: &[Finding], added: Finding) {
    let marker = label(added, false).unwrap_or_default();
    for ply in &mut line.plies {
        for (&finding, is_overruled) in findings.iter().flat_map(|it| [(it, false), (it, true)]) {
            if let Some(label) = label(finding, is_overruled).filter(|it| ply.comment.contains(it))
            {
                ply.comment = ply.comment.replace(&label, "");
                ply.nags.retain(|&nag| is_overruled || Some(nag) != finding.nag());
            }
        }
        ply.variations.iter_mut().for_each(|line| retract_from(line, findings, added));
        ply.variations.retain(|line| !line.plies.is_empty());
    }
    let is_bare = |ply: &pgn::Ply| {
        ply.variations.is_empty()
            && ply.nags.is_empty()
            && without_eval(&ply.comment).replace(&marker, "").trim().is_empty()
    };
    if let Some(first) = line.plies.iter().position(|ply| ply.comment.contains(&marker))
        && line.plies[first..].iter().all(is_bare)
        && (first > 0 || line.comment.is_empty())
    {
        line.plies.truncate(first);
    }
}

fn without_eval(comment: &str) -> String {
    without_command(comment, "[%eval ")
}

/// Leaves out what is already said, so that a file can be annotated again.
fn join<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    parts.into_iter().fold(String::new(), |text, part| {
        let part = part.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.contains(&part) { text } else { format!("{text} {part}").trim().into() }
    })
}

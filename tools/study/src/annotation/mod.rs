//! A game with a score for every move, and its errors marked.

mod grading;

use std::fmt;

use serde::Serialize;
use trebuchet_movegen::Color;

use crate::finding::Finding;
use crate::judge::{Choice, Judge};
use crate::score::{describe, final_score, seen_from, view};
use crate::tree::{NodeId, ROOT, Tree};
use crate::variation::wrap;
use crate::{AnalysisRoot, Session, SolveOptions};
use grading::{Comparison, ERRORS};

/// The plies shown of a better line, unless it mates.
const BETTER_LINE: usize = 8;

/// A game's own tree of moves, with scores, errors and better lines added.
#[derive(Clone, Debug, Serialize)]
pub struct Annotation {
    #[serde(flatten)]
    pub(crate) root: AnalysisRoot,
    #[serde(skip)]
    pub(crate) tree: Tree,
    moves: Vec<Row>,
    pub(crate) remarks: Vec<String>,
}

/// A move of the main line. Its score is from White's side.
#[derive(Clone, Debug, Serialize)]
struct Row {
    #[serde(rename = "move")]
    san: String,
    cp: Option<i32>,
    mate_in: Option<i32>,
    findings: Vec<&'static str>,
    better: Option<String>,
    #[serde(skip)]
    text: String,
}

impl Annotation {
    /// Annotates the main line of the root's record, or returns `None` if it has no moves. The
    /// limits of `options` apply to each position.
    pub fn new(
        session: &mut Session<'_>,
        mut root: AnalysisRoot,
        options: &SolveOptions,
    ) -> Option<Self> {
        let mut tree = root.tree();
        tree.next(ROOT)?;
        root.scores_for = "white".into();
        session.searcher.clear();
        let (mut moves, mut score_after, mut judge) =
            (Vec::new(), None, Judge::new(session, options));
        // From the end, so that the hash table knows how the game went on.
        for node in tree.line(ROOT).collect::<Vec<_>>().into_iter().rev() {
            judge.session.task = format!("Ply {}", tree[node].ply);
            let choice = Choice::any(tree.game_at(node));
            let Ok(best) = judge.best(&choice, 1) else { break };
            let score = final_score(&choice.game).or(best.as_ref().map(|it| it.score));
            let after = std::mem::replace(&mut score_after, score);
            let (Some(next), Some(after), Some(best)) = (tree.next(node), after, best) else {
                continue;
            };
            let Some(played) = tree[next].mv else { continue };
            let mut comparison =
                Comparison { game: choice.game, played, score: seen_from(after, 1), best };
            let Ok(errors) = comparison.errors(&mut judge) else { break };
            (tree[next].score, tree[next].findings) = (Some(comparison.score), errors);
            moves.extend(row(&mut tree, next, &comparison));
        }
        moves.reverse();
        let remarks = Finding::Interrupted.remark().filter(|_| session.is_interrupted());
        Some(Self { root, tree, moves, remarks: remarks.into_iter().collect() })
    }

    /// Each side's inaccuracies, mistakes and blunders, as a sentence.
    pub(crate) fn tallies(&self) -> [String; 2] {
        let count = |side: Color, error| {
            let moves = self.tree.line(ROOT).map(|node| &self.tree[node]);
            moves.filter(|node| node.position.side_to_move() != side && node.has(error)).count()
        };
        Color::ALL.map(|side| {
            let [blunders, mistakes, inaccuracies] = ERRORS.map(|(_, error)| count(side, error));
            format!(
                "{side}: inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}."
            )
        })
    }
}

/// Adds the better line of a move that is an error.
fn row(tree: &mut Tree, played: NodeId, Comparison { best, .. }: &Comparison) -> Option<Row> {
    let (parent, mv, &best_move) = (tree[played].parent, tree[played].mv?, best.moves.first()?);
    let (position, is_error) = (tree[parent].position, !tree[played].findings.is_empty());
    let length = if best.score.is_win() { usize::MAX } else { BETTER_LINE };
    let better = is_error.then(|| &best.moves[..length.min(best.moves.len())]);
    // It stands beside any variation of the user's that begins with the same move.
    if let Some(better) = better {
        let first = tree.push(parent, Some(best_move));
        better[1..].iter().fold(first, |node, &mv| tree.push(node, Some(mv)));
        tree[first].score = Some(best.score);
        tree[first].findings.push(Finding::BetterLine);
    }
    let (san, score) = (position.san_line(&[mv]), tree.score_for_white(played)?);
    let shown = if tree[played].position.is_checkmate() { String::new() } else { describe(score) };
    Some(Row {
        text: format!("{:<14}{shown:>7}", format!("{san}{}", tree[played].glyph())),
        san,
        cp: score.mate_in().is_none().then_some(score.centipawns()),
        mate_in: score.mate_in(),
        findings: tree[played].findings.iter().filter_map(|finding| finding.label()).collect(),
        better: better.map(|moves| position.san_line(moves)),
    })
}

impl fmt::Display for Annotation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root.title.iter().try_for_each(|title| writeln!(f, "{title}\n"))?;
        writeln!(f, "{}\n", view(Color::White))?;
        for Row { text, findings, better, .. } in &self.moves {
            writeln!(f, "{}", format!("{text}  {}", findings.join(", ")).trim_end())?;
            better
                .iter()
                .try_for_each(|line| writeln!(f, "{}", wrap("    ", &format!("Better: {line}"))))?;
        }
        writeln!(f, "\n{}", self.tallies().join(" "))?;
        self.remarks.iter().try_for_each(|remark| writeln!(f, "\n{remark}"))
    }
}

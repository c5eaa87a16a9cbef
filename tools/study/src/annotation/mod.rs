//! The review of a game: a score for every move, its errors with their lines, and each side's accuracy.

mod accuracy;
mod grading;
mod lines;
mod players;
mod scoring;

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use trebuchet_movegen::{Color, Game, Move};
use trebuchet_output::columns;
use trebuchet_search::Score;

use crate::finding::Finding;
use crate::judge::Judge;
use crate::score::{describe, seen_from, view};
use crate::tree::{NodeId, ROOT, Tree};
use crate::variation::{after, wrap};
use crate::{AnalysisRoot, Session, SolveOptions};
pub(crate) use accuracy::win_percent;
use grading::Comparison;
pub(crate) use lines::Reason;
pub use players::{Player, Totals};
use scoring::Look;

/// A game's own tree of moves, with scores, errors and their lines added.
#[derive(Clone, Debug, Serialize)]
pub struct Annotation {
    #[serde(flatten)]
    pub(crate) root: AnalysisRoot,
    #[serde(skip)]
    pub(crate) tree: Tree,
    #[serde(serialize_with = "by_color")]
    pub(crate) players: [Player; 2],
    moves: Vec<Row>,
    pub(crate) remarks: Vec<String>,
}

fn by_color<S: Serializer>(players: &[Player; 2], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(["white", "black"].into_iter().zip(players))
}

/// A move of the main line. Its score is from White's side.
#[derive(Clone, Debug, Serialize)]
struct Row {
    #[serde(rename = "move")]
    san: String,
    cp: Option<i32>,
    mate_in: Option<i32>,
    findings: Vec<&'static str>,
    only_move: bool,
    book: bool,
    reason: Option<String>,
    punishment: Option<String>,
    better: Option<String>,
    #[serde(skip)]
    node: NodeId,
    /// The scores of the best move and of this one, for the side that moves.
    #[serde(skip)]
    scores: [Score; 2],
}

impl Annotation {
    /// Annotates the main line of the root's record, or returns `None` if it has no moves. The
    /// limits of `options` apply to the first search of each position. A move that `is_book` is
    /// not marked.
    pub fn new(
        session: &mut Session<'_>,
        mut root: AnalysisRoot,
        options: &SolveOptions,
        is_book: impl Fn(&Game, Move) -> bool,
    ) -> Option<Self> {
        let mut tree = root.tree();
        tree.next(ROOT)?;
        root.scores_for = "white".into();
        session.searcher.clear();
        let judge = &mut Judge::new(session, options);
        let looks = scoring::score(judge, &tree);
        let rows = looks.iter().tuple_windows();
        let moves =
            rows.filter_map(|(before, after)| review(judge, &mut tree, before, after, &is_book));
        let moves = Vec::from_iter(moves);
        let players = Color::ALL.map(|side| {
            let name = root.tag(&side.to_string()).unwrap_or(side.to_string());
            player(name, side, &tree, &moves)
        });
        let remarks = Finding::Interrupted.remark().filter(|_| session.is_interrupted());
        Some(Self { root, tree, players, moves, remarks: remarks.into_iter().collect() })
    }
}

/// Scores and marks the move between two positions, and adds the lines of an error. After an
/// interruption it still does what needs no search.
fn review(
    judge: &mut Judge<'_, '_>,
    tree: &mut Tree,
    before: &Look,
    next: &Look,
    is_book: impl Fn(&Game, Move) -> bool,
) -> Option<Row> {
    let (node, game) = (next.node, tree.game_at(before.node));
    let (played, position) = (tree[node].mv?, *game.position());
    judge.session.task = format!("Ply {}", tree[node].ply);
    let (score, book) = (seen_from(next.score?, 1), is_book(&game, played));
    let mut comparison = Comparison { game, played, score, best: before.best.clone()? };
    let marks = (!book).then(|| comparison.marks(judge, before, next).ok()).flatten();
    (tree[node].score, tree[node].findings) = (Some(comparison.score), marks.unwrap_or_default());
    let findings = Vec::from_iter(tree[node].labels());

    let (mut better, mut punishment, mut reason) = Default::default();
    if !findings.is_empty() {
        let game = after(&comparison.game, played);
        let reply = next.best.as_ref().filter(|_| game.outcome().is_none());
        better = lines::to_its_point(judge, &comparison.game, &comparison.best);
        punishment = reply.map_or(Vec::new(), |it| lines::to_its_point(judge, &game, it));
        reason = Reason::of(&comparison, &tree[node].findings, &better, &punishment);
        tree[node].findings.extend(reason.map(Finding::Reason));
    }
    // Each stands beside any line of the user's that begins with the same move.
    let mut add = |parent, moves: Vec<Move>, score, finding| {
        let first = tree.push(parent, Some(*moves.first()?));
        tree.push_line(first, &moves[1..]);
        (tree[first].score, tree[first].findings) = (score, vec![finding]);
        Some(tree[parent].position.san_line(&moves))
    };
    let better = add(before.node, better, Some(comparison.best.score), Finding::BetterLine);
    let punishment = add(node, punishment, None, Finding::Punishment);

    let is_best = book || comparison.best.moves.first() == Some(&played);
    let best = if is_best { comparison.score } else { comparison.best.score.max(comparison.score) };
    let score = tree.score_for_white(node)?;
    Some(Row {
        san: position.san_line(&[played]),
        cp: score.mate_in().is_none().then_some(score.centipawns()),
        mate_in: score.mate_in(),
        findings,
        only_move: tree[node].has(Finding::OnlyMove),
        book,
        reason: reason.map(|it: Reason| it.to_string()),
        punishment,
        better,
        node,
        scores: [best, comparison.score],
    })
}

fn player(name: String, side: Color, tree: &Tree, rows: &[Row]) -> Player {
    let is_own = |row: &Row| tree[row.node].position.side_to_move() != side;
    let chances = |row, score: Score| win_percent(if is_own(row) { score } else { -score });
    let start = rows.first().map(|row| chances(row, row.scores[0]));
    let chances =
        Vec::from_iter(start.into_iter().chain(rows.iter().map(|row| chances(row, row.scores[1]))));
    let own = || rows.iter().enumerate().filter(|(_, row)| is_own(row));
    let lost = |row: &Row, worth: fn(Score) -> f64| worth(row.scores[0]) - worth(row.scores[1]);
    let losses =
        own().map(|(ply, row)| (lost(row, win_percent), accuracy::volatility(&chances, ply)));
    let errors = [Finding::Blunder, Finding::Mistake, Finding::Inaccuracy, Finding::MissedMate];
    let moves = own().count() as u64;
    Player {
        name,
        games: moves.min(1),
        moves,
        accuracy: if moves > 0 { accuracy::accuracy(losses) } else { 0.0 },
        loss: own().map(|(_, row)| lost(row, |it| accuracy::capped(it).into())).sum(),
        errors: errors
            .map(|error| own().filter(|(_, row)| tree[row.node].has(error)).count() as u64),
    }
}

impl fmt::Display for Annotation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root.title.iter().try_for_each(|title| writeln!(f, "{title}\n"))?;
        writeln!(f, "{}\n", view(Color::White))?;
        for row in &self.moves {
            let node = &self.tree[row.node];
            let score =
                self.tree.score_for_white(row.node).filter(|_| !node.position.is_checkmate());
            let (name, score) =
                (row.san.clone() + node.glyph(), score.map(describe).unwrap_or_default());
            let words = [(row.book, "book"), (row.only_move, "only move")];
            let words = words.into_iter().filter_map(|(applies, word)| applies.then_some(word));
            let words = row.findings.iter().copied().chain(words).join(", ");
            let reason = row.reason.as_ref().map(|it| format!(". {it}")).unwrap_or_default();
            writeln!(f, "{}", format!("{name:<14}{score:>7}  {words}{reason}").trim_end())?;
            for (label, line) in [("Punishment", &row.punishment), ("Better", &row.better)] {
                line.iter().try_for_each(|it| {
                    writeln!(f, "{}", wrap("    ", &format!("{label}: {it}")))
                })?;
            }
        }
        writeln!(f, "\n{}", columns(&players::rows(self.players.iter(), false), 1).join("\n"))?;
        self.remarks.iter().try_for_each(|remark| writeln!(f, "\n{remark}"))
    }
}

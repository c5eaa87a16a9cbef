//! Reports as one HTML page that needs no other file. The templates escape all text.

mod board;
mod document;
mod game;
mod graph;
mod moves;
mod plot;
mod problem;

use itertools::Itertools;
use maud::{Markup, html};
use trebuchet_movegen::{Bitboard, Color, Position};

use crate::draw::DrawReason;
use crate::score::{ResultClass, view};
use crate::table::MoveTable;
use crate::tree::{NodeId, ROOT, Tree};
use crate::{Analysis, AnalysisRoot, Player, Solution, Verification};
pub use document::Page;
use moves::{Moves, Scores, findings};

/// One report on a page.
#[derive(Clone, Debug)]
pub struct Section {
    title: String,
    details: String,
    summary: Markup,
    players: Vec<Player>,
    markup: Markup,
}

/// What a section is made of.
struct Parts<'a> {
    position: &'a Position,
    title: String,
    /// Where and when a game was played, and how it ended.
    details: String,
    /// What the index says of it.
    summary: Markup,
    players: Vec<Player>,
    scores_for: Color,
    /// The squares of a fortress.
    held: Bitboard,
    content: Markup,
    first_step: Option<NodeId>,
}

impl<'a> Parts<'a> {
    fn new(
        root: &'a AnalysisRoot,
        tree: &Tree,
        untitled: &str,
        summary: Markup,
        content: Markup,
    ) -> Self {
        Self {
            position: root.position(),
            title: root.title().unwrap_or(untitled).into(),
            details: String::new(),
            summary,
            players: Vec::new(),
            scores_for: root.position().side_to_move(),
            held: Bitboard::EMPTY,
            content,
            first_step: Moves { tree, scores: Scores::None }.next_step(ROOT),
        }
    }
}

impl From<Parts<'_>> for Section {
    fn from(parts: Parts<'_>) -> Self {
        let Parts { position, title, details, summary, players, .. } = parts;
        let markup = html! {
            header {
                a.up href="#index" { "Index" }
                h1 { (title) }
                @if !details.is_empty() { p { (details) } }
                p.quiet {
                    @if *position != Position::start() {
                        (position.side_to_move().to_string()) " to move · " code { (position.to_string()) } " · "
                    }
                    (view(parts.scores_for))
                }
            }
            div.viewer { (board::diagram(position, parts.held)) (moves::controls(position, parts.first_step)) }
            div.content { (parts.content) }
        };
        Self { title, details, summary, players, markup }
    }
}

impl From<&Solution> for Section {
    fn from(solution: &Solution) -> Self {
        let Solution { root, tree, verdict, table, .. } = solution;
        let moves = Moves { tree, scores: Scores::OfLines };
        let fortress =
            verdict.draw().filter(|it| it.is_fortress()).and_then(DrawReason::closed_set);
        let is_problem = solution.status().is_some();
        let key = tree.next(ROOT).filter(|_| is_problem && verdict.result == ResultClass::Win);
        let summary = html! {
            (solution.headline()) " "
            span.badge.proved[verdict.is_proved()] { (verdict.certainty()) }
        };
        let content = html! {
            div.card {
                h2.verdict { (summary) }
                p.quiet { (prose(&verdict.basis.to_string())) }
                @if let Some(set) = fortress {
                    p.quiet { (set.defender.to_string()) " holds on the squares with a blue frame." }
                }
                dl { @for (label, text) in solution.facts() { dt { (label) } dd { (text) } } }
                @if key.is_none() { (findings(tree)) }
                (remarks(&solution.remarks()))
            }
            @if let Some(key) = key {
                (problem::play(tree, key))
            } @else if tree.next(ROOT).is_some() {
                div.card {
                    h2 { (solution.name_of_the_main_line()) }
                    @if tree.line(ROOT).any(|node| tree[node].children.len() > 1) {
                        (moves.main_line())
                        h3.quiet { "With its variations" }
                    }
                    (moves.all())
                }
                div.card { h2 { "Candidates" } (candidates(table, &[], &mut tree.clone())) }
            }
        };
        let held = fortress.map_or(Bitboard::EMPTY, |set| set.squares);
        Parts { held, ..Parts::new(root, tree, "Solution", summary, content) }.into()
    }
}

impl From<&Analysis> for Section {
    fn from(analysis: &Analysis) -> Self {
        let mut tree = Tree::new(analysis.root.game.clone());
        let content = html! {
            (remarks(&analysis.remarks))
            div.tables {
                @for (index, table) in analysis.tables.iter().enumerate() {
                    div.card {
                        h2 { (table.search) }
                        p.quiet { (table.cost()) }
                        (candidates(table, &analysis.tables[..index], &mut tree))
                    }
                }
            }
        };
        let best = analysis.tables.first().and_then(|table| table.moves.first());
        let summary = html! { @if let Some(best) = best { (best.line.first_move()) } };
        Parts::new(&analysis.root, &tree, "Analysis", summary, content).into()
    }
}

impl From<&Verification> for Section {
    fn from(verification: &Verification) -> Self {
        let Verification { root, tree, .. } = verification;
        let (status, stipulation) = (verification.status(), verification.stipulation());
        let summary = html! { span.badge.(status) { (status) } " Stipulation: " (stipulation) };
        let content = html! {
            div.card {
                h2.verdict.status.(status) { (status) }
                p.quiet { "Stipulation: " (stipulation) "." }
                (findings(tree)) (remarks(&verification.remarks()))
            }
            div.card { h2 { "Solution" } (Moves { tree, scores: Scores::OfEachMove }.all()) }
        };
        Parts { scores_for: Color::White, ..Parts::new(root, tree, "Study", summary, content) }
            .into()
    }
}

fn remarks(remarks: &[String]) -> Markup {
    html! { @for remark in remarks { p.remark { (prose(remark)) } } }
}

/// A message for the terminal, with what it has in backticks as code.
fn prose(text: &str) -> Markup {
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @for (index, part) in text.split(|sign| sign == '`' && is_paired).enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

/// The table and its plot. A move keeps the colour that it had in the `earlier` tables. The lines
/// are added to `tree`, which numbers their steps.
fn candidates(table: &MoveTable, earlier: &[MoveTable], tree: &mut Tree) -> Markup {
    let rows = earlier.iter().chain([table]).flat_map(|table| &table.moves);
    let known = Vec::from_iter(rows.map(|row| row.san.as_str()).unique());
    let color = |san: &str| plot::color(known.iter().position(|&other| other == san).unwrap_or(0));
    let columns = table.columns();
    html! {
        div.scroller {
            table {
                thead { tr { @for (heading, _) in &columns { th scope="col" { (heading) } } } }
                @for (index, row) in table.moves.iter().enumerate() {
                    @let end = tree.push_line(ROOT, &row.line.moves);
                    @let line = tree.path(end);
                    @let moves = Moves { tree, scores: Scores::None };
                    tbody {
                        tr {
                            th scope="row" {
                                button type="button" data-goto=[line.first()] { span.swatch.(color(&row.san)) {} (row.san) }
                            }
                            @for (_, cells) in columns.iter().skip(1) { td { (cells[index]) } }
                        }
                        tr {
                            td.line colspan=(columns.len()) {
                                @for &id in &line { (moves.button(id, id, tree[id].ply == 1, "")) }
                            }
                        }
                    }
                }
            }
        }
        (plot::plot(&table.moves, color))
    }
}

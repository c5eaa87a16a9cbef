//! Reports as one HTML page that needs no other file. The templates escape all text.

mod board;
mod document;
mod graph;
mod moves;
mod plot;

use maud::{Markup, html};
use trebuchet_movegen::{Bitboard, Color};

use crate::draw::DrawReason;
use crate::score::view;
use crate::table::MoveTable;
use crate::tree::ROOT;
use crate::{Analysis, AnalysisRoot, Annotation, Solution, Verification};
pub use document::Page;
use moves::Steps;

/// One report on a page.
#[derive(Clone, Debug)]
pub struct Section {
    title: String,
    /// What the index says of it.
    summary: Markup,
    markup: Markup,
}

impl From<&Solution> for Section {
    fn from(solution: &Solution) -> Self {
        let (verdict, mut steps) = (&solution.verdict, Steps::default());
        let moves = steps.tree(&solution.tree);
        let fortress =
            verdict.draw().filter(|it| it.is_fortress()).and_then(DrawReason::closed_set);
        let summary = html! {
            (solution.headline()) " "
            span.badge.proved[verdict.is_proved()] { (verdict.certainty()) }
        };
        let content = html! {
            div.card {
                h2.verdict { (summary) }
                p.quiet { (verdict.basis.to_string()) }
                @if let Some(set) = fortress {
                    p.quiet { (set.defender.to_string()) " holds on the green squares." }
                }
                dl { @for (label, text) in solution.facts() { dt { (label) } dd { (text) } } }
                (steps.findings())
                (remarks(&solution.remarks()))
            }
            @if solution.tree.next(ROOT).is_some() {
                div.card {
                    h2 { (solution.name_of_the_main_line()) }
                    @if solution.tree.line(ROOT).any(|node| solution.tree[node].children.len() > 1) {
                        (moves::main_line(&solution.tree))
                        h3.quiet { "With its variations" }
                    }
                    (moves)
                }
                div.card { h2 { "Candidates" } (candidates(&solution.table, &[], &mut steps)) }
            }
        };
        Self::new(
            &solution.root,
            "Solution",
            solution.root.position().side_to_move(),
            fortress.map_or(Bitboard::EMPTY, |set| set.squares),
            summary,
            &content,
        )
    }
}

impl From<&Analysis> for Section {
    fn from(analysis: &Analysis) -> Self {
        let mut steps = Steps::default();
        let content = html! {
            (remarks(&analysis.remarks))
            div.tables {
                @for (index, table) in analysis.tables.iter().enumerate() {
                    div.card {
                        h2 { (table.search) }
                        p.quiet { (table.cost()) }
                        (candidates(table, &analysis.tables[..index], &mut steps))
                    }
                }
            }
        };
        let side = analysis.root.position().side_to_move();
        let best = analysis.tables.first().and_then(|table| table.moves.first());
        let summary = html! { @if let Some(best) = best { (best.line.first_move()) } };
        Self::new(&analysis.root, "Analysis", side, Bitboard::EMPTY, summary, &content)
    }
}

impl From<&Verification> for Section {
    fn from(verification: &Verification) -> Self {
        let (status, mut steps) = (verification.status(), Steps::scoring_each_move());
        let moves = steps.tree(&verification.tree);
        let summary = html! { span.badge.(status) { (status) } " " (verification.stipulation()) };
        let content = html! {
            div.card { h2.verdict { (summary) } (steps.findings()) (remarks(&verification.remarks())) }
            div.card { h2 { "Solution" } (moves) }
        };
        Self::new(&verification.root, "Study", Color::White, Bitboard::EMPTY, summary, &content)
    }
}

impl From<&Annotation> for Section {
    fn from(annotation: &Annotation) -> Self {
        let mut steps = Steps::scoring_each_move();
        let moves = steps.tree(&annotation.tree);
        let summary = html! { @for tally in annotation.tallies() { div { (tally) } } };
        let content = html! {
            div.card {
                (summary) (graph::graph(&annotation.tree)) (steps.findings()) (remarks(&annotation.remarks))
                (remarks(&annotation.root.warnings))
            }
            div.card { h2 { "Moves" } (moves) }
        };
        Self::new(&annotation.root, "Game", Color::White, Bitboard::EMPTY, summary, &content)
    }
}

impl Section {
    fn new(
        root: &AnalysisRoot,
        untitled: &str,
        scores_for: Color,
        held: Bitboard,
        summary: Markup,
        content: &Markup,
    ) -> Self {
        let (title, position) = (root.title().unwrap_or(untitled), root.position());
        let markup = html! {
            header {
                a.up href="#index" { "Index" }
                h1 { (title) }
                p.quiet {
                    (position.side_to_move().to_string()) " to move · " code { (position.to_string()) }
                    " · " (view(scores_for))
                }
            }
            div.viewer { (board::diagram(position, held)) (moves::controls(position)) }
            div.content { (content) }
        };
        Self { title: title.into(), summary, markup }
    }
}

fn remarks(remarks: &[String]) -> Markup {
    html! { @for remark in remarks { p.remark { (remark) } } }
}

/// The table and its plot. A move keeps the colour that it had in the `earlier` tables.
fn candidates(table: &MoveTable, earlier: &[MoveTable], steps: &mut Steps) -> Markup {
    let mut known: Vec<&str> = Vec::new();
    for row in earlier.iter().chain([table]).flat_map(|table| &table.moves) {
        if !known.contains(&row.san.as_str()) {
            known.push(&row.san);
        }
    }
    let color = |san: &str| plot::color(known.iter().position(|&other| other == san).unwrap_or(0));
    let columns = table.columns();
    html! {
        div.scroller {
            table {
                thead { tr { @for (heading, _) in &columns { th scope="col" { (heading) } } } }
                @for (index, row) in table.moves.iter().enumerate() {
                    tbody {
                        tr {
                            th scope="row" { span.swatch.(color(&row.san)) {} (row.san) }
                            @for (_, cells) in columns.iter().skip(1) { td { (cells[index]) } }
                        }
                        tr { td.line colspan=(columns.len()) { (steps.line(&row.line)) } }
                    }
                }
            }
        }
        (plot::plot(&table.moves, color))
    }
}

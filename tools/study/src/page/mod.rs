//! Reports as one HTML page that needs no other file. The templates escape all text.

mod board;
mod moves;
mod plot;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::table::MoveTable;
use crate::tree::{ROOT, Tree};
use crate::{Analysis, AnalysisRoot, Solution};
use moves::Steps;

const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// One report on a page.
#[derive(Clone, Debug)]
pub struct Section {
    title: String,
    markup: Markup,
}

/// A whole HTML document.
pub fn page(sections: &[Section]) -> String {
    let title = match sections {
        [only] => only.title.clone(),
        _ => format!("{} positions", sections.len()),
    };
    let document = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                (board::pieces())
                main { @for section in sections { (section.markup) } }
                footer { "Trebuchet " (env!("CARGO_PKG_VERSION")) ". Unless stated, scores are for the side to move in the diagram." }
                script type="module" { (PreEscaped(include_str!("steps.js"))) }
            }
        }
    };
    document.into_string()
}

impl From<&Solution> for Section {
    fn from(solution: &Solution) -> Self {
        let (verdict, mut steps) = (&solution.verdict, Steps::default());
        let content = html! {
            div.card {
                h2.verdict {
                    (solution.headline()) " "
                    span.badge.proved[verdict.is_proved()] { @if verdict.is_proved() { "proved" } @else { "evaluated" } }
                }
                p.quiet { (verdict.basis.to_string()) }
                dl { @for (label, text) in solution.facts() { dt { (label) } dd { (text) } } }
                (remarks(&solution.remarks()))
            }
            @if solution.tree.next(ROOT).is_some() {
                div.card {
                    h2 { (solution.name_of_the_main_line()) }
                    (steps.tree(&solution.tree))
                }
                div.card { h2 { "Candidates" } (candidates(&solution.table, &[], &mut steps)) }
            }
        };
        Self::new(&solution.root, "Solution", &content)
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
        Self::new(&analysis.root, "Analysis", &content)
    }
}

impl Section {
    /// The user's own moves, with what was found in them.
    pub(crate) fn of_tree(
        root: &AnalysisRoot,
        headline: &str,
        notes: &[String],
        tree: &Tree,
    ) -> Self {
        let mut steps = Steps::default();
        steps.scores_each_move = true;
        let content = html! {
            div.card { h2.verdict { (headline) } (remarks(notes)) }
            div.card { p.quiet { "Scores are from White's side." } (steps.tree(tree)) }
        };
        Self::new(root, "Moves", &content)
    }

    fn new(root: &AnalysisRoot, untitled: &str, content: &Markup) -> Self {
        let (title, position) = (root.title.as_deref().unwrap_or(untitled), root.position());
        let markup = html! {
            section {
                header {
                    h1 { (title) }
                    p.quiet { (position.side_to_move().to_string()) " to move · " code { (position.to_string()) } }
                }
                div.viewer { (board::diagram(position)) (moves::controls(position)) }
                div.content { (content) }
            }
        };
        Self { title: title.into(), markup }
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

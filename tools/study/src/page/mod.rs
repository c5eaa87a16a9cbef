//! Reports as one HTML page that needs no other file. The templates escape all text.

mod board;
mod moves;
mod plot;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::table::Table;
use crate::{Analysis, Solution, Subject};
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
                footer { "Trebuchet " (env!("CARGO_PKG_VERSION")) ". Scores are for the side to move in the diagram." }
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
                    (verdict.headline) " "
                    span.badge.proved[verdict.proved] { @if verdict.proved { "proved" } @else { "evaluated" } }
                }
                p.quiet { (verdict.basis) }
                dl { @for (label, text) in solution.facts() { dt { (label) } dd { (text) } } }
                (remarks(&solution.remarks))
            }
            @if let Some(main_line) = &solution.main_line {
                div.card {
                    h2 { (solution.name_of_the_main_line()) }
                    (steps.tree(main_line, &solution.defences))
                    @if !solution.second_solutions.is_empty() { h2 { "Second solutions" } }
                    @for line in &solution.second_solutions { (steps.tree(line, &[])) }
                }
                div.card { h2 { "Candidates" } (candidates(&solution.table, &[], &mut steps)) }
            }
        };
        Self::new(&solution.subject, "Solution", &content)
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
        Self::new(&analysis.subject, "Analysis", &content)
    }
}

impl Section {
    fn new(subject: &Subject, untitled: &str, content: &Markup) -> Self {
        let (title, position) = (subject.title.as_deref().unwrap_or(untitled), subject.position());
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
fn candidates(table: &Table, earlier: &[Table], steps: &mut Steps) -> Markup {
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

//! The review of a game: its players' figures, the graph, the errors and the moves.

use itertools::Itertools;
use maud::{Markup, html};
use trebuchet_movegen::Color;

use super::moves::{Moves, Scores, findings};
use super::{Parts, Section, graph, remarks};
use crate::{Annotation, Totals};

impl From<&Annotation> for Section {
    fn from(Annotation { root, tree, players, remarks: own, .. }: &Annotation) -> Self {
        let has_names = root.tag("White").or(root.tag("Black")).is_some();
        let names = has_names.then(|| players.iter().map(|it| &it.name).join(" – "));
        let round = root.tag("Round").map(|round| format!("round {round}"));
        let event = root.tag("Event").filter(|_| has_names);
        let result =
            root.tag("Result").or(Some(root.record.result.to_string()).filter(|it| it != "*"));
        let accuracies = players.iter().map(|it| it.figures()[0].1.clone()).join(" – ");
        let content = html! {
            div.card {
                div.players {
                    @for (side, player) in ["white", "black"].into_iter().zip(players) {
                        div.(side) {
                            h2 { (player.name) }
                            dl { @for (label, figure) in player.figures() { dt { (label) } dd { (figure) } } }
                        }
                    }
                }
                (findings(tree)) (remarks(own)) (remarks(&root.warnings))
            }
            div.timeline { (graph::graph(tree)) }
            div.card { h2 { "Moves" } (Moves { tree, scores: Scores::OfEachMove }.all()) }
        };
        let parts = Parts::new(root, tree, "Game", html! { "Accuracy " (accuracies) }, content);
        Self::from(Parts {
            title: names.unwrap_or(parts.title),
            details: [event, root.tag("Site"), round, root.tag("Date"), result]
                .into_iter()
                .flatten()
                .join(" · "),
            scores_for: Color::White,
            players: players.to_vec(),
            ..parts
        })
    }
}

pub(super) fn totals(totals: &Totals) -> Markup {
    let rows = totals.rows();
    html! {
        h2 { "In all" }
        div.scroller {
            table {
                @for (index, row) in rows.iter().enumerate() {
                    @if index == 0 {
                        thead { tr { @for cell in row { th scope="col" { (cell) } } } }
                    } @else {
                        tbody { tr { @for cell in row { td { (cell) } } } }
                    }
                }
            }
        }
    }
}

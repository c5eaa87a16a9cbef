//! White's Win % through a game. A click shows the move.

use maud::{Markup, html};
use trebuchet_movegen::Color;

use super::moves::severity;
use crate::annotation::win_percent;
use crate::score::describe;
use crate::tree::{ROOT, Tree};

/// All places are percentages, so that the graph fits any width and its dots stay round.
pub(super) fn graph(tree: &Tree) -> Markup {
    let scored = tree.line(ROOT).filter_map(|id| Some((id, tree.score_for_white(id)?)));
    let scored: Vec<_> = scored.collect();
    let width = 100.0 / scored.len().max(1) as f64;
    let x = |index: usize| width * (index as f64 + 0.5);
    let y = |score| 100.0 - win_percent(score);
    let percent = |value: f64| format!("{value:.2}%");
    let (Some(&(_, first)), Some(&(_, last))) = (scored.first(), scored.last()) else {
        return html! {};
    };
    let points = scored
        .iter()
        .enumerate()
        .map(|(index, &(_, score))| format!("L{:.2} {:.1}", x(index), y(score)));
    let outline =
        format!("M0 100V{:.1}{}L100 {:.1}V100z", y(first), String::from_iter(points), y(last));
    // About six move numbers, in fives.
    let interval = 5 * (1 + scored.len() / 70);
    html! {
        svg.graph role="img" aria-label="White's winning chances after each move" {
            rect.black width="100%" height="100%" {}
            svg viewBox="0 0 100 100" preserveAspectRatio="none" { path.white d=(outline) {} }
            line x2="100%" y1="50%" y2="50%" {}
            @for (index, &(id, score)) in scored.iter().enumerate() {
                @let (node, before) = (&tree[id], tree.before(id));
                @let number = before.fullmove_number() as usize;
                @if before.side_to_move() == Color::White && number.is_multiple_of(interval) {
                    text x=(percent(x(index))) y="100%" dy="15" { (number) }
                }
                @if let Some(name) = tree.name(id, true) {
                    g data-goto=(id) {
                        title { (name) @if !node.position.is_checkmate() { " " (describe(score)) } }
                        rect x=(percent(x(index) - width / 2.0)) width=(percent(width)) height="100%" {}
                        @if let Some(class) = severity(tree, id) {
                            circle.(class) cx=(percent(x(index))) cy=(percent(y(score))) r="4.5" {}
                        }
                    }
                }
            }
        }
    }
}

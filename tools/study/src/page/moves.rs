//! Moves as buttons. Each carries the board after it, so the script knows nothing of chess.

use maud::{Markup, html};
use trebuchet_movegen::{Color, Move, Position};

use super::board::squares;
use crate::variation::{Variation, describe};

/// The step of the diagram itself.
const START: usize = 0;

/// Numbers the moves of one section.
#[derive(Default)]
pub(super) struct Steps {
    count: usize,
}

impl Steps {
    /// A line from the diagram.
    pub fn line(&mut self, line: &Variation) -> Markup {
        html! { @for button in self.buttons(line, START, &[]) { (button) } }
    }

    /// A line from the diagram, with each of `branches` set off after the move that it replaces.
    pub fn tree(&mut self, trunk: &Variation, branches: &[Variation]) -> Markup {
        let before_trunk = self.count;
        let resumptions: Vec<usize> = branches.iter().map(|branch| branch.ply + 1).collect();
        let buttons = self.buttons(trunk, START, &resumptions);
        html! {
            div.trunk {
                @for (ply, button) in buttons.iter().enumerate() {
                    (button)
                    @if ply + 1 == buttons.len() { (score(trunk)) }
                    @for branch in branches.iter().filter(|branch| branch.ply == ply) {
                        div.branch {
                            @for button in self.buttons(branch, before_trunk + ply, &[]) { (button) }
                            (score(branch))
                        }
                    }
                }
            }
        }
    }

    /// Black's move has a number at the start and at the plies where the line is resumed.
    fn buttons(
        &mut self,
        line: &Variation,
        mut parent: usize,
        resumptions: &[usize],
    ) -> Vec<Markup> {
        let button = |(ply, (position, mv)): (usize, (Position, Move))| {
            self.count += 1;
            let parent = std::mem::replace(&mut parent, self.count);
            let name = position.san_line(&[mv]);
            let is_white = position.side_to_move() == Color::White;
            let has_number = is_white || ply == 0 || resumptions.contains(&ply);
            let to = mv.landing_square();
            html! {
                button.move type="button" aria-label=(name) data-step=(self.count) data-parent=(parent)
                    data-board=(squares(&position.play(mv))) data-from=(mv.from().index()) data-to=(to.index()) {
                    @if has_number { (name) } @else { (position.san(mv)) }
                }
                " "
            }
        };
        line.steps().enumerate().map(button).collect()
    }
}

fn score(line: &Variation) -> Markup {
    html! { span.score { (describe(line.score)) } }
}

/// The buttons under the board.
pub(super) fn controls(start: &Position) -> Markup {
    let icon =
        |path: &str| html! { svg viewBox="0 0 24 24" aria-hidden="true" { path d=(path) {} } };
    html! {
        div.controls {
            button type="button" aria-label="Start" data-step=(START) data-board=(squares(start)) { (icon("M7 6v12M17 6l-6 6 6 6")) }
            button type="button" aria-label="Back" data-key="ArrowLeft" { (icon("M15 6l-6 6 6 6")) }
            output { "Start" }
            button type="button" aria-label="Forward" data-key="ArrowRight" { (icon("M9 6l6 6-6 6")) }
            button type="button" aria-label="End" data-key="End" { (icon("M17 6v12M7 6l6 6-6 6")) }
        }
        p.hint.quiet { "← → for moves, ↑ ↓ for variations" }
    }
}

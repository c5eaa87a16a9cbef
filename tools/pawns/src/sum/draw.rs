//! A sum of files as a picture, in the terminal or as SVG.

use std::fmt;

use maud::html;
use trebuchet_movegen::Color::{self, Black, White};

use super::{Advance, Sum, Term};
use crate::Notation;
use crate::file::{Clause, File};
use crate::report::{prospects, table};
use crate::svg::{self, Drawing, GREEN, INK, LINE_HEIGHT, MARGIN, PAPER, RED};

const SQUARE: usize = 44;
const SHADES: [&str; 2] = ["#b9a184", "#efe2cb"];
/// A pawn, centred on the origin.
const PAWN: &str = "M-12 16h24q0-7-8-11q-2-5-1-9a7 7 0 1 0-6 0q1 4-1 9q-8 4-8 11z";
const CROSS: &str = "M-13-13l26 26m0-26l-26 26";

impl Sum {
    /// The files side by side with their values, and an arrow on each winning move.
    pub fn svg(&self) -> String {
        let mut drawing = Drawing::default();
        let labels =
            self.files.iter().flat_map(|term| term.file.clause_names().chain([&*term.value]));
        let pitch = labels.map(svg::width).fold(SQUARE, usize::max) + MARGIN;
        for (index, term) in self.files.iter().enumerate() {
            self.draw_file(&mut drawing, index + 1, term, MARGIN + index * pitch + pitch / 2);
        }
        drawing.line(MARGIN, drawing.next_line() + LINE_HEIGHT, &self.total.to_string());
        for mover in Color::ALL {
            drawing.line(MARGIN, drawing.next_line(), &self.prospects(mover));
        }
        drawing.finish("A sum of pawn files")
    }

    fn draw_file(&self, drawing: &mut Drawing, number: usize, term: &Term, x: usize) {
        let file = term.file;
        let bottom = MARGIN + LINE_HEIGHT + (usize::from(self.top_row()) + 1) * SQUARE;
        let centre = |row: u8| bottom - usize::from(row) * SQUARE - SQUARE / 2;
        for row in 0..=file.gap + 1 {
            let shade = SHADES[(number + usize::from(row)) % 2];
            drawing.square(x - SQUARE / 2, centre(row) - SQUARE / 2, SQUARE, shade);
        }
        drawing.label(x, centre(file.gap + 1) - SQUARE / 2 - 8, &format!("file {number}"), INK);
        for (side, row, fill) in [(White, 0, PAPER), (Black, file.gap + 1, INK)] {
            let place = format!("translate({x} {})", centre(row));
            drawing.shape(html! {
                path transform=(place) d=(PAWN) fill=(fill) stroke=(INK) {}
                @if file.has(Clause::Stuck(side)) {
                    path transform=(place) d=(CROSS) stroke=(RED) stroke-width="3" {}
                }
            });
            for advance in self.winning_moves[side].iter().filter(|advance| advance.file == number)
            {
                let length = usize::from(advance.squares) * SQUARE - 22;
                let arrow = format!("M12-14v-{length}h4l-6-10l-6 10h4v{length}z");
                let place = format!("{place} rotate({})", 180 * side.index());
                drawing.shape(html! { path transform=(place) d=(arrow) fill=(GREEN) {} });
            }
        }
        for (line, text) in (1..).zip([&*term.value].into_iter().chain(file.clause_names())) {
            drawing.label(x, bottom + line * LINE_HEIGHT, text, INK);
        }
    }

    /// The row of the farthest black pawn, counting White's as 0.
    fn top_row(&self) -> u8 {
        self.files.iter().map(|term| term.file.gap + 1).max().unwrap_or(0)
    }

    fn prospects(&self, mover: Color) -> String {
        let describe = |advance: &Advance| match advance.squares {
            1 => format!("a step on file {}", advance.file),
            _ => format!("the double step on file {}", advance.file),
        };
        prospects(mover, &self.winning_moves[mover].iter().map(describe).collect::<Vec<_>>())
    }

    fn cell(&self, file: File, row: u8) -> &'static str {
        let [white, black, empty] = match self.notation {
            Notation::Unicode => ["♙", "♟", "·"],
            Notation::Ascii => ["P", "p", "."],
        };
        match row {
            0 => white,
            _ if row <= file.gap => empty,
            _ if row == file.gap + 1 => black,
            _ => "",
        }
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row =
            |row| self.files.iter().map(move |term| format!("{:2}", self.cell(term.file, row)));
        let mut board: Vec<Vec<_>> =
            (0..=self.top_row()).rev().map(row).map(Vec::from_iter).collect();
        board.push((1..=self.files.len()).map(|number| number.to_string()).collect());
        table(f, &board)?;
        writeln!(f)?;
        let term = |(number, term): (usize, &Term)| {
            vec![format!("file {number}"), term.file.to_string(), term.value.clone()]
        };
        table(f, &(1..).zip(&self.files).map(term).collect::<Vec<_>>())?;
        writeln!(f, "\n{}", self.total)?;
        Color::ALL.into_iter().try_for_each(|mover| writeln!(f, "{}", self.prospects(mover)))
    }
}

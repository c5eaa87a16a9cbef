//! The sweep of a fortress as a table, in the terminal or as SVG.

use std::fmt;

use super::{CellResult, Fortress};
use crate::report::table;
use crate::svg::{Drawing, GREEN, INK, LINE_HEIGHT, MARGIN, PAPER, RED};

const PITCH: usize = 36;
const TITLE: &str = "Moves of preparation (rows) against the drawing counter (columns)";

impl CellResult {
    const ALL: [Self; 3] = [Self::Win, Self::TakenAway, Self::Draw];

    fn sign(self) -> &'static str {
        ["W", "x", "="][self as usize]
    }

    fn draw(self, drawing: &mut Drawing, x: usize, y: usize) {
        drawing.square(x + 1, y + 1, PITCH - 2, [GREEN, RED, "#6b7280"][self as usize]);
        drawing.label(x + PITCH / 2, baseline(y), self.sign(), PAPER);
    }
}

impl Fortress {
    /// The sweep as a coloured grid with its legend.
    pub fn svg(&self) -> String {
        let mut drawing = Drawing::default();
        drawing.line(MARGIN, MARGIN + LINE_HEIGHT / 2, TITLE);
        let (left, top) = (2 * MARGIN + PITCH, drawing.next_line() + LINE_HEIGHT);
        for (index, cell) in self.cells.iter().enumerate() {
            let (x, y) = (left + index % self.columns * PITCH, top + index / self.columns * PITCH);
            cell.result.draw(&mut drawing, x, y);
            if y == top {
                drawing.label(x + PITCH / 2, top - 8, &length(cell.rules.counter), INK);
            }
            if x == left {
                drawing.label(
                    MARGIN + PITCH / 2,
                    baseline(y),
                    &length(cell.rules.preparation),
                    INK,
                );
            }
        }
        for (y, result) in (drawing.next_line()..).step_by(PITCH).zip(CellResult::ALL) {
            result.draw(&mut drawing, MARGIN, y);
            drawing.line(left, baseline(y), &self.meaning(result));
        }
        drawing.finish(TITLE)
    }

    fn meaning(&self, result: CellResult) -> String {
        match result {
            CellResult::Win => "the attacker wins".to_owned(),
            CellResult::TakenAway => {
                format!("a win that the counter takes away ({} in all)", self.wins_taken_away)
            }
            CellResult::Draw => "a draw under any rule: there is no breakthrough".to_owned(),
        }
    }
}

impl fmt::Display for Fortress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counters = self.cells[..self.columns].iter().map(|cell| length(cell.rules.counter));
        let mut rows = vec![[String::new()].into_iter().chain(counters).collect()];
        for cells in self.cells.chunks(self.columns) {
            let signs = cells.iter().map(|cell| cell.result.sign().to_owned());
            rows.push([length(cells[0].rules.preparation)].into_iter().chain(signs).collect());
        }
        writeln!(f, "{TITLE}\n")?;
        table(f, &rows)?;
        writeln!(f)?;
        table(
            f,
            &CellResult::ALL.map(|result| vec![result.sign().to_owned(), self.meaning(result)]),
        )
    }
}

fn length(moves: Option<usize>) -> String {
    moves.map_or("none".to_owned(), |moves| moves.to_string())
}

/// Where text sits in the cell whose top is at `y`.
fn baseline(y: usize) -> usize {
    y + PITCH / 2 + 5
}

//! Plugs an evaluator of your own into Trebuchet's search: `cargo run --example own_evaluator`.

use std::error::Error;
use std::io::{self, Write};

use trebuchet_eval::Evaluator;
use trebuchet_movegen::{Color, Game, Position, Role};
use trebuchet_search::{Control, Event, Limits, Request, Searcher};

/// Counts the material, and likes to attack many squares.
#[derive(Clone)]
struct Aggressor;

impl Evaluator for Aggressor {
    fn evaluate(&mut self, position: &Position) -> i32 {
        let worth = |color: Color| {
            let material = |role: &Role| position.pieces(color, *role).len() as i32 * role.value();
            Role::ALL.iter().map(material).sum::<i32>()
                + 3 * position.attacked_by(color).len() as i32
        };
        worth(position.side_to_move()) - worth(!position.side_to_move())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut searcher = Searcher::new();
    searcher.set_custom_evaluator(Aggressor);

    // A knight's fork wins the queen.
    let position: Position = "2q3k1/5ppp/8/3N4/8/8/5PPP/6K1 w".parse()?;
    let request = Request::new(Game::new(position), Limits::depth(8));
    let mut stdout = io::stdout();
    let report = searcher.search(&request, &Control::new(), |event| {
        if let Event::Iteration(report) = event {
            let _ = writeln!(stdout, "depth {}: {}", report.depth, report.score());
        }
    });

    let best = report.best_move().ok_or("the game is over")?;
    Ok(writeln!(stdout, "best move: {}", best.to_uci(false))?)
}

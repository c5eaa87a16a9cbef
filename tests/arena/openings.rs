//! Books, and Chess960.

use super::Line;
use crate::support;

fn line(flags: &str) -> Line {
    Line::new(&format!("match --nodes 1 --max-moves 1 {flags}"), &["option.Log=@log", ""])
}

#[test]
fn unusable_records_are_named_and_the_rest_are_played() {
    let line = line("--games 6 --openings @book.epd --in-order");
    let [first, second] = ["4k3/8/8/8/8/8/8/R3K3 b - - 0 1", "4k3/8/8/8/8/8/8/Q3K3 w - - 3 9"];
    line.write("book.epd", &format!("{first}\nnonsense\nR3k3/8/4K3/8/8/8/8/8 b - -\n{second}\n"));
    let warnings = support::warnings(&line.words());
    for expected in ["book.epd:2:", "book.epd:3: the game is over", "repeat after 4 games"] {
        assert!(warnings.contains(expected), "{warnings}");
    }
    let starts: Vec<_> = line.games().iter().map(|game| game.start.to_string()).collect();
    assert_eq!(starts, [first, first, second, second, first, first]);
}

#[test]
fn a_book_of_games_is_sent_as_moves_up_to_the_limit() {
    let line = line("--games 2 --openings @book.pgn --plies 2");
    line.write("book.pgn", "1. f3 e5 2. g4 Qh4# 0-1");
    line.json();
    assert!(line.read("log").contains("position startpos moves f2f3 e7e5\n"));
}

#[test]
fn a_book_without_openings_is_an_error() {
    let line = line("--openings @book.epd");
    line.write("book.epd", "\n");
    assert!(line.failure().contains("no usable opening"));
}

#[test]
fn a_chess960_book_switches_the_engines_and_the_notation() {
    let line = line("--games 2 --openings @book.epd");
    line.write("book.epd", "1k4r1/pppppppp/8/8/8/8/PPPPPPPP/1K4R1 w Gg -");
    line.json();
    let log = line.read("log");
    assert!(log.contains("setoption name UCI_Chess960 value true\n"));
    assert!(log.contains(" w Gg - 0 1 moves b1g1\n"), "{log}");
    let game = &line.games()[0];
    assert!(game.chess960 && game.moves().all(|mv| mv.is_castle()), "{game}");
}

#[test]
fn the_seed_chooses_the_openings() {
    let moves = |seed| {
        let line = line(&format!("--games 2 --chess960 --seed {seed}"));
        line.json();
        let game = line.games().remove(0);
        (game.start, game.moves().collect::<Vec<_>>())
    };
    assert_eq!(moves(5), moves(5));
    assert_ne!(moves(5), moves(6));
}

#[test]
fn an_opening_is_cut_at_a_null_move() {
    let line = line("--games 2 --openings @book.pgn");
    line.write("book.pgn", "1. e4 e5 2. -- Nc6 *");
    let warnings = support::warnings(&line.words());
    assert!(warnings.contains("book.pgn:1: the game is cut at a null move"), "{warnings}");
    assert!(line.read("log").contains("position startpos moves e2e4 e7e5\n"));
}

//! Published perft suites, games and openings.

use std::path::PathBuf;

use trebuchet_movegen::notation::{epd, pgn, starts};
use trebuchet_movegen::perft;

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TREBUCHET_DATA").expect("TREBUCHET_DATA is set")).join(path)
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn perft_agrees_with_every_suite() {
    for (file, depth, expected) in [
        ("standard", 4, 505),
        ("perft", 4, 518),
        ("ferdy_perft_double_checks", 4, 184),
        ("fischer", 3, 2880),
    ] {
        let mut compared = 0;
        for record in epd::Reader::open(data(&format!("perft/{file}.epd"))).unwrap() {
            let record = record.unwrap();
            for depth in 1..=depth {
                let Some(nodes) = record.text(&format!("D{depth}")) else { continue };
                assert_eq!(
                    perft(&record.position, depth).to_string(),
                    nodes,
                    "{file}:{}",
                    record.line
                );
                compared += 1;
            }
        }
        assert_eq!(compared, expected, "{file}");
    }
}

/// The counts are python-chess's.
#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn every_game_is_read_whole() {
    for (file, games, plies) in [
        ("anastasian-lewis", 1, 84),
        ("chess960rwch", 20, 1692),
        ("chessbase-empty-line", 1, 134),
        ("cutechess-fischerrandom", 4, 396),
        ("kasparov-deep-blue-1997", 6, 519),
        ("mate_in_2", 166, 498),
    ] {
        let reader = pgn::Reader::open(data(&format!("pgn/{file}.pgn"))).unwrap();
        let records: Vec<_> = reader.map(Result::unwrap).collect();
        let read: usize = records.iter().map(|record| record.game.main_line.plies.len()).sum();
        assert_eq!((records.len(), read), (games, plies), "{file}");
    }
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn every_opening_keeps_its_rights() {
    for (file, count) in [("balanced", 10_000), ("unbalanced", 10_000), ("chess960", 960)] {
        let reader = starts::Reader::open(data(&format!("openings/{file}.epd"))).unwrap();
        assert_eq!(reader.flatten().filter(|start| start.warnings.is_empty()).count(), count);
    }
}

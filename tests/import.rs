//! `trebuchet import`.

use trebuchet_learn::data::GameReader;

use crate::support::{failure, file_with, json, run, stdout};

#[test]
fn the_games_of_a_match_are_imported_once_with_their_scores() {
    let (pgn, games) = (file_with(".pgn", ""), file_with(".tbg", ""));
    let players = ["--engine", "nodes=200", "--engine", "nodes=400"];
    stdout(&[&["match", "--games", "2", "--pgn", pgn.name()], &players[..]].concat());
    let import = || json(&["import", pgn.name(), "--output", games.name()]);
    let (first, second) = (import(), import());
    assert_eq!([&first["games"], &second["games"], &second["duplicates"]], [2, 0, 2]);

    let stored: Vec<_> = GameReader::open(games.name()).unwrap().flatten().collect();
    assert_eq!(first["positions"], stored.iter().flat_map(|game| game.samples()).count());
    let text = std::fs::read_to_string(pgn.name()).unwrap();
    let comments = text.split('{').skip(1).map(str::trim_start);
    let written = comments.filter(|comment| comment.starts_with(['+', '-']));
    let plies: Vec<_> = stored.iter().flat_map(|game| &game.plies).collect();
    assert_eq!(written.clone().count(), plies.len());
    for (comment, ply) in written.zip(plies).filter(|(_, ply)| ply.score.abs() < 10_000) {
        assert!(comment.starts_with(&format!("{:+.2}/", f64::from(ply.score) / 100.0)));
    }
}

#[test]
fn what_cannot_be_used_is_named_by_its_line() {
    let pgn = file_with(".pgn", "1. e4 {+0.30/5} 1-0\n\n1. d4 {+0.30/5} *\n\n1. e5 1-0\n");
    let games = file_with(".tbg", "");
    let output = run(&["import", pgn.name(), "--output", games.name()]);
    let [report, warnings] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(report.contains("added: 1") && report.contains("left out: 2"), "{report}");
    assert!(warnings.contains(":3: the game has no result") && warnings.contains(":5: "));

    let unscored = file_with(".pgn", "1. e4 e5 1-0\n");
    assert!(
        failure(&["import", unscored.name(), "--output", games.name()]).contains("no move has")
    );
    assert!(failure(&["import", pgn.name(), "--output", pgn.name()]).contains("something else"));
}

//! `trebuchet rate`, and the ratings of a match.

use super::Line;
use crate::support::{failure, file_with, json, warnings};

fn games(results: &[(&str, &str, &str)]) -> String {
    let game = |(white, black, result): &(&str, &str, &str)| {
        format!(
            "[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n1. e4 {result}\n\n"
        )
    };
    results.iter().map(game).collect()
}

#[test]
fn files_are_pooled_and_the_anchor_sets_the_scale() {
    let first = file_with(".pgn", games(&[("Old (Hash=1)", "New", "0-1")]));
    let second = file_with(".pgn", games(&[("New", "Old (Hash=1)", "1/2-1/2")]));
    // A score of 75% is a lead of 191 Elo.
    for (anchor, expected) in [("Old (Hash=1)=2000", 2191.0), ("Old (Hash=1)", 191.0)] {
        let report = json(&["rate", first.name(), second.name(), "--anchor", anchor]);
        assert_eq!(report["players"][0]["name"], "New");
        assert_eq!(report["players"][0]["rating"].as_f64().unwrap().round(), expected);
    }
    assert!(failure(&["rate", first.name(), "--anchor", "Nobody"]).contains("`Nobody`"));
}

#[test]
fn games_that_cannot_be_rated_are_named_and_counted() {
    let bad = games(&[("A", "B", "*"), ("A", "A", "1-0"), ("?", "B", "1-0")]);
    let file = file_with(".pgn", bad.clone() + &games(&[("A", "B", "1-0")]));
    let warnings = warnings(&["rate", file.name()]);
    for cause in [":1: the game has no result", ":7: both players", ":13: a player has no name"] {
        assert!(warnings.contains(cause), "{warnings}");
    }
    let report = json(&["rate", file.name()]);
    assert_eq!([&report["games"], &report["unusable"]], [1, 3]);
    assert!(report["players"][0]["rating"].is_null());
    assert!(failure(&["rate", file_with(".pgn", bad).name()]).contains("no finished game"));
}

#[test]
fn a_match_of_three_gives_the_ratings_of_its_games() {
    let engines = ["name=A option.Worth=700", "name=B option.Worth=-700", "name=C"];
    let line = Line::new("match --games 2 --nodes 1 --adjudicate --max-moves 5", &engines);
    let played = line.json();
    let rated = json(&["rate", line.path("games.pgn").to_str().unwrap()]);
    for (in_match, in_file) in [(0, 0), (2, 1), (1, 2)] {
        let pair = [&played["players"][in_match], &rated["players"][in_file]];
        assert_eq!(pair[0]["name"], pair[1]["name"]);
        let [one, other] = pair.map(|player| player["rating"].as_f64().unwrap());
        assert!((one - other).abs() < 1e-6);
    }
}

#[test]
fn a_game_that_was_not_played_or_has_two_results_is_named_and_not_rated() {
    let game =
        |tags: &str, moves: &str| format!("[White \"A\"]\n[Black \"B\"]\n{tags}\n\n{moves}\n\n");
    for (tags, moves, warning, [wins, losses]) in [
        ("[Termination \"Unplayed\"]", "1-0", "not played", [0, 0]),
        ("[Result \"1-0\"]", "{Won by forfeit} 1-0", "not played", [0, 0]),
        ("[Result \"1/2-1/2\"]", "1. e4 e5 {White loses on time} 0-1", "contradict", [0, 0]),
        ("[Result \"1-0\"]", "1. f3 e5 2. g4 Qh4# 0-1", "contradict", [0, 1]),
        ("[Result \"1-0\"]", "1. f3 e5 2. g4 Qh4# 1-0", "on the board", [0, 1]),
        ("", "{Black did not arrive on time: forfeit} 1-0", "not played", [0, 0]),
        ("", "{w/o} 1-0", "not played", [0, 0]),
        ("[Termination \"time forfeit\"]", "1-0", "", [1, 0]),
    ] {
        let file = file_with(".pgn", game(tags, moves) + &game("", "1. e4 e5 1/2-1/2"));
        assert!(warnings(&["rate", file.name()]).contains(warning), "{moves}");
        let players = json(&["rate", file.name()])["players"].take();
        let a = players.as_array().unwrap().iter().find(|it| it["name"] == "A").unwrap();
        assert_eq!([&a["wins"], &a["losses"]], [wins, losses], "{moves}");
    }
}

#[test]
fn a_code_page_that_is_assumed_is_named_and_another_can_be_given() {
    let file = file_with(".pgn", b"[White \"Ft\xe1\xe8nik\"]\n[Black \"B\"]\n\n1. e4 e5 1-0\n");
    assert!(warnings(&["rate", file.name()]).contains("read as windows-1252; --encoding"));
    let report = json(&["rate", file.name(), "--encoding", "cp1250"]);
    assert_eq!(report["players"][0]["name"], "Ftáčnik");
    assert!(failure(&["rate", file.name(), "--encoding", "klingon"]).contains("such as utf-8"));
}

#[test]
fn a_game_that_was_cut_off_is_not_rated() {
    let whole = games(&[("A", "B", "1/2-1/2")]);
    let stub = "[White \"A\"]\n[Black \"B\"]\n[Result \"1-0\"]\n[PlyCount \"41\"]\n\n1. e4\n\n";
    let file = file_with(".pgn", format!("{stub}{whole}"));
    assert_eq!(json(&["rate", file.name()])["games"], 1);
}

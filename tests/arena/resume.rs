//! A match that is run again with the same PGN file, and what that file records.

use serde_json::Value;

use super::Line;

const THREE: [&str; 3] =
    ["name=A option.Worth=700", "name=B option.Worth=-700", "name=C option.Fault=crash"];

/// The report without what differs between a resumed match and one that was left alone.
fn standing(mut report: Value) -> Value {
    report["resumed_games"].take();
    for player in report["players"].as_array_mut().unwrap() {
        player["nps"].take();
    }
    report["forfeits"].as_array_mut().unwrap().iter_mut().for_each(|it| drop(it["reason"].take()));
    report
}

#[test]
fn a_file_cut_anywhere_is_completed_to_the_same_standing() {
    let line = Line::new("match --games 4 --nodes 1 --adjudicate", &THREE);
    let whole = standing(line.json());
    let text = line.read("games.pgn");
    for length in (100..text.len()).step_by(text.len() / 7) {
        line.write("games.pgn", &text[..length]);
        assert_eq!(standing(line.json()), whole, "cut at {length}");
        let completed = line.read("games.pgn");
        let again = line.json();
        assert_eq!(again["resumed_games"], 12);
        assert_eq!((standing(again), line.read("games.pgn")), (whole.clone(), completed));
    }
}

#[test]
fn only_the_missing_games_are_played() {
    let line = Line::new("match --games 6 --nodes 1 --max-moves 1", &["", ""]);
    line.json();
    let text = line.read("games.pgn");
    let others = text.split_inclusive("1/2-1/2\n\n").filter(|game| !game.contains("[Round \"3\"]"));
    line.write("games.pgn", &others.collect::<String>());
    assert_eq!(line.json()["resumed_games"], 5);
    let rounds: String = line.games().iter().filter_map(|game| game.tag("Round")).collect();
    assert_eq!(rounds, "123456");
}

#[test]
fn every_kind_of_forfeit_is_kept() {
    for fault in ["crash", "illegal", "hang tc=0.01", "think-until-stopped --timeout 4"] {
        let line = Line::new("match --games 2 --nodes 1", &[&format!("option.Fault={fault}"), ""]);
        let (first, second) = (line.json(), line.json());
        assert_eq!(second["resumed_games"], 2, "{fault}");
        assert_eq!(standing(first), standing(second));
    }
}

#[test]
fn a_decided_sprt_plays_no_more() {
    let line = Line::new("match --sprt -50 50 --nodes 1 --adjudicate --concurrency 2", &THREE[..2]);
    let (first, second) = (line.json(), line.json());
    assert_eq!(second["resumed_games"], line.games().len());
    assert_eq!(standing(first), standing(second));
}

#[test]
fn the_games_of_other_settings_are_not_counted() {
    for change in ["--seed 2", "--depth 3", "--adjudicate", "--each option.Worth=1"] {
        let mut line = Line::new("match --games 2 --nodes 1 --max-moves 1", &["", ""]);
        line.json();
        line.push(change);
        assert_eq!(line.json()["resumed_games"], 0, "{change}");
    }
}

#[test]
fn the_tags_give_the_limits_and_the_variant() {
    let engines = ["nodes=5 depth=3", "nodes=5"];
    let line = Line::new("match --games 2 --max-moves 1 --chess960", &engines);
    line.json();
    let game = &line.games()[0];
    let tags =
        ["NodeLimit", "WhiteDepthLimit", "BlackDepthLimit", "Variant"].map(|it| game.tag(it));
    assert_eq!(tags, [Some("5"), Some("3"), None, Some("fischerandom")]);
    assert_eq!(line.json()["resumed_games"], 2);
}

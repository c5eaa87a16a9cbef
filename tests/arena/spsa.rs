//! The tuner, from the command line to the engine and back.

use std::sync::atomic::{AtomicBool, Ordering};

use trebuchet_arena::spsa::{Parameter, Tuning};
use trebuchet_arena::{Pace, Player, WinRule};
use trebuchet_search::Params;

use super::{Line, stand_in};
use crate::support;

/// Of two stand-ins, the one with a positive `Worth` beats one with a negative.
const TUNE_WORTH: &str = "spsa --nodes 1 --resign 1,1 --max-moves 1 --checkpoint @state.json \
                          --parameter Worth,0,-1000,1000,100";

#[test]
fn a_parameter_moves_towards_the_side_that_wins() {
    let report = Line::new(&format!("{TUNE_WORTH} --games 40 --concurrency 2"), &[""]).json();
    assert_eq!(report["games"], 40);
    assert!(report["parameters"][0]["value"].as_f64().unwrap() > 80.0, "{report}");
}

#[test]
fn an_interrupted_run_resumes_to_the_same_values() {
    let folder = tempfile::tempdir().unwrap();
    let player = Player::new(stand_in::program(), Pace::nodes(1));
    let mut tuning =
        Tuning::new(player, vec![Parameter::new("Worth", 0, -999, 999, 99).unwrap()], 20);
    tuning.conditions.adjudication.win = Some(WinRule { centipawns: 1, moves: 1 });
    let run = |tuning: &Tuning, until| {
        let interrupt = AtomicBool::new(false);
        tuning.run(&interrupt, |game, _| interrupt.store(game.number() >= until, Ordering::Relaxed))
    };
    let unbroken = run(&tuning, u64::MAX).unwrap();
    tuning.checkpoint = Some(folder.path().join("state.json"));
    assert!(run(&tuning, 7).unwrap().games < 10);
    assert_ne!(tuning.starting_point().unwrap().games, 0);
    assert_eq!(run(&tuning, u64::MAX).unwrap(), unbroken);
}

#[test]
fn a_longer_run_plays_only_the_games_that_are_missing() {
    let mut line = Line::new(TUNE_WORTH, &["--games 4"]);
    line.json();
    line.words.pop();
    line.push("10");
    assert_eq!(line.json()["games"], 10);
    assert_eq!(line.games().len(), 10);
}

#[test]
fn a_checkpoint_of_the_first_release_resumes_with_its_values() {
    let line = Line::new("spsa --games 6 --nodes 1 --max-moves 1 --checkpoint @s", &[""]);
    let stored = include_str!("../stored/spsa-v1.json");
    line.write("s", stored);
    let (report, stored) =
        (line.json(), serde_json::from_str::<serde_json::Value>(stored).unwrap());
    let [now, before] = [&report, &stored].map(|it| it["parameters"].as_array().unwrap());
    assert_eq!((now.len(), &now[..before.len()]), (Params::SPECS.len(), &before[..]));
    assert_eq!((&report["games"], &stored["games"]), (&6.into(), &4.into()));
}

#[test]
fn a_foreign_checkpoint_is_refused_and_kept() {
    let line = Line::new(TUNE_WORTH, &["--games 2"]);
    line.json();
    let saved = line.read("state.json");
    for (text, cause) in [
        (saved.replace("Worth", "Other"), "other parameters"),
        (saved.replace("spsa 1", "spsa 2"), "not a checkpoint"),
        (saved.replace("\"games\": 2", "\"games\": 1"), "half a pair"),
        ("my notes".into(), "not a checkpoint"),
    ] {
        line.write("state.json", &text);
        assert!(line.failure().contains(cause), "{text}");
        assert_eq!(line.read("state.json"), text);
    }
}

#[test]
fn mistakes_are_named() {
    for (flags, cause) in [
        ("--parameter Wort,0,0,9,1", "no option `Wort`"),
        ("--parameter Worth,0,0,99999,1", "from -10000 to 10000"),
        ("--parameter Worth,10,0,9,1", "holds its start"),
        ("--parameter Worth,0,0,9,1 --parameter worth,0,0,9,1", "given twice"),
        ("--only nothing*", "no parameter `nothing*`"),
        ("--rate nan", "rate"),
    ] {
        let message = Line::new("spsa --checkpoint @state.json", &[flags]).failure();
        assert!(message.contains(cause), "{flags}: {message}");
    }
}

#[test]
fn the_search_table_is_sent_undeclared_and_printed_as_its_source_has_it() {
    let line =
        Line::new("spsa --games 2 --nodes 1 --max-moves 1 --checkpoint @s", &["option.Log=@log"]);
    let rows = support::stdout(&line.words());
    let source = include_str!("../../search/src/params.rs");
    assert_eq!(rows.lines().count(), Params::SPECS.len());
    assert!(rows.lines().all(|row| source.contains(row)), "{rows}");
    let log = line.read("log");
    assert!(Params::SPECS.iter().all(|spec| log.contains(&format!("name {} value", spec.name))));
}

#[test]
fn with_no_engine_given_it_tunes_this_program() {
    let flags = "--only aspiration_* --games 2 --nodes 200 --max-moves 10 --hash 1 --checkpoint @s";
    let line = Line::new(&format!("spsa {flags}"), &[]);
    let report = line.json();
    assert_eq!(report["games"], 2);
    assert_eq!(report["parameters"][0]["name"], "aspiration_width");
    assert!(line.games().iter().all(|game| game.tag("Termination") != Some("abandoned")));
}

//! Self-play and training, at a tiny scale.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use trebuchet_learn::data::{GameReader, GameRecord};

use crate::support::{BINARY, failure, json, stdout};

fn text(path: &Path) -> &str {
    path.to_str().expect("temporary paths are UTF-8")
}

fn datagen<'a>(path: &'a Path, positions: &'a str, threads: &'a str) -> [&'a str; 8] {
    ["datagen", text(path), "--nodes", "20", "--positions", positions, "--threads", threads]
}

fn games(path: &Path) -> Vec<GameRecord> {
    let games = GameReader::open(path).expect("the file opens").collect::<Result<Vec<_>, _>>();
    let mut games = games.expect("every record is whole");
    games.sort_by_key(|game| game.index);
    games
}

#[test]
fn killed_self_play_leaves_a_whole_file_and_resumes_with_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    let [killed, unbroken] = ["killed", "unbroken"].map(|name| folder.path().join(name));
    let length = || fs::metadata(&killed).map_or(0, |metadata| metadata.len());
    let games_of_run = [(); 3].map(|()| {
        let (before, arguments) = (length(), datagen(&killed, "1000000000", "3"));
        let mut child = Command::new(BINARY).args(arguments).stdout(Stdio::null()).spawn().unwrap();
        while length() < before + 2000 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(3));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        games(&killed).len()
    });
    let so_far: usize = games(&killed).iter().map(|game| game.samples().count()).sum();
    let target = (so_far + 1000).to_string();
    let summary = json(&datagen(&killed, &target, "1"));
    stdout(&datagen(&unbroken, &target, "1"));

    let (resumed, expected) = (games(&killed), games(&unbroken));
    assert_eq!(summary["games"], resumed.len());
    assert!(resumed.windows(2).all(|pair| pair[0].index < pair[1].index));
    // A kill leaves gaps, so the resumed games run on to later numbers than the unbroken ones.
    let twins = resumed.iter().filter_map(|game| Some((game, expected.get(game.index as usize)?)));
    let compared = twins.inspect(|(game, twin)| assert_eq!(game, twin)).count();
    assert!(compared > games_of_run[0], "{compared} of {games_of_run:?}");
}

#[test]
fn self_play_spends_the_nodes_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    let summary =
        json(&["datagen", text(&path), "--nodes", "400", "--positions", "800", "--threads", "1"]);
    let nodes = summary["nodes_per_move"].as_u64().unwrap();
    assert!((390..440).contains(&nodes), "{nodes}");
}

#[test]
fn training_writes_a_network_and_its_curve_and_spares_the_games() {
    let folder = tempfile::tempdir().unwrap();
    let [games, network, export] = ["games", "net", "bullet"].map(|name| folder.path().join(name));
    let positions = json(&datagen(&games, "3000", "1"))["positions"].as_u64().unwrap();

    let train = ["train", text(&games), "--width", "64", "--epochs", "3", "--output"];
    let summary = json(&[&train[..], &[text(&network)]].concat());
    assert_eq!(summary["epochs"].as_array().unwrap().len(), 3);
    assert!(fs::read_to_string(folder.path().join("net.svg")).unwrap().contains("<polyline"));
    assert!(!folder.path().join("net.checkpoint").exists());
    let explanation = json(&["eval", "--evaluator", "nnue", "--weights", text(&network)]);
    assert_eq!(explanation["pieces"].as_array().unwrap().len(), 30);

    assert!(failure(&[&train[..], &[text(&games)]].concat()).contains("holds something else"));
    stdout(&["train", text(&games), "--bulletformat", "--output", text(&export)]);
    assert_eq!(fs::metadata(export).unwrap().len(), 32 * positions);
}

#[test]
fn a_network_with_hidden_layers_is_measured_against_a_yardstick() {
    let folder = tempfile::tempdir().unwrap();
    let [games, yardstick, network] =
        ["games", "yardstick", "net"].map(|name| folder.path().join(name));
    stdout(&datagen(&games, "3000", "1"));
    stdout(&[
        "datagen",
        text(&yardstick),
        "--yardstick",
        "--nodes=300",
        "--positions=30",
        "--seed=2",
    ]);
    let files =
        ["train", text(&games), "--yardstick", text(&yardstick), "--output", text(&network)];
    let summary = json(&[&files[..], &["--width=64", "--hidden=16", "--batch=256"]].concat());
    let loss = |epoch: usize| summary["epochs"][epoch]["yardstick"].as_f64().unwrap();
    assert!(loss(5) != loss(0) && summary["epochs"][5]["held_out"] != loss(5), "{summary}");
    assert!(summary["epochs"][5]["firing"]["mean"].as_f64().unwrap() > 0.1, "{summary}");
    assert_eq!(trebuchet_eval::Network::load(&network).unwrap().shape().hidden, 16);
    let other_layers = ["--warm", text(&network), "--hidden=32"];
    assert!(failure(&[&files[..], &other_layers].concat()).contains("only --hidden 16"));
}

#[test]
fn a_bad_network_is_refused_with_the_reason() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("net");
    let whole = trebuchet_eval::Network::built_in().to_bytes();
    for (bytes, reason) in [(&whole[..9000], "cut short"), (b"1. e4", "not a Trebuchet network")] {
        fs::write(&path, bytes).unwrap();
        assert!(
            failure(&["eval", "--evaluator", "nnue", "--weights", text(&path)]).contains(reason)
        );
    }
}

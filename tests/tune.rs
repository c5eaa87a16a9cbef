//! `trebuchet tune`.

use std::fs;

use tempfile::TempDir;

use crate::support::{failure, json, stdout, warnings};

/// A folder with some quick self-play games in it.
struct Folder {
    directory: TempDir,
    games: String,
    weights: String,
}

impl Folder {
    fn with_positions(positions: &str) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let path = |name| directory.path().join(name).to_str().unwrap().to_owned();
        let (games, weights) = (path("games.tbg"), path("weights.txt"));
        let player = ["--evaluator", "classical", "--nodes", "50", "--threads", "1"];
        stdout(&[&["datagen", &games, "--positions", positions][..], &player].concat());
        Self { directory, games, weights }
    }

    fn tune(&self) -> [&str; 6] {
        ["tune", &self.games, "--output", &self.weights, "--epochs", "2"]
    }
}

#[test]
fn self_play_yields_weights_that_fit_better_and_load() {
    let folder = Folder::with_positions("5000");
    let report = json(&folder.tune());
    assert!(
        report["fitted"]["learned"].as_f64().unwrap()
            < report["fitted"]["shannon"].as_f64().unwrap()
    );
    assert!(report["held_out"]["games"].as_u64() > Some(0));

    // Only the move tells the sides apart at the start, which is all middlegame.
    let terms = report["terms"].as_array().unwrap();
    let tempo = terms.iter().find(|term| term["name"] == "Having the move").unwrap();
    let start = json(&["eval", "--evaluator", "classical", "--weights", &folder.weights]);
    assert_eq!(start["cp"], tempo["middlegame"].as_f64().unwrap() as i64);

    assert!(stdout(&folder.tune()).contains("| Queen            |    9.00 |"));
    assert_eq!(fs::read_dir(&folder.directory).unwrap().count(), 2);
}

#[test]
fn a_damaged_game_is_named_and_the_rest_are_used() {
    let folder = Folder::with_positions("500");
    let games = || {
        let report = json(&folder.tune());
        ["fitted", "held_out"].iter().filter_map(|part| report[part]["games"].as_u64()).sum::<u64>()
    };
    let (whole, bytes) = (games(), fs::read(&folder.games).unwrap());
    fs::write(&folder.games, &bytes[..bytes.len() - 1]).unwrap();
    assert_eq!(games(), whole - 1);
    assert!(warnings(&folder.tune()).contains("is cut short"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_thread_that_cannot_start_is_an_error() {
    let folder = Folder::with_positions("100");
    let mut tune = std::process::Command::new(crate::support::BINARY);
    let output = tune.args(folder.tune()).env("RUST_MIN_STACK", (1u64 << 60).to_string()).output();
    let errors = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(errors.contains("error: cannot start a thread"), "{errors}");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = Folder::with_positions("100");
    let nowhere = format!("{}/absent/weights.txt", folder.directory.path().display());
    assert!(failure(&["tune", &folder.games, "--output", &nowhere]).contains("cannot write"));
    assert!(failure(&["tune", &nowhere, "--output", &folder.weights]).contains(&nowhere));
    let no_number = [&folder.tune()[..], &["--regularisation", "NaN"]].concat();
    assert!(failure(&no_number).contains("from 0 to 1000"));
    fs::write(&folder.games, "").unwrap();
    assert!(failure(&folder.tune()).contains("no quiet positions"));
    assert!(!fs::exists(&folder.weights).unwrap());
}

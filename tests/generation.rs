//! Whole generations, at a tiny scale.

use std::fs;
use std::path::Path;

use trebuchet_eval::Network;

use crate::support::{failure, json, stdout};

fn command<'a>(folder: &'a Path, flags: &'a str) -> Vec<&'a str> {
    let start = ["generation", folder.to_str().unwrap(), "--nodes", "20", "--threads", "1"];
    start.into_iter().chain(flags.split(' ')).collect()
}

#[test]
fn each_generation_at_a_rate_of_zero_leaves_the_network_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--positions 500 --rate 0 --games 2 --tc 0.2+0.002 --seed 4 --generations 2";
    let text = stdout(&command(folder.path(), flags));
    assert_eq!(text.matches("The incumbent stays.").count(), 2, "{text}");
    for name in ["best.nnue", "network-4.nnue", "network-5.nnue"] {
        assert!(Network::load(folder.path().join(name)).unwrap() == Network::built_in());
    }
}

#[test]
fn a_lead_within_the_error_bar_promotes_nothing() {
    // This network plays as the incumbent does, but for chance.
    let flags = "--positions 500 --rate 0.001 --epochs 2 --games 6 --match-nodes 100 --seed";
    let lead = (1..40).find_map(|seed: u32| {
        let folder = tempfile::tempdir().unwrap();
        let report = json(&[command(folder.path(), flags), vec![&seed.to_string()]].concat());
        let candidate = &report["standing"]["players"][0];
        let lead = candidate["wins"].as_i64().unwrap() - candidate["losses"].as_i64().unwrap();
        (1..=2).contains(&lead).then_some(report)
    });
    assert_eq!(lead.expect("some candidate leads narrowly")["promoted"], false);
}

#[test]
fn a_clear_winner_is_promoted_once_and_the_former_best_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let [best, before, candidate] =
        ["best.nnue", "best-before-1.nnue", "network-1.nnue"].map(|name| folder.path().join(name));
    let mut blind = Network::built_in().to_quantised();
    blind.fronts.fill(0);
    let blind = Network::from_quantised(&blind).unwrap().to_bytes();
    fs::write(&best, &blind).unwrap();
    // A candidate that is newer than the games counts as trained.
    stdout(&["datagen", folder.path().join("games-1.tbg").to_str().unwrap(), "--positions", "1"]);
    fs::write(&candidate, Network::built_in().to_bytes()).unwrap();
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
    fs::File::options().write(true).open(&candidate).unwrap().set_modified(later).unwrap();

    let command = command(folder.path(), "--positions 1 --games 24 --match-nodes 50");
    let report = json(&command);
    assert_eq!(report["promoted"], true, "{report}");
    let is_promoted = || fs::read(&best).unwrap() == fs::read(&candidate).unwrap();
    assert!(is_promoted() && fs::read(&before).unwrap() == blind);

    // The second run would find two equal networks, if it played.
    assert_eq!(json(&command)["text"], report["text"]);
    // As after a kill between the report and the promotion.
    fs::write(&best, &blind).unwrap();
    assert_eq!(json(&command)["text"], report["text"]);
    assert!(is_promoted() && fs::read(&before).unwrap() == blind);
}

#[test]
fn a_bad_recipe_is_refused_before_any_game_is_played() {
    let folder = tempfile::tempdir().unwrap();
    assert!(failure(&command(folder.path(), "--width 100")).contains("width 100"));
    assert!(failure(&command(folder.path(), "--width 1024 --match-nodes 9")).contains("--tc"));
    assert!(!folder.path().join("games-1.tbg").exists());
}

//! The tree search's models on the command line.

use std::fs;

use trebuchet_eval::policy::{Policy, StoredModel};

use crate::support::{failure, file_with, json, stdout};

#[test]
fn a_policy_is_trained_marked_and_never_written_over_another_kind_of_file() {
    let (games, output) = (file_with(".tbg", ""), file_with(".policy", ""));
    stdout(&["datagen", games.name(), "--nodes", "20", "--positions", "3000", "--threads", "1"]);
    let train = |model, output| ["train", games.name(), "--model", model, "--output", output];
    let policy = train("policy", output.name());

    let metrics = json(&[&policy[..], &["--epochs", "2"]].concat());
    assert!(
        metrics["epochs"][1].as_f64() > Some(metrics["baseline"].as_f64().unwrap()),
        "{metrics}"
    );
    let trained = Policy::from_bytes(&fs::read(output.name()).unwrap()).unwrap();
    assert_ne!(trained.traits, Policy::blank().traits);

    assert!(failure(&train("moves-left", output.name())).contains("holds something else"));
    assert!(failure(&train("policy", games.name())).contains("holds something else"));
    assert!(failure(&[&policy[..], &["--width", "64"]].concat()).contains("--width"));
}

#[test]
fn no_model_comes_of_no_games() {
    let (games, output) = (file_with(".tbg", ""), file_with("", ""));
    for model in ["policy", "moves-left"] {
        let arguments = ["train", games.name(), "--model", model, "--output", output.name()];
        assert!(failure(&arguments).contains("too few games"));
    }
}

#[test]
fn analysis_shows_what_only_the_tree_search_knows() {
    let table = |search| stdout(&["analyse", "startpos", "--nodes", "3000", "--search", search]);
    let (both, alone) = (table("alphabeta,mcts").to_lowercase(), table("alphabeta").to_lowercase());
    for column in ["policy", "visits", "moves left"] {
        assert!(both.contains(column) && !alone.contains(column), "{both}");
    }
}

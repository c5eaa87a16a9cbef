//! `trebuchet wdl`

use crate::support::{failure, file_with, json, run, stdout};

#[test]
fn the_fit_predicts_held_out_games_better_than_guessing() {
    let games = file_with(".tbg", "");
    assert!(failure(&["wdl", games.name()]).contains("too few games"));
    stdout(&["datagen", games.name(), "--positions", "25000", "--nodes", "50", "--threads", "1"]);
    let warning = String::from_utf8(run(&["wdl", games.name()]).stderr).unwrap();
    assert!(warning.contains("unfinished games"), "{warning}");
    let fit = json(&["wdl", games.name()]);
    assert!(
        fit["held_out_loss"].as_f64().unwrap() < fit["baseline_loss"].as_f64().unwrap(),
        "{fit}"
    );
}

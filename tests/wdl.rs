//! `trebuchet wdl`

use crate::support::{failure, file_with, json, stdout, warnings};

#[test]
fn the_fit_predicts_held_out_games_better_than_guessing() {
    let games = file_with(".tbg", "");
    assert!(failure(&["wdl", games.name()]).contains("too few games"));
    stdout(&["datagen", games.name(), "--positions", "25000", "--nodes", "50", "--threads", "1"]);
    let warning = warnings(&["wdl", games.name()]);
    assert!(warning.contains("unfinished games"), "{warning}");
    let fit = json(&["wdl", games.name()]);
    assert!(
        fit["held_out_loss"].as_f64().unwrap() < fit["baseline_loss"].as_f64().unwrap(),
        "{fit}"
    );
}

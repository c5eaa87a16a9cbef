//! `trebuchet analyse`.

use serde_json::Value;

use super::{list, report};
use crate::support::{failure, stdout};

fn table(position: &str, flags: &str) -> Value {
    report("analyse", position, flags)["tables"][0].take()
}

fn number(value: &Value) -> f64 {
    value.as_f64().expect("it is a number")
}

#[test]
fn the_figures_are_the_means_and_deviations_of_runs_with_successive_seeds() {
    let flags = "--depth 7 --moves e4";
    let runs = [5, 6, 7].map(|seed| table("startpos", &format!("{flags} --seed {seed}")));
    let scores = runs.each_ref().map(|run| number(&run["moves"][0]["cp"]["mean"]));
    let mean = scores.iter().sum::<f64>() / 3.0;
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / 2.0;
    let chances = scores.map(|score| 1.0 / (1.0 + 10_f64.powf(-score / 400.0)));

    let row = &table("startpos", &format!("{flags} --seed 5 --samples 3"))["moves"][0];
    for (found, expected) in [
        (&row["cp"]["mean"], mean),
        (&row["cp"]["sd"], variance.sqrt()),
        (&row["win_probability"]["mean"], chances.iter().sum::<f64>() / 3.0),
    ] {
        assert!((number(found) - expected).abs() < 1e-9, "{found} {expected}");
    }
    assert_ne!(runs[0]["runs"][0]["nodes"], runs[1]["runs"][0]["nodes"]);
}

#[test]
fn the_top_moves_come_best_first_with_a_score_for_each_depth() {
    let table = table("7k/8/5K2/8/8/8/8/R7 w", "--depth 8 --top 3 --samples 2");
    let rows = list(&table["moves"]);
    assert_eq!(rows.len(), 3);
    assert!(rows.is_sorted_by_key(|row| row["mate_in"]["mean"].as_f64().unwrap_or(f64::MAX)));
    assert_eq!(
        (number(&rows[0]["mate_in"]["mean"]), number(&rows[0]["win_probability"]["mean"])),
        (2.0, 1.0)
    );
    assert_eq!(list(&rows[0]["by_depth"]).last().unwrap()["depth"], 8);
}

#[test]
fn several_searches_stand_side_by_side() {
    let text = stdout(&[
        "analyse",
        "plaskett",
        "--depth",
        "3",
        "--hash",
        "8",
        "--search",
        "alphabeta,study",
    ]);
    assert!(
        text.lines().any(|line| line.starts_with("alphabeta") && line.ends_with("|  study")),
        "{text}"
    );
    assert!(text.lines().any(|line| line.matches("Win %").count() == 2), "{text}");
}

#[test]
fn a_parameter_changes_the_search() {
    let nodes = |flags| {
        number(&table("startpos", &format!("--depth 7 --top 1 {flags}"))["runs"][0]["nodes"])
    };
    assert!(nodes("--param use_late_move_reductions=0") > nodes(""));
}

#[test]
fn an_illegal_move_to_consider_is_named() {
    assert!(
        failure(&["analyse", "startpos", "--hash", "1", "--moves", "e5"])
            .contains("`e5` is not legal")
    );
}

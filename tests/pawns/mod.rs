//! `trebuchet pawns`, and its mention by other commands.

mod agreement;

use serde_json::json as value;

use crate::support::{failure, json, stdout};

const ELKIES: &str = "8/1p5p/p7/4k3/4Pp2/5K1P/PP6/8";
const TREBUCHET: &str = "8/8/8/3Kp3/4Pk2/8/8/8";

#[test]
fn a_sum_has_a_value_an_outcome_and_winning_moves() {
    let sum = "gap 2 contested + gap 1 black-stuck";
    let report = json(&["pawns", "sum", sum]);
    assert_eq!((&report["value"], &report["outcome"]), (&value!("{2 | 0}"), &value!("N")));
    assert_eq!(report["files"][0], value!({ "file": "gap 2 contested", "value": "{1 | −1}" }));
    assert_eq!(report["winning_moves"]["black"], value!([{ "file": 1, "squares": 1 }]));
    let text = stdout(&["pawns", "sum", sum]);
    assert!(text.contains("The sum is {2 | 0}, so whoever moves wins."), "{text}");
    assert!(text.contains("Black to move wins by a step on file 1."), "{text}");
}

#[test]
fn ascii_output_is_all_ascii() {
    for command in [
        &["sum", "gap 4 black-double + gap 2 contested"][..],
        &["dictionary"],
        &["kings"],
        &["position", "8/8/8/p2Kp3/4Pk2/8/P7/8"],
    ] {
        let text = stdout(&[&["pawns"], command, &["--ascii"]].concat());
        assert!(text.is_ascii(), "{text}");
    }
}

#[test]
fn a_drawing_goes_to_a_file_or_to_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("drawing.svg");
    for (command, words) in
        [(&["pawns", "sum", "gap 3 white-double"][..], "⇑∗"), (&["pawns", "fortress"], "28 in all")]
    {
        let drawing = stdout(&[command, &["--svg"]].concat());
        assert!(drawing.starts_with("<svg ") && drawing.contains(words), "{drawing}");
        assert_eq!(
            stdout(&[command, &["--svg", path.to_str().unwrap()]].concat()),
            stdout(command)
        );
        assert_eq!(std::fs::read_to_string(&path).unwrap(), drawing);
    }
}

#[test]
fn the_kings_report_lists_each_difference() {
    let report = json(&["pawns", "kings", "--files", "3"]);
    assert_eq!((&report["wrong_winner"], &report["configurations"]), (&value!(126), &value!(243)));
    assert_eq!(report["differences"].as_array().unwrap().len(), 126);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (arguments, cause) in [
        (
            &["sum", "gap 2 contsted"][..],
            "did you mean `contested`?\n  gap 2 contsted\n        ^^^^^^^^",
        ),
        (&["sum", "gap 99999999999999999999"], "at most 10"),
        (&["sum", "gap 1", "--json", "--svg"], "needs a file"),
        (&["kings", "--files", "40"], "from 1 to 6"),
        (&["fortress", "--counter", "0"], "from 1 to 60"),
        (&["position", "8/8/8"], "cannot read the FEN"),
    ] {
        let message = failure(&[&["pawns"], arguments].concat());
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_position_gets_its_groups_and_its_moves_in_san() {
    let report = json(&["pawns", "position", ELKIES]);
    assert_eq!((&report["value"], &report["outcome"]), (&value!("↓∗"), &value!("N")));
    assert_eq!(
        report["groups"][0]["pawns"],
        value!({ "white": ["a2", "b2"], "black": ["a6", "b7"] })
    );
    assert_eq!(report["winning_moves"], value!({ "white": ["h4"], "black": ["a5"] }));
}

#[test]
fn a_refusal_has_a_reason_and_no_verdict() {
    let race = "8/7p/8/3Kp3/4Pk2/8/P7/8";
    let report = json(&["pawns", "position", race]);
    assert_eq!((&report["applies"], &report["reason"]), (&value!(false), &value!("race")));
    assert_eq!(report.get("outcome"), None);
    assert!(stdout(&["pawns", "position", race]).contains("No verdict: both sides"));
}

#[test]
fn solve_mentions_the_analysis() {
    assert!(stdout(&["solve", ELKIES, "--nodes", "5000", "--hash", "1"]).contains("add up to ↓∗"));
}

#[test]
fn eval_mentions_the_analysis_only_where_the_kings_are_tied() {
    assert!(stdout(&["eval", ELKIES]).contains("add up to ↓∗: see `trebuchet pawns position`"));
    assert!(json(&["eval", TREBUCHET])["pawns"].is_string());
    assert_eq!(json(&["eval", "8/8/4k3/4p3/4P3/4K3/8/8"]).get("pawns"), None);
}

//! `trebuchet suite`.

use serde_json::{Value, json};

use crate::support::{self, data, failure, file_with, stdout};

const MATE_IN_TWO: &str = "7k/8/5K2/8/8/8/8/R7 w - -";
const HANGING_QUEEN: &str = "4k3/8/8/3q4/4P3/8/8/4K3 w - -";

/// A mate in two; a mate in one with another key; and a line whose second move is a blunder.
const PUZZLES: &str = "PuzzleId,FEN,Moves,Rating,Themes
Réti,1r4k1/p4ppp/8/8/8/8/4RPPP/4R1K1 b - - 0 1,a7a6 e2e8 b8e8 e1e8,900,mate mateIn2
two,6k1/p4ppp/8/8/8/8/8/2RR2K1 b - - 0 1,a7a6 c1c8,600,mate mateIn1
three,4k3/3q4/8/7r/4P1P1/8/8/4K3 b - - 0 1,d7d5 e4d5 e8f8 e1e2,700,crushing
";

fn report(suffix: &str, content: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    let file = file_with(suffix, content);
    support::json(&[&["suite", file.name(), "--depth", "8"], flags].concat())
}

fn column(report: &Value, field: &str) -> Value {
    let attempts = report["attempts"].as_array().expect("a list").iter();
    attempts.map(|attempt| attempt[field].clone()).collect()
}

#[test]
fn moves_are_judged_and_bad_records_named() {
    let goals = ["bm exd5;", "bm e5;", "am exd5;", "am e5;", "bm Qh5;", "c0 \"e5=10, exd5=4\";"];
    let text = goals.map(|goal| format!("{HANGING_QUEEN} {goal}\n")).concat();
    let report = report(".epd", text, &[]);
    assert_eq!(column(&report, "solved"), json!([true, false, false, true, false]));
    assert_eq!(report["totals"]["points"], json!({"earned": 4, "possible": 10}));
    assert_eq!(
        (&report["totals"]["solved"], &report["totals"]["unusable"]),
        (&json!(2), &json!(1))
    );
    assert!(
        report["unusable"][0].as_str().unwrap().ends_with(".epd:5: bm: `Qh5` is not legal here")
    );
    let first = &report["attempts"][0];
    assert_eq!((&first["held_from"]["depth"], &first["effort"]["depth"]), (&json!(1), &json!(8)));
}

#[test]
fn mates_are_compared_with_the_best_known() {
    let text = ["bm #2;", "dm 3;", "bm #1;", "bm #-2;"]
        .map(|goal| format!("{MATE_IN_TWO} {goal}\n"))
        .concat();
    let expected = json!({"problems": 4, "found": 3, "best": 2, "shorter": 1, "false_claims": 1});
    assert_eq!(report(".epd", &text, &[])["totals"]["mates"], expected);
    let printed = stdout(&["suite", file_with(".epd", &text).name(), "--depth", "8"]);
    assert!(
        printed.contains("shorter than the known #3") && printed.contains("Solved: 3 of 4 (75.0%)")
    );
}

#[test]
fn a_puzzle_needs_every_move_and_takes_any_mate() {
    let all = report(".csv", PUZZLES, &[]);
    assert_eq!(column(&all, "solved"), json!([true, true, false]));
    assert_eq!(all["attempts"][0]["played"], json!(["Re8+", "Rxe8#"]));
    assert_eq!(all["attempts"][2]["played"], json!(["exd5", "gxh5"]));
    let other_key = report(".csv", PUZZLES.replace("c1c8", "d1d8"), &["--theme", "mateIn1,pin"]);
    assert_eq!(column(&other_key, "solved"), json!([true]));
}

#[test]
fn a_table_saved_another_way_gives_the_same_result() {
    let summary =
        |report: Value| ["id", "fen", "played", "solved"].map(|field| column(&report, field));
    let expected = summary(report(".csv", PUZZLES, &[]));
    let quoted = PUZZLES.lines().map(|row| format!("\"{}\"\r\n\r\n", row.replace(',', "\",\"")));
    let variants: [Vec<u8>; 7] = [
        format!("\u{feff}{}", PUZZLES.replace(',', ";")).into(),
        format!("sep=,\nMy puzzles\n{PUZZLES},,,,\n").into(),
        PUZZLES.replace(',', " , ").into(),
        PUZZLES.lines().skip(1).flat_map(|row| [row, "\n"]).collect::<String>().into(),
        quoted.collect::<String>().into(),
        PUZZLES.chars().map(|sign| sign as u8).collect(),
        format!("\u{feff}{}", PUZZLES.replace(',', "\t"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
    ];
    for variant in variants {
        assert_eq!(summary(report(".csv", &variant, &[])), expected, "{}", variant.escape_ascii());
    }
    assert_eq!(summary(report(".txt", PUZZLES, &[])), expected);
}

#[test]
fn shards_split_the_records_and_change_no_result() {
    let text = format!("{HANGING_QUEEN} bm exd5;\n").repeat(5);
    let shard = |shard| report(".epd", &text, &["--shard", shard]);
    assert_eq!(column(&shard("1/2"), "line"), json!([1, 3, 5]));
    assert_eq!(column(&shard("2/2"), "line"), json!([2, 4]));
    assert_eq!(column(&shard("9/9"), "line"), json!([]));
    let whole = report(".epd", &text, &["--count", "4"]);
    assert_eq!(whole["totals"]["nodes"], 4 * shard("5/5")["totals"]["nodes"].as_u64().unwrap());
}

#[test]
fn bad_arguments_are_refused_with_their_cause() {
    let file = file_with(".epd", format!("{MATE_IN_TWO} dm 2;"));
    for (flags, cause) in [
        (&["--shard", "0/2"][..], "from 1/N to N/N"),
        (&["--depth", "0"], "--depth"),
        (&["--time", "soon"], "a number of seconds"),
        (&["--search", "guess"], "alphabeta"),
        (&["--theme", "pin"], "no usable problem with such a theme"),
        (&["--engine", "./no-such-engine"], "./no-such-engine: cannot be started"),
        (&["--engine", "x", "--evaluator", "shannon"], "cannot be used with"),
    ] {
        let message = failure(&[&["suite", file.name()], flags].concat());
        assert!(message.contains(cause), "{message}");
    }
    assert!(failure(&["suite", file_with(".epd", "words").name()]).contains("no usable problem"));
}

/// Crashes, cheats, or claims a mate that it has not got, by the move number of the position.
#[cfg(unix)]
const STAND_IN: &str = r#"#!/bin/sh
while read -r line; do
    case $line in
        uci) echo "id name Stand-in"; echo uciok ;;
        isready) echo readyok ;;
        position*) number=${line##* } ;;
        go*) case $number in
            1) exit 3 ;;
            2) echo "bestmove a1h8" ;;
            3) echo "info depth 1 nodes 10 score mate 1 pv a1a8"
               echo "info depth 2 nodes 20 score mate -4 lowerbound pv f6g6"
               echo "info depth 2 nodes 30 score mate 2 pv f6g6 h8g8 a1a8"
               echo "info depth 2 nodes 40 multipv 2 score cp 0 pv a1a2"
               echo "bestmove f6g6" ;;
        esac ;;
    esac
done
"#;

#[test]
#[cfg(unix)]
fn a_program_that_fails_misses_one_problem_and_goes_on() {
    // A child writes the script: a handle of ours, inherited by another test's, would make it busy.
    let (source, script) = (file_with(".txt", STAND_IN), tempfile::tempdir().unwrap());
    let script = script.path().join("stand-in");
    let installed = std::process::Command::new("install").arg(source.name()).arg(&script).status();
    assert!(installed.unwrap().success());

    let text = [1, 2, 3].map(|number| format!("{MATE_IN_TWO} 0 {number} bm Kg6; dm 2;\n")).concat();
    let report = report(".epd", text, &["--engine", script.to_str().unwrap()]);
    assert_eq!(report["engine"], "Stand-in");
    assert_eq!(column(&report, "solved"), json!([false, false, true]));
    let attempts = &report["attempts"];
    assert!(attempts[0]["fault"].as_str().unwrap().starts_with("crashed"));
    assert_eq!(attempts[1]["fault"], "played `a1h8`, which is not legal");
    assert_eq!(
        (&attempts[2]["held_from"]["nodes"], &attempts[2]["effort"]["nodes"]),
        (&json!(20), &json!(40))
    );
    assert!(attempts[2]["mate"]["false_claim"].as_str().unwrap().starts_with("#1 at depth 1"));
}

#[test]
#[ignore = "needs stockfish"]
fn stockfish_solves_the_puzzles_that_are_sound() {
    let report = report(".csv", PUZZLES, &["--engine", "stockfish", "--option", "Hash=1"]);
    assert_eq!(column(&report, "solved"), json!([true, true, false]));
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn every_public_suite_loads_with_its_unusable_records_named() {
    let suites: [(&str, u64, &[u64]); 19] = [
        ("STS1-STS15_LAN_v3.epd", 1500, &[]),
        ("bratko-kopec.epd", 24, &[]),
        ("classic280.epd", 280, &[]),
        ("ecmgcp.epd", 183, &[]),
        ("eet.epd", 100, &[]),
        ("endgame.epd", 200, &[]),
        ("fortresses.epd", 167, &[16, 44]),
        ("hard.epd", 106, &[]),
        ("kaufman.epd", 25, &[]),
        ("lct2.epd", 35, &[]),
        ("lichess-puzzles.csv", 1000, &[]),
        ("mates.epd", 3277, &[]),
        ("nolot.epd", 11, &[]),
        ("nullMoveZugZwangTest.epd", 5, &[]),
        ("pet.epd", 48, &[]),
        ("studies.epd", 464, &[]),
        ("studies-2.epd", 246, &[]),
        ("two-movers.epd", 150, &[]),
        ("wacnew.epd", 300, &[]),
    ];
    for (name, problems, unusable) in suites {
        let lines = trebuchet_movegen::notation::text::Lines::open(data("suites").join(name));
        let (usable, faults): (Vec<_>, Vec<_>) =
            trebuchet_study::suite::Problems::new(lines.unwrap(), false).partition(Result::is_ok);
        let faulty_lines: Vec<_> =
            faults.into_iter().filter_map(|fault| fault.err()?.line()).collect();
        assert_eq!((usable.len() as u64, &faulty_lines[..]), (problems, unusable), "{name}");
    }
}

//! Ctrl-C and kills, while an engine hangs and would never leave by itself.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::Line;
use crate::support::BINARY;

fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(60), "{what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn stuck_in_third_game() -> (Line, Child) {
    let engines = ["option.Fault=hang-in-third-game", ""];
    let line = Line::new("match --json --nodes 1 --max-moves 1 --each option.Log=@log", &engines);
    let mut command = Command::new(BINARY);
    let runner = command.args(line.words()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
    wait_until("the third game begins", || line.read("log").matches(" go ").count() == 5);
    (line, runner.unwrap())
}

fn assert_no_engine_is_left(line: &Line) {
    for process in line.read("log").lines().filter_map(|line| line.split(' ').next()) {
        let status = || std::fs::read_to_string(format!("/proc/{process}/status"));
        wait_until("the engine ends", || status().map_or(true, |text| text.contains("zombie")));
    }
}

#[test]
fn ctrl_c_reports_and_keeps_the_finished_games() {
    let (line, runner) = stuck_in_third_game();
    let signal = format!("kill -INT {}", runner.id());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    let output = runner.wait_with_output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["games"], 2);
    assert_eq!(report["forfeits"], serde_json::json!([]));
    assert_eq!(line.games().len(), 2);
    assert_no_engine_is_left(&line);
}

#[test]
fn a_kill_keeps_the_finished_games_and_takes_the_engines_along() {
    let (line, mut runner) = stuck_in_third_game();
    runner.kill().unwrap();
    runner.wait().unwrap();
    assert_eq!(line.games().len(), 2);
    assert_no_engine_is_left(&line);
}

#[test]
fn an_engine_behind_a_wrapper_script_ends_with_it() {
    let program = super::stand_in::program();
    let flags = "--engine sh arg=@wrapper option.Log=@log option.Fault=hang tc=0.01";
    let line = Line::new(&format!("match --games 2 --nodes 1 {flags}"), &[""]);
    let (command, arguments) = (program.command.display(), program.arguments.join(" "));
    line.write("wrapper", &format!("'{command}' {arguments}\nexit\n"));
    assert_eq!(line.json()["players"][0]["losses"], 2);
    assert_no_engine_is_left(&line);
}

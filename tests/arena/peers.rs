//! Real engines, and another program's reading of our games.

use std::process::Command;

use serde_json::json;

use super::Line;

#[test]
#[ignore = "needs stockfish and glaurung"]
fn other_engines_finish_their_games() {
    let engines = "--engine stockfish --engine glaurung option.OwnBook=false";
    let command = format!("match {engines} --threads 1 --depth 2 --games 2");
    let report = Line::new(&command, &[]).json();
    assert_eq!((&report["games"], &report["forfeits"]), (&json!(2), &json!([])));
}

#[test]
#[ignore = "needs python3 with python-chess"]
fn python_chess_reads_our_games_and_agrees_on_their_results() {
    for variant in ["", "--chess960"] {
        let engines =
            ["name=\"A\\B\"]", "name=Réti{", "option.Fault=crash", "option.Fault=illegal"];
        let line = Line::new(&format!("match --gauntlet --games 4 --nodes 1 {variant}"), &engines);
        line.json();
        let mut python = Command::new("python3");
        python.args(["-c", include_str!("read_games.py")]).arg(line.path("games.pgn"));
        let output = python.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let games = line.games();
        let ours = games.iter().map(|game| format!("{} {}", game.moves().count(), game.result));
        let theirs = String::from_utf8(output.stdout).unwrap();
        assert_eq!(theirs.lines().collect::<Vec<_>>(), ours.collect::<Vec<_>>());
        assert_eq!(games.len(), 12);
    }
}

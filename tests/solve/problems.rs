//! Mate problems as `solve` prints them, and collections of them.

use serde_json::{Value, json};

use super::{LOYD, MORPHY, list, report, written};
use crate::support::{self, file_with, stdout};

/// White mates at once with either rook.
const COOKED: &str = "7k/8/6K1/8/8/8/8/RR6 w";

fn column(document: &Value, field: &str) -> Value {
    list(&document["positions"]).iter().map(|it| it[field].clone()).collect()
}

#[test]
fn a_reply_that_stops_one_threat_of_several_is_a_variation() {
    let text = stdout(&["solve", LOYD, "--mate", "3", "--hash", "8"]);
    assert!(text.contains("1...Rxb8 2.Ne5"), "{text}");
    let pgn = written("solve", format!("[FEN \"{LOYD}\"]"), &["--mate", "3"]);
    assert!(pgn.contains("Rxb8"), "{pgn}");
}

#[test]
fn a_collection_is_checked_by_its_own_stipulations_and_counted() {
    let records = format!(
        "{MORPHY} - - dm 2;\n{COOKED} - - bm #1;\n{MORPHY} - - dm 1;\n{MORPHY} - - dm 3;\n\
        {MORPHY} - - bm Ra5; dm 2;\n{MORPHY} - - dm soon;\n{MORPHY} - - dm 999;\n"
    );
    let file = file_with(".epd", records);
    let solve = ["solve", file.name(), "--hash", "8", "--threads", "2"];
    let document = support::json(&solve);
    let statuses = json!(["sound", "cooked", "unsolved", "cooked", "cooked"]);
    assert_eq!(column(&document, "status"), statuses);
    assert_eq!(document["totals"], json!({"sound": 1, "cooked": 3, "unsolved": 1}));
    let totals = "\n\ncooked: Line 2\nunsolved: Line 3\ncooked: Line 4\ncooked: Line 5\n\n\
        In all: 3 cooked, 1 sound, 1 unsolved, 2 unusable.\n";
    assert!(stdout(&solve).ends_with(totals));
    let long = file_with(".epd", format!("{COOKED} - - dm 1;\n").repeat(45));
    let text = stdout(&["solve", long.name(), "--hash", "1"]);
    assert!(text.ends_with("cooked: Line 40\nand more\n\nIn all: 45 cooked.\n"));

    let document = support::json(&[&solve[..], &["--mate", "1"]].concat());
    assert_eq!(column(&document, "stipulation"), json!(vec!["#1"; 7]));
}

#[test]
fn a_pgn_stipulates_in_a_tag_or_an_opening_comment() {
    let heads = [
        "[Stipulation \"#2*\"]\n",
        "[Termination \"Mate in 2\"]\n",
        "\n{#2}",
        "[Event \"Problem #2\"]\n",
        "[Stipulation \"h#2\"]\n",
        "[Stipulation \"White to play and mate in 2 (one solution)\"]\n",
        "[Stipulation \"Draw by stalemate\"]\n",
        "[Stipulation \"Self mate in 2\"]\n",
        "\n{White to play and mate in two.}",
        "[Event \"#2, Budapest\"]\n",
    ];
    let games = heads.map(|head| format!("[FEN \"{MORPHY}\"]\n{head}\n1. Ra6 *\n\n"));
    let file = file_with(".pgn", games.concat());
    let document = support::json(&["solve", file.name(), "--hash", "8", "--nodes", "20000"]);
    assert_eq!(
        column(&document, "stipulation"),
        json!(["#2", "#2", "#2", null, "#2", null, "#2", null])
    );
    assert!(document["unusable"][0].as_str().unwrap().contains("`h#2` is not a direct mate"));
}

#[test]
fn the_authors_key_is_refuted_or_else_the_closest_tries() {
    // White's king is too far away. The check leaves Black two moves, and 1.Ra7 only one.
    let diagram = "7k/8/8/8/5K2/8/8/R7 w";
    let game = file_with(".pgn", format!("[FEN \"{diagram}\"]\n\n1. Ra8+ *"));
    let solution = report("solve", game.name(), "--mate 2");
    assert_eq!((&solution["result"], &solution["tries"]), (&json!("no_mate"), &json!([])));
    assert_eq!(solution["refuted_key"]["refutations"], json!(["h8g7", "h8h7"]));
    let text = stdout(&["solve", game.name(), "--mate", "2", "--hash", "8"]);
    assert!(text.contains("1.Ra8+? Kg7! or Kh7!"), "{text}");
    let tries = report("solve", diagram, "--mate 2")["tries"].take();
    assert!(list(&tries).iter().any(|it| it["san"] == "1.Ra7 Kg8"), "{tries}");
}

#[test]
fn the_pgn_of_an_epd_record_has_its_comment_and_stipulation() {
    let record =
        file_with(".epd", format!("{MORPHY} - - dm 2; id \"Morphy\"; c0 \"New York, 1856\";"));
    let file = file_with(".pgn", "");
    stdout(&["solve", record.name(), "--hash", "8", "--pgn", file.name()]);
    let pgn = std::fs::read_to_string(file.name()).unwrap();
    assert!(pgn.contains("New York, 1856") && pgn.contains("[Event \"Morphy\"]"), "{pgn}");
    assert!(pgn.contains("Status: sound."), "{pgn}");
    assert_eq!(report("solve", file.name(), "")["status"], "sound");
}

#[test]
fn a_tree_that_is_not_whole_says_so() {
    // Two queens mate in countless ways.
    let solution = report("solve", "8/8/8/3k4/8/8/8/QQ2K3 w", "--mate 5");
    assert!(solution["remarks"].to_string().contains("cut at 10000 moves"));
    assert_eq!(solution["tree_complete"], false);
    let solution = report("solve", "8/8/8/3k4/8/8/1R6/R3K3 w", "--mate 30 --nodes 300000");
    assert!(solution["remarks"].to_string().contains("The tree is unfinished"), "{solution}");
}

//! Engines that crash, hang and cheat.

use serde_json::json;

use super::{Line, last_comment};

/// Plays a pair against a sound engine, and checks that the faulty one loses both games.
fn assert_forfeits(settings: &str, kind: &str, reason: &str, termination: &str) {
    let line =
        Line::new("match --games 2 --nodes 1", &[&format!("option.Log=@log {settings}"), ""]);
    let report = line.json();
    assert_eq!(report["players"][0]["pentanomial"], json!([1, 0, 0, 0, 0]));
    let games = line.games();
    assert_eq!(games.len(), 2);
    for (index, game) in games.iter().enumerate() {
        let forfeit = &report["forfeits"][index];
        assert_eq!((&forfeit["player"], &forfeit["kind"]), (&json!(0), &json!(kind)));
        assert!(forfeit["reason"].as_str().unwrap().contains(reason), "{forfeit}");
        assert!(last_comment(game).contains(reason), "{game}");
        assert_eq!(game.tag("Termination"), Some(termination));
    }
    let log = line.read("log");
    let new_games: Vec<_> = log.lines().filter(|line| line.ends_with("ucinewgame")).collect();
    assert_ne!(new_games[0], new_games[1], "the second game has a new process");
}

#[test]
fn a_crash_forfeits_with_the_last_words_of_the_engine() {
    assert_forfeits("option.Fault=crash", "crash", "is \"corrupt\"", "abandoned");
}

#[test]
fn a_hang_on_the_clock_loses_on_time() {
    assert_forfeits("option.Fault=hang tc=0.05", "time", "ran out of time", "time forfeit");
}

#[test]
fn a_flood_of_output_buys_no_time() {
    assert_forfeits("option.Fault=flood time=0.02", "time", "ran out of time", "time forfeit");
}

#[test]
fn an_endless_search_without_a_clock_is_a_hang() {
    let settings = "option.Fault=think-until-stopped --timeout 4";
    assert_forfeits(settings, "hang", "no move in 4s", "abandoned");
}

#[test]
fn an_illegal_or_missing_move_forfeits() {
    assert_forfeits("option.Fault=illegal", "illegal move", "`a1a1`", "rules infraction");
    assert_forfeits("option.Fault=no-move", "illegal move", "``", "rules infraction");
}

#[test]
fn a_restarted_engine_has_its_options_again_and_plays_on() {
    let engines = ["option.Fault=crash-between-games option.Worth=700", "option.Worth=-700"];
    let report = Line::new("match --games 4 --nodes 1 --adjudicate", &engines).json();
    assert_eq!(report["players"][0]["pentanomial"], json!([0, 0, 2, 0, 0]));
    let forfeits = report["forfeits"].as_array().unwrap();
    assert_eq!(forfeits.iter().map(|forfeit| &forfeit["game"]).collect::<Vec<_>>(), [2, 4]);
}

#[test]
fn false_mates_noise_and_ignoring_quit_change_no_result() {
    let engines = ["option.Fault=boast", "option.Fault=babble", "option.Fault=linger"];
    let report = Line::new("match --games 2 --nodes 1 --adjudicate --max-moves 4", &engines).json();
    assert_eq!(report["forfeits"], json!([]));
    assert!((0..3).all(|player| report["players"][player]["draws"] == 4), "{report}");
}

#[test]
fn a_side_that_cannot_mate_cannot_win_on_time() {
    for board in ["4k3/8/8/8/8/8/8/R3K3", "8/6k1/3b4/8/2R5/5K2/8/8"] {
        let engines = ["option.Fault=hang tc=0.01", ""];
        let line = Line::new("match --games 2 --nodes 1 --openings @book.epd", &engines);
        line.write("book.epd", board);
        line.json();
        let results: Vec<_> = line.games().iter().map(|game| game.result.to_string()).collect();
        assert_eq!(results, ["1/2-1/2", "1-0"], "{board}");
    }
}

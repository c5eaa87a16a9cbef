//! Schedules, limits, reports and refusals.

use serde_json::json;

use super::{Line, last_comment};
use crate::support;

const WINNER_AND_LOSER: [&str; 2] = ["name=A option.Worth=700", "name=B option.Worth=-700"];

#[test]
fn each_opening_is_played_with_both_colours_however_many_games_run_at_once() {
    let line =
        Line::new("match --games 11 --nodes 1 --adjudicate --concurrency 3", &WINNER_AND_LOSER);
    let report = line.json();
    assert_eq!(report["games"], 12);
    assert_eq!(report["pairings"][0]["pentanomial"], json!([0, 0, 0, 0, 6]));
    assert_eq!(report["players"][1]["pentanomial"], json!([6, 0, 0, 0, 0]));
    for pair in line.games().chunks(2) {
        assert_eq!([pair[0].tag("White"), pair[1].tag("White")], [Some("A"), Some("B")]);
        assert_eq!(pair[0].main_line.plies[..8], pair[1].main_line.plies[..8]);
        assert_eq!([pair[0].result.to_string(), pair[1].result.to_string()], ["1-0", "0-1"]);
    }
}

#[test]
fn moves_carry_the_last_exact_score_of_the_main_line_and_a_time() {
    let line = Line::new("match --games 2 --nodes 1 --adjudicate", &WINNER_AND_LOSER);
    line.json();
    let game = &line.games()[0];
    let comment = |ply: usize| game.main_line.plies[ply].comment.as_str();
    assert_eq!(comment(7), "book");
    assert!(comment(8).starts_with("+7.00/2 ") && comment(8).ends_with('s'), "{game}");
    assert!(comment(9).starts_with("-7.00/2 "), "{game}");
    assert!(last_comment(game).ends_with("White wins by adjudication"));
}

#[test]
fn games_are_added_to_a_file_without_harm_to_what_it_holds() {
    let mut line = Line::new("match --games 2 --nodes 1 --max-moves 1", &["", ""]);
    line.write("games.pgn", "[Event \"Trebuchet match\"]\n[White \"Earlier\"]\n\n1. e4 *");
    line.json();
    line.push("--seed 2");
    line.json();
    let games = line.games();
    assert_eq!((games.len(), games[0].tag("White")), (5, Some("Earlier")));
}

#[test]
fn a_round_robin_pairs_everyone_and_a_gauntlet_only_the_first() {
    let pairings = |flag| {
        let line = Line::new(&format!("match --games 2 --nodes 1 --max-moves 1 {flag}"), &[""; 3]);
        let report = line.json();
        let pairings = report["pairings"].as_array().unwrap();
        assert!(pairings.iter().all(|pairing| pairing["draws"] == 2));
        json!(pairings.iter().map(|pairing| &pairing["players"]).collect::<Vec<_>>())
    };
    assert_eq!(pairings(""), json!([[0, 1], [0, 2], [1, 2]]));
    assert_eq!(pairings("--gauntlet"), json!([[0, 1], [0, 2]]));
}

#[test]
fn an_sprt_stops_at_its_verdict() {
    let [winner, loser] = WINNER_AND_LOSER;
    for (engines, verdict) in [([winner, loser], "H1"), ([loser, winner], "H0")] {
        let line =
            Line::new("match --sprt -50 50 --nodes 1 --adjudicate --concurrency 2", &engines);
        let report = line.json();
        assert_eq!(report["sprt"]["verdict"], verdict);
        assert!((2.94..3.5).contains(&report["sprt"]["llr"].as_f64().unwrap().abs()), "{report}");
        assert_eq!(report["games"], line.games().len());
    }
}

#[test]
fn an_engines_own_settings_replace_the_common_ones() {
    let engines = ["option.Log=@a", "option.Log=@b nodes=5 depth=3 param.secret=2"];
    let command = "match --games 2 --max-moves 1 --tc 40/100+1 --each param.secret=1";
    let line = Line::new(command, &engines);
    line.json();
    let (first, second) = (line.read("a"), line.read("b"));
    assert!(first.contains("go wtime 100000 btime 100000 winc 1000 binc 1000 movestogo 40\n"));
    assert!(first.contains("setoption name secret value 1\n"));
    assert!(second.contains("go nodes 5 depth 3\n") && !second.contains("secret value 1"));
}

#[test]
fn the_report_names_the_leader_first_and_counts_forfeits() {
    let line =
        Line::new("match --games 2 --nodes 1", &["name=Bad option.Fault=crash", "name=Good"]);
    let report = support::stdout(&line.words());
    assert!(report.lines().nth(1).unwrap().starts_with("Good "), "{report}");
    assert!(report.contains("Bad against Good: +0 =0 -2"), "{report}");
    assert!(report.contains("Forfeits by Bad (crash): 2"), "{report}");
}

#[test]
fn mistakes_are_named_before_any_game() {
    for (settings, cause) in [
        ("cmd=@missing", "missing cannot be started"),
        ("option.Hush=1", "has no option `Hush`"),
        ("option.Worth=20000", "from -10000 to 10000"),
        ("colour=red", "`colour=red`"),
        ("tc=fast", "not a time control"),
        ("nodes=0", "none may be zero"),
        ("--concurrency 0", "concurrency"),
        ("--sprt 5 0", "the lower first"),
        ("--sprt 0 5 --engine", "exactly two"),
        ("--draw 1,2", "3 whole numbers"),
        ("--openings @missing.epd", "missing.epd"),
        ("./other", "a second program"),
        ("--engine option.EvalFile=@missing.nnue", "missing.nnue"),
        ("--engine param.no_such_margin=1", "no parameter `no_such_margin`"),
    ] {
        let line = Line::new("match", &["", settings]);
        let message = line.failure();
        assert!(message.contains(cause), "{settings}: {message}");
        assert!(!line.path("games.pgn").exists());
    }
    assert!(Line::new("match", &[""]).failure().contains("--engine twice"));
}

#[test]
fn an_engine_without_a_command_is_this_program() {
    let command = "match --engine depth=4 --engine depth=1 --games 2 --hash 1 --max-moves 10";
    let report = Line::new(command, &[]).json();
    assert_eq!(report["forfeits"], json!([]));
    let name = report["players"][0]["name"].as_str().unwrap();
    assert!(name.starts_with("Trebuchet") && name.ends_with("(depth 4)"), "{name}");
}

#[test]
fn one_pair_gives_no_likelihood_of_superiority() {
    let line = Line::new("match --games 2 --nodes 1 --adjudicate", &WINNER_AND_LOSER);
    assert!(support::stdout(&line.words()).contains("Likelihood of superiority unknown"));
    assert_eq!(line.json()["pairings"][0]["superiority"], json!(null));
}

#[test]
fn a_pair_that_is_replayed_move_for_move_is_no_evidence() {
    let command = "match --sprt -50 50 --nodes 1 --adjudicate --openings @book.epd";
    let line = Line::new(command, &WINNER_AND_LOSER);
    line.write("book.epd", "r3k3/pppppppp/8/8/8/8/PPPPPPPP/R3K3 w");
    let report = line.json();
    assert_eq!(report["pairings"][0]["pentanomial"], json!([0, 0, 0, 0, 1]));
    assert_eq!(report["repeated_pairs"], 10);
    assert_eq!(report["sprt"]["verdict"], json!(null));
}

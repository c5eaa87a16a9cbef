//! `trebuchet verify`.

use serde_json::Value;

use super::{SAAVEDRA, list, report};
use crate::support::{data, failure, file_with, json, stdout};

const SAAVEDRAS_SOLUTION: &str =
    "1. c7 Rd6+ 2. Kb5 Rd5+ 3. Kb4 Rd4+ 4. Kb3 Rd3+ 5. Kc2 Rd4 6. c8=R Ra4 7. Kb3 *";

fn verify(fen: &str, moves: &str) -> Value {
    verify_with(fen, moves, "")
}

fn verify_with(fen: &str, moves: &str, flags: &str) -> Value {
    let file = file_with(".pgn", format!("[FEN \"{fen}\"]\n\n{moves}\n"));
    report("verify", file.name(), format!("--nodes 100000 {flags}").trim())
}

fn moves<'a>(study: &'a Value, kind: &str) -> Vec<&'a str> {
    let findings = list(&study["findings"]).iter().filter(|finding| finding["kind"] == kind);
    findings.map(|finding| finding["move"].as_str().unwrap()).collect()
}

#[test]
fn a_stalemate_is_blamed_on_the_move_that_allowed_it() {
    let study = verify("8/2P5/8/8/3r4/8/2K5/k7 w", "1. c8=Q Rc4+ 2. Qxc4 1-0");
    assert_eq!((moves(&study, "refuted"), &study["status"]), (vec!["c7c8q"], &"flawed".into()));
    assert_eq!(study["findings"][0]["line"]["san"], "1.c8=Q Rc4+ 2.Qxc4");
    assert_eq!(study["findings"][0]["line"]["cp"], 0);
}

#[test]
fn saavedras_other_ways_are_only_minor_duals() {
    let study = verify(SAAVEDRA, SAAVEDRAS_SOLUTION);
    assert!(study["status"] == "sound" && study["stipulation"] == "win", "{study}");
    assert!(moves(&study, "minor_dual").contains(&"b4c3"), "{study}");
}

#[test]
fn in_a_problem_only_a_mate_in_time_counts() {
    let (morphy, two_keys) = ("kbK5/pp6/1P6/8/8/8/8/R7 w", "k7/8/2K5/8/8/8/8/7R w");
    for (fen, solution, status, refuted, cooks) in [
        (morphy, "{#2} 1. Ra6 bxa6 (1... Bc7 2. Rxa7#) 2. b7# *", "sound", "", ""),
        (morphy, "{#2} 1. Ra6 bxa6 (1... Bc7 2. Kxc7) 2. b7# *", "flawed", "c8c7", ""),
        (morphy, "{#2} 1. Ra5 Bc7 2. Rxa7# *", "flawed", "a1a5", "a1a6"),
        (two_keys, "{#2} 1. Kb6 Kb8 2. Rh8# *", "flawed", "", "c6c7"),
        ("7k/8/6K1/8/8/8/8/R7 w", "{#1} 1. Ra8# *", "sound", "", ""),
    ] {
        let problem = verify(fen, solution);
        let found = ["refuted", "cook"].map(|kind| moves(&problem, kind).concat());
        assert!(problem["status"] == status && found == [refuted, cooks], "{problem}");
    }
    assert_eq!(verify(morphy, "{#2} 1. Ra5 Bc7 *")["findings"][0]["line"]["san"], "1.Ra5 a6");
    let as_a_study = verify_with(two_keys, "{#2} 1. Kb6 *", "--stipulation win");
    assert!(moves(&as_a_study, "cook").len() > 1, "{as_a_study}");
}

#[test]
fn a_small_limit_seldom_makes_a_cook_of_a_draw() {
    // By the tables only 1.Kd7 and 1.Kc7 win, but the draws take an exact defence.
    let is_false = |seed: &u32| {
        let study =
            verify_with("2K5/8/6p1/1R6/6k1/8/8/8 w", "1. Kd7 1-0", &format!("--seed {seed}"));
        moves(&study, "cook") != ["c8c7"]
    };
    assert!((1..=8).filter(is_false).count() <= 1);
}

#[test]
fn a_second_mate_is_a_proved_cook() {
    let study = verify("7k/8/6K1/8/8/8/8/RR6 w", "1. Ra8# 1-0");
    assert_eq!(
        (moves(&study, "cook"), &study["findings"][0]["proved"]),
        (vec!["b1b8"], &true.into())
    );
}

#[test]
fn a_short_cut_into_the_main_line_is_no_minor_dual() {
    let study = verify("7k/8/5K2/8/8/8/8/R7 w", "1. Ra2 Kg8 2. Ra1 Kh8 3. Kg6 Kg8 4. Ra8# 1-0");
    assert!(
        !moves(&study, "minor_dual").contains(&"f6g6") && !moves(&study, "cook").is_empty(),
        "{study}"
    );
}

#[test]
fn an_error_is_blamed_where_it_was_made_though_the_play_goes_on() {
    let study = verify("6k1/8/3p4/5n2/6K1/8/4p3/3N1R2 w", "1. Rxf5 exd1=Q+ 2. Kg5 1/2-1/2");
    assert_eq!(moves(&study, "refuted"), ["f1f5"], "{study}");
}

#[test]
fn a_mate_after_a_second_error_proves_nothing_of_the_first() {
    // 1.bxc4 wins. 2.Rb2 allows a mate, which other moves avoid.
    let study = verify("3r2k1/5ppp/8/8/2q5/1P6/5PPP/RR4K1 w", "1. Kh1 Qe2 2. Rb2 1-0");
    assert_eq!(moves(&study, "refuted"), ["g1h1"], "{study}");
    let finding = &study["findings"][0];
    assert!(finding["proved"] == false && finding["line"]["mate_in"].is_null(), "{study}");
}

#[test]
fn threads_change_neither_the_reports_nor_their_order() {
    let study = |(number, rook): (usize, &str)| {
        format!("[Event \"{number}\"]\n[FEN \"7k/8/6K1/8/8/8/8/{rook} w\"]\n\n1. Ra8# 1-0\n\n")
    };
    let rooks = ["R7", "RR6", "7R"].into_iter().cycle().take(60);
    let file = file_with(".pgn", String::from_iter(rooks.enumerate().map(study)));
    let verify =
        |threads| ["verify", file.name(), "--nodes", "2000", "--hash", "1", "--threads", threads];
    let document = json(&verify("3"));
    assert_eq!((&document, &document["complete"]), (&json(&verify("1")), &true.into()));
    assert_eq!((list(&document["positions"]).len(), list(&document["unusable"]).len()), (40, 20));
    assert!(stdout(&verify("3")).ends_with("In all: 20 flawed, 20 sound, 20 unusable.\n"));
    let first = json(&[&verify("3")[..], &["--count", "5"]].concat());
    assert_eq!(
        (list(&first["positions"]), &first["complete"]),
        (&list(&document["positions"])[..5], &true.into())
    );
}

#[test]
fn a_position_without_a_solution_is_refused() {
    assert!(failure(&["verify", "plaskett", "--hash", "1"]).contains("no solution to verify"));
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn the_tables_keep_minor_duals_minor_and_blame_a_wrong_diagram_on_its_key() {
    let tables = format!("--syzygy {}", data("syzygy").display());
    let study = verify_with(SAAVEDRA, SAAVEDRAS_SOLUTION, &tables);
    assert!(study["status"] == "sound" && moves(&study, "minor_dual").contains(&"b4c3"), "{study}");
    let reti = verify_with("7K/8/k1P5/7p/8/8/8/8 w", "1. Kg7 h4 2. Kf6 Kb6 3. Ke5 1-0", &tables);
    assert_eq!(moves(&reti, "refuted"), ["h8g7"], "{reti}");
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn a_defence_that_transposes_into_the_main_line_refutes_nothing() {
    // After 1...Kg7 2.Rb7+ Kh6 3.Rb6+ no search of this size sees the main line's 5.Ka2.
    let studies = std::fs::read_to_string(data("pgn/studies.pgn")).unwrap();
    let study = studies.split("[Event ").find(|it| it.starts_with("\"Kozlowski, 1931 (iii)"));
    let file = file_with(".pgn", format!("[Event {}", study.unwrap()));
    let study = report("verify", file.name(), "--nodes 1000000");
    assert_eq!(study["status"], "sound", "{study}");
}

#[test]
fn a_question_mark_does_not_end_the_main_line() {
    let study = verify("8/2P5/8/8/3r4/8/2K5/k7 w", "1. c8=Q? Rc4+ 2. Qxc4 1-0");
    assert_eq!(moves(&study, "refuted"), ["c7c8q"], "{study}");
}

#[test]
fn with_equal_material_a_draw_belongs_to_the_side_that_has_the_last_word() {
    let after_retis_key = "8/6K1/k1P5/7p/8/8/8/8 b";
    assert_eq!(verify(after_retis_key, "1... h4 2. Kf6 Kb6 3. Ke5 1/2-1/2")["solver"], "white");
    let swapped = "8/8/8/8/7P/K1p5/8/7k b";
    assert_eq!(verify(swapped, "1... Kg2 2. h5 Kf3 3. Kb3 Ke4 1/2-1/2")["solver"], "black");
}

#[test]
fn a_second_verification_repeats_the_first_and_replaces_its_verdict() {
    let study = "[FEN \"8/2P5/8/8/3r4/8/2K5/k7 w\"]\n\n{Mine} 1. c8=Q 1-0\n";
    let again = |pgn: &str, aim| written("verify", pgn, &["--stipulation", aim]);
    let once = again(study, "win");
    let twice = again(&once, "win");
    let as_draw = again(&twice, "draw");
    assert!(once.contains("refuted]") && once == twice, "{once}{twice}");
    assert!(!as_draw.contains("wins") && !as_draw.contains("refuted"), "{as_draw}");
    assert!(as_draw.contains("Mine"), "{as_draw}");
}

const ROOK_ENDING: &str = "7k/8/8/8/8/8/r7/R3K3 w - -";

fn written(command: &str, pgn: &str, flags: &[&str]) -> String {
    super::written(command, pgn, &[&["--nodes=20000"], flags].concat())
}

#[test]
fn a_solution_that_cannot_be_checked_is_not_sound() {
    assert_eq!(
        verify(ROOK_ENDING, "1. Rxa2 Kg7 2. -- Kg6 3. Ra6+ Kg5 4. Rg6+ Kxg6 1-0")["status"],
        "unclear"
    );
    assert_eq!(verify("7k/8/8/8/8/8/r7/4K3 b - -", "1... Kg8 1-0")["status"], "unclear");
}

#[test]
fn the_better_lines_of_an_annotation_are_not_taken_for_the_solution() {
    let annotated =
        written("annotate", &format!("[FEN \"{ROOK_ENDING}\"]\n1. Rb1 Kg7 2. Rc1 1-0"), &[]);
    assert!(annotated.contains("better line"), "{annotated}");
    assert!(written("verify", &annotated, &[]).contains("[Verdict \"flawed"));
}

#[test]
fn the_engines_glyphs_are_taken_back_and_the_users_words_and_glyphs_stay() {
    let study = format!(
        "[FEN \"{ROOK_ENDING}\"]\n[Verdict \"good\"]\n{{A good try}} 1. Rb1 Kg7 2. Rc1 1-0"
    );
    let as_win = written("verify", &study, &[]);
    assert!(as_win.contains("A good try") && as_win.contains("$1"), "{as_win}");
    let as_draw = written("verify", &as_win, &["--stipulation", "draw"]);
    assert!(!as_draw.contains("$1") && !as_draw.contains("refut"), "{as_draw}");
    let admired = written("verify", &as_win.replace("Rxa2", "Rxa2 $3"), &["--stipulation", "draw"]);
    assert!(admired.contains("$3"), "{admired}");
}

#[test]
fn a_line_of_the_engines_that_the_user_admires_is_still_not_the_solution() {
    let once = written("verify", &format!("[FEN \"{ROOK_ENDING}\"]\n1. Rb1? Kg7 2. Rc1 1-0"), &[]);
    let twice = written("verify", &once.replace("Rxa2", "Rxa2 $1"), &[]);
    assert!(twice.contains("Rxa2 $1") && twice.contains("[Verdict \"flawed"), "{twice}");
}

#[test]
fn a_solution_that_follows_a_try_as_its_variation_is_checked_for_cooks() {
    let study = verify("4k3/8/8/8/8/8/8/R3K2R w - -", "1. Kd2? (1. Rh7! Kf8 2. Ra8#) Kd7 1-0");
    assert_eq!(moves(&study, "cook")[0], "a1a7", "{study}");
}

#[test]
fn assumed_castling_is_mentioned_when_the_solution_castles() {
    let study = verify("4k3/8/8/8/8/8/8/R3K2R w", "1. Rh7 (1. O-O) Kf8 2. Ra8# 1-0");
    assert!(study["remarks"].to_string().contains("no castling field"), "{study}");
}

#[test]
fn no_comment_takes_a_move_of_the_main_line_out_of_the_solution() {
    let solution = "1. Kg7 h4 2. Kh6 {(better line)} (2. Kf6 Kb6 3. Ke5) h3 1/2-1/2";
    assert_eq!(moves(&verify("7K/8/k1P5/7p/8/8/8/8 w", solution), "refuted"), ["g7h6"]);
}

fn case(pgn: &str) -> Value {
    report("verify", file_with(".pgn", pgn).name(), "--nodes 400000")
}

/// Troitsky's study, in which 1.c7 Qg7+ wins the pawn.
#[test]
fn a_bust_is_named_by_blacks_move() {
    let study = case(include_str!("cases/bust.pgn"));
    let line = study["findings"][0]["line"]["san"].as_str().unwrap();
    assert!(study["status"] == "flawed" && line.starts_with("1.c7 Qg7"), "{study}");
}

#[test]
fn another_first_move_is_a_cook_even_if_it_can_transpose() {
    assert_eq!(moves(&case(include_str!("cases/cook-called-minor.pgn")), "cook"), ["d5d6"]);
}

#[test]
fn the_main_lines_findings_do_not_depend_on_the_side_lines() {
    let pgn = include_str!("cases/cook-unmentioned.pgn");
    let (tags, _) = pgn.split_once("1. e7").unwrap();
    let bare = case(&format!("{tags}1. e7 Ng4+ 2. Kf7 Nf6 3. d4 c3 4. Kxf6 c2 5. e8=Q+ 1-0"));
    assert_eq!(moves(&bare, "cook"), ["f6f5"]);
    assert_eq!(case(pgn)["findings"], bare["findings"]);
}

/// Réti's study: 2.Rb7 wins, by 2...Qe4 3.R2b3.
#[test]
fn an_error_in_a_side_line_is_not_blamed_on_the_main_line() {
    let study = case(include_str!("cases/wrong-move-blamed.pgn"));
    assert_eq!(moves(&study, "refuted"), ["b7c7"], "{study}");
}

#[test]
fn solve_and_verify_name_the_same_second_solutions() {
    let mut cooks = 0;
    for fen in
        ["8/8/8/3k4/8/3r4/8/R3K3 w - -", "8/8/4PK2/8/2p5/8/3Pk2n/8 w", "8/8/8/4k3/8/8/8/KR6 w"]
    {
        let solution = report("solve", fen, "--nodes 100000");
        let result = if solution["result"] == "win" { "1-0" } else { "1/2-1/2" };
        let study = verify(fen, &format!("{} {result}", solution["key"].as_str().unwrap()));
        let seconds = list(&solution["second_solutions"]).iter();
        assert_eq!(Vec::from_iter(seconds.map(|it| &it["uci"][0])), moves(&study, "cook"), "{fen}");
        cooks += moves(&study, "cook").len();
    }
    assert!(cooks > 3);
}

#[test]
fn a_defence_that_ends_the_game_refutes_whatever_follows_it() {
    let study = verify("7k/8/5K2/8/8/8/8/R7 w - - 98 100", "100. Kg6 Kg8 101. Ra8# 1-0");
    assert_eq!(moves(&study, "refuted"), ["f6g6"], "{study}");
}

#[test]
fn a_queen_that_also_wins_cooks_an_underpromotion_but_not_the_reverse() {
    let fen = "8/1P6/1k6/8/8/8/8/7K w";
    assert_eq!(moves(&verify(fen, "1. b8=R+ 1-0"), "cook"), ["b7b8q"]);
    assert_eq!(moves(&verify(fen, "1. b8=Q+ 1-0"), "minor_dual"), ["b7b8r"]);
}

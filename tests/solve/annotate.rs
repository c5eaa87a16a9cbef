//! `trebuchet annotate`.

use serde_json::{Value, json};

use super::{list, report, written};
use crate::support::{failure, file_with, stdout};

#[test]
fn a_blunder_and_a_missed_mate_are_named_with_scores_from_whites_side() {
    let game = report("annotate", "1. f3 e5 2. g4 Nc6", "--nodes 5000");
    let (blunder, miss) = (&game["moves"][2], &game["moves"][3]);
    assert_eq!((&blunder["findings"], &blunder["mate_in"]), (&json!(["blunder"]), &json!(-1)));
    assert!(miss["findings"].to_string().contains("missed mate"), "{miss}");
    assert_eq!([&blunder["punishment"], &miss["better"]], ["2...Qh4#"; 2]);
    assert_eq!([&blunder["reason"], &miss["reason"]], ["Allows mate in 1.", "Misses mate in 1."]);
}

fn moves(pgn: &str, flags: &str) -> Value {
    report("annotate", file_with(".pgn", pgn).name(), flags)["moves"].take()
}

/// The findings on a first move.
fn findings(fen: &str, mv: &str) -> Value {
    moves(&format!("[FEN \"{fen}\"]\n{mv} *"), "--nodes 50000")[0]["findings"].take()
}

#[test]
fn a_mate_is_missed_only_if_the_move_is_shown_to_have_none_as_quick() {
    // By the endgame tables, no move mates sooner than this one.
    assert_eq!(moves(include_str!("cases/missed-mate.pgn"), "")[0]["findings"], json!([]));
    let smothered = "q4r1k/6pp/7N/3Q4/8/7P/6PK/8 w";
    assert!(findings(smothered, "1. Ng4").to_string().contains("missed mate"));
}

#[test]
fn a_draw_by_the_rules_scores_as_one() {
    let last = &moves(include_str!("cases/threefold.pgn"), "--nodes 5000")[12];
    assert_eq!((&last["cp"], &last["findings"]), (&json!(0), &json!(["blunder"])));
    let fiftieth = findings("6k1/8/8/8/8/8/P7/K6Q w - - 99 80", "80. Qe4");
    assert_eq!(fiftieth[0], "blunder");
}

#[test]
fn a_move_that_allows_a_mate_is_marked_if_that_could_be_avoided() {
    let first = &moves(include_str!("cases/allows-mate.pgn"), "--nodes 5000")[0];
    assert_eq!(first["findings"], json!(["blunder"]));
    // 90...Kf8 lasts until the fifty moves are over.
    assert_eq!(findings("6k1/8/6KN/8/8/8/8/2B5 b - - 80 90", "90... Kh8"), json!(["blunder"]));
    assert_eq!(findings("8/8/8/8/8/5k2/r7/6K1 w", "1. Kf1"), json!([]));
}

fn annotated(pgn: &str) -> String {
    written("annotate", pgn, &["--nodes", "5000"]).replace('\n', " ")
}

#[test]
fn the_better_line_stands_beside_a_variation_with_the_same_move() {
    let text = annotated("1. f3 e5 2. g4 Nc6 {Mine} (2... Qh4#) *");
    assert!(text.contains("{Mine} (2... Qh4#) (2... Qh4# {[%trebuchet better line"), "{text}");
}

#[test]
fn a_second_pass_replaces_our_marks_but_not_what_the_user_wrote_among_them() {
    let ours = "1. e4 $4 {Mine [%eval -9.00] [%trebuchet eval, $4, blunder] too} e5 $2 \
                {[%eval 7.00] [%trebuchet mistake]} *";
    let text = annotated(ours);
    assert!(["$4", "-9.00", "blunder", "mistake"].iter().all(|old| !text.contains(old)), "{text}");
    assert!(["{Mine too}", "e5 $2", "{[%eval 7.00]}"].iter().all(|it| text.contains(it)), "{text}");

    let once = annotated("[Event \"a\"] 1. f3 e5 2. g4 Nc6 *");
    let (once, _) = once.rsplit_once("% Generator").unwrap();
    for edited in ["Qh4#!", "Qh4#⟫", "Qh4# $1", "Qh4# {Mine}", "Qh4# (2... d5)", "Qg5"] {
        let twice = annotated(&once.replace("Qh4#", edited));
        assert!(twice.contains(&format!("(2... {edited} {{[%trebuchet better")), "{twice}");
    }
}

#[test]
fn what_the_user_wrote_inside_a_mark_stays() {
    let text = annotated(
        "1. e4 {[%eval 0.99,45] [%trebuchet eval]} e5 {[%trebuchet blunder, but I disagree]} \
         2. Nf3 {I like the [%trebuchet] marks} *",
    );
    for kept in ["{[%eval 0.99,45]}", "{but I disagree}", "{I like the [%trebuchet] marks}"] {
        assert!(text.contains(kept), "{text}");
    }
}

/// The last of these moves from the start.
fn last(game: &str) -> Value {
    list(&moves(game, "--nodes 20000")).last().expect("it has moves").clone()
}

#[test]
fn a_punishment_runs_until_the_piece_is_taken() {
    // Petrov's trap: the discovered check wins the queen two moves later.
    let trap = last("1. e4 e5 2. Nf3 Nf6 3. Nxe5 Nxe4 4. Qe2 Nf6 *");
    let [punishment, reason] = ["punishment", "reason"].map(|it| trap[it].as_str().unwrap());
    assert!(punishment.starts_with("5.Nc6+ ") && punishment.contains("6.Nx"), "{trap}");
    assert!(reason.starts_with("Loses a queen"), "{trap}");
    assert!(trap["better"].as_str().unwrap().split(' ').count() >= 4, "{trap}");
}

#[test]
fn a_punishment_is_a_variation_unless_the_game_shows_it() {
    assert!(!annotated("1. f3 e5 2. g4 Qh4# 0-1").contains("(2... Qh4#"));
    let resigned = annotated("1. f3 e5 2. g4 0-1");
    assert!(resigned.contains("(2. g4 {[%trebuchet punishment line"), "{resigned}");
    assert!(resigned.contains("Allows mate in 1.") && resigned.contains("Qh4#)"), "{resigned}");
}

#[test]
fn the_reason_names_the_greater_harm() {
    let missed = last("1. e4 e5 2. Nf3 Qh4 3. Bc4 *");
    assert!(missed["reason"].as_str().unwrap().starts_with("Could have won a queen"), "{missed}");
    assert_eq!(last("[FEN \"7k/8/5K2/8/8/8/8/6Q1 w\"]\n\n1. Qg6 *")["reason"], "Gives stalemate.");
}

#[test]
fn a_sound_gambit_is_not_marked_but_a_wild_sacrifice_is() {
    for gambit in ["1. e4 e5 2. f4 *", "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. b4 *"] {
        assert_eq!(last(gambit)["findings"], json!([]), "{gambit}");
    }
    assert_ne!(last("1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. a3 *")["findings"], json!([]));
    assert_eq!(last("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. Bxf7+ *")["findings"], json!(["blunder"]));
}

#[test]
fn an_only_move_is_praised_if_it_is_hard_to_find() {
    let is_praised = |fen: &str, mv: &str| {
        moves(&format!("[FEN \"{fen}\"]\n{mv} *"), "--nodes 50000")[0]["only_move"] == true
    };
    // Réti's study: only this move draws.
    assert!(is_praised("7K/8/k1P5/7p/8/8/8/8 w", "1. Kg7"));
    assert!(!is_praised("3r2k1/5ppp/8/8/8/8/5PPP/3R2K1 w", "1. Rxd8#"));
    assert!(!is_praised("7k/8/8/8/8/8/8/R5K1 w", "1. Ra7"));
}

#[test]
fn the_moves_of_a_book_are_not_marked() {
    // The key after 1.e4 d5 is an example in Polyglot's specification. The move is Ba6.
    let entry = 0x0756_b944_61c5_0fb0_u128 << 64 | (5 << 6 | 40) << 48 | 1 << 32;
    let (book, game) = (file_with(".bin", entry.to_be_bytes()), "1. e4 d5 2. Ba6 *");
    assert_eq!(last(game)["findings"], json!(["blunder"]));
    let known = &moves(game, &format!("--nodes 5000 --book {}", book.name()))[2];
    assert_eq!((&known["findings"], &known["book"]), (&json!([]), &json!(true)));
    let message = failure(&["annotate", game, "--book", file_with(".bin", "text").name()]);
    assert!(message.contains("--book") && message.contains("not a Polyglot book"), "{message}");
}

#[test]
fn each_side_has_a_summary_and_a_file_has_totals_by_name() {
    let games = file_with(
        ".pgn",
        "[White \"Ann\"][Black \"Bob\"] 1. f3 e5 2. g4 Qh4# 0-1\n\
         [White \"Cy\"][Black \"Ann\"] 1. e4 e5 *\n[White \"Cy\"] 1. e4 *",
    );
    let command = ["annotate", games.name(), "--nodes=5000", "--hash=1"];
    let file = crate::support::json(&command);
    let side = |game: usize, color: &str| &file["positions"][game]["players"][color];
    let accuracy = |player: &Value| player["accuracy"].as_f64().unwrap();
    let (loser, winner) = (side(0, "white"), side(0, "black"));
    assert!(accuracy(loser) < 50.0 && accuracy(winner) > 90.0, "{loser} {winner}");
    assert!(loser["blunders"] == 1 && loser["average_loss"].as_u64() > Some(400), "{loser}");
    assert!(side(2, "black")["accuracy"].is_null());

    let ann = &file["players"][0];
    assert!(ann["name"] == "Ann" && ann["games"] == 2 && ann["moves"] == 3, "{ann}");
    let mean = f64::midpoint(accuracy(loser), accuracy(side(1, "black")));
    assert!((accuracy(ann) - mean).abs() < 0.11, "{ann}");
    assert!(stdout(&command).rsplit_once("In all, 3 games").unwrap().1.contains("\nAnn "));
}

#[test]
fn two_lines_after_a_comment_that_ends_its_line_come_out_again_without_a_trace() {
    let pass = |pgn: &str| written("annotate", pgn, &["--nodes=2000"]);
    let once = pass("[Event \"a\"]\n\n1. f3 e5 2. g4 Nc6 ; mine\n 3. e3 *\n");
    let (start, end) = (once.find("(2... Qh4#").unwrap(), once.find("\n 3. e3").unwrap());
    let doubled = format!("{} {}{}", &once[..end], &once[start..end], &once[end..]);
    assert_eq!(pass(&doubled), once);
}

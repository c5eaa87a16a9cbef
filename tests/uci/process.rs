//! Starting, reading, writing and ending.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use super::client::{Uci, mentions, number, with_each_search};
use crate::support::BINARY;

#[test]
fn the_handshake_has_only_plain_id_and_option_lines() {
    let lines = Uci::spawn(&mut Command::new(BINARY)).ask("uci", "uciok");
    let [name, author, options @ .., _] = lines.as_slice() else { panic!("{lines:?}") };
    assert!(name.starts_with("id name Trebuchet") && author.starts_with("id author "));
    assert!([name, author].iter().all(|line| line.is_ascii() && line.len() < 40));
    assert!(options.iter().all(|line| line.starts_with("option name ")));
}

#[test]
fn unknown_words_odd_spacing_and_latin_1_are_passed_over() {
    with_each_search(|uci| {
        uci.send(b"xboard\ndebug on\nsetoption name UCI_Opponent value Ren\xe9\n\n\r");
        uci.send("joho \t go\t depth   3 \r");
        assert_ne!(uci.answer().best(), "0000");
        assert!(mentions(&uci.ask("\u{feff}setoption name Hash value é", "info"), "é"));
        uci.send(b"setoption name Hash value \xe9");
        assert!(mentions(&uci.ready(), "é"));
    });
}

#[test]
fn a_line_beyond_the_limit_is_refused_whole() {
    let mut uci = Uci::start();
    let answer = uci
        .unchecked_position(&format!("startpos{} moves e2e4", " ".repeat(16 << 20)))
        .go("depth 1");
    assert!(mentions(&answer.lines, "longer than 16 MiB"));
    assert_eq!(answer.best(), "0000");
}

#[test]
fn the_end_of_input_ends_a_search_that_waits_for_the_client() {
    for go in ["go infinite", "go", "go ponder wtime 9000000 btime 9000000"] {
        with_each_search(|uci| {
            uci.send(go);
            uci.child.stdin = None;
            let lines = uci.await_exit();
            assert_ne!(uci.checked(lines).best(), "0000");
        });
    }
}

#[test]
fn a_piped_script_runs_each_search_to_its_end() {
    with_each_search(|uci| {
        let started = Instant::now();
        uci.send("go movetime 150\ngo movetime 150\ngo depth 5");
        uci.child.stdin = None;
        (0..2).for_each(|_| assert_ne!(uci.answer().best(), "0000"));
        assert!(started.elapsed().as_millis() >= 280);
        assert_eq!(number(uci.answer().verdict(), "depth"), 5);
        assert_eq!(uci.await_exit(), [""; 0]);
    });
}

#[test]
fn quit_is_obeyed_in_every_state() {
    for state in ["stop", "go infinite", "go ponder movetime 1", "go depth 200\ngo depth 200"] {
        with_each_search(|uci| {
            uci.send(format!("{state}\nquit"));
            uci.await_exit();
        });
    }
}

#[test]
fn quit_lets_a_short_count_finish_but_not_an_endless_one() {
    let mut uci = Uci::start();
    uci.send("go perft 4\ngo perft 20\nquit");
    let totals: Vec<_> =
        uci.await_exit().into_iter().filter(|line| line.starts_with("Nodes")).collect();
    assert_eq!(totals, ["Nodes searched: 197281"]);
}

#[test]
fn stop_ends_a_count_and_a_bench() {
    let mut uci = Uci::start();
    for task in ["go perft 20", "bench 100", "genfens 1000000000 seed 1 book None"] {
        uci.send(task);
        uci.ready();
        uci.send("stop");
        assert!(uci.ready().iter().all(|line| !line.contains("odes")), "{task}");
    }
    assert_ne!(uci.go("depth 2").best(), "0000");
}

#[test]
fn a_failed_write_is_a_quiet_exit() {
    let piped = Stdio::piped;
    let mut child =
        Command::new(BINARY).stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap();
    child.stdout = None;
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"go infinite\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn isready_is_answered_during_a_search_which_goes_on() {
    with_each_search(|uci| {
        uci.send(format!("go infinite{}", "\nisready".repeat(500)));
        for _ in 0..500 {
            let mut lines = uci.read_until("readyok");
            assert_eq!(lines.pop().unwrap(), "readyok");
            assert!(
                lines.iter().all(|line| line.starts_with("info ") && !line.contains("readyok"))
            );
        }
        uci.send("stop");
        assert_ne!(uci.answer().best(), "0000");
    });
}

#[test]
fn isready_otherwise_waits_for_earlier_commands() {
    let mut uci = Uci::spawn(&mut Command::new(BINARY));
    assert!(uci.ask("uci\ngo infinite\nisready", "readyok").contains(&"uciok".to_owned()));
    let lines = uci.ask("stop\nsetoption name Nothing\nisready", "readyok");
    assert!(lines.iter().any(|line| line.starts_with("bestmove")) && mentions(&lines, "Nothing"));
}

#[test]
fn after_ucinewgame_a_search_repeats_exactly() {
    with_each_search(|uci| {
        for limit in ["depth 6", "nodes 5000"] {
            let [first, second] = [(); 2].map(|()| {
                uci.send("ucinewgame");
                let answer = uci.position("startpos moves e2e4").go(limit);
                (number(answer.verdict(), "nodes"), answer.score(), answer.lines.last().cloned())
            });
            assert_eq!(first, second);
        }
    });
}

#[test]
fn d_and_eval_show_the_position() {
    let mut uci = Uci::start();
    uci.set("Evaluator", "shannon");
    let fen = "Fen: rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
    assert_eq!(uci.position("startpos moves e2e4").ask("d", "Fen").last().unwrap(), fen);
    assert!(uci.ask("eval", "Total").last().unwrap().starts_with("Total (shannon): +1.00"));
}

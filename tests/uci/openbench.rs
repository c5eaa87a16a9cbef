//! What OpenBench runs: `bench` and `genfens`, and the input for its tuner.

use std::collections::HashSet;

use trebuchet_movegen::{Position, Role};

use super::client::Uci;
use crate::support::{failure, file_with, json, stdout};

fn nodes(last_line: &str) -> u64 {
    let words: Vec<_> = last_line.split(' ').collect();
    let [nodes, "nodes", speed, "nps"] = words[..] else { panic!("{last_line}") };
    assert!(speed.parse::<u64>().is_ok());
    nodes.parse().expect("the count is a number")
}

#[test]
fn bench_counts_the_same_nodes_however_it_is_run() {
    let count = nodes(stdout(&["bench", "--depth", "4"]).lines().last().unwrap());
    assert_eq!(json(&["bench", "--depth", "4"])["nodes"], count);
    assert_eq!(nodes(stdout(&["bench 4", "quit"]).lines().last().unwrap()), count);
    let mut uci = Uci::start();
    uci.set("Threads", 2);
    uci.ask("bench 4", "Depth");
    assert_eq!(nodes(&uci.read_until("")[0]), count);
    assert_ne!(json(&["bench", "--depth", "4", "--evaluator", "shannon"])["nodes"], count);
    assert!(failure(&["bench", "--depth", "0"]).contains("--depth"));
}

#[test]
fn bench_counts_the_nodes_that_are_recorded() {
    let recorded = include_str!("../../engine/src/bench/nodes.txt");
    assert_eq!(json(&["bench"])["nodes"].to_string(), recorded.trim());
}

fn openings(arguments: &str) -> Vec<Position> {
    let text = stdout(&[&format!("genfens {arguments}"), "quit"]);
    let fens = text.lines().filter_map(|line| line.strip_prefix("info string genfens "));
    fens.inspect(|fen| assert_eq!(fen.split(' ').count(), 6))
        .map(|fen| fen.parse().expect("it is a FEN"))
        .collect()
}

#[test]
fn genfens_gives_distinct_openings_that_follow_the_seed() {
    let first = openings("6 seed 18446744073709551615 book None");
    assert_eq!(first.iter().map(Position::key).collect::<HashSet<_>>().len(), 6);
    assert_eq!(openings("6 seed 18446744073709551615 book None some extra"), first);
    assert_eq!(openings("6 book None seed 18446744073709551615"), first);
    assert_ne!(openings("6 seed 2 book None"), first);
}

#[test]
fn genfens_plays_on_from_a_book() {
    let book = file_with(" book.epd", "not a position\n4k3/pppp4/8/8/8/8/4PPPP/4K3 w - -\n");
    let positions = openings(&format!("3 seed 1 book {}", book.name()));
    assert_eq!(positions.len(), 3);
    assert_eq!(openings(&format!("3 book {} seed 1", book.name())), positions);
    assert!(positions.iter().all(|position| position.by_role(Role::Queen).is_empty()));
    assert!(
        positions
            .iter()
            .all(|position| !position.to_string().starts_with("4k3/pppp4/8/8/8/8/4PPPP/4K3"))
    );
    assert!(stdout(&["genfens 3 seed 1 book missing.epd", "quit"]).contains("missing.epd"));
}

#[test]
fn genfens_draws_from_all_over_a_book_that_is_too_large_to_keep() {
    let line = |number| format!("4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - 0 {number}\n");
    let book = file_with(".epd", line(1).repeat(100_000) + &line(500).repeat(100_000));
    let positions = openings(&format!("20 seed 1 book {}", book.name()));
    let late = positions.iter().filter(|position| position.fullmove_number() > 400).count();
    assert!((4..=16).contains(&late), "{late}");
}

#[test]
fn the_input_for_spsa_has_the_seven_fields_that_openbench_reads() {
    let one = stdout(&["spsa", "--openbench", "--parameter", "A,5,-9,9,2", "--games", "20000"]);
    assert_eq!(one, "A, int, 5, -9, 9, 2, 0.006\n");
    let all = stdout(&["spsa", "--openbench"]);
    assert_eq!(all.lines().count(), trebuchet_search::Params::SPECS.len());
}

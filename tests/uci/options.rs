//! `setoption`, and what the handshake declares.

use std::process::Command;

use trebuchet_search::{Algorithm, EvaluatorKind, Params};

use super::client::{Uci, field, mentions, number, with_each_search};
use crate::support::BINARY;

/// Each option's name, and what its line says from `type` on.
fn declared() -> Vec<(String, String)> {
    let lines = Uci::spawn(&mut Command::new(BINARY)).ask("uci", "uciok");
    let parts =
        lines.iter().filter_map(|line| line.strip_prefix("option name ")?.split_once(" type "));
    parts.map(|(name, kind)| (name.to_owned(), kind.to_owned())).collect()
}

fn kind_of(name: &str) -> Option<String> {
    declared().into_iter().find(|option| option.0 == name).map(|option| option.1)
}

#[test]
fn options_are_declared_as_clients_read_them() {
    for (name, kind) in declared() {
        let keywords = ["name", "type", "default", "min", "max", "var", "value"];
        assert!(name.split(' ').all(|word| !keywords.contains(&word)), "{name}");
        if kind.starts_with("spin") {
            let [default, min, max] = ["default", "min", "max"].map(|key| number(&kind, key));
            assert!(min <= default && default <= max && i32::try_from(max).is_ok(), "{name}");
        }
    }
    for name in ["Ponder", "UCI_Chess960", "UCI_ShowWDL", "OwnBook", "UCI_LimitStrength"] {
        assert_eq!(kind_of(name).as_deref(), Some("check default false"));
    }
    assert!(number(&kind_of("MultiPV").unwrap(), "max") >= 256);
    assert_eq!(kind_of("Move Overhead").as_deref(), Some("spin default 10 min 0 max 10000"));
}

#[test]
fn every_default_is_accepted_in_silence() {
    let mut uci = Uci::start();
    for (name, kind) in declared() {
        assert_eq!(uci.set(&name, field(&kind, "default").unwrap_or("")), [""; 0], "{name}");
    }
}

#[test]
fn every_evaluator_plays_with_every_search() {
    let offers =
        |option: &str, name: &str| kind_of(option).unwrap().contains(&format!("var {name}"));
    assert!(Algorithm::ALL.iter().all(|algorithm| offers("Search", algorithm.name())));
    with_each_search(|uci| {
        for kind in EvaluatorKind::ALL {
            assert!(offers("Evaluator", kind.name()));
            assert_eq!(uci.set("Evaluator", kind), [""; 0]);
            assert_eq!(uci.position("4k3/p7/8/3q4/4P3/8/P7/R3K3 w").go("depth 4").best(), "e4d5");
            assert!(uci.ask("eval", "Total").last().unwrap().contains(kind.name()));
        }
    });
}

#[test]
fn names_and_values_come_in_many_forms() {
    let mut uci = Uci::start();
    uci.send("setoption name clear   HASH\nsetoption name Clear Hash value\nsetoption name ponder value TRUE");
    uci.send("setoption name BookFile\nsetoption name move overhead value 0");
    uci.send("setoption name multipv value 2.0");
    assert_eq!(uci.ready(), [""; 0]);
    assert_eq!(uci.go("depth 1").scored().count(), 2);
}

#[test]
fn a_bad_option_is_explained_and_changes_nothing() {
    let mut uci = Uci::start();
    uci.set("MultiPV", 2);
    uci.set("Evaluator", "shannon");
    let eval = |uci: &mut Uci| {
        uci.send("eval");
        uci.ready()
    };
    let by_shannon = eval(&mut uci);
    assert_ne!(by_shannon, eval(&mut Uci::start()));
    assert!(mentions(&uci.set("Contempt", 20), "no option `Contempt`"));
    assert!(mentions(&uci.set("MultiPV", "many"), "must be a number"));
    assert!(mentions(&uci.set("Ponder", "perhaps"), "true or false"));
    assert!(mentions(&uci.set("Evaluator", "oracle"), "shannon"));
    assert_eq!(eval(&mut uci), by_shannon);
    assert_eq!(uci.go("depth 1").scored().count(), 2);
}

#[test]
fn any_size_of_hash_leaves_a_table_that_works() {
    let mut uci = Uci::start();
    assert!(mentions(&uci.set("Hash", 0), "so it is 1"));
    assert_eq!(uci.set("Hash", 37), [""; 0]);
    assert!(mentions(&uci.set("Hash", "99999999999999999999"), "no room"));
    assert_ne!(uci.go("depth 5").best(), "0000");
}

#[cfg(target_os = "linux")]
fn within_a_gigabyte() -> Uci {
    Uci::spawn(Command::new("sh").args(["-c", "ulimit -v 1000000; exec \"$0\"", BINARY]))
}

#[cfg(target_os = "linux")]
#[test]
fn a_table_or_threads_beyond_the_address_space_are_refused_aloud() {
    for (hash, threads, message) in [
        (9000, 1, "no room for a hash table of 9000 MB"),
        (16, 1024, "threads could be started"),
        (512, 1024, "threads could be started"),
        (640, 8, "threads could be started"),
    ] {
        let mut uci = within_a_gigabyte();
        let answers = [uci.set("Hash", hash), uci.set("Threads", threads)].concat();
        assert!(mentions(&answers, message), "{answers:?}");
        assert_ne!(uci.go("depth 5").best(), "0000");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_thread_that_cannot_start_with_another_evaluator_is_reported() {
    let mut uci = within_a_gigabyte();
    assert_eq!(uci.set("Threads", 2), [""; 0]);
    assert!((1..50).rev().any(|step| uci.set("Hash", 20 * step).is_empty()));
    assert!(mentions(&uci.set("Evaluator", "shannon"), "only 1 threads could be started"));
    assert_ne!(uci.go("depth 5").best(), "0000");
}

#[cfg(target_os = "linux")]
#[test]
fn the_table_is_in_memory_before_readyok_and_the_old_one_is_gone() {
    let mut uci = Uci::start();
    uci.set("Hash", 90);
    uci.set("Hash", 100);
    let status = std::fs::read_to_string(format!("/proc/{}/status", uci.child.id())).unwrap();
    let status = status.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!((100..140).contains(&(number(&status, "VmRSS:") / 1024)), "{status}");
}

#[test]
fn an_unchanged_value_keeps_what_was_learnt() {
    let nodes_of_second_search = |between: &str| {
        let mut uci = Uci::start();
        uci.go("depth 7");
        uci.send(between);
        number(uci.go("depth 7").verdict(), "nodes")
    };
    let (evaluator, search) = (EvaluatorKind::default(), Algorithm::default());
    let resent = format!(
        "setoption name Threads value 1\nsetoption name Hash value 16\n\
         setoption name Evaluator value {evaluator}\nsetoption name Search value {search}\n\
         setoption name SyzygyPath value <empty>\nsetoption name SyzygyProbeLimit value 7"
    );
    let undisturbed = nodes_of_second_search("");
    assert_eq!(nodes_of_second_search(&resent), undisturbed);
    assert_ne!(nodes_of_second_search("setoption name Clear Hash"), undisturbed);
}

#[test]
fn parameters_can_always_be_set_but_are_declared_only_for_tuning() {
    let (spec, mut uci) = (Params::SPECS[0], Uci::start());
    assert_eq!(kind_of(spec.name).is_some(), cfg!(feature = "tune"));
    let usual = number(uci.go("depth 6").verdict(), "nodes");
    for spec in Params::SPECS {
        assert_eq!(uci.set(spec.name, spec.default), [""; 0]);
    }
    assert!(mentions(&uci.set(spec.name, spec.max + 1), "must be between"));
    uci.send("ucinewgame");
    assert_eq!(number(uci.go("depth 6").verdict(), "nodes"), usual);
    for switch in Params::SWITCHES.iter().filter(|switch| switch.contains("late_move")) {
        assert_eq!(uci.set(switch, false), [""; 0]);
    }
    uci.send("ucinewgame");
    assert_ne!(number(uci.go("depth 6").verdict(), "nodes"), usual);
}

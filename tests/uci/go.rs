//! `go`: limits, clocks, pondering and stopping.

use std::thread::sleep;
use std::time::{Duration, Instant};

use super::client::{Uci, field, mentions, number, with_each_search};

/// More than the first iteration takes, and fewer than a tenth of a second would give.
const INSTANT_NODES: i64 = 5000;

#[test]
fn without_time_the_move_comes_at_once() {
    with_each_search(|uci| {
        for limits in [
            "wtime -30 btime 3000",
            "movetime 0",
            "movetime 5.000000",
            "wtime 0 btime 0",
            "wtime 1 btime 9000 winc 2000 binc 2000",
            "nodes 0",
            "depth 0",
            "depth -1",
            "movetime soon",
            "dept 30",
        ] {
            let answer = uci.go(limits);
            assert_ne!(answer.best(), "0000");
            assert!(number(answer.verdict(), "nodes") < INSTANT_NODES, "{limits}");
        }
    });
}

#[test]
fn any_clock_ends_the_search() {
    with_each_search(|uci| {
        for limits in [
            "wtime 3000 btime -45000",
            "wtime 100",
            "btime 100",
            "binc 10 movestogo 1 winc 10 btime 100 wtime 100",
            "wtime 300 btime 300 movestogo 0",
        ] {
            assert_ne!(uci.go(limits).best(), "0000", "{limits}");
        }
    });
}

#[test]
fn the_first_limit_reached_ends_the_search() {
    with_each_search(|uci| {
        let answer = uci.go("wtime 9223372036854775807 winc 9000000 nodes 99999999999999 depth 3");
        assert_eq!(number(answer.verdict(), "depth"), 3);
        let answer = uci.go("movetime 9000000 depth 99999 nodes 6000");
        assert!((6000..7000).contains(&number(answer.verdict(), "nodes")));
        assert_ne!(uci.go("depth 200 movetime 30").best(), "0000");
    });
}

#[test]
fn movetime_runs_from_go_and_leaves_the_overhead() {
    with_each_search(|uci| {
        uci.set("Move Overhead", 10_000);
        uci.position("startpos");
        sleep(Duration::from_millis(200));
        let started = Instant::now();
        uci.go("movetime 10300");
        assert!((300..10_300).contains(&started.elapsed().as_millis()));
    });
}

#[test]
fn stop_and_ponderhit_do_nothing_while_idle() {
    with_each_search(|uci| {
        uci.send("stop\nponderhit");
        assert_eq!(uci.ready(), [""; 0]);
        assert_eq!(number(uci.go("depth 5").verdict(), "depth"), 5);
    });
}

#[test]
fn commands_in_one_write_get_one_move_for_each_go() {
    with_each_search(|uci| {
        uci.position("startpos moves d2d4 d7d5");
        for _ in 0..25 {
            uci.send("stop\nposition startpos moves d2d4 d7d5\ngo ponder wtime 5000 btime 5000\nstop\ngo depth 6");
            assert_ne!(uci.answer().best(), "0000");
            assert_eq!(number(uci.answer().verdict(), "depth"), 6);
        }
        assert_eq!(uci.ready(), [""; 0]);
    });
}

#[test]
fn a_new_go_ends_a_search_that_nobody_stopped() {
    with_each_search(|uci| {
        uci.send("go infinite\ngo depth 3");
        assert_ne!(uci.answer().best(), "0000");
        assert_eq!(number(uci.answer().verdict(), "depth"), 3);
    });
}

/// Waits until the engine uses no processor time, where the system tells that.
fn await_sleep(uci: &Uci) {
    let ticks = || {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", uci.child.id()));
        status.ok().map(|status| status.split(' ').skip(13).take(2).collect::<String>())
    };
    let is_asleep = |_| {
        let before = ticks();
        sleep(Duration::from_millis(150));
        ticks() == before
    };
    assert!((0..200).any(is_asleep), "it spins");
}

#[test]
fn a_finished_search_holds_its_move_quietly() {
    let cases = [
        ("8/8/4k3/8/8/4K3/8/8 w", "go infinite", "stop", None),
        ("8/8/4k3/8/8/4K3/8/8 w", "go", "stop", None),
        ("6k1/8/6K1/8/8/8/8/R7 w", "go ponder wtime 9000 btime 9000", "ponderhit", Some("a1a8")),
        ("7k/5Q2/6K1/8/8/8/8/8 b", "go ponder wtime 9000 btime 9000", "stop", Some("0000")),
    ];
    with_each_search(|uci| {
        for (position, go, release, best) in cases {
            uci.position(position).send(go);
            let mut lines = uci.read_until("info depth");
            await_sleep(uci);
            lines.extend(uci.ready());
            assert!(
                lines.len() < 100 && lines.iter().all(|line| line.starts_with("info")),
                "{lines:#?}"
            );
            lines.extend(uci.ask(release, "bestmove"));
            let answer = uci.checked(lines);
            assert!(best.is_none_or(|best| best == answer.best()), "{answer:#?}");
            assert_eq!(
                field(answer.lines.last().unwrap(), "ponder").filter(|_| best.is_some()),
                None
            );
        }
    });
}

#[test]
fn after_ponderhit_the_limits_of_go_apply_from_then() {
    with_each_search(|uci| {
        uci.send("go ponder movetime 110");
        sleep(Duration::from_millis(200));
        let mut lines = uci.ready();
        assert!(lines.iter().all(|line| line.starts_with("info")));
        let hit = Instant::now();
        lines.extend(uci.ask("ponderhit", "bestmove"));
        assert!(hit.elapsed() >= Duration::from_millis(100));
        assert_ne!(uci.checked(lines).best(), "0000");

        uci.send("go ponder wtime 300 btime 300\nponderhit\ngo ponder depth 4\nponderhit");
        assert_ne!(uci.answer().best(), "0000");
        assert_eq!(number(uci.answer().verdict(), "depth"), 4);

        uci.ask("go ponder depth 1", "info depth 1");
        uci.send("ponderhit");
        assert_eq!(number(uci.answer().verdict(), "depth"), 1);
    });
}

#[test]
fn searchmoves_restricts_the_root_and_its_lines() {
    with_each_search(|uci| {
        uci.set("MultiPV", 5);
        let answer = uci.go("searchmoves a2a3 h2h3 e2e5 depth 3");
        assert!(mentions(&answer.lines, "`e2e5` is not legal"));
        assert!(answer.scored().all(|line| matches!(field(line, "pv"), Some("a2a3" | "h2h3"))));
        assert_eq!(answer.scored().next_back().map(|line| number(line, "multipv")), Some(2));
        assert_eq!(uci.go("depth 3 searchmoves 0000").best(), "0000");
    });
}

#[test]
fn go_mate_stops_at_a_mate_for_either_side() {
    with_each_search(|uci| {
        let answer = uci.position("kbK5/pp6/1P6/8/8/8/8/R7 w").go("mate 2");
        assert_eq!((answer.best(), answer.score().as_str()), ("a1a6", "mate 2"));
        assert_eq!(
            uci.position("kbK5/pp6/1P6/8/8/8/8/R7 w moves a1a6").go("mate 1").score(),
            "mate -1"
        );
        assert!(uci.position("startpos").go("mate 1").score().starts_with("cp"));
    });
}

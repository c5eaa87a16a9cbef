//! What `info` lines say. The client checks each variation of every test.

use std::collections::HashSet;

use super::client::{Uci, field, number, with_each_search};

const MIDDLEGAME: &str = "r6r/pRnb1Npp/2k1pn2/q1p5/2P4P/2PB4/P2Q1PP1/2B1K2R w K - 1 17";

#[test]
fn each_depth_has_a_full_sorted_set_of_distinct_lines() {
    with_each_search(|uci| {
        uci.set("MultiPV", 4);
        for (position, limit, count) in [
            ("startpos", "nodes 20000", 4),
            ("7k/8/8/8/8/8/1r6/K7 w", "depth 4", 1),
            ("7k/p7/8/8/8/8/8/K7 w", "depth 5", 3),
        ] {
            let answer = uci.position(position).go(limit);
            let (lines, mut depth) = (answer.scored().collect::<Vec<_>>(), 0);
            for set in lines.chunks(count) {
                let column = |name| set.iter().map(|line| number(line, name)).collect::<Vec<_>>();
                assert_eq!(column("multipv"), (1..=count as i64).collect::<Vec<_>>());
                assert!(column("cp").iter().rev().is_sorted(), "{set:#?}");
                assert!(column("depth").iter().all(|&same| same == number(set[0], "depth")));
                assert!(std::mem::replace(&mut depth, number(set[0], "depth")) <= depth);
                assert_eq!(
                    set.iter().map(|line| field(line, "pv")).collect::<HashSet<_>>().len(),
                    count
                );
            }
        }
    });
}

#[test]
fn the_move_is_that_of_the_last_line_however_the_search_ends() {
    with_each_search(|uci| {
        for threads in [1, 3] {
            uci.set("Threads", threads);
            for nodes in (2100..9000).step_by(700) {
                assert_ne!(uci.position(MIDDLEGAME).go(&format!("nodes {nodes}")).best(), "0000");
            }
        }
    });
}

#[test]
fn mates_are_counted_in_moves_from_the_movers_side() {
    with_each_search(|uci| {
        let ladder = "8/6k1/R7/1R6/8/8/8/K7 w";
        assert_eq!(
            uci.position(&format!("{ladder} moves b5b7 g7g8")).go("depth 5").score(),
            "mate 1"
        );
        assert_eq!(uci.position(&format!("{ladder} moves b5b7")).go("depth 5").score(), "mate -1");
    });
}

#[test]
fn scores_are_the_movers_and_promotions_are_lower_case() {
    with_each_search(|uci| {
        let answer = uci.position("3r3k/2P3pp/8/8/8/8/6PP/6K1 w").go("depth 4");
        assert!(matches!(answer.best(), "c7d8q" | "c7d8r"));
        let queen_up = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
        assert!(number(uci.position(&format!("{queen_up} w")).go("depth 3").verdict(), "cp") > 300);
        assert!(
            number(uci.position(&format!("{queen_up} b")).go("depth 3").verdict(), "cp") < -300
        );
    });
}

#[test]
fn only_a_long_search_tells_of_its_progress() {
    let mut uci = Uci::start();
    let lines = uci.ask("go infinite", "info nodes");
    assert!(number(lines.last().unwrap(), "time") >= 3000);
    let is_early = |line: &&String| field(line, "time").is_some() && number(line, "time") < 2900;
    let early = lines.iter().rposition(|line| is_early(&line)).unwrap();
    assert!(
        lines[..=early].iter().all(|line| !line.contains("bound") && !line.contains("currmove"))
    );
}

#[test]
fn wdl_is_shown_on_request_and_follows_the_score() {
    let mut uci = Uci::start();
    assert_eq!(field(uci.go("depth 2").verdict(), "wdl"), None);
    uci.set("UCI_ShowWDL", true);
    let mut chances = |fen: &str| -> Vec<u32> {
        let answer = uci.position(fen).go("depth 4");
        let words = answer.verdict().split(' ').skip_while(|&word| word != "wdl").skip(1);
        words.take(3).map(|word| word.parse().unwrap()).collect()
    };
    assert_eq!(chances("6k1/8/6K1/8/8/8/8/R7 w"), [1000, 0, 0]);
    assert_eq!(chances("6k1/8/6K1/8/8/8/8/8 w"), [0, 1000, 0]);
    let queen_down = chances("rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b");
    assert!(queen_down[2] > 800 && queen_down.iter().sum::<u32>() == 1000, "{queen_down:?}");
}

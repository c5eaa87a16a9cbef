//! Syzygy tables. That no result is spoilt is checked by python-chess, in `clients.py`.

use std::fs;
use std::path::Path;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::client::{Uci, mentions, number, with_each_search};
use crate::support::{copy_tables, data};

const QUEEN_AGAINST_ROOK: &str = "8/8/8/3k4/3r4/8/8/KQ6 w";

fn with_tables(test: impl Fn(&mut Uci)) {
    with_each_search(|uci| {
        let found = uci.set("SyzygyPath", data("syzygy").display());
        assert!(mentions(&found, "35 WDL and 35 DTZ tables of up to 4 pieces"), "{found:?}");
        test(uci);
    });
}

#[test]
fn missing_and_foreign_tables_are_named_and_play_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KQvKR.rtbw"), "<html>Not found</html>").unwrap();
    let path =
        std::env::join_paths([Path::new("./no tables/"), folder.path(), Path::new("")]).unwrap();
    let mut uci = Uci::start();
    let lines = uci.set("SyzygyPath", path.display());
    assert!(
        ["no tables/", "KQvKR.rtbw", "no tables are in use"]
            .iter()
            .all(|text| mentions(&lines, text))
    );
    assert_eq!(lines.len(), 3);
    assert_eq!(number(uci.position(QUEEN_AGAINST_ROOK).go("depth 4").verdict(), "tbhits"), 0);
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn a_win_is_20000_less_the_plies_to_the_tables() {
    with_tables(|uci| {
        let answer = uci.position(QUEEN_AGAINST_ROOK).go("depth 3");
        assert!(answer.score() == "cp 20000" && number(answer.verdict(), "tbhits") > 0);
        assert_eq!(uci.position("6k1/8/6K1/8/8/8/8/R7 w").go("depth 3").score(), "mate 1");
        assert_eq!(uci.position("7k/8/8/8/8/7P/8/5BK1 w").go("depth 3").score(), "cp 0");
    });
    let mut uci = Uci::start();
    uci.set("SyzygyPath", data("syzygy").display());
    let answer = uci.position("8/8/8/3k4/3r4/8/1n6/KQ6 w").go("depth 6");
    assert_eq!(answer.score(), "cp 19999");
    assert!(answer.best().ends_with("b2") && number(answer.verdict(), "tbhits") > 0);
    // Qxb7 enters the tables too, but it is mate.
    assert_eq!(uci.position("k7/1n6/1K6/7p/8/8/8/7Q w").go("depth 6").score(), "mate 1");
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn the_probe_depth_spares_only_the_largest_tables() {
    let hits = |fen, probe_depth: u32, limits| {
        let mut uci = Uci::start();
        uci.set("SyzygyPath", data("syzygy").display());
        uci.set("SyzygyProbeDepth", probe_depth);
        number(uci.position(fen).go(limits).verdict(), "tbhits")
    };
    // White's one legal move leaves four pieces, and no capture follows.
    let four_remain = "7k/7p/8/8/8/8/Pq6/K7 w";
    assert!(hits(four_remain, 1, "depth 2") > 0);
    assert_eq!(hits(four_remain, 100, "depth 2"), 0);
    // Here Black takes back, which leaves three.
    assert!(hits("3rk3/8/8/8/8/8/P7/3RK3 w", 100, "depth 6 searchmoves d1d8") > 0);
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn the_fifty_move_rule_and_the_probe_limit_are_respected() {
    with_tables(|uci| {
        uci.position(&format!("{QUEEN_AGAINST_ROOK} - - 90 100"));
        assert_eq!(uci.go("depth 2").score(), "cp 0");
        uci.set("Syzygy50MoveRule", false);
        assert_eq!(uci.go("depth 2").score(), "cp 20000");
        uci.set("SyzygyProbeLimit", 0);
        assert_eq!(number(uci.go("depth 2").verdict(), "tbhits"), 0);
    });
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn multipv_shows_the_worse_moves_too() {
    with_tables(|uci| {
        uci.set("MultiPV", 6);
        let answer = uci.position("4k3/8/4K3/4P3/8/8/8/8 w").go("depth 3");
        let mut scores: Vec<_> =
            answer.scored().rev().take(4).map(|line| number(line, "cp")).collect();
        scores.dedup();
        assert_eq!(scores, [0, 20_000]);
    });
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn a_partial_set_in_several_folders_is_used_as_far_as_it_goes() {
    let root = tempfile::tempdir().unwrap();
    let folders = ["three men", "four men"].map(|name| root.path().join(name));
    copy_tables(&folders[0], |name| name.len() == "KQvK.rtbw".len());
    copy_tables(&folders[1], |name| name == "KQvKR.rtbw");
    let mut uci = Uci::start();
    let path = std::env::join_paths(&folders).unwrap();
    assert!(mentions(&uci.set("SyzygyPath", path.display()), "6 WDL and 5 DTZ"));
    let answer = uci.position(QUEEN_AGAINST_ROOK).go("depth 4");
    assert!(mentions(&answer.lines, "dtz table KQvKR is missing"), "{answer:#?}");
    assert!(number(answer.verdict(), "tbhits") > 0 && number(answer.verdict(), "cp") > 0);
    assert!(!mentions(&uci.go("depth 4").lines, "missing"));
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn damaged_tables_never_stop_play_and_small_ones_are_dropped_whole() {
    let (mut rng, mut uci) = (StdRng::seed_from_u64(1), Uci::start());
    for round in 0..16 {
        let folder = tempfile::tempdir().unwrap();
        copy_tables(folder.path(), |name| name.starts_with("KQvK") || name.starts_with("KRvK."));
        let path = folder.path().join(["KQvKR.rtbw", "KQvKR.rtbz"][round % 2]);
        let mut bytes = fs::read(&path).unwrap();
        let reach = if round % 4 < 2 { 200 } else { bytes.len() };
        (0..reach / 50).for_each(|_| bytes[rng.random_range(4..reach)] = rng.random());
        // A large file is used unchecked.
        bytes.resize(bytes.len() + if round < 8 { 0 } else { 9 << 20 }, 0);
        fs::write(&path, bytes).unwrap();

        let lines = uci.set("SyzygyPath", folder.path().display());
        assert_eq!(mentions(&lines, "KQvKR is damaged"), round < 8, "{lines:?}");
        let answer = uci.position(&format!("{QUEEN_AGAINST_ROOK} - - 1 1")).go("depth 1");
        let is_dropped = answer.score() != "cp 20000" && !mentions(&answer.lines, "KQvKR");
        assert!(is_dropped || round >= 8, "{answer:#?}");
    }
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn a_table_that_fails_after_its_checksum_is_dropped_too() {
    let (folder, mut uci) = (tempfile::tempdir().unwrap(), Uci::start());
    copy_tables(folder.path(), |name| name.len() == "KPvK.rtbw".len());
    uci.set("SyzygyPath", folder.path().display());
    assert_eq!(uci.position("4k3/8/8/8/8/8/8/R3K3 w -").go("depth 1").score(), "cp 20000");
    let path = folder.path().join("KPvK.rtbw");
    let sound = fs::read(&path).unwrap();
    fs::write(&path, &sound[..100]).unwrap();
    uci.position("4k3/8/4K3/4P3/8/8/8/8 w");
    assert!(mentions(&uci.go("depth 1").lines, "KPvK is damaged"));
    fs::write(&path, sound).unwrap();
    assert_ne!(uci.go("depth 1").score(), "cp 20000");
}

#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn a_win_one_ply_too_slow_is_a_certain_draw() {
    with_tables(|uci| {
        uci.set("UCI_ShowWDL", true);
        for (fen, verdict) in [
            ("8/8/8/2K5/7k/8/R7/1n6 w - - 96 1", "cp 0 wdl 0 1000 0"),
            ("8/8/8/2K5/7k/8/R7/1n6 w - - 90 1", "cp 20000 wdl 1000 0 0"),
            ("8/4Q3/8/8/8/8/8/k6K w - - 95 1", "cp 0 wdl 0 1000 0"),
            ("8/8/8/4k3/4r3/8/8/KR6 w", "cp 0 wdl 0 1000 0"),
        ] {
            let answer = uci.position(fen).go("depth 2");
            assert!(answer.verdict().contains(verdict), "{answer:#?}");
        }
    });
}

#[cfg(unix)]
#[test]
#[ignore = "needs TREBUCHET_DATA"]
fn a_low_limit_on_open_files_costs_no_table() {
    for limit in ["-S -n 10", "-n 10"] {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("ulimit {limit} && exec \"$0\""), crate::support::BINARY]);
        let mut uci = Uci::spawn(&mut shell);
        uci.set("SyzygyPath", data("syzygy").display());
        uci.set("Threads", 8);
        // Promotions and captures lead to more tables than may be open.
        let answer = uci.position("8/1P6/8/8/8/2K5/6p1/k7 w").go("depth 4");
        assert!(!mentions(&answer.lines, "Syzygy") && number(answer.verdict(), "tbhits") > 0);
        for fen in ["8/8/8/3k4/3r4/8/1n6/KQ6 w", "8/8/8/3k4/8/7r/1p4P1/KQ6 w"] {
            assert!(!mentions(&uci.position(fen).go("depth 8").lines, "Syzygy"));
        }
        assert_eq!(uci.position(QUEEN_AGAINST_ROOK).go("depth 1").score(), "cp 20000");
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs TREBUCHET_DATA"]
fn tables_are_mapped_without_reading_ahead() {
    let mut uci = Uci::start();
    uci.set("SyzygyPath", data("syzygy").display());
    uci.position(QUEEN_AGAINST_ROOK).go("depth 3");
    let maps = fs::read_to_string(format!("/proc/{}/smaps", uci.child.id())).unwrap();
    let table = maps.lines().skip_while(|line| !line.ends_with("KQvKR.rtbw"));
    let flags = table.filter_map(|line| line.strip_prefix("VmFlags:")).next().unwrap();
    assert!(flags.contains(" rr"), "{flags}");
}
